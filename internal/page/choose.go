package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// SetChecked brings a checkbox, radio button or switch into a state, and reads it back.
// changed is false if it was in that state already, and nothing was pressed.
func (t *Tab) SetChecked(ctx context.Context, target Target, checked bool) (outcome Outcome, changed bool, err error) {
	want, unwanted := "true", "unchecked"
	if !checked {
		want, unwanted = "false", "checked"
	}
	var before field
	var after *field
	checkable := need{kind: "check", edits: true, accept: func(el element, f *field) error {
		if f == nil {
			return fault.New(fault.WrongElement, "%s is not a checkbox, radio button or switch", el.Label()).WithNext("skeg click it")
		}
		if before = *f; before.Radio && before.Checked == "true" && !checked {
			return fault.New(fault.WrongElement, "%s is a radio button, which cannot be unchecked", el.Label()).WithNext("skeg check another one of its group")
		}
		return nil
	}}
	var el element
	err = t.persist(ctx, target.Wait, func() error {
		el, err = checkable.find(ctx, t, target)
		return err
	})
	if err != nil || before.Checked == want {
		return Outcome{Element: el.public()}, false, err
	}
	outcome, err = t.act(ctx, func(a *action) error {
		a.quietTarget = true
		a.afterwards = func(_ context.Context, f *field) { after = f }
		return a.prepare(ctx, target, checkable, func(s spot) error {
			err := a.press(ctx, a.target, s, Press{})
			if err == nil && before.Checked == "mixed" { // the first press may give either state
				if f, _ := a.target.field(ctx, ""); f != nil && f.Checked != want {
					err = a.press(ctx, a.target, s, Press{})
				}
			}
			return err
		})
	})
	if err == nil && after != nil && after.Checked != want {
		err = notTaken(outcome, "%s was clicked but is still %s", outcome.Element.Label, unwanted)
	}
	return outcome, true, err
}

type choice struct {
	Chosen   []string `json:"chosen"`
	Missing  *string  `json:"missing"`
	Disabled *string  `json:"disabled"`
	Options  []string `json:"options"`
}

func (el element) chooseNative(ctx context.Context, values []string, apply bool) (choice, error) {
	return ask[choice](ctx, el.world, "chooseNative", struct {
		byID
		Values []string `json:"values"`
		Apply  bool     `json:"apply"`
	}{byID{el.ID}, values, apply})
}

// optionPatience is how long a list may take to gain an option that it lacks.
const optionPatience = 1500 * time.Millisecond

// Select picks options by value or label, in a native select or a custom dropdown, and returns their labels.
func (t *Tab) Select(ctx context.Context, target Target, values []string) (Outcome, []string, error) {
	var chosen []string
	var after *field
	var native *field
	anyList := need{kind: "select", edits: true, accept: func(_ element, f *field) error {
		native = f
		return nil
	}}
	outcome, err := t.act(ctx, func(a *action) error {
		a.quietTarget = true
		return a.prepare(ctx, target, anyList, func(s spot) (err error) {
			if native == nil {
				a.quietTarget = false
				chosen, err = a.chooseCustom(ctx, s, values)
				return err
			}
			chosen, err = a.chooseNative(ctx, values, *native)
			a.expect, a.afterwards = strings.Join(chosen, ", "), func(_ context.Context, f *field) { after = f }
			return err
		})
	})
	if err == nil && after != nil && !after.Matches {
		err = notTaken(outcome, "the page set %s to %s", outcome.Element.Label, snapshot.Quote(after.Value))
	}
	return outcome, chosen, err
}

