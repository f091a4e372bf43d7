package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var privateName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:pass(?:word|code|phrase)|pin|cv[cv]2?|otp|secret|token|api key|card number|iban|` +
		`(?:security|verification|one-time|authentication|recovery|access) code)\b`)
})

// IsPrivateName spots fields and variables that do not otherwise say that they are private. It can only add to those that do.
func IsPrivateName(name string) bool {
	return privateName().MatchString(strings.ReplaceAll(name, "_", " "))
}

// HasPrivateForm reports whether the text is a card number or an IBAN, whatever field it is in.
func HasPrivateForm(text string) bool {
	compact := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '-' || unicode.IsSpace(r) }), "")
	return isCardNumber(compact) || isIBAN(strings.ToUpper(compact))
}

// isCardNumber goes by the length, the issuers' first digits, which no time stamp has, and Luhn's check.
func isCardNumber(digits string) bool {
	if len(digits) < 13 || len(digits) > 19 || digits[0] < '2' || digits[0] > '6' || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	sum := 0
	for i, digit := range digits {
		n := int(digit-'0') << ((len(digits) - 1 - i) % 2)
		sum += n/10 + n%10
	}
	return sum%10 == 0
}

var ibanShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z]{2}\d{2}[A-Z\d]{7,26}\d{4}[A-Z]{0,3}$`) })

func isIBAN(text string) bool {
	if len(text) < 15 || !ibanShape().MatchString(text) {
		return false
	}
	rest := 0
	for _, r := range text[4:] + text[:4] {
		if r <= '9' {
			rest = (rest*10 + int(r-'0')) % 97
		} else {
			rest = (rest*100 + int(r-'A') + 10) % 97
		}
	}
	return rest == 1
}

var codeForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d(?:[ -]?\d){3,}$`) })

// MayBePrivate is for what a person has typed because a caller could not, where any run of digits may be a code.
func MayBePrivate(field, text string) bool {
	namesCode := slices.Contains(strings.Fields(strings.ToLower(strings.Trim(field, ":*"))), "code")
	return namesCode || IsPrivateName(field) || HasPrivateForm(text) || codeForm().MatchString(strings.TrimSpace(text))
}
