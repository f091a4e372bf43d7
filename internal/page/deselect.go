package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// hiddenTicks were seen in the open list, and have since been scrolled or searched out of it.
func (d *dropdown) hiddenTicks() []string {
	if !d.now.Open || !d.now.Multiple || d.showsGoal() || d.now.showsAllChips() {
		return nil
	}
	return without(d.ticks, d.now.Options)
}

// dropOthers takes out what was not asked for. A list that has closed is opened again if only it can tell what is selected.
func (d *dropdown) dropOthers(ctx context.Context) error {
	if d.mode != Add && d.now.countsRest() {
		if err := d.open(ctx); err != nil {
			return err
		}
	}
	unseen := d.mayHideTicks() && (d.mode != Add || !covers(d.ticks, d.chosen))
	outOfView := len(d.now.Behind) > 1 && len(d.unwanted(d.now.Behind)) > 0 && !d.now.showsAllChips()
	if (unseen || outOfView) && d.screens > 0 && d.screens <= maxScreens {
		return d.sweepTicks(ctx)
	}
	var sought []string
	for {
		if !d.now.Open && !d.now.Gone && d.stale && d.listed.Stateful && len(d.now.Chips) == 0 && !d.showsGoal() {
			if err := d.open(ctx); err != nil {
				return err
			}
		}
		// A highlight that stays behind is no selection, so the list must show what was chosen in the same way.
		ticked := labelsOf(d.now.Ticked)
		if !d.now.Multiple && !covers(ticked, d.chosen) {
			ticked = nil
		}
		if d.mode != Only {
			return nil
		}
		settled := slices.Concat(d.chosen, d.brought, d.dropped, sought)
		others := without(unite(ticked, labelsOf(d.now.Chips)), settled)
		if len(others) == 0 {
			hidden := without(d.hiddenTicks(), settled)
			if len(hidden) == 0 {
				return nil
			}
			if err := d.seek(ctx, hidden[0]); err != nil && !fault.Is(err, fault.NoOption) {
				return err
			}
			if lineOf(d.now.Ticked, hidden[0]) == nil {
				sought = append(sought, hidden[0])
			}
			continue
		}
		// A box for a whole group stands before its members, and loses its tick with the first of them.
		if err := d.drop(ctx, others[len(others)-1]); err != nil {
			return err
		}
	}
}

func (d *dropdown) unwanted(labels []string) []string {
	switch d.mode {
	case Add:
		return nil
	case Remove:
		return among(labels, d.chosen)
	}
	return without(labels, slices.Concat(d.chosen, d.brought))
}

func (d *dropdown) drop(ctx context.Context, label string) error {
	d.dropped = unite([]string{label}, d.dropped)
	return d.takeOut(ctx, label)
}

// takeOut presses every pill or tick of that name, for as long as each press takes one away.
func (d *dropdown) takeOut(ctx context.Context, label string) error {
	count := func() int {
		return max(len(among(labelsOf(d.now.Ticked), []string{label})), len(among(labelsOf(d.now.Chips), []string{label})))
	}
	d.toggled = unite(d.toggled, []string{label})
	for before := count(); ; before = count() {
		err := d.pressOn(ctx, func() *snapshot.Line { return cmp.Or(lineOf(d.now.Ticked, label), lineOf(d.now.Chips, label)) })
		// A tick may fade, or go only when a server has answered.
		for patience := time.Now().Add(quietWatch); err == nil && count() >= before && time.Now().Before(patience); {
			err = cmp.Or(d.target.world.do(ctx, "pause", millis{recheckEvery.Milliseconds()}), d.read(ctx, listQuery{}))
		}
		if left := count(); err != nil || left == 0 || left >= before {
			return err
		}
	}
}
