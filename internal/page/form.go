package page

import (
	"context"
	"slices"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// The kinds of field.
const (
	TextField   = "text"
	SelectField = "select"
	CheckField  = "check"
	FileField   = "file"
)

// FormField is a target, and the way in which it takes a value.
type FormField struct {
	Element
	Kind string
	// Radio is the ref of the button that the value names, if the target is a group of them.
	Radio string
}

// FormField waits for the target, and says what kind of field it is.
func (t *Tab) FormField(ctx context.Context, target Target, value string) (found FormField, err error) {
	err = t.persist(ctx, target.Wait, func() error {
		el, err := t.resolve(ctx, target.Selector)
		if err != nil {
			return err
		}
		got, err := ask[struct {
			Kind    string         `json:"kind"`
			Radio   *snapshot.Line `json:"radio"`
			Options []string       `json:"options"`
		}](ctx, el.world, "fieldKind", struct {
			byID
			Value string `json:"value"`
		}{byID{el.ID}, value})
		found = FormField{Element: el.public(), Kind: got.Kind}
		switch {
		case err != nil:
			return err
		case got.Kind == "gone":
			return obstacle{Problem: "gone"}.explain(el, el.world)
		case got.Radio != nil:
			found.Radio = element{*got.Radio, el.world}.public().Ref
		case got.Options != nil:
			return fault.New(fault.NoOption, "the value names no single radio button of %s, which has: %s", el.Label(), quotedList(got.Options))
		case got.Kind == "":
			return fault.New(fault.WrongElement, "%s is not a field", el.Label()).WithNext("skeg click it, or skeg snapshot -i for the fields")
		}
		return nil
	})
	return found, err
}

// byRef does not wait, and fails for a ref that has gone stale.
func (t *Tab) byRef(ctx context.Context, ref string) (element, error) {
	parsed, err := selector.Parse(ref)
	if err != nil {
		return element{}, err
	}
	return t.resolve(ctx, parsed)
}

// Held is what a control holds. It is zero if that cannot be read.
type Held struct {
	// Value is empty for a password. Shown is for a sentence.
	Value, Shown string
	length       int
	// exact is set for a choice, which has no other wording.
	exact bool
}

// Held reads a control that has been set.
func (t *Tab) Held(ctx context.Context, ref string) Held {
	el, err := t.byRef(ctx, ref)
	if err != nil {
		return Held{}
	}
	f, _ := el.field(ctx, "") // nil if the page has moved on
	switch {
	case f == nil || f.Cut || f.Terminal:
		return Held{}
	case f.Checked != "":
		return Held{Value: f.Checked, Shown: "checked=" + f.Checked, exact: true}
	}
	return Held{Value: f.Value, Shown: f.holds(), length: f.Length, exact: f.Slider != nil || f.Format != ""}
}

// Drift is how a control differs from an earlier reading.
type Drift int

// A Reworded value has the same letters and digits, or has gained some around them.
const (
	Kept Drift = iota
	Reworded
	Lost
)

// Since compares with an earlier reading. Without both, nothing is known against it.
func (h Held) Since(before Held) Drift {
	was := strings.ToLower(lettersOf(before.Value))
	switch {
	case h.Shown == "" || before.Shown == "" || h == before:
		return Kept
	case !h.exact && was != "" && strings.Contains(strings.ToLower(lettersOf(h.Value)), was):
		return Reworded
	}
	return Lost
}

// Submitter is a form's submit button or, with ByEnter, a field in which Enter stands for one.
type Submitter struct {
	Ref     string
	ByEnter bool
}

// Submitter finds the way to submit the form of the last of these fields that has one.
func (t *Tab) Submitter(ctx context.Context, refs []string) (Submitter, error) {
	var enter Submitter
	for _, ref := range slices.Backward(refs) {
		el, err := t.byRef(ctx, ref)
		if err != nil {
			continue // a later field has taken it away
		}
		got, err := ask[struct {
			Buttons []snapshot.Line `json:"buttons"`
			Enter   bool            `json:"enter"`
		}](ctx, el.world, "submitButtons", byID{el.ID})
		var buttons []element
		for _, line := range got.Buttons {
			buttons = append(buttons, element{line, el.world})
		}
		switch {
		case err != nil:
			return Submitter{}, err
		case len(buttons) == 1:
			return Submitter{Ref: buttons[0].public().Ref}, nil
		case len(buttons) > 1:
			return Submitter{}, fault.New(fault.Ambiguous, "the form has several submit buttons:%s", listed(buttons)).WithNext("skeg click the one that you mean")
		case got.Enter && enter.Ref == "":
			enter = Submitter{ref, true}
		}
	}
	if enter.Ref == "" {
		return enter, fault.New(fault.NotFound, "a submit button was not found for these fields").WithNext("skeg click the button that sends them")
	}
	return enter, nil
}

// Leave takes the focus out of the last field, since many pages judge a value only then, and puts it on ref.
func (t *Tab) Leave(ctx context.Context, ref string) (Effect, error) {
	to, err := t.byRef(ctx, ref)
	if err != nil {
		return Effect{}, err
	}
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident, a.quietTarget = true, true
		if err := a.begin(ctx, to, false); err != nil { // it does not aim, since the field's own popup may cover the button
			return err
		}
		a.sent = true
		staying, cancel := a.whileStaying(ctx)
		defer cancel()
		return a.onlyOnce(to.world.do(staying, "leaveField", byID{to.ID}))
	})
	outcome.Effect.QuietMs = 0
	return outcome.Effect, err
}
