package e2e

import (
	"image"
	"io"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"skeg/internal/testkit"
)

const screenWidth, screenHeight = 1400, 900

// seat is a person's eyes and hand at a screen, for what Chrome draws outside any page.
type seat struct {
	t    *testing.T
	conn *xgb.Conn
	root xproto.Window
}

func sitAt(t *testing.T, display string) seat {
	t.Helper()
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnDisplay(display)
	testkit.Must(t, err)
	t.Cleanup(conn.Close)
	testkit.Must(t, xtest.Init(conn))
	return seat{t, conn, xproto.Setup(conn).DefaultScreen(conn).Root}
}

// modal is the white box that Chrome shows over a dimmed window, or is empty. Pages must be white at their lower left.
func (s seat) modal() (box image.Rectangle) {
	picture, err := xproto.GetImage(s.conn, xproto.ImageFormatZPixmap, xproto.Drawable(s.root), 0, 0, screenWidth, screenHeight, ^uint32(0)).Reply()
	testkit.Must(s.t, err)
	isWhite := func(x, y int) bool { return string(picture.Data[4*(y*screenWidth+x):][:3]) == "\xff\xff\xff" }
	if isWhite(50, 600) {
		return box
	}
	for y := range screenHeight {
		for x := range screenWidth {
			if isWhite(x, y) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func (s seat) click(at image.Point) {
	xtest.FakeInput(s.conn, xproto.MotionNotify, 0, 0, s.root, int16(at.X), int16(at.Y), 0)
	xtest.FakeInput(s.conn, xproto.ButtonPress, 1, 0, s.root, 0, 0, 0)
	testkit.Must(s.t, xtest.FakeInputChecked(s.conn, xproto.ButtonRelease, 1, 0, s.root, 0, 0, 0).Check())
}
