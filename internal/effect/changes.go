package effect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"skeg/internal/snapshot"
)

// Changes are the lines of a difference that fit a budget, as snapshot text.
type Changes struct {
	Added   []string `json:"added,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Order lists lines as they now stand, from the first that moved.
	Order []string `json:"order,omitempty"`
	// Passed are messages that came and went.
	Passed []string `json:"passed,omitempty"`
	// Omitted counts the added and changed lines that did not fit, and OmittedRemoved the others.
	Omitted        int `json:"omitted,omitempty"`
	OmittedRemoved int `json:"omittedRemoved,omitempty"`
	// Items are Added and Changed as fields, in the page's order, so that an error is read next to its field. Removed follows.
	Items []Item `json:"-"`
}

// Item is a line that is new, has changed or has gone.
type Item struct {
	New  bool   `json:"new,omitempty"`
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Text is a control's value, or the words of a text or message.
	Text    string `json:"text,omitempty"`
	Control bool   `json:"control,omitempty"`
	// Was is the name before, if that has changed.
	Was  string `json:"was,omitempty"`
	Gone bool   `json:"gone,omitempty"`
	// Private keeps the value out of the log.
	Private bool `json:"sensitive,omitempty"`
}

// What matters most is reported first when not everything fits.
const (
	rankMessage = iota
	rankChange
	rankNew
	rankText
	// A line that has only got a new ref. The old one's error gives that too.
	rankRenumbered
	rankRemoved
)

// leadingTexts is how many new texts go with the new controls, since a result is often words amid a new toolbar.
const leadingTexts = 3

type entry struct {
	into *[]string
	text string
	rank int
	fits bool
	item *Item
}

// Summarize pairs old lines with new ones and keeps what fits the budget, in document order.
func Summarize(d snapshot.Difference, budget int) Changes {
	var c Changes
	var entries []*entry
	add := func(into *[]string, text string, rank int) {
		entries = append(entries, &entry{into: into, text: text, rank: rank})
	}
	addLine := func(into *[]string, line snapshot.Line, former string, rank int) *Item {
		add(into, line.Brief()+former, rank)
		item := &Item{into == &c.Added, line.Role, snapshot.Shorten(line.Name, 100), snapshot.Shorten(line.Text, 200), line.Is(snapshot.Control), "", into == &c.Removed, line.Is(snapshot.Private)}
		entries[len(entries)-1].item = item
		return item
	}
	for _, text := range d.Passed {
		add(&c.Passed, snapshot.Plain(snapshot.Shorten(text, 200)), rankMessage)
	}
	added, removed := mergeMessages(d.Added), mergeMessages(d.Removed)
	texts := 0
	for _, line := range added {
		at := slices.IndexFunc(removed, func(old snapshot.Line) bool { return Continues(old, line) })
		if at < 0 {
			rank := rankOfNew(line, len(added))
			if rank == rankText && line.Text != "" && texts < leadingTexts {
				rank, texts = rankNew, texts+1
			}
			addLine(&c.Added, line, "", rank)
			continue
		}
		shown := line
		shown.Name, shown.Text = fromChange(removed[at].Name, line.Name, 100), fromChange(removed[at].Text, line.Text, 200)
		if item := addLine(&c.Changed, shown, formerly(removed[at], line), rankOfChange(removed[at], line)); removed[at].Name != line.Name {
			item.Was = snapshot.Shorten(removed[at].Name, 100)
		}
		removed = slices.Delete(removed, at, at+1)
	}
	orderRank := rankChange
	if slices.ContainsFunc(entries, func(e *entry) bool { return e.into == &c.Added }) {
		orderRank = rankText // what has come matters more than what has made room for it
	}
	for _, label := range orderOf(d.Moved) {
		add(&c.Order, label, orderRank)
	}
	const mostRemoved = 3
	removed = outermost(removed)
	for _, line := range removed[:min(len(removed), mostRemoved)] {
		line.Ref, line.States, line.Text = 0, nil, snapshot.Shorten(line.Text, 60)
		addLine(&c.Removed, line, "", rankRemoved)
	}
	c.Omitted, c.OmittedRemoved = d.Unsent, max(0, len(removed)-mostRemoved)

	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return a.rank - b.rank }) {
		budget -= snapshot.Tokens(e.text) + 3
		e.fits = budget >= 0
	}
	for _, e := range entries {
		switch {
		case e.fits:
			if *e.into = append(*e.into, e.text); e.item != nil {
				c.Items = append(c.Items, *e.item)
			}
		case e.rank == rankRemoved:
			c.OmittedRemoved++
		default:
			c.Omitted++
		}
	}
	return c
}

// orderOf names the lines that have changed places, or none if their names would not show it.
func orderOf(moved []snapshot.Line) []string {
	var labels []string
	for _, line := range moved {
		if label := snapshot.Plain(snapshot.Shorten(cmp.Or(line.Row, line.Name, line.Text), 40)); label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(labels) < 2 {
		return nil
	}
	if most := 8; len(labels) > most {
		return append(labels[:most], "…")
	}
	return labels
}

// fromChange drops the start of a long text, where the first change would otherwise be cut off.
func fromChange(old, text string, limit int) string {
	runes, same := []rune(text), sameStart(old, text)
	if old == text || len(runes) <= limit || same < limit/2 {
		return text
	}
	return "…" + string(runes[min(same-limit/4, len(runes)-limit+1):])
}

// sameStart counts the characters that two texts begin with.
func sameStart(a, b string) (n int) {
	for x, y := []rune(a), []rune(b); n < len(x) && n < len(y) && x[n] == y[n]; {
		n++
	}
	return n
}

// outermost leaves out what went together with a dialog, menu or list of options.
func outermost(removed []snapshot.Line) []snapshot.Line {
	inside := -1
	return slices.DeleteFunc(removed, func(line snapshot.Line) bool {
		if inside >= 0 && line.Depth > inside {
			return true
		}
		if inside = -1; strings.HasSuffix(line.Role, "dialog") || line.Role == "menu" || line.Role == "listbox" {
			inside = line.Depth
		}
		return false
	})
}

// mergeMessages joins a new alert with the text inside it.
func mergeMessages(lines []snapshot.Line) []snapshot.Line {
	var merged []snapshot.Line
	for _, line := range lines {
		if n := len(merged) - 1; n >= 0 && line.Role == "text" && isLive(merged[n].Role) && merged[n].Text == "" && merged[n].Depth < line.Depth {
			merged[n].Text = line.Text
			continue
		}
		merged = append(merged, line)
	}
	return merged
}

func isLive(role string) bool { return role == "alert" || role == "status" || role == "tooltip" }

// Continues reports whether the new line is the old one with a change: the same element, the same words around other numbers, or a long text that starts alike.
func Continues(old, line snapshot.Line) bool {
	if old.Ref > 0 || line.Ref > 0 {
		return old.Ref == cmp.Or(line.FormerRef, line.Ref)
	}
	return old.Role == line.Role && old.Depth == line.Depth && old.Name == line.Name &&
		(withoutDigits(old.Text) == withoutDigits(line.Text) || sameStart(old.Text, line.Text) >= 100)
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// formerly tells what the new line no longer says.
func formerly(old, line snapshot.Line) string {
	var was []string
	if old.Ref != line.Ref && old.Ref > 0 {
		was = append(was, snapshot.RefName(old.Ref))
	}
	if old.Name != line.Name {
		was = append(was, snapshot.Quote(snapshot.Shorten(fromChange(line.Name, old.Name, 40), 40)))
	}
	for _, state := range old.States {
		if !line.Has(state) && state != "collapsed" && state != "transparent" {
			was = append(was, state)
		}
	}
	if old.Text != "" && line.Text == "" {
		was = append(was, "filled")
	}
	if len(was) == 0 {
		return ""
	}
	return " (was " + strings.Join(was, ", ") + ")"
}

func rankOfChange(old, line snapshot.Line) int {
	switch {
	case old.Text != line.Text || !slices.Equal(old.States, line.States):
		return rankChange
	case old.Name == line.Name:
		return rankRenumbered
	case old.Ref != line.Ref && withoutDigits(old.Name) == withoutDigits(line.Name): // a counter, as in a status bar
		return rankText
	}
	return rankChange
}

func rankOfNew(line snapshot.Line, total int) int {
	const few = 12
	switch {
	case isLive(line.Role) || strings.HasSuffix(line.Role, "dialog") || line.Is(snapshot.Message):
		return rankMessage
	case line.Is(snapshot.Control) || line.Role == "heading" || total <= few:
		return rankNew
	}
	return rankText
}
