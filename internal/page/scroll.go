package page

import (
	"context"
	"time"

	"skeg/internal/snapshot"
)

// Scrolling is how far a scroll went.
type Scrolling struct {
	Outcome
	// Pane names what moved, or is empty for the page.
	Pane string
	// Moved, Position and End are in pixels along the axis.
	Moved, Position, End int
	// Wheel is set when nothing could be scrolled and a wheel event was sent instead, as a map or canvas wants.
	Wheel bool
}

type scrolled struct {
	Wheel    *Point         `json:"wheel"`
	Frame    string         `json:"frame"`
	Pane     *snapshot.Line `json:"pane"`
	Moved    int            `json:"moved"`
	Position int            `json:"position"`
	End      int            `json:"end"`
}

// Scroll moves the pane at or around within, or with no target the one that a wheel would: the top layer or the main pane.
func (t *Tab) Scroll(ctx context.Context, within *Target, dx, dy int) (Scrolling, error) {
	var result Scrolling
	outcome, err := t.act(ctx, func(a *action) (err error) {
		var el element
		if within != nil {
			if el, err = t.find(ctx, *within); err != nil {
				return err
			}
		}
		if err := t.persist(ctx, time.Second, func() error { return a.begin(ctx, el, false) }); err != nil {
			return err
		}
		a.sent = true
		for w, id := a.worlds[0], el.ID; ; id = 0 {
			s, err := ask[scrolled](ctx, w, "scrollPane", struct {
				byID
				DX int `json:"dx"`
				DY int `json:"dy"`
			}{byID{id}, dx, dy})
			switch {
			case err != nil:
				return err
			case s.Wheel != nil:
				result.Wheel = true
				return t.wheelOver(ctx, element{world: w}, *s.Wheel, dx, dy)
			case s.Frame == "":
				result = Scrolling{Moved: s.Moved, Position: s.Position, End: s.End}
				if s.Pane != nil {
					result.Pane = element{*s.Pane, w}.Label()
				}
				a.evident = true
				return w.do(ctx, "nextFrame", nil) // scroll events come with the next frame, and a virtual list draws after them
			}
			if w, err = t.worldByID(ctx, s.Frame); err != nil {
				return err
			}
		}
	})
	result.Outcome = outcome
	return result, err
}

func (t *Tab) wheelOver(ctx context.Context, el element, point Point, dx, dy int) error {
	s, err := t.carryUp(ctx, el, point, false)
	if err != nil {
		return err
	}
	return t.wheelAt(ctx, s.onPage, float64(dx), float64(dy))
}

// ScrollIntoView brings the target to the middle of the screen.
func (t *Tab) ScrollIntoView(ctx context.Context, target Target) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		return t.persist(ctx, target.Wait, func() error {
			el, err := t.resolve(ctx, target.Selector)
			if err == nil {
				err = a.begin(ctx, el, false)
			}
			if err == nil {
				err = el.reveal(ctx)
			}
			a.sent, a.evident = err == nil, true
			return err
		})
	})
}

func (el element) reveal(ctx context.Context) error {
	problem, err := ask[obstacle](ctx, el.world, "reveal", byID{el.ID})
	if err != nil {
		return err
	}
	return problem.explain(el, el.world)
}
