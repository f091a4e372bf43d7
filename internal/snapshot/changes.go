package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Difference is what the in-page engine found between two states of a page.
type Difference struct {
	Added   []Line `json:"added"`
	Removed []Line `json:"removed"`
	// Moved starts at the first line that is out of its former order.
	Moved []Line `json:"moved"`
	// Unsent counts the lines of a very large difference that stayed in the page.
	Unsent int `json:"unsent"`
	// Passed are messages that were shown and are gone again.
	Passed []string `json:"passed"`
}

// Join appends another frame's difference.
func (d *Difference) Join(other Difference) {
	d.Added, d.Removed = append(d.Added, other.Added...), append(d.Removed, other.Removed...)
	d.Moved, d.Passed = append(d.Moved, other.Moved...), append(d.Passed, other.Passed...)
	d.Unsent += other.Unsent
}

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
	// isNew says in which order Added and Changed stand on the page, so that an error is read next to its field.
	isNew []bool
}

// What matters most is reported first when not everything fits.
const (
	rankMessage = iota
	rankChange
	rankNew
	rankText
	rankRemoved
)

type entry struct {
	into *[]string
	text string
	rank int
	fits bool
}

// Summarize pairs old lines with new ones and keeps what fits the budget, in document order.
func (d Difference) Summarize(budget int) Changes {
	var c Changes
	var entries []*entry
	add := func(into *[]string, text string, rank int) {
		entries = append(entries, &entry{into: into, text: text, rank: rank})
	}
	for _, text := range d.Passed {
		add(&c.Passed, Plain(Shorten(text, 200)), rankMessage)
	}
	added, removed := mergeMessages(d.Added), mergeMessages(d.Removed)
	for _, line := range added {
		at := slices.IndexFunc(removed, func(old Line) bool { return continues(old, line) })
		if at < 0 {
			add(&c.Added, brief(line), rankOfNew(line, len(added)))
			continue
		}
		add(&c.Changed, brief(line)+formerly(removed[at], line), rankChange)
		removed = slices.Delete(removed, at, at+1)
	}
	for _, line := range d.Moved[:min(len(d.Moved), 8)] {
		add(&c.Order, Plain(Shorten(cmp.Or(line.Row, line.Name, line.Text, line.Role), 40)), rankChange)
	}
	const mostRemoved = 3
	removed = outermost(removed)
	for _, line := range removed[:min(len(removed), mostRemoved)] {
		line.Ref, line.States, line.Text = 0, nil, Shorten(line.Text, 60)
		add(&c.Removed, brief(line), rankRemoved)
	}
	c.Omitted, c.OmittedRemoved = d.Unsent, max(0, len(removed)-mostRemoved)

	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return a.rank - b.rank }) {
		budget -= Tokens(e.text) + 3
		e.fits = budget >= 0
	}
	for _, e := range entries {
		switch {
		case e.fits:
			if *e.into = append(*e.into, e.text); e.into == &c.Added || e.into == &c.Changed {
				c.isNew = append(c.isNew, e.into == &c.Added)
			}
		case e.rank == rankRemoved:
			c.OmittedRemoved++
		default:
			c.Omitted++
		}
	}
	c.Order = slices.Compact(c.Order)
	return c
}

// outermost leaves out what went together with a dialog, menu or list of options.
func outermost(removed []Line) []Line {
	inside := -1
	return slices.DeleteFunc(removed, func(line Line) bool {
		if inside >= 0 && line.Depth > inside {
			return true
		}
		if inside = -1; strings.HasSuffix(line.Role, "dialog") || line.Role == "menu" || line.Role == "listbox" {
			inside = line.Depth
		}
		return line.Role == "generic" && line.Name == ""
	})
}

// mergeMessages joins a new alert with the text inside it.
func mergeMessages(lines []Line) []Line {
	var merged []Line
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

// continues reports whether the new line is the old one with a change: the same element, or the same words around other numbers.
func continues(old, line Line) bool {
	if old.Ref > 0 || line.Ref > 0 {
		return old.Ref == line.Ref
	}
	return old.Role == line.Role && old.Depth == line.Depth && old.Name == line.Name && withoutDigits(old.Text) == withoutDigits(line.Text)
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
func formerly(old, line Line) string {
	var was []string
	if old.Name != line.Name {
		was = append(was, Quote(Shorten(old.Name, 40)))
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

func rankOfNew(line Line, total int) int {
	const few = 12
	switch {
	case isLive(line.Role) || strings.HasSuffix(line.Role, "dialog") || line.Is(Message):
		return rankMessage
	case line.Is(Control) || line.Role == "heading" || total <= few:
		return rankNew
	}
	return rankText
}

func brief(line Line) string {
	if isCell(line.Role) && !line.Is(Control) {
		line.Ref = 0
	}
	line.Name, line.Text = Shorten(line.Name, 100), Shorten(line.Text, 200)
	return line.format(style{rows: true, quoted: true})
}

// Lines writes the changes for a person or a model.
func (c Changes) Lines() []string {
	var lines []string
	for _, text := range c.Passed {
		lines = append(lines, "came and went: "+text)
	}
	for i := 0; len(c.Added)+len(c.Changed) > 0; i++ {
		if len(c.Changed) == 0 || (len(c.Added) > 0 && (i >= len(c.isNew) || c.isNew[i])) {
			lines, c.Added = append(lines, "new: "+c.Added[0]), c.Added[1:]
		} else {
			lines, c.Changed = append(lines, "changed: "+c.Changed[0]), c.Changed[1:]
		}
	}
	for _, text := range c.Removed {
		lines = append(lines, "gone: "+text)
	}
	if c.OmittedRemoved > 0 {
		lines = append(lines, "gone: "+Count(c.OmittedRemoved, "more line"))
	}
	if len(c.Order) > 0 {
		lines = append(lines, "order now: "+strings.Join(c.Order, " | "))
	}
	if c.Omitted > 0 {
		lines = append(lines, "and "+Count(c.Omitted, "more new line")+"; skeg snapshot shows them")
	}
	return lines
}
