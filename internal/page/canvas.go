package page

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/effect"
)

// canvasWatch holds the viewport as it was before an action. Only a picture tells what a WebGL or tainted canvas shows.
type canvasWatch struct {
	tab      *Tab
	canvases []element
	before   []byte
}

func (t *Tab) watchCanvases(ctx context.Context, canvases []element) *canvasWatch {
	const most = 8
	return &canvasWatch{t, canvases[:min(len(canvases), most)], t.viewportPicture(ctx)}
}

// viewportPicture is nil if the browser draws none in time, as an attached one may not for a tab in the background.
func (t *Tab) viewportPicture(ctx context.Context) []byte {
	limited, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	result, _ := cdp.Call(limited, t.session, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return result.Data
}

// traces names the canvases that show something else now. It allows a nil receiver.
func (c *canvasWatch) traces(ctx context.Context, target element) (traces []effect.Trace) {
	if c == nil {
		return nil
	}
	t := c.tab
	now := t.viewportPicture(ctx)
	if now != nil && bytes.Equal(now, c.before) {
		return nil
	}
	was, wasErr := png.Decode(bytes.NewReader(c.before))
	is, isErr := png.Decode(bytes.NewReader(now))
	metrics, err := cdp.Call(ctx, t.session, cdppage.GetLayoutMetrics, cdp.None{})
	if wasErr != nil || isErr != nil || err != nil {
		return []effect.Trace{{Kind: "picture not compared", What: c.canvases[0].Label()}}
	}
	// The picture includes the scroll bars, which are narrow enough to round away.
	scale := float64(is.Bounds().Dx()) / metrics.CSSVisualViewport.ClientWidth
	scale = float64(int(scale*8)) / 8
	area := func(el element, margin float64) image.Rectangle {
		box, _ := el.box(ctx) // one that has gone has no area
		if box != nil {
			box, _ = t.boxOnPage(ctx, el, *box)
		}
		if box == nil {
			return image.Rectangle{}
		}
		at := func(x, y float64) image.Point { return image.Pt(int(x*scale), int(y*scale)) }
		return image.Rectangle{at(box.X-margin, box.Y-margin), at(box.X+box.Width+margin, box.Y+box.Height+margin)}.Intersect(is.Bounds())
	}
	var pressed image.Rectangle
	if target.world != nil {
		pressed = area(target, 4)
	}
	later, _ := png.Decode(bytes.NewReader(t.viewportPicture(ctx))) // without it, the change is taken for the action's
	for _, canvas := range c.canvases {
		drawn, spared := area(canvas, 0), pressed
		if 2*spared.Dx()*spared.Dy() > drawn.Dx()*drawn.Dy() { // the target is the canvas, or stands in for it
			spared = image.Rectangle{}
		}
		switch {
		case !differ(was, is, drawn, spared):
		case later != nil && differ(is, later, drawn, spared):
			traces = append(traces, effect.Trace{Kind: "picture in motion, perhaps by itself", What: canvas.Label()})
		default:
			traces = append(traces, effect.Trace{Kind: "picture changed", What: canvas.Label()})
		}
	}
	return traces
}

func differ(a, b image.Image, within, except image.Rectangle) bool {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if !image.Pt(x, y).In(except) && a.At(x, y) != b.At(x, y) {
				return true
			}
		}
	}
	return false
}
