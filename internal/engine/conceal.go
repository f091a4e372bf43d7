package engine

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

const (
	// maxLoggedArgument and maxLoggedText bound a record, in bytes and in characters.
	maxLoggedArgument = 8 << 10
	maxLoggedText     = 2000
)

var (
	// privateName spots fields that show what is typed, and do not say that it is private. It can only add to those that do.
	privateName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:pass(?:word|code|phrase)|pin|cv[cv]2?|otp|secret|token|api key|card number|iban|` +
			`(?:security|verification|one-time|authentication|recovery|access) code)\b`)
	})
	// privateInURL finds a password before the host, and parameters that carry one.
	privateInURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(://[^/\s:@]*:)[^/\s]*(@)|([?&#][\w-]*(?:password|passwd|token|secret|api_?key)=)[^&#\s]+`)
	})
)

// typedPrivately reports whether a command has typed into a password field or the like. In doubt, it has.
func typedPrivately(ctx context.Context, cmd *command.Bound, call *command.Call, facts command.Facts) bool {
	switch {
	case facts.Element == nil || !slices.ContainsFunc(cmd.Params(), cmd.Types):
		return false
	case facts.Element.Private || privateName().MatchString(facts.Element.Name):
		return true
	case facts.Readable:
		return false
	}
	ref, err := selector.Parse(facts.Element.Ref)
	if err != nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, cancel = call.Tab.WhileResponsive(ctx)
	defer cancel()
	field, err := call.Tab.Describe(ctx, &page.Target{Selector: ref})
	return err != nil || field.Secret
}

// conceal gives the record its arguments, and takes what is private or too long out of every part of it.
// It keeps no field that the command lacks, since what that holds is unknown.
func (r *recording) conceal() {
	var params []command.Param
	if r.cmd != nil {
		params = r.cmd.Params()
	}
	kept := map[string]json.RawMessage{}
	var hidden []string
	for _, param := range params {
		given, shown := r.cmd.Fields[param.Name], actionlog.Mask
		var text string
		_ = json.Unmarshal(given, &text) // other types have no text to look for elsewhere
		switch isURL := param.Name == "url" || param.Is == command.IsAddress; {
		case given == nil:
			continue
		case param.Is == command.IsPrivate || (r.cmd.Types(param) && (r.private || isCardNumber(text))):
			if quoted := snapshot.Quote(text); len(text) > 2 {
				hidden = append(hidden, text, actionlog.Mask, quoted[1:len(quoted)-1], actionlog.Mask)
			}
		case len(given) <= maxLoggedArgument && (!isURL || concealURLs(text) == text):
			kept[param.Name] = given
			continue
		case isURL:
			shown = snapshot.Shorten(concealURLs(text), 200)
		}
		kept[param.Name], _ = json.Marshal(shown) // a string always encodes
		r.Masked = append(r.Masked, param.Name)
	}
	if slices.Sort(r.Masked); len(kept) > 0 {
		r.Args, _ = json.Marshal(kept) // its values have just been decoded
	}
	r.concealIn(hidden)
}

// concealIn takes pairs of a private text and its mask.
func (r *recording) concealIn(hidden []string) {
	var values []string
	var quoted effect.Effect
	if r.Error != nil {
		quoted, _ = r.Error.Quotes.(effect.Effect)
		r.Error.Quotes = nil
	}
	for _, events := range append(r.Effect.WithEarlier(), quoted.WithEarlier()...) {
		for _, item := range events.Items {
			if item.Text != "" && (item.Private || (item.Control && isCardNumber(item.Text)) || (item.Role == "textbox" && privateName().MatchString(item.Name))) {
				values, hidden = append(values, item.Text), append(hidden, snapshot.Quote(item.Text), actionlog.Mask)
			}
		}
	}
	replacer := strings.NewReplacer(hidden...)
	clean := func(text string) string {
		if slices.Contains(values, text) {
			return actionlog.Mask
		}
		return snapshot.Shorten(concealURLs(replacer.Replace(text)), maxLoggedText)
	}
	r.URL, r.To, r.Effect.Effect = clean(r.URL), clean(r.To), r.Effect.Map(clean)
	if r.Error != nil {
		r.Error.Message = clean(r.Error.Message)
	}
}

// isCardNumber goes by the length, the issuers' first digits, which no time stamp has, and Luhn's check.
func isCardNumber(text string) bool {
	digits := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '-' || unicode.IsSpace(r) }), "")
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

func concealURLs(text string) string {
	if !strings.ContainsAny(text, "@?#") {
		return text
	}
	return privateInURL().ReplaceAllString(text, "${1}${3}"+actionlog.Mask+"${2}")
}
