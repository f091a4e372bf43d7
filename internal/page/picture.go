package page

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// MaxPictureSide is the longest side of a screenshot, in CSS pixels. JPEG ends a little above it.
const MaxPictureSide = 65000

// Shot says what to take a picture of. The zero value is the viewport as PNG.
type Shot struct {
	Target  *Target
	Full    bool
	JPEG    bool
	Quality int
}

// Screenshot returns the image file's bytes.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	params := cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)}
	if shot.JPEG {
		params.Format, params.Quality = "jpeg", new(int64(shot.Quality))
	}
	if shot.Target != nil || shot.Full {
		clip, beyond, err := t.clipOf(ctx, shot.Target)
		if err != nil {
			return nil, err
		}
		params.Clip, params.CaptureBeyondViewport = clip, &beyond
	}
	var picture []byte
	err := t.persist(ctx, time.Second, func() error {
		result, err := cdp.Call(ctx, t.session, cdppage.CaptureScreenshot, params)
		picture = result.Data
		if err == nil && len(picture) == 0 || cdp.Because(err, cdp.NothingDrawn) {
			// A tab that is closing draws nothing either, and says so in a moment.
			return &hindrance{err: fault.New(fault.TooLarge, "the browser could not draw a picture of that size").WithNext("take the viewport or one element")}
		}
		return asReplaced(err)
	})
	return picture, err
}

// PixelScale is how many of a picture's pixels make one CSS pixel. A picture of the viewport also shows how far it is zoomed.
func (t *Tab) PixelScale(ctx context.Context, shot Shot) (scale float64, err error) {
	script := "devicePixelRatio * visualViewport.scale"
	if shot.Full || shot.Target != nil {
		script = "devicePixelRatio"
	}
	ran, err := t.runIsolated(ctx, t.main, script)
	if err == nil {
		err = json.Unmarshal(ran.object.Value, &scale)
	}
	return math.Round(scale*1000) / 1000, err
}

// clipOf is the target's box in the document, or with none the whole document. beyond says that it exceeds the viewport.
func (t *Tab) clipOf(ctx context.Context, target *Target) (clip *cdppage.Viewport, beyond bool, err error) {
	var box *Box
	if target != nil {
		err = t.persist(ctx, target.Wait, func() error {
			el, err := t.resolve(ctx, target.Selector)
			if err == nil {
				err = el.reveal(ctx)
			}
			if err == nil && el.world.frame != t.main {
				_, _ = t.aim(ctx, el, anywhere) // scrolls the frames above; a covered element is still pictured
			}
			if err == nil {
				box, err = t.Box(ctx, el.target(0))
			}
			if err == nil && box == nil {
				err = obstacle{Problem: "hidden"}.explain(el, el.world)
			}
			return err
		})
		if err != nil {
			return nil, false, err
		}
	}
	metrics, err := cdp.Call(ctx, t.session, cdppage.GetLayoutMetrics, cdp.None{})
	if err != nil {
		return nil, false, err
	}
	screen := metrics.CSSVisualViewport
	clip, beyond = &cdppage.Viewport{Width: metrics.CSSContentSize.Width, Height: metrics.CSSContentSize.Height, Scale: 1}, true
	if box != nil {
		clip = &cdppage.Viewport{X: screen.PageX + box.X, Y: screen.PageY + box.Y, Width: math.Ceil(box.Width), Height: math.Ceil(box.Height), Scale: 1}
		beyond = box.X < 0 || box.Y < 0 || box.X+box.Width > screen.ClientWidth || box.Y+box.Height > screen.ClientHeight
	}
	if side := max(clip.Width, clip.Height); side > MaxPictureSide {
		return nil, false, fault.New(fault.TooLarge, "the picture would be %.0f px long; the limit is %d", side, MaxPictureSide).WithNext("take the viewport or one element")
	}
	return clip, beyond, nil
}

// Mark is a ref drawn on the page.
type Mark struct {
	Ref    string `json:"ref"`
	Number int    `json:"number"`
	Role   string `json:"role"`
	Name   string `json:"name"`
	Box    Box    `json:"box"`
}

type markRequest struct {
	Marks []markLabel `json:"marks"`
	Ms    int64       `json:"ms"`
}

type markLabel struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
}

// ShowMarks draws each usable control's ref number over it, until HideMarks. wholePage includes those off screen.
func (t *Tab) ShowMarks(ctx context.Context, wholePage bool) ([]Mark, error) {
	return t.placeMarks(ctx, wholePage, "drawMarks")
}

// placeMarks gets the usable controls' boxes from an in-page function.
func (t *Tab) placeMarks(ctx context.Context, wholePage bool, method string) ([]Mark, error) {
	page, earlier, err := t.Snapshot(ctx, View{Interactive: true, Geometry: true})
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		t.untold.Events = *earlier // a picture does not tell it
	}
	requests := map[*world]*markRequest{}
	for _, line := range page.Lines {
		if !line.Is(snapshot.Control) || line.Is(snapshot.Behind|snapshot.Covered) || (!wholePage && !line.Is(snapshot.OnScreen)) {
			continue
		}
		if entry, err := t.lookUpRef(line.Ref); err == nil {
			if requests[entry.world] == nil {
				requests[entry.world] = &markRequest{}
			}
			requests[entry.world].Marks = append(requests[entry.world].Marks, markLabel{line.ID, strconv.Itoa(line.Ref)})
		}
	}
	marks := []Mark{}
	for w, request := range requests {
		drawn, err := ask[[]struct {
			ID  int `json:"id"`
			Box Box `json:"box"`
		}](ctx, w, method, request)
		if err != nil {
			return nil, err
		}
		for _, d := range drawn {
			ref := w.knownRef(d.ID)
			entry, _ := t.lookUpRef(ref) // it was found just above
			box, err := t.boxOnPage(ctx, element{snapshot.Line{ID: d.ID}, w}, d.Box)
			if err != nil {
				return nil, err
			}
			marks = append(marks, Mark{snapshot.RefName(ref), ref, entry.role, entry.name, *box})
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int { return a.Number - b.Number })
	return marks, nil
}

// HideMarks takes away what ShowMarks and Highlight drew.
func (t *Tab) HideMarks() {
	for _, w := range t.surveyedWorlds() {
		w.post("clearMarks", nil)
	}
}

// Highlight draws a box round the target for a while.
func (t *Tab) Highlight(ctx context.Context, target Target, duration time.Duration) (Element, error) {
	el, err := t.find(ctx, target)
	if err == nil {
		err = el.reveal(ctx)
	}
	if err == nil {
		err = el.world.do(ctx, "drawMarks", markRequest{[]markLabel{{ID: el.ID}}, duration.Milliseconds()})
	}
	return el.public(), err
}
