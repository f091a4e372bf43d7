package page

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
)

// PicturedControls lists the usable controls, each with its box in the pixels of a picture that has just been taken.
func (t *Tab) PicturedControls(ctx context.Context, shot Shot) ([]Mark, error) {
	marks, err := t.placeMarks(ctx, shot.Full || shot.Target != nil, "measureMarks")
	if err != nil {
		return nil, err
	}
	corner, err := t.cornerOf(ctx, shot)
	if err != nil {
		return nil, err
	}
	scale, err := t.PixelScale(ctx, shot)
	for i, mark := range marks {
		marks[i].Box = Box{(mark.Box.X - corner.X) * scale, (mark.Box.Y - corner.Y) * scale, mark.Box.Width * scale, mark.Box.Height * scale}
	}
	return marks, err
}

// cornerOf is where the picture begins in the viewport.
func (t *Tab) cornerOf(ctx context.Context, shot Shot) (Point, error) {
	if shot.Target != nil {
		box, err := t.Box(ctx, *shot.Target)
		if box == nil {
			return Point{}, err
		}
		return Point{box.X, box.Y}, err
	}
	metrics, err := cdp.Call(ctx, t.session, cdppage.GetLayoutMetrics, cdp.None{})
	if err != nil {
		return Point{}, err
	}
	screen := metrics.CSSVisualViewport
	if shot.Full {
		return Point{screen.OffsetX - screen.PageX, screen.OffsetY - screen.PageY}, nil
	}
	return Point{screen.OffsetX, screen.OffsetY}, nil
}
