package flow

import (
	"fmt"
	"net/url"
	"strings"

	"skeg/internal/command"
)

// quoter makes a value stay text where it stands, which is after before. It reports whether it could.
type quoter func(before, value string) (string, bool)

func quoterFor(param command.Param) quoter {
	switch param.Is {
	case command.IsScript:
		return quoteForScript
	case command.IsSelector:
		return quoteForSelector
	case command.IsAddress:
		return quoteForURL
	}
	return func(_, value string) (string, bool) { return value, true }
}

// quoteForScript gives a string literal, or inside one its content. All but letters and digits are
// escaped, so even where the script's quotes mislead, the value cannot become code that does anything.
func quoteForScript(before, value string) (string, bool) {
	var content strings.Builder
	for _, r := range value {
		if isWordly(r) {
			content.WriteRune(r)
		} else {
			fmt.Fprintf(&content, `\u{%x}`, r)
		}
	}
	if openQuote(before, "\"'`") != 0 {
		return content.String(), true
	}
	return `"` + content.String() + `"`, true
}

func quoteForSelector(before, value string) (string, bool) {
	if open := openQuote(before, `"'`); open != 0 {
		return strings.NewReplacer(`\`, `\\`, string(open), `\`+string(open)).Replace(value), true
	}
	plain := !strings.ContainsFunc(value, func(r rune) bool { return !isWordly(r) && r != '-' && r != '_' })
	prose := strings.HasPrefix(before, "text=") && !strings.Contains(value, ">>") && strings.TrimLeft(value, `"'/`) == value
	return value, before == "" || plain || prose
}

func quoteForURL(before, value string) (string, bool) {
	switch {
	case before == "": // the address itself, or its beginning
		return value, true
	case strings.ContainsAny(before, "?#"):
		return url.QueryEscape(value), true
	}
	return url.PathEscape(value), value != ".."
}

// quoting follows the quotes of a text. open is the one that has not been closed, or 0.
type quoting struct {
	open    rune
	escaped bool
}

func (q *quoting) read(r rune, quotes string) {
	switch {
	case q.escaped:
		q.escaped = false
	case r == '\\':
		q.escaped = true
	case r == q.open:
		q.open = 0
	case q.open == 0 && strings.ContainsRune(quotes, r):
		q.open = r
	}
}

func openQuote(text, quotes string) rune {
	var q quoting
	for _, r := range text {
		q.read(r, quotes)
	}
	return q.open
}
