package page

import (
	"context"
	"time"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// obstacle is why the script cannot use an element.
type obstacle struct {
	Problem string         `json:"problem"`
	By      snapshot.Line  `json:"by"`
	Exit    *snapshot.Line `json:"exit"`
	Firm    bool           `json:"firm"`
	Aside   *Point         `json:"aside"`
}

type aimed struct {
	Point
	obstacle
	Scripted bool `json:"scripted"`
}

// spot is where to send input for an element.
type spot struct {
	// inFrame is in the element's own frame, inSession in the outermost frame of its process, and onPage in the tab.
	inFrame, inSession, onPage Point
	// session takes the input. The tab's own would route it by hit-test data that lags behind scrolling.
	session *cdp.Session
	// scripted is set for a button that no pointer can reach, and that is meant to be activated all the same.
	scripted bool
}

// aiming says what the pointer is to do at an element.
type aiming struct {
	// AnyState allows a disabled one. Press wants a place that no control inside it takes.
	AnyState bool `json:"anyState"`
	Press    bool `json:"press"`
}

var anywhere = aiming{AnyState: true}

// firmPatience is how long to wait behind a layer that is itself waiting for an answer.
const firmPatience = 700 * time.Millisecond

// explain turns an obstacle, which w has found, into an error about the element.
func (o obstacle) explain(el element, w *world) error {
	h := &hindrance{world: w}
	switch o.Problem {
	case "":
		return nil
	case "gone":
		h.err = fault.New(fault.StaleRef, "%s not found: the page has removed it", el.Label())
	case "hidden":
		h.err = fault.New(fault.NotVisible, "%s is not visible", el.Label())
	case "disabled":
		h.err = fault.New(fault.Disabled, "%s is disabled", el.Label())
	case "moving":
		h.err = fault.New(fault.Unstable, "%s keeps moving away from the pointer", el.Label())
	case "crowded":
		return fault.New(fault.Ambiguous, "%s is filled by the controls inside it, and has no place of its own to press", el.Label()).
			WithNext("skeg snapshot -i -s @%s shows them", el.RefName())
	case "refocused":
		return fault.New(fault.NotApplied, "%s had the focus, but the page moved it on to %s, so nothing was typed", el.Label(), element{o.By, w}.Label()).
			WithNext("skeg snapshot -i shows where to type")
	case "unfocused":
		h.err, h.patience = fault.New(fault.NotEditable, "%s would not take the focus, so nothing was typed", el.Label()), firmPatience
	default:
		h.err = fault.New(fault.Covered, "%s is blocked by another element: %s", el.Label(), o.By.Label())
		if o.Exit != nil {
			h.err.Next = "skeg dismiss, or click " + element{*o.Exit, w}.Label()
		}
		if o.Firm {
			h.patience = firmPatience
		}
	}
	return h
}

// meet explains an obstacle in the element's own frame. One that may be a tooltip gets the pointer moved away before the next attempt.
func (t *Tab) meet(ctx context.Context, o obstacle, el element) error {
	if o.Aside != nil && t.pointer.held == "" {
		s, err := t.carryUp(ctx, el, *o.Aside, false)
		if err == nil {
			err = t.moveTo(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	return o.explain(el, el.world)
}

// aim scrolls the element into reach in every frame above it, and finds the point to press.
func (t *Tab) aim(ctx context.Context, el element, how aiming) (spot, error) {
	at, err := ask[aimed](ctx, el.world, "aim", struct {
		byID
		aiming
	}{byID{el.ID}, how})
	if err == nil {
		err = t.meet(ctx, at.obstacle, el)
	}
	if err != nil {
		return spot{}, err
	}
	s, err := t.carryUp(ctx, el, at.Point, !at.Scripted)
	s.scripted = at.Scripted
	return s, err
}

// carryUp maps a point of the element's frame to the tab. When checked, each frame above must let a pointer through.
func (t *Tab) carryUp(ctx context.Context, el element, point Point, checked bool) (spot, error) {
	s := spot{inFrame: point, inSession: point, onPage: point, session: el.world.session}
	for f, local := el.world.frame, true; f != t.main; {
		parent, err := t.worldByID(ctx, read(t, func() string { return f.parent }))
		if err != nil {
			return s, err
		}
		if _, err := parent.learnFrames(ctx); err != nil {
			return s, err
		}
		at, err := ask[aimed](ctx, parent, "aimThrough", struct {
			Frame     string `json:"frame"`
			Point     Point  `json:"point"`
			Unchecked bool   `json:"unchecked"`
		}{f.id, s.onPage, !checked})
		if err == nil {
			err = at.explain(el, parent)
		}
		if err != nil {
			return s, err
		}
		s.onPage, f = at.Point, parent.frame
		if local = local && parent.session == s.session; local {
			s.inSession = at.Point
		}
	}
	return s, nil
}
