package secret

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"skeg/internal/snapshot"
)

// The fewest characters of a secret that are masked beside an ellipsis, and where a text ends without one.
const (
	minShortened = 4
	minCut       = 16
)

const maskStart = "[secret:"

// Masks finds the masks of stored secrets in a text, each with its name.
var Masks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(maskStart) + `([^\]]*)\]`) })

// Masker replaces secrets with their names, however each character is escaped and whatever its case.
// It never changes, and a nil one masks nothing.
type Masker struct {
	patterns []pattern
	// starts marks the pairs of bytes with which a match can begin.
	starts [256][256]bool
}

type pattern struct {
	text, mask string
	// spellings holds the ways to write each character, the longest first.
	spellings [][]string
}

// With returns a masker that knows one more secret.
func (m *Masker) With(name, value string) *Masker { return m.WithMask(maskStart+name+"]", value) }

// WithMask is With for a value that has no name.
func (m *Masker) WithMask(mask, value string) *Masker {
	next := &Masker{}
	if m != nil {
		next.patterns, next.starts = slices.Clone(m.patterns), m.starts
	}
	forms := append([]string{strings.TrimSpace(value), strings.Join(strings.Fields(value), " "), snapshot.Plain(value)}, inBase64(value)...)
	for _, text := range forms {
		if utf8.RuneCountInString(text) < MinLength || slices.ContainsFunc(next.patterns, func(p pattern) bool { return p.text == text }) {
			continue
		}
		p := pattern{text: text, mask: mask}
		for _, r := range text {
			p.spellings = append(p.spellings, spellingsOf(r))
		}
		for _, first := range p.spellings[0] {
			for _, second := range p.spellings[1] {
				next.starts[first[0]][(first + second)[1]] = true
			}
		}
		next.patterns = append(next.patterns, p)
	}
	return next
}

// inBase64 gives the part that is the same whatever stands before and after the value, at each alignment.
func inBase64(value string) (forms []string) {
	const minBytes = 6
	for skip := 0; skip < 3 && len(value)-skip >= minBytes; skip++ {
		whole := value[skip:]
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(whole[:len(whole)/3*3])))
	}
	return forms
}

func spellingsOf(r rune) (spellings []string) {
	for _, c := range []rune{r, unicode.ToUpper(r), unicode.ToLower(r)} {
		if spellings = append(spellings, string(c)); c < 0x80 && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			continue
		}
		var percent, units string
		for _, b := range []byte(string(c)) {
			percent += fmt.Sprintf("%%%02X", b)
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			units += fmt.Sprintf(`\u%04x`, unit)
		}
		spellings = append(spellings, percent, strings.ToLower(percent), strings.ReplaceAll(percent, "%", "%25"),
			units, strings.ReplaceAll(units, `\`, `\\`), strings.ReplaceAll(strings.ToUpper(units), `\U`, `\u`),
			`\`+string(c), `\\\`+string(c), fmt.Sprintf("&#%d;", c), fmt.Sprintf("&#x%x;", c))
	}
	spellings = append(spellings, map[rune][]string{
		'&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '"': {"&quot;", `""`}, '\'': {"&apos;"},
		' ': {"+", "%2B", "&nbsp;", "\u00a0", "\n"}, '\n': {`\n`, `\\n`, "\r\n", `\r\n`, "%0D%0A"}, '\t': {`\t`, `\\t`},
	}[r]...)
	slices.Sort(spellings)
	spellings = slices.Compact(spellings)
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return spellings
}

// follow reads the pattern from a character on. It returns the character that it reached, and the bytes used.
// A backslash or a percent sign can be read in several ways, so it keeps every reading.
func (p pattern) follow(text string, from int) (reached, length int) {
	var room [2][8]int
	ends, next := append(room[0][:0], 0), room[1][:0]
	for reached = from; reached < len(p.spellings); reached++ {
		for _, end := range ends {
			for _, spelling := range p.spellings[reached] {
				if strings.HasPrefix(text[end:], spelling) && !slices.Contains(next, end+len(spelling)) {
					next = append(next, end+len(spelling))
				}
			}
		}
		if len(next) == 0 {
			break
		}
		ends, next = next, ends[:0]
	}
	return reached, slices.Max(ends)
}

// match is the length of the secret, or of a cut piece of it, at the start of the text. It is 0 if there is none.
func (p pattern) match(text string, from int) int {
	reached, length := p.follow(text, from)
	switch count, rest := reached-from, text[length:]; {
	case reached == len(p.spellings):
	case count >= minShortened && (strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...")):
	case count >= minCut && (rest == "" || strings.ContainsRune("\" \n", rune(rest[0]))):
	default:
		return 0
	}
	return length
}

// longest finds the secret that covers the most of the text's start.
func (m *Masker) longest(text string, afterEllipsis bool) (length int, mask string) {
	for _, p := range m.patterns {
		for from := 0; from == 0 || (afterEllipsis && from <= len(p.spellings)-minShortened); from++ {
			if n := p.match(text, from); n > length {
				length, mask = n, p.mask
			}
		}
	}
	return length, mask
}

// Text masks a text.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text)-1; at++ {
		afterEllipsis := strings.HasSuffix(text[:at], "…")
		if !m.starts[text[at]][text[at+1]] && !afterEllipsis {
			continue
		}
		if length, mask := m.longest(text[at:], afterEllipsis); length > 0 {
			out.WriteString(text[copied:at] + mask)
			copied = at + length
			at = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Lines masks each of the texts.
func (m *Masker) Lines(lines []string) []string {
	masked := slices.Clone(lines)
	for i, line := range lines {
		masked[i] = m.Text(line)
	}
	return masked
}

// JSON masks the strings of valid JSON, and numbers that are a whole secret. It leaves the names of fields,
// and a picture's bytes, as they are.
func (m *Masker) JSON(data []byte) []byte {
	if m == nil || len(data) == 0 {
		return data
	}
	var out []byte
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for copied, previous := 0, ""; ; {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return append(out, data[copied:]...)
		}
		end := int(decoder.InputOffset())
		text, isText := token.(string)
		if number, isNumber := token.(json.Number); isNumber && slices.ContainsFunc(m.patterns, func(p pattern) bool { return p.text == string(number) }) {
			text = string(number)
		}
		isField := isText && bytes.HasPrefix(data[end:], []byte(":")) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) && len(text) < 16
		isPicture := previous == "base64" && (strings.HasPrefix(text, "iVBOR") || strings.HasPrefix(text, "/9j/"))
		if previous = text; isField || isPicture {
			continue
		}
		if masked := m.Text(text); masked != text {
			start = end - len(bytes.TrimLeft(data[start:end], ",: \t\r\n"))
			quoted, _ := json.Marshal(masked) // a string always encodes
			out, copied = append(append(out, data[copied:start]...), quoted...), end
		}
	}
}
