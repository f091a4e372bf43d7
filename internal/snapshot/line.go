// Package snapshot turns the lines that the in-page script sends into text: snapshots under a budget,
// the changes of an effect, and Markdown. It is pure Go and knows no browser.
package snapshot

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags say how a line stands. view.js has the same values.
type Flags int

// The flags.
const (
	Control Flags = 1 << iota
	Message
	OnScreen
	Behind
	Covered
	// Private is for a field whose autocomplete asks for a card or a one-time code.
	Private
)

// Line is one node of a page, in document order.
type Line struct {
	Depth  int      `json:"d"`
	Role   string   `json:"r"`
	Name   string   `json:"n"`
	Text   string   `json:"t"`
	States []string `json:"s"`
	// ID is the element's number within its document.
	ID    int    `json:"i"`
	Flags Flags  `json:"k"`
	Hint  string `json:"h"`
	Row   string `json:"w"`
	URL   string `json:"u"`
	Frame string `json:"f"`
	// Param is the name under which a form sends the value.
	Param string `json:"q"`
	// FormerID and FormerRef are those that its element had before it came to stand for something else.
	FormerID  int `json:"p"`
	FormerRef int `json:"-"`
	// Ref is the number that the tab has given the element, or 0.
	Ref int `json:"-"`
}

// Is reports whether the line has the flag.
func (l Line) Is(flag Flags) bool { return l.Flags&flag != 0 }

// Has reports whether the line has the state.
func (l Line) Has(state string) bool { return slices.Contains(l.States, state) }

// RefName spells a ref as snapshots do.
func RefName(ref int) string { return "e" + strconv.Itoa(ref) }

// Label names the element in a sentence: its role, name and ref, and what tells it from its twins.
func (l Line) Label() string {
	l.Name, l.Text, l.URL = Shorten(l.Name, 80), "", ""
	l.States = slices.DeleteFunc(slices.Clone(l.States), func(state string) bool { return state != "hidden" })
	if l.Name != "" {
		l.Hint = ""
	}
	return l.format(style{rows: true})
}

type style struct {
	// rows adds what tells a control from its twins, for views that leave the text around it out.
	rows bool
	// quoted puts a control's value in quotes.
	quoted bool
	nth    int
}

func (l Line) format(s style) string {
	var out strings.Builder
	out.Grow(len(l.Name) + len(l.Text) + 40)
	out.WriteString(l.Role)
	if l.Name != "" {
		out.WriteString(" " + Quote(l.Name))
	}
	if l.Ref > 0 {
		out.WriteString(" [ref=" + RefName(l.Ref) + "]")
	}
	for _, state := range l.States {
		out.WriteString(" [" + state + "]")
	}
	if l.Is(Covered) || (l.Is(Behind) && l.Is(Control)) {
		out.WriteString(" [covered]")
	}
	if s.nth > 0 {
		out.WriteString(" [nth=" + strconv.Itoa(s.nth) + "]")
	}
	if l.URL != "" {
		out.WriteString(" [url=" + Plain(l.URL) + "]")
	}
	if l.Text != "" && s.quoted && l.Is(Control) {
		out.WriteString(": " + Quote(l.Text))
	} else if l.Text != "" {
		out.WriteString(": " + Plain(l.Text))
	}
	if l.Hint != "" {
		out.WriteString(" (" + Plain(l.Hint) + ")")
	}
	if row := l.rowWords(); row != "" && s.rows {
		out.WriteString(" (row: " + Plain(row) + ")")
	}
	return out.String()
}

// rowWords is the row without what it, or the line, has said already.
func (l Line) rowWords() string {
	if l.Row == "" || l.Row == l.Text {
		return ""
	}
	pieces := slices.Compact(strings.Split(l.Row, " · "))
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == l.Name }), " · ")
}

// Quote puts page text in double quotes, as Plain makes it safe.
func Quote(text string) string {
	if strings.ContainsAny(text, `"\`) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
	}
	return `"` + Plain(text) + `"`
}

// Plain makes page text safe for one line of output: it cannot start a new line, pass for a ref or drive a terminal.
func Plain(text string) string {
	text = strings.ReplaceAll(Printable(text), "\n", `\n`)
	return strings.ReplaceAll(text, "ref=", `ref\=`)
}

// Printable drops the characters that would drive a terminal or reorder what it shows. It keeps newlines and tabs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case (r >= ' ' && r < 0x7f) || r == '\n' || r == '\t':
			return r
		case r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case r == '\u00a0':
			return ' '
		case unicode.IsControl(r) || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069'):
			return -1
		}
		return r
	}, text)
}

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:limit-1])) + "…"
}

// Count writes a number with its noun: "1 control", "2 controls".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Brief writes the line short enough to stand alone in an effect.
func (l Line) Brief() string {
	if IsCell(l.Role) && !l.Is(Control) {
		l.Ref = 0
	}
	l.Name, l.Text = Shorten(l.Name, 100), Shorten(l.Text, 200)
	return l.format(style{rows: true, quoted: true})
}
