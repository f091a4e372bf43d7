package page

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

// slider is how a slider, or a spin button that takes no text, stands.
type slider struct {
	Now    float64 `json:"now"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Native bool    `json:"native"`
}

const (
	// fewKeys is how many steps a person would make before reaching for the pointer, and mostKeys where skeg gives up.
	fewKeys  = 12
	mostKeys = 400
)

// slide moves a slider to a value with keys, or first with the pointer where that is far, so that the app hears a release.
func (a *action) slide(ctx context.Context, at spot, text string, s slider) error {
	el := a.target
	goal, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(goal) || math.IsInf(goal, 0) {
		return fault.New(fault.BadArgument, "%s cannot hold %q, and was left as it was", el.Label(), text).WithNext("give the value as a number from %g to %g", s.Min, s.Max)
	}
	if _, err := el.focus(ctx, ""); err != nil { // one that takes no focus may still follow the pointer
		return err
	}
	a.sent, a.typing = true, false
	if !s.Native {
		return a.slideDrawn(ctx, at, max(s.Min, min(goal, s.Max)), s)
	}
	key, err := ask[string](ctx, el.world, "approachValue", struct {
		byID
		Value float64 `json:"value"`
	}{byID{el.ID}, goal})
	if err != nil || key == "" {
		return err
	}
	if err := el.world.do(ctx, "nextFrame", nil); err != nil { // a framework steps from its own copy of the value
		return err
	}
	return a.tab.strikeNamed(ctx, key)
}

// readSlider gives a frame's time to a slider that has not moved yet.
func (el element) readSlider(ctx context.Context, before float64) (now float64, err error) {
	for range 3 {
		f, err := el.field(ctx, "")
		if err != nil || f == nil || f.Slider == nil {
			return before, err
		}
		if now = f.Slider.Now; now != before {
			break
		}
		if err := el.world.do(ctx, "nextFrame", nil); err != nil {
			return now, err
		}
	}
	return now, nil
}

func (a *action) slideDrawn(ctx context.Context, at spot, goal float64, s slider) (err error) {
	el, dragged := a.target, false
	pairs := [][2]string{{"ArrowLeft", "ArrowRight"}, {"ArrowDown", "ArrowUp"}}
	if f, _ := el.field(ctx, ""); f == nil || !f.Focused { // keys would go elsewhere
		pairs = nil
	}
	for keys := 0; s.Now != goal && keys < mostKeys && err == nil; keys++ {
		step, distance := 0.0, math.Abs(goal-s.Now)
		if len(pairs) > 0 {
			key, was := pairs[0][0], s.Now
			if goal > was {
				key = pairs[0][1]
			}
			if err = a.tab.strikeNamed(ctx, key); err == nil {
				s.Now, err = el.readSlider(ctx, was)
			}
			if step = math.Abs(s.Now - was); step == 0 || (s.Now > was) != (goal > was) { // deaf to these keys, or laid out from the right
				pairs = pairs[1:]
				continue
			}
			if distance = math.Abs(goal - s.Now); distance <= step/2 {
				break
			}
		}
		if !dragged && distance > fewKeys*step {
			dragged = true
			s.Now, err = a.dragSlider(ctx, at, goal, s)
		} else if step == 0 {
			break
		}
	}
	return err
}

// dragSlider carries the thumb along its track, correcting its aim by the values that it reads on the way.
func (a *action) dragSlider(ctx context.Context, at spot, goal float64, s slider) (now float64, err error) {
	t, el := a.tab, a.target
	ends, err := ask[[]Point](ctx, el.world, "trackOf", byID{el.ID})
	if err != nil || len(ends) < 2 || s.Max <= s.Min {
		return s.Now, err
	}
	moveTo := func(value float64) error {
		part := max(0.001, min((value-s.Min)/(s.Max-s.Min), 0.999))
		if at, err = t.carryUp(ctx, el, Point{ends[0].X + (ends[1].X-ends[0].X)*part, ends[0].Y + (ends[1].Y-ends[0].Y)*part}, false); err != nil {
			return err
		}
		return t.moveTo(ctx, at)
	}
	if at, err = t.aim(ctx, el, anywhere); err == nil {
		err = t.moveTo(ctx, at)
	}
	if err != nil {
		return s.Now, err
	}
	held := at
	err = cdp.Do(ctx, held.session, dispatchMouse, t.buttonEvent(held, "left", true, 1))
	for aim, tries := goal, 0; err == nil && s.Now != goal && tries < 4; aim, tries = aim+goal-s.Now, tries+1 {
		if err = moveTo(aim); err == nil {
			held = at
			s.Now, err = el.readSlider(ctx, s.Now)
		}
	}
	_, releaseErr := cdp.Send(held.session, dispatchMouse, t.buttonEvent(held, "left", false, 1)).Wait(ctx)
	if err = cmp.Or(err, releaseErr); err == nil {
		_, err = el.focus(ctx, "")
	}
	return s.Now, err
}
