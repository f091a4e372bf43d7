package page

import (
	"context"

	"skeg/internal/effect"
	"skeg/internal/fault"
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
		return Outcome{Element: el.public(), Read: effect.Confirmed}, false, err
	}
	outcome, err = t.act(ctx, func(a *action) error {
		a.quietTarget = true
		a.afterwards = func(ctx context.Context, f *field) {
			if after = f; f != nil {
				return
			}
			// The other state would prove nothing, since the node may be another record's by now.
			if state, _ := ask[string](ctx, a.target.world, "tickOfSuccessor", byID{a.target.ID}); state == want {
				after = &field{Checked: state}
			}
		}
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
	switch {
	case err != nil:
	case after == nil:
		outcome.as(effect.Sent, wentAway)
	case after.Checked == want:
		outcome.as(effect.Confirmed, "")
	default:
		err = notTaken(outcome, "%s was clicked but is still %s", outcome.Element.Label, unwanted)
	}
	return outcome, true, err
}
