package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// dropHighlight takes away a lone "selected" that none of the control's pills bears out.
func (l *listing) dropHighlight() {
	if len(l.Ticked) != 1 || l.Ticked[0].Tick != "selected" || l.Behind != nil || !l.showsAllChips() {
		return
	}
	ticked := strings.ToLower(l.Ticked[0].Label)
	if !slices.ContainsFunc(l.Chips, func(pill option) bool {
		return strings.Contains(ticked, strings.ToLower(pill.Label)) && (strings.EqualFold(ticked, pill.Label) || l.Multiple)
	}) {
		l.Ticked = nil
	}
}

// mayBeHighlight reports whether an option is marked as a list marks its first one on opening, and nothing else says that it is chosen.
func (d *dropdown) mayBeHighlight(label string) bool {
	l := d.now
	return !l.Multiple && l.Behind == nil && len(l.Ticked) == 1 && l.Ticked[0].Tick == "selected" && slices.Index(l.Options, label) == 0 && !l.shows(label)
}

// moveHighlight tells the two apart where keys go to a search box: a highlight moves on, and a selection stays.
func (d *dropdown) moveHighlight(ctx context.Context, label string) error {
	if d.now.Search == nil {
		return nil
	}
	err := cmp.Or(d.tab.strikeNamed(ctx, "ArrowDown"), d.settleAndRead(ctx, label))
	if err == nil && lineOf(d.now.Ticked, label) == nil {
		d.held, d.now.Ticked, d.listed.Ticked = without(d.held, []string{label}), nil, nil
	}
	return err
}
