package page

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/keys"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// mouseEvent is local because the generated one leaves out a zero delta, which Chrome then misses.
type mouseEvent struct {
	Type string `json:"type"`
	Point
	Button     string  `json:"button"`
	Buttons    int     `json:"buttons"`
	ClickCount int     `json:"clickCount"`
	Modifiers  int     `json:"modifiers"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
}

var (
	dispatchMouse = cdp.Method[mouseEvent, cdp.None](input.CommandDispatchMouseEvent)
	buttonBits    = map[string]int{"left": 1, "right": 2, "middle": 4}
)

type pointerState struct {
	// at is where the pointer is in the tab.
	at   Point
	held string
}

// Press says how to click. The zero value is one click of the left button.
type Press struct {
	Button string
	Count  int
	// With are the modifiers that are held meanwhile.
	With []keys.Key
}

func (t *Tab) mouseEvent(kind string, at Point) mouseEvent {
	held := t.pointer.held
	return mouseEvent{Type: kind, Point: at, Button: cmp.Or(held, "none"), Buttons: buttonBits[held], Modifiers: t.modifiers}
}

func (t *Tab) moveTo(ctx context.Context, s spot) error {
	t.pointer.at = s.onPage
	return cdp.Do(ctx, s.session, dispatchMouse, t.mouseEvent("mouseMoved", s.inSession))
}

func (t *Tab) buttonEvent(s spot, button string, down bool, count int) mouseEvent {
	kind := "mouseReleased"
	if t.pointer.held = ""; down {
		kind, t.pointer.held = "mousePressed", button
	}
	event := t.mouseEvent(kind, s.inSession)
	event.Button, event.ClickCount = button, count
	return event
}

// spotAt is a place in the tab, whatever is there.
func (t *Tab) spotAt(point Point) spot {
	return spot{inFrame: point, inSession: point, onPage: point, session: t.session}
}

// Click presses the target with a real pointer, and makes sure that the press reaches it.
func (t *Tab) Click(ctx context.Context, target Target, press Press) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		return a.prepare(ctx, target, need{aiming: aiming{Press: true}}, func(s spot) (err error) {
			// A double click picks the word under it, so it must land on the one that was named.
			if n := len(target.Selector.Steps) - 1; press.Count == 2 && n >= 0 && target.Selector.Steps[n].Kind == selector.Text {
				if s, err = a.onWord(ctx, s, *target.Selector.Steps[n].Text); err != nil {
					return err
				}
			}
			return a.press(ctx, a.target, s, press)
		})
	})
}

// press clicks an element that has been aimed at. It returns a hindrance, with nothing sent, if the element has moved.
func (a *action) press(ctx context.Context, el element, s spot, press Press) error {
	t := a.tab
	if s.scripted {
		a.sent = true
		t.Notify("the button lies off the screen, so it was activated by script")
		return el.world.do(ctx, "clickByScript", byID{el.ID})
	}
	if err := t.moveTo(ctx, s); err != nil {
		return err
	}
	if err := a.keepAgreement(ctx); err != nil { // a page may answer the pointer's coming
		return err
	}
	moved := obstacle{Problem: "moving"}
	armed, err := ask[bool](ctx, el.world, "armPressCheck", struct {
		byID
		Point Point `json:"point"`
	}{byID{el.ID}, s.inFrame})
	if err != nil {
		return err
	}
	if !armed {
		return moved.explain(el, el.world)
	}
	defer el.world.post("releasePressCheck", nil)
	defer t.hold(press.With)()
	button, sentBefore := cmp.Or(press.Button, "left"), a.sent
	for count := 1; count <= max(press.Count, 1); count++ {
		a.sent = true
		state, err := a.pressOnce(ctx, el, &s, button, count)
		switch {
		case err != nil:
			return err
		case state == "stopped":
			a.sent = sentBefore
			return moved.explain(el, el.world)
		case state == "waiting":
			return cmp.Or(t.blockedByApp(ctx), error(fault.New(fault.NotApplied, "the press on %s did not reach its frame", el.Label()).
				WithNext("if a prompt of Chrome's lies over the tab, %s", effect.PastAppPrompt)))
		}
	}
	return nil
}

// pressReport is the press check's account of a press: landed, stopped, or still waiting for it.
type pressReport struct {
	State string `json:"state"`
	// Release is where the element has gone, if the press itself has pushed it away.
	Release *Point `json:"release"`
}

func (a *action) pressOnce(ctx context.Context, el element, s *spot, button string, count int) (state string, err error) {
	t := a.tab
	var pressed pressReport
	err = cdp.Do(ctx, s.session, dispatchMouse, t.buttonEvent(*s, button, true, count))
	if err == nil {
		// A press that starts a navigation leaves the page unable to answer.
		staying, cancel := a.whileStaying(ctx)
		pressed, err = ask[pressReport](staying, el.world, "afterPress", s.inFrame)
		if cancel(); err != nil && ctx.Err() == nil {
			pressed.State, err = "landed", nil
		}
	}
	if err == nil && pressed.Release != nil {
		*s, err = t.carryUp(ctx, el, *pressed.Release, false)
	}
	// The button comes up whatever has happened.
	release := cdp.Send(s.session, dispatchMouse, t.buttonEvent(*s, button, false, count))
	_, releaseErr := release.Wait(ctx)
	return pressed.State, cmp.Or(err, asReplaced(releaseErr))
}

// Hover moves the pointer onto the target, and says where that is in the tab.
func (t *Tab) Hover(ctx context.Context, target Target) (Outcome, Point, error) {
	outcome, intercepted, err := t.hoverOnce(ctx, target)
	if err == nil && intercepted { // aiming again finds a free point, or names what covers it
		first := outcome.Effect
		outcome, _, err = t.hoverOnce(ctx, target)
		outcome.Effect = first.Then(outcome.Effect)
	}
	return outcome, t.pointer.at, err
}

// hoverOnce also reports whether a layer has slid under the pointer, as a popup does that follows a scroll.
func (t *Tab) hoverOnce(ctx context.Context, target Target) (outcome Outcome, intercepted bool, err error) {
	outcome, err = t.act(ctx, func(a *action) error {
		return a.prepare(ctx, target, need{aiming: anywhere}, func(s spot) error {
			a.sent, a.hovering = true, true
			a.afterwards = func(ctx context.Context, _ *field) {
				intercepted, _ = ask[bool](ctx, a.target.world, "isIntercepted", s.inFrame) // else the page has moved on
			}
			return t.moveTo(ctx, s)
		})
	})
	return outcome, intercepted, err
}

// HoverAt moves the pointer to a point of the viewport, and names what is there.
func (t *Tab) HoverAt(ctx context.Context, point Point) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		return a.reach(ctx, End{Point: &point}, func(s spot) error {
			a.sent, a.hovering = true, true
			return t.moveTo(ctx, s)
		})
	})
}

// elementAt finds what is at a point of the tab, and refuses a point outside it.
func (t *Tab) elementAt(ctx context.Context, point Point) (element, error) {
	if err := point.check(); err != nil {
		return element{}, err
	}
	w, err := t.worldOf(ctx, t.main)
	if err == nil {
		err = w.survey(ctx)
	}
	if err != nil {
		return element{}, err
	}
	line, err := ask[*snapshot.Line](ctx, w, "describeAt", point)
	if err != nil {
		return element{}, err
	}
	if line == nil {
		return element{}, fault.New(fault.BadArgument, "%g,%g is outside the viewport", point.X, point.Y).WithNext("scroll first; coordinates are CSS pixels from the top left of the viewport")
	}
	return element{*line, w}, nil
}

// ClickAt clicks a point of the viewport, and names what was there.
func (t *Tab) ClickAt(ctx context.Context, point Point, press Press) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		el, err := t.elementAt(ctx, point)
		if err == nil {
			err = a.begin(ctx, el, false)
		}
		if err != nil {
			return err
		}
		s, button := t.spotAt(point), cmp.Or(press.Button, "left")
		a.sent = true
		err = t.moveTo(ctx, s)
		defer t.hold(press.With)()
		for count := 1; err == nil && count <= max(press.Count, 1); count++ {
			cdp.Post(s.session, dispatchMouse, t.buttonEvent(s, button, true, count))
			err = cdp.Do(ctx, s.session, dispatchMouse, t.buttonEvent(s, button, false, count))
		}
		return err
	})
}

// raw runs input that has no target. Such input often comes in a series, so no late change is waited for.
func (t *Tab) raw(ctx context.Context, send func(a *action) error) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		if err := t.persist(ctx, time.Second, func() error { return a.begin(ctx, element{}, false) }); err != nil {
			return err
		}
		a.sent, a.evident = true, true
		return send(a)
	})
}

// MoveMouse moves the pointer to a point of the viewport, and names what is there.
func (t *Tab) MoveMouse(ctx context.Context, point Point) (Outcome, error) {
	if err := point.check(); err != nil {
		return Outcome{}, err
	}
	return t.raw(ctx, func(a *action) error {
		a.target, _ = t.elementAt(ctx, point) // a drag may leave the viewport
		return t.moveTo(ctx, t.spotAt(point))
	})
}

// SetMouseButton presses or releases a button where the pointer is.
func (t *Tab) SetMouseButton(ctx context.Context, button string, down bool) (Outcome, error) {
	return t.raw(ctx, func(*action) error {
		return cdp.Do(ctx, t.session, dispatchMouse, t.buttonEvent(t.spotAt(t.pointer.at), cmp.Or(button, "left"), down, 1))
	})
}

// Wheel turns the wheel where the pointer is.
func (t *Tab) Wheel(ctx context.Context, dx, dy float64) (Outcome, error) {
	return t.raw(ctx, func(*action) error { return t.wheelAt(ctx, t.pointer.at, dx, dy) })
}

func (t *Tab) wheelAt(ctx context.Context, point Point, dx, dy float64) error {
	event := t.mouseEvent("mouseWheel", point)
	// No page is longer than this, and a turn too large for Chrome's numbers blocks the tab's pointer.
	const farthest = 1 << 25
	event.DeltaX, event.DeltaY = max(-farthest, min(dx, farthest)), max(-farthest, min(dy, farthest))
	return cdp.Do(ctx, t.session, dispatchMouse, event)
}

// check refuses a point that no screen has: one too large for Chrome's numbers blocks the tab's pointer.
func (p Point) check() error {
	const farthest = 1e6
	if max(p.X, -p.X, p.Y, -p.Y) <= farthest {
		return nil
	}
	return fault.New(fault.BadArgument, "%g,%g is outside the viewport by far; the limit is a million pixels", p.X, p.Y).WithNext("give CSS pixels from the top left of the viewport")
}
