package page

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	// maxScreens is the longest list that is scrolled through to see all its ticks.
	maxScreens = 150
	// closingTime is kept back from the command's limit, to close the list and report.
	closingTime = 3 * time.Second
)

// sweep scrolls through a list that draws only a part, and has look see each view until it says stop. whole is true if no view was missed.
func (d *dropdown) sweep(ctx context.Context, values []string, look func() (stop bool, err error)) (whole bool, err error) {
	deadline, limited := ctx.Deadline()
	// A list that keeps scrolling back to its highlight would never end.
	for step := 0; step <= 2*d.screens+2 && (!limited || time.Until(deadline) > closingTime); step++ {
		reached, err := ask[string](ctx, d.target.world, "scrollList", struct {
			Rewind bool `json:"rewind"`
		}{step == 0})
		if err = cmp.Or(err, d.read(ctx, listQuery{Values: values})); err != nil || reached == "blank" || !d.now.Open {
			return false, err
		}
		if stop, err := look(); stop || err != nil || reached == "end" {
			return !stop && err == nil, err
		}
	}
	return false, nil
}

// sweepFor ends on the option that has the value's very name. Else it gives the names, and the one option that begins with the value if there is just one.
func (d *dropdown) sweepFor(ctx context.Context, value string) (seen []string, alike string, err error) {
	var begun []string
	whole, err := d.sweep(ctx, []string{value}, func() (bool, error) {
		match := d.now.Matches[0]
		if seen = unite(seen, d.now.Options); match != nil {
			begun = unite(begun, []string{match.Label})
		}
		return match != nil && match.Exact, nil
	})
	if whole && len(begun) == 1 {
		alike = begun[0]
	}
	return seen, alike, err
}

// mayHideTicks reports whether several options can be selected, and only a list of which a part was seen could tell which.
func (d *dropdown) mayHideTicks() bool {
	several := d.listed.Multiple || len(d.values) > 1 || d.mode != Only || len(d.now.Chips) > 0 || d.staysOpen
	onlySearched := d.listed.Multiple && d.mode == Only && !d.sawUnsearched
	return (d.screens > 0 || onlySearched) && several && d.listed.Stateful && d.now.Behind == nil && !d.now.showsAllChips()
}

// sweepTicks takes out what is unwanted all through the list, and reads what stays.
func (d *dropdown) sweepTicks(ctx context.Context) error {
	err := d.open(ctx)
	if err == nil && d.searchBox != nil {
		err = d.search(ctx, element{*d.searchBox, d.target.world}, "")
	}
	// Options that pass under the pointer would take the highlight, which may look like a tick.
	if at, aimErr := d.spotBeside(ctx); err == nil && aimErr == nil && at != nil {
		err = d.tab.moveTo(ctx, *at)
	}
	if err != nil {
		return err
	}
	var stays []string
	whole, err := d.sweep(ctx, nil, func() (bool, error) {
		for stuck := []string{}; d.now.Open; {
			ticked := labelsOf(d.now.Ticked)
			others := without(d.unwanted(ticked), stuck)
			if stays = unite(stays, without(ticked, others)); len(others) == 0 {
				return false, nil
			}
			if err := d.drop(ctx, others[0]); err != nil {
				return true, err
			}
			stuck = append(stuck, others[0])
		}
		return true, nil
	})
	if d.swept = whole; whole {
		d.allTicks, d.held = stays, unite(d.held, without(stays, slices.Concat(d.chosen, d.brought)))
	}
	return err
}