func (a *action) chooseNative(ctx context.Context, values []string, f field) ([]string, error) {
	el := a.target
	if len(values) > 1 && !f.Multiple {
		return nil, fault.New(fault.BadArgument, "%s takes one option, not %d", el.Label(), len(values)).WithNext("put a label that has spaces in quotes")
	}
	found, err := el.chooseNative(ctx, values, false)
	switch {
	case err != nil:
		return nil, err
	case found.Missing != nil:
		return nil, &hindrance{noOption(el, *found.Missing, found.Options), optionPatience, el.world}
	case found.Disabled != nil:
		failure := fault.New(fault.Disabled, "option %s of %s is disabled", snapshot.Quote(*found.Disabled), el.Label())
		return nil, failure.WithNext("choose one of: %s", quotedList(found.Options))
	}
	a.sent, a.evident = true, true
	// The change may navigate, and the page then never answers.
	staying, cancel := a.whileStaying(ctx)
	defer cancel()
	_, err = el.chooseNative(staying, values, true)
	return found.Chosen, err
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

type optionSearch struct {
	Match      *snapshot.Line `json:"match"`
	Options    []string       `json:"options"`
	Scrolled   bool           `json:"scrolled"`
	Searchable bool           `json:"searchable"`
}

func (el element) findOption(ctx context.Context, value string, scroll bool) (optionSearch, error) {
	if _, err := el.world.learn(ctx, 0); err != nil {
		return optionSearch{}, err
	}
	return ask[optionSearch](ctx, el.world, "findOption", struct {
		byID
		Value  string `json:"value"`
		Scroll bool   `json:"scroll"`
	}{byID{el.ID}, value, scroll})
}

// chooseCustom does what a person does: open the list, search or scroll it if need be, and click the option.
func (a *action) chooseCustom(ctx context.Context, s spot, values []string) (chosen []string, err error) {
	t, el := a.tab, a.target
	if el.Role == "link" {
		return nil, fault.New(fault.WrongElement, "%s is not a dropdown", el.Label()).WithNext("skeg click it")
	}
	for _, value := range values {
		shown, err := el.findOption(ctx, value, false)
		opens := err == nil && (len(shown.Options) == 0 || shown.Match == nil && el.Role != "listbox" && el.Role != "radiogroup")
		if f, _ := el.field(ctx, ""); opens && f != nil && !f.Expanded {
			err = a.press(ctx, el, s, Press{})
		}
		if err != nil {
			return nil, err
		}
		option, err := a.awaitOption(ctx, value)
		if fault.Is(err, fault.NoOption) && opens {
			_ = t.strikeNamed(ctx, "Escape") // leaving the list closed is a courtesy
		}
		if err != nil {
			return nil, err
		}
		if chosen = append(chosen, option.Name); option.Has("selected") && len(values) > 1 {
			continue // a click would take it out again
		}
		err = t.persist(ctx, optionPatience, func() error {
			at, err := t.aim(ctx, option, false)
			if fault.Is(err, fault.StaleRef) { // a search's later answer has redrawn the list
				if found, _ := el.findOption(ctx, value, false); found.Match != nil {
					option = element{*found.Match, el.world}
				}
			}
			if err != nil {
				return err
			}
			return a.press(ctx, option, at, Press{})
		})
		if err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

func (a *action) awaitOption(ctx context.Context, value string) (option element, err error) {
	t, el := a.tab, a.target
	var seen []string
	searched := false
	for scrolling := true; scrolling; {
		scrolling = false
		err = t.persist(ctx, optionPatience, func() error {
			found, err := el.findOption(ctx, value, true)
			if err != nil {
				return err
			}
			if found.Match != nil {
				option = element{*found.Match, el.world}
				return nil
			}
			for _, name := range found.Options {
				if !slices.Contains(seen, name) {
					seen, scrolling = append(seen, name), found.Scrolled
				}
			}
			if found.Searchable && !searched {
				searched, a.sent = true, true
				if err := a.replaceSelection(ctx, value, field{Rich: true}, func() error { return a.typeKeys(ctx, value) }); err != nil {
					return err
				}
				// Each key may bring an answer that redraws the list.
				if err := el.world.do(ctx, "stillness", millis{quietWatch.Milliseconds()}); err != nil {
					return err
				}
			}
			return &hindrance{err: noOption(el, value, seen), world: el.world}
		})
		scrolling = scrolling && fault.Is(err, fault.NoOption)
	}
	if err != nil {
		return option, fault.From(err)
	}
	return option, nil
}
