package page

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"
	"time"

	"skeg/internal/effect"
	"skeg/internal/snapshot"
)

// readFinally runs once the page has settled, and gives a control that draws late a moment.
func (d *dropdown) readFinally(ctx context.Context) {
	for patience := time.Now().Add(quietWatch); d.read(ctx, listQuery{}) == nil && !d.now.Gone; {
		if !d.stale || len(d.now.Chips) > 0 || d.showsGoal() || time.Now().After(patience) || d.target.world.do(ctx, "pause", millis{recheckEvery.Milliseconds()}) != nil {
			return
		}
	}
	d.now = listing{Gone: true}
}

// judge goes by the select behind the widget, else by the pills, else by the ticks, else by what the control displays.
func (d *dropdown) judge(outcome *Outcome) error {
	if d.now.showsAllChips() && d.first.Behind == nil && !d.first.Open && !d.first.countsRest() {
		// A control that has pills showed what it held, so any other tick was the highlight.
		d.held = slices.DeleteFunc(d.held, func(label string) bool {
			return !d.first.shows(label) && lineOf(d.first.Chips, label) == nil && lineOf(d.now.Chips, label) == nil
		})
	}
	goal := d.goal()
	isGoal := func(held []string) bool { return covers(held, goal) && covers(goal, held) }
	var holds []string
	known, ticked := true, labelsOf(d.listed.Ticked)
	whyNot := "the option was pressed, and the control does not show what is selected"
	switch shown := slices.DeleteFunc(unite(slices.Clone(d.listed.Options), d.held), func(label string) bool { return !d.now.shows(label) }); {
	case d.now.Behind != nil && covers(slices.Concat(d.listed.Options, d.held, goal), d.now.Behind): // unless it words them otherwise
		holds = d.now.Behind
	case d.swept:
		holds = d.allTicks
	case d.now.showsAllChips():
		holds = labelsOf(d.now.Chips)
	case d.mayHideTicks() && d.mode == Add && covers(d.ticks, d.chosen):
		holds = unite(slices.Clone(goal), d.brought)
	case d.mayHideTicks():
		known, whyNot = false, "the list draws only a part of its options, so what else is selected could not be seen"
	case !d.stale && (d.listed.Multiple || len(ticked) > 1 || isGoal(ticked)) && d.listed.Stateful:
		// A list that has been searched shows only some of its ticks.
		holds = unite(ticked, without(goal, d.listed.Options))
		if d.listed.Multiple && d.mode == Only && !d.showsGoal() {
			holds = unite(holds, d.ticks)
		}
	case d.showsGoal():
		holds = goal
	case len(shown) > 0 && !d.now.countsRest():
		holds = shown
	default:
		known = len(goal) == 0 && len(d.held) > 0 && !d.now.Gone
	}
	switch {
	case !known && d.now.Gone:
		outcome.as(effect.Sent, wentAway)
	case !known && d.branch != "":
		return notTaken(*outcome, "option %s of %s only opens further options", snapshot.Quote(d.branch), outcome.Element.Label).
			WithNext("skeg click the control, that option, and then the one that you mean")
	case !known:
		outcome.as(effect.Sent, whyNot)
	case isGoal(holds) && d.mode == Remove && len(d.toggled) == 0:
		outcome.as(effect.Confirmed, "it was not selected")
	case isGoal(holds):
		outcome.as(effect.Confirmed, "")
	case d.tookRequest(holds):
		outcome.as(effect.Adjusted, "it now holds "+quotedList(holds))
	default:
		return notTaken(*outcome, "%s holds %s, not %s", outcome.Element.Label, cmp.Or(quotedList(holds), "nothing"), cmp.Or(quotedList(goal), "nothing")).
			WithNext("skeg snapshot -i shows how it stands")
	}
	if d.leftOpen && !d.now.Gone && (outcome.Effect.Navigation == nil || outcome.Effect.Navigation.SameDocument) {
		outcome.Remarks = append(outcome.Remarks, "the list is still open, and some lists save only as they close")
	}
	return nil
}

// tookRequest reports whether what was named has come or gone, though the widget has changed more, such as a group's own tick.
func (d *dropdown) tookRequest(holds []string) bool {
	switch {
	case d.mode == Remove:
		return len(holds) > 0 && covers(d.held, d.chosen) && len(among(d.chosen, holds)) == 0
	case len(d.brought) > 0:
		return covers(holds, without(d.chosen, d.standIns)) && covers(holds, d.brought)
	}
	return d.mode == Add && covers(holds, d.goal())
}

var remainder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\+ ?\d+\b`) })

// countsRest reports whether the control has pills for only some values, and says "+2" for the others.
func (l listing) countsRest() bool {
	return len(l.Chips) > 0 && slices.ContainsFunc(without(l.Shown, labelsOf(l.Chips)), remainder().MatchString)
}

func (l listing) showsAllChips() bool { return len(l.Chips) > 0 && !l.countsRest() }
