package e2e

import (
	"bufio"
	"image"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"skeg/internal/testkit"
)

const screenWidth, screenHeight = 1400, 900

// startScreen starts an X server for the test, and returns its DISPLAY.
func startScreen(t *testing.T) string {
	t.Helper()
	testkit.Browser(t) // which skips under -short
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("skipped, because there is no Xvfb")
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	pipe, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	display, err := bufio.NewReader(pipe).ReadString('\n')
	testkit.Must(t, err)
	return ":" + strings.TrimSpace(display)
}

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
