package page

import (
	"context"

	"skeg/internal/fault"
)

// need is what a verb asks of its target.
type need struct {
	// kind swaps the element for the control that it stands for, as retarget does.
	kind string
	// accept may refuse it. The field is nil if there is no such control.
	accept func(element, *field) error
	// edits says that the target's own value is about to change.
	edits bool
	aiming
}

func (n need) find(ctx context.Context, t *Tab, target Target) (element, error) {
	el, f, err := t.resolveControl(ctx, target.Selector, n.kind)
	if err == nil && n.accept != nil {
		err = n.accept(el, f)
	}
	return el, err
}

// prepare waits until the target is there and a pointer can reach it, and begins the action.
func (a *action) prepare(ctx context.Context, target Target, n need, then func(spot) error) error {
	return a.tab.persist(ctx, target.Wait, func() error {
		el, err := n.find(ctx, a.tab, target)
		if err != nil {
			return err
		}
		at, err := a.aimAndBegin(ctx, el, n)
		if err == nil {
			err = a.keepAgreement(ctx)
		}
		if err == nil {
			err = then(at)
		}
		return a.onlyOnce(err)
	})
}

// aimAndBegin takes one call in the usual case: a first attempt, in a main frame that has been walked.
func (a *action) aimAndBegin(ctx context.Context, el element, n need) (spot, error) {
	t, w := a.tab, el.world
	if w.frame != t.main || !w.isSurveyed() || !a.startedAt.IsZero() {
		at, err := t.aim(ctx, el, n.aiming)
		if err == nil {
			err = a.begin(ctx, el, n.edits)
		}
		return at, err
	}
	got, err := ask[struct {
		aimed
		start
	}](ctx, w, "aimAndBegin", struct {
		beginning
		aiming
	}{beginning{byID{el.ID}, n.edits}, n.aiming})
	if err == nil {
		err = t.meet(ctx, got.obstacle, el)
	}
	if err != nil {
		return spot{}, err
	}
	a.aimAt(el)
	at := t.spotAt(got.Point)
	at.scripted = got.Scripted
	return at, a.watchAll(ctx, w, func(context.Context) (start, error) { return got.start, nil })
}

// onlyOnce keeps persist from repeating an attempt whose input has been sent.
func (a *action) onlyOnce(err error) error {
	if a.sent && isReplaced(err) {
		return nil
	}
	if a.sent && err != nil {
		return fault.From(err)
	}
	return err
}
