package page

import (
	"cmp"
	"context"
	"math"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/input"

	"skeg/internal/cdp"
	"skeg/internal/effect"
)

type dragEvent struct {
	Type string `json:"type"`
	Point
	Data jsonv2.Value `json:"data"`
}

var dispatchDrag = cdp.Method[dragEvent, cdp.None](input.CommandDispatchDragEvent)

// drag is a pointer that holds something. The page decides whether that is HTML5 drag and drop or its own pointer handling.
type drag struct {
	tab     *Tab
	world   *world
	session *cdp.Session
	// data is set once the page has started an HTML5 drag, which Chrome then leaves to us.
	data    atomic.Pointer[jsonv2.Value]
	entered bool
	at      Point
}

// landing is where a drag is to end: on an element, or at a point, with the element that is there.
type landing struct {
	onto  element
	end   spot
	point *Point
}

// End is where a drag starts or ends: on an element, or at a point of the viewport. By is an end that far from the start.
type End struct {
	Target
	Point, By *Point
}

// Drag carries what is at one end to the other, and names what was there.
func (t *Tab) Drag(ctx context.Context, from, destination End) (Outcome, Element, error) {
	to, err := t.landingFor(ctx, destination)
	if err != nil {
		return Outcome{}, Element{}, err
	}
	var dropped string
	outcome, err := t.act(ctx, func(a *action) error {
		return a.reach(ctx, from, func(start spot) (err error) {
			if by := destination.By; by != nil {
				moved := func(p Point) Point { return Point{p.X + by.X, p.Y + by.Y} }
				to.end = spot{inFrame: moved(start.inFrame), inSession: moved(start.inSession), onPage: moved(start.onPage), session: start.session}
				to.point = &to.end.onPage
			}
			if to.point != nil { // only now, because reaching the source may have scrolled
				if to.onto, err = t.elementAt(ctx, *to.point); err != nil {
					return err
				}
			}
			if w := a.target.world; w == to.onto.world {
				w.post("watchDrag", struct {
					byID
					Onto  int    `json:"onto"`
					Point *Point `json:"point"`
					By    *Point `json:"by"`
				}{byID{a.target.ID}, to.onto.ID, to.point, destination.By})
				a.afterwards = func(ctx context.Context, _ *field) { dropped, _ = ask[string](ctx, w, "readDrop", nil) } // else it is unknown
			}
			a.sent = true
			return t.carry(ctx, a.target, start, to)
		})
	})
	if strings.HasPrefix(dropped, "by ") {
		outcome.as(effect.Adjusted, "it has moved "+dropped)
		return outcome, to.onto.public(), err
	}
	switch dropped {
	case "there":
		outcome.as(effect.Confirmed, "")
	case "elsewhere":
		outcome.as(effect.Adjusted, "it has moved, but does not lie at "+to.label())
	case "unmoved":
		outcome.as(effect.Sent, "it lies where it was, so the drop has copied it, done something else or done nothing")
	default:
		outcome.as(effect.Sent, "the page does not show where it now lies")
	}
	return outcome, to.onto.public(), err
}

func (t *Tab) landingFor(ctx context.Context, end End) (to landing, err error) {
	if end.Point != nil {
		return landing{end: t.spotAt(*end.Point), point: end.Point}, nil
	} else if end.By != nil {
		return to, nil
	}
	if to.onto, err = t.find(ctx, end.Target); err != nil {
		return to, err
	}
	err = t.persist(ctx, end.Wait, func() error {
		to.end, err = t.aim(ctx, to.onto, anywhere)
		return err
	})
	return to, err
}

// reach begins the action at an element or a point.
func (a *action) reach(ctx context.Context, end End, then func(spot) error) error {
	if end.Point == nil {
		return a.prepare(ctx, end.Target, need{}, then)
	}
	el, err := a.tab.elementAt(ctx, *end.Point)
	if err == nil {
		err = a.begin(ctx, el, false)
	}
	if err != nil {
		return err
	}
	return then(a.tab.spotAt(*end.Point))
}

func (to landing) label() string {
	if to.point != nil {
		return "that point"
	}
	return to.onto.Label()
}

func (t *Tab) carry(ctx context.Context, held element, start spot, landing landing) error {
	end := landing.end
	d := &drag{tab: t, world: held.world, session: start.session}
	place := func(s spot) Point { return s.inSession }
	if start.session != end.session {
		d.session, place = t.session, func(s spot) Point { return s.onPage }
	}
	defer cdp.On(d.session, "Input.dragIntercepted", func(e struct {
		Data jsonv2.Value `json:"data"`
	}) {
		d.data.Store(&e.Data)
	})()
	cdp.Post(d.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Post(d.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})

	from := place(start)
	err := d.moveTo(ctx, from)
	if err == nil {
		err = cdp.Do(ctx, d.session, dispatchMouse, t.buttonEvent(d.spot(), "left", true, 1))
	}
	// Libraries take a few pixels of movement to tell a drag from a click.
	for _, distance := range []float64{4, 8, 12} {
		if err == nil {
			err = d.moveTo(ctx, toward(from, place(end), distance))
		}
	}
	if err == nil {
		to := place(d.destination(ctx, landing))
		for _, point := range []Point{toward(to, from, 6), toward(to, from, 2), to} {
			err = cmp.Or(err, d.moveTo(ctx, point))
		}
	}
	if data := d.data.Load(); data != nil && err == nil {
		t.pointer.held = ""
		return cdp.Do(ctx, d.session, dispatchDrag, dragEvent{"drop", d.at, *data})
	}
	_, releaseErr := cdp.Send(d.session, dispatchMouse, t.buttonEvent(d.spot(), "left", false, 1)).Wait(ctx)
	return cmp.Or(err, releaseErr)
}

// destination aims again, because reaching the source may have scrolled. What is being carried may cover the place.
func (d *drag) destination(ctx context.Context, to landing) spot {
	onto := to.onto
	if to.point != nil {
		return to.end
	}
	if s, err := d.tab.aim(ctx, onto, anywhere); err == nil {
		return s
	}
	if box, err := onto.box(ctx); err == nil && box != nil {
		if s, err := d.tab.carryUp(ctx, onto, Point{box.X + box.Width/2, box.Y + box.Height/2}, false); err == nil {
			return s
		}
	}
	return to.end
}

func (d *drag) spot() spot {
	return spot{inFrame: d.at, inSession: d.at, onPage: d.at, session: d.session}
}

// moveTo lets a frame pass after each step, since sortable lists measure and redraw between events.
func (d *drag) moveTo(ctx context.Context, point Point) (err error) {
	d.at = point
	if data := d.data.Load(); data == nil {
		err = d.tab.moveTo(ctx, d.spot())
	} else {
		if !d.entered {
			cdp.Post(d.session, dispatchDrag, dragEvent{"dragEnter", point, *data})
		}
		d.entered, err = true, cdp.Do(ctx, d.session, dispatchDrag, dragEvent{"dragOver", point, *data})
	}
	return cmp.Or(err, d.world.do(ctx, "nextFrame", nil))
}

func toward(from, to Point, distance float64) Point {
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	if length == 0 {
		return Point{from.X + distance, from.Y}
	}
	return Point{from.X + (to.X-from.X)*distance/length, from.Y + (to.Y-from.Y)*distance/length}
}
