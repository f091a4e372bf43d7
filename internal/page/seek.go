package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
	"skeg/internal/work"
)

// seek ends with the value's option drawn.
func (d *dropdown) seek(ctx context.Context, value string) error {
	if err := d.open(ctx, value); err != nil {
		return err
	}
	var seen []string
	searched, swept := false, false
	for patience := time.Now().Add(optionPatience); ; {
		if len(d.chosen) == 0 && !searched {
			d.held = unite(d.held, labelsOf(d.now.Ticked))
		}
		if d.now.Gone {
			return fault.From(obstacle{Problem: "gone"}.explain(d.target, d.target.world))
		} else if match := d.now.Matches[0]; match != nil && (match.Exact || d.now.Screens == 0) {
			return nil
		}
		known := len(seen)
		var err error
		switch seen = unite(seen, d.now.Options); {
		case !searched && (d.now.Search != nil || d.searchBox != nil && d.now.Open):
			d.searchBox = cmp.Or(d.now.Search, d.searchBox)
			searched, err = true, d.search(ctx, element{*d.searchBox, d.target.world}, value)
			patience = time.Now().Add(work.AnswerPatience)
		case d.now.Screens > 0 && !swept:
			var more []string
			var alike string
			if more, alike, err = d.sweepFor(ctx, value); alike != "" {
				return d.seek(ctx, alike)
			}
			if seen, swept, patience = unite(seen, more), true, time.Now().Add(optionPatience); err == nil {
				continue
			}
		case d.now.Scrolled && len(seen) > known:
			patience = time.Now().Add(optionPatience)
		case time.Now().After(patience):
			failure := noOption(d.target, value, seen)
			if searched && len(seen) > 0 {
				failure.Message += "; it is a list to search, so it may have others"
			}
			return failure
		}
		if err == nil {
			err = d.target.world.do(ctx, "pause", millis{recheckEvery.Milliseconds()})
		}
		if err = cmp.Or(err, d.read(ctx, listQuery{Values: []string{value}, Scroll: true})); err != nil {
			return err
		}
	}
}

// search empties the field first, because a page may move the caret between keys.
func (d *dropdown) search(ctx context.Context, box element, value string) error {
	d.sent = true
	f, err := box.field(ctx, "")
	filled := f != nil && f.Length > 0
	if filled && d.erased == "" && d.first.shows(f.Value) {
		d.erased = f.Value
	}
	if err == nil && (filled || d.now.Search == nil) {
		_, err = box.focus(ctx, "all")
	}
	if err == nil && filled { // in an empty field, Backspace would remove a pill
		err = d.tab.strikeNamed(ctx, "Backspace")
	}
	if err == nil {
		err = d.typeKeys(ctx, value)
	}
	// Each key may bring an answer that redraws the list.
	return cmp.Or(err, box.world.do(ctx, "stillness", millis{quietWatch.Milliseconds()}))
}

// giveUp ends a choice that cannot be made: it empties the search, closes the list, and says what stays changed.
func (d *dropdown) giveUp(ctx context.Context, failure *fault.Error) error {
	if d.searchBox != nil { // some lists take what is left there for a new value
		_ = d.search(ctx, element{*d.searchBox, d.target.world}, "") // the box may have gone, and what follows is read back
	}
	if d.settleAndRead(ctx) != nil || d.close(ctx) != nil {
		return failure
	}
	if len(d.toggled) == 0 && !d.undoSearch(ctx) {
		failure.Message += "; the search has erased its text, which was " + snapshot.Quote(d.erased)
	}
	if pills := labelsOf(d.now.Chips); d.now.showsAllChips() && !slices.Equal(pills, labelsOf(d.first.Chips)) {
		failure.Message += "; it now holds " + quotedList(pills)
	} else if len(d.toggled) > 0 {
		failure.Message += "; before that, skeg had pressed " + quotedList(d.toggled)
	}
	return failure
}

// undoSearch chooses again what a search in vain has erased from the control's own field, and reports whether nothing is lost.
func (d *dropdown) undoSearch(ctx context.Context) bool {
	former := d.erased
	if former == "" || d.settleAndRead(ctx) != nil || d.now.shows(former) {
		return true
	}
	// The text of a field that had the focus may only have been typed.
	if !slices.Contains(d.held, former) && d.first.Search != nil {
		return false
	}
	chosen := d.seek(ctx, former) == nil && d.now.Matches[0].Exact && d.set(ctx, former) == nil
	d.toggled = nil
	return d.close(ctx) == nil && chosen && d.now.shows(former)
}
