package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Focused stands in place of a selector for the element that has the focus.
const Focused = "focused"

// Terms are what a person agrees to when they agree to an action: the control, and the sums that it stands for.
type Terms struct {
	// Of is the control's selector, or Focused, or empty for an action that has no one control.
	Of      string   `json:"of,omitempty"`
	Control string   `json:"control,omitempty"`
	Href    string   `json:"href,omitempty"`
	Submit  string   `json:"submit,omitempty"`
	Amounts []string `json:"amounts,omitempty"`
}

// Terms are those of an action on the element, which of names.
func (d Description) Terms(of string) Terms {
	control := d.Role + " " + snapshot.Quote(d.Name)
	if d.Row != "" {
		control += " for " + snapshot.Quote(d.Row)
	}
	return Terms{of, control, d.Href, d.FormSubmit, d.Amounts}
}

// ReadTerms reads them from the page. An open dialog is the only control, and one that cannot be found leaves the page's sums.
func (t *Tab) ReadTerms(ctx context.Context, of string, wait time.Duration) (Terms, error) {
	if dialog := t.OpenDialog(); dialog != nil {
		return Terms{Of: of, Control: dialog.Label()}, nil
	}
	ctx, cancel := t.WhileResponsive(ctx)
	defer cancel()
	var missing error
	if of != "" {
		var target *Target
		var described Description
		if of != Focused {
			target = &Target{Wait: wait}
			target.Selector, missing = selector.Parse(of)
		}
		if missing == nil {
			described, missing = t.Describe(ctx, target)
		}
		if missing == nil {
			return described.Terms(of), nil
		}
	}
	if of == Focused { // as describe has it, which says only that nothing has the focus
		return Terms{Of: of}, missing
	}
	amounts, err := t.amounts(ctx, element{})
	return Terms{Of: of, Amounts: amounts}, cmp.Or(err, missing)
}

// amounts turns to the main frame for a control whose own has none, as a payment provider's may not.
func (t *Tab) amounts(ctx context.Context, el element) ([]string, error) {
	if el.world != nil {
		if own, err := ask[[]string](ctx, el.world, "amountsFor", byID{el.ID}); err != nil || len(own) > 0 || el.world.frame == t.main {
			return own, err
		}
	}
	main, err := t.worldOf(ctx, t.main)
	if err != nil {
		return nil, err
	}
	return ask[[]string](ctx, main, "amountsFor", byID{})
}

// fewAmounts is how many sums a question can hold.
const fewAmounts = 3

// Beside names, in brackets after a space, the sums that the words leave out. Too many to say give "".
func (terms Terms) Beside(words string) string {
	var unsaid []string
	for _, amount := range terms.Amounts {
		if !strings.Contains(words, amount) && !slices.Contains(unsaid, amount) {
			unsaid = append(unsaid, amount)
		}
	}
	if len(unsaid) == 0 || len(unsaid) > fewAmounts {
		return ""
	}
	return " (the page shows " + strings.Join(unsaid, ", ") + ")"
}

// ChangeSince says how the terms differ from those agreed, or is "".
func (terms Terms) ChangeSince(agreed Terms) string {
	switch {
	case terms.Control != agreed.Control:
		return fmt.Sprintf("it was %s, and is now %s", cmp.Or(agreed.Control, "no control"), cmp.Or(terms.Control, "no control"))
	case !slices.Equal(terms.Amounts, agreed.Amounts):
		return fmt.Sprintf("the page showed %s, and now shows %s", sumsApart(agreed.Amounts, terms.Amounts), sumsApart(terms.Amounts, agreed.Amounts))
	case terms.Submit != agreed.Submit:
		return fmt.Sprintf("the form's button was %s, and is now %s", snapshot.Quote(agreed.Submit), snapshot.Quote(terms.Submit))
	case terms.Href != agreed.Href:
		return "the link now leads to " + snapshot.Plain(snapshot.Shorten(terms.Href, 200))
	}
	return ""
}

// sumsApart lists the sums that lie between what two lists begin and end with alike.
func sumsApart(own, other []string) string {
	for len(own) > 0 && len(other) > 0 && own[0] == other[0] {
		own, other = own[1:], other[1:]
	}
	for len(own) > 0 && len(other) > 0 && own[len(own)-1] == other[len(other)-1] {
		own, other = own[:len(own)-1], other[:len(other)-1]
	}
	return cmp.Or(snapshot.Shorten(strings.Join(own, ", "), 100), "no such sum")
}

type (
	agreedKey struct{}
	// agreement has no terms once input has been sent, which may itself change them.
	agreement struct{ terms *Terms }
)

// HoldTo fails if the terms no longer hold. Actions under the context that it returns check them again at
// the last moment, since a button may change while it is waited for.
func (t *Tab) HoldTo(ctx context.Context, agreed Terms, wait time.Duration) (context.Context, error) {
	return context.WithValue(ctx, agreedKey{}, &agreement{&agreed}), t.checkTerms(ctx, agreed, wait)
}

func (t *Tab) checkTerms(ctx context.Context, agreed Terms, wait time.Duration) error {
	named := agreed.Control != "" && agreed.Of != Focused
	if !named {
		wait = 0
	}
	now, err := t.ReadTerms(ctx, agreed.Of, wait)
	if err != nil && (named || ctx.Err() != nil) {
		return err
	}
	if change := now.ChangeSince(agreed); change != "" {
		return fault.New(fault.TermsChanged, "nothing was done, because %s", change)
	}
	return nil
}

// keepAgreement comes just before an action's first input.
func (a *action) keepAgreement(ctx context.Context) error {
	if held, ok := ctx.Value(agreedKey{}).(*agreement); ok && held.terms != nil && !a.sent {
		return a.tab.checkTerms(ctx, *held.terms, 0)
	}
	return nil
}

func (a *action) spendAgreement(ctx context.Context) {
	if held, ok := ctx.Value(agreedKey{}).(*agreement); ok && a.sent {
		held.terms = nil
	}
}
