package markdown

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	// maxOpen bounds how far back a closing sign looks for its opening one.
	maxOpen = 50
)

// opening is a run of *, _ or ~ that waits for its end. It stands at this index of the output.
type opening struct {
	sign      byte
	count, at int
}

func inline(text string, depth int) string {
	var out []string
	var open []opening
	for i := 0; i < len(text); {
		rendered, taken := html.EscapeString(text[i:i+1]), 1
		switch char := text[i]; {
		case char == '\\' && i+1 < len(text) && strings.IndexByte(punctuation, text[i+1]) >= 0:
			rendered, taken = html.EscapeString(text[i+1:i+2]), 2
		case char == '`':
			rendered, taken = codeSpan(text[i:])
		case depth < 2 && (char == '[' || strings.HasPrefix(text[i:], "![")):
			if made, length := link(text[i:], depth); length > 0 {
				rendered, taken = made, length
			}
		case char == '*' || char == '_' || char == '~':
			taken = runOf(text[i:], char)
			opens, closes := flanks(text[:i], text[i+taken:], char)
			left := taken
			if closes {
				out, open, left = closeEmphasis(out, open, char, left)
			}
			if rendered = strings.Repeat(string(char), left); opens && left > 0 && len(open) < maxOpen {
				open = append(open, opening{char, left, len(out)})
			}
		}
		out, i = append(out, rendered), i+taken
	}
	return strings.Join(out, "")
}

// flanks says whether a run of signs between these texts can open and close emphasis. An underscore inside a word does neither.
func flanks(before, after string, sign byte) (opens, closes bool) {
	last, _ := utf8.DecodeLastRuneInString(" " + before[max(0, len(before)-utf8.UTFMax):])
	next, _ := utf8.DecodeRuneInString(after[:min(len(after), utf8.UTFMax)] + " ")
	wordly := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	opens, closes = !unicode.IsSpace(next), !unicode.IsSpace(last)
	if sign == '_' {
		return opens && !wordly(last), closes && !wordly(next)
	}
	return opens, closes
}

// closeEmphasis pairs count signs with those that are open, and returns how many are left over.
func closeEmphasis(out []string, open []opening, sign byte, count int) ([]string, []opening, int) {
	for at := len(open) - 1; at >= 0 && count > 0; at-- {
		// In **a*b*c**, the first single sign opens; it does not close a half of the double one.
		if o := open[at]; o.sign != sign || o.count+count == 3 || (sign == '~' && min(o.count, count) < 2) {
			continue
		}
		o := &open[at]
		used := min(o.count, count, 2)
		tag := []string{"em", "strong"}[used-1]
		if sign == '~' {
			tag = "s"
		}
		o.count, count = o.count-used, count-used
		out = append(out[:o.at], strings.Repeat(string(sign), o.count), wrap(tag, strings.Join(out[o.at+1:], "")))
		if open = open[:at+1]; o.count == 0 {
			open = open[:at]
		} else {
			at++
		}
	}
	return out, open, count
}

func codeSpan(text string) (string, int) {
	ticks := runOf(text, '`')
	for i := ticks; i < len(text); i++ {
		run := runOf(text[i:], '`')
		if run == ticks {
			return wrap("code", html.EscapeString(strings.TrimSpace(text[ticks:i]))), i + run
		}
		i += run
	}
	return text[:ticks], ticks
}

// closing finds the bracket that matches the text's first character, or gives -1.
func closing(text string, with byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			depth++
		case with:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// link renders a link or an image. It takes nothing if there is none, or if the address could run a script.
func link(text string, depth int) (string, int) {
	rest, isImage := strings.CutPrefix(text, "!")
	end := closing(rest, ']')
	if end < 0 || !strings.HasPrefix(rest[end+1:], "(") {
		return "", 0
	}
	label, rest := rest[1:end], rest[end+1:]
	if end = closing(rest, ')'); end < 0 {
		return "", 0
	}
	address, _, _ := strings.Cut(strings.TrimSpace(rest[1:end]), " ")
	address = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(address)
	scheme, _, absolute := strings.Cut(strings.ToLower(address), ":")
	if absolute && !strings.ContainsAny(scheme, "/?#") && !slices.Contains([]string{"http", "https", "mailto", "tel"}, scheme) || strings.ContainsFunc(address, unicode.IsControl) {
		return "", 0
	}
	taken := len(text) - len(rest) + end + 1
	if isImage {
		return `<img src="` + html.EscapeString(address) + `" alt="` + html.EscapeString(strings.ReplaceAll(label, "\n", " ")) + `">`, taken
	}
	return `<a href="` + html.EscapeString(address) + `">` + inline(label, depth+1) + "</a>", taken
}
