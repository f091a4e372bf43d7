package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// Mode says what becomes of the options that a selection already has.
type Mode string

// Only makes the selection equal the request. Add and Remove leave the other options as they are.
const (
	Only   Mode = "only"
	Add    Mode = "add"
	Remove Mode = "remove"
)

type choice struct {
	// Chosen are the labels that the values mean, Goal all that are to be selected, and Dropped those that no longer are.
	Chosen   []string `json:"chosen"`
	Goal     []string `json:"goal"`
	Dropped  []string `json:"dropped"`
	Missing  *string  `json:"missing"`
	Disabled *string  `json:"disabled"`
	Options  []string `json:"options"`
	Unseen   bool     `json:"unseen"`
}

func (el element) chooseNative(ctx context.Context, values []string, mode Mode, apply bool) (choice, error) {
	return ask[choice](ctx, el.world, "chooseNative", struct {
		byID
		Values []string `json:"values"`
		Mode   Mode     `json:"mode"`
		Apply  bool     `json:"apply"`
	}{byID{el.ID}, values, mode, apply})
}

// optionPatience is how long a list may take to gain an option that it lacks.
const optionPatience = 1500 * time.Millisecond

// Select picks options by value or label, in a native select or a drawn dropdown, reads the selection back, and returns their labels.
func (t *Tab) Select(ctx context.Context, target Target, values []string, mode Mode) (Outcome, []string, error) {
	var made choice
	var drawn *dropdown
	var native, after *field
	anyList := need{kind: "select", edits: true, accept: func(_ element, f *field) error {
		native = f
		return nil
	}}
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident = true
		return a.prepare(ctx, target, anyList, func(spot) (err error) {
			if native == nil {
				drawn = &dropdown{action: a, values: values, mode: mode}
				a.afterwards = func(ctx context.Context, _ *field) { drawn.readFinally(ctx) }
				return drawn.choose(ctx)
			}
			made, err = a.chooseNative(ctx, values, mode, *native)
			a.quietTarget, a.expect, a.afterwards = true, strings.Join(made.Goal, ", "), func(_ context.Context, f *field) { after = f }
			return err
		})
	})
	switch {
	case err != nil:
		return outcome, nil, err
	case drawn != nil:
		made.Chosen, made.Dropped, err = drawn.chosen, drawn.dropped, drawn.judge(&outcome)
	case after == nil:
		outcome.as(effect.Sent, wentAway)
	case after.Matches && made.Unseen:
		outcome.as(effect.Confirmed, "this select is hidden, and what the page draws for it may not have followed")
	case after.Matches:
		outcome.as(effect.Confirmed, "")
	default:
		err = notTaken(outcome, "the page set %s to %s", outcome.Element.Label, snapshot.Quote(after.Value))
	}
	if len(made.Dropped) > 0 && mode == Only {
		outcome.Remarks = append(outcome.Remarks, "deselected "+quotedList(made.Dropped)+"; --add keeps what is selected")
	}
	return outcome, made.Chosen, err
}

func (a *action) chooseNative(ctx context.Context, values []string, mode Mode, f field) (choice, error) {
	el := a.target
	if len(values) > 1 && !f.Multiple {
		return choice{}, fault.New(fault.BadArgument, "%s takes one option, not %d", el.Label(), len(values)).WithNext("put a label that has spaces in quotes")
	}
	if mode != Only && !f.Multiple {
		return choice{}, fault.New(fault.BadArgument, "%s always holds one option, so --%s does not apply", el.Label(), mode).WithNext("select the one that it should hold")
	}
	found, err := el.chooseNative(ctx, values, mode, false)
	switch {
	case err != nil:
		return found, err
	case found.Missing != nil:
		return found, &hindrance{noOption(el, *found.Missing, found.Options), optionPatience, el.world}
	case found.Disabled != nil:
		failure := fault.New(fault.Disabled, "option %s of %s is disabled", snapshot.Quote(*found.Disabled), el.Label())
		return found, failure.WithNext("choose one of: %s", quotedList(found.Options))
	}
	a.sent = true
	// The change may navigate, and the page then never answers.
	staying, cancel := a.whileStaying(ctx)
	defer cancel()
	_, err = el.chooseNative(staying, values, mode, true)
	return found, err
}

func noOption(el element, wanted string, options []string) *fault.Error {
	if len(options) == 0 {
		return fault.New(fault.NoOption, "option %q not found: %s shows no options", wanted, el.Label()).WithNext("skeg click it, and choose from what appears")
	}
	// Of a long list, the likeliest come first.
	if start := []rune(strings.ToLower(wanted)); len(options) > maxListed {
		prefix := string(start[:min(2, len(start))])
		unlike := func(option string) bool { return !strings.HasPrefix(strings.ToLower(option), prefix) }
		options = append(slices.DeleteFunc(slices.Clone(options), unlike), slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !unlike(o) })...)
	}
	return fault.New(fault.NoOption, "option %q not found in %s, which has: %s", wanted, el.Label(), quotedList(options))
}

const maxListed = 25

func quotedList(options []string) string {
	var quoted []string
	for _, option := range options[:min(len(options), maxListed)] {
		quoted = append(quoted, snapshot.Quote(snapshot.Shorten(option, 60)))
	}
	if len(options) > maxListed {
		quoted = append(quoted, "and "+snapshot.Count(len(options)-maxListed, "other"))
	}
	return strings.Join(quoted, ", ")
}
