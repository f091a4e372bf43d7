package e2e

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// socket is a client of the stream or of the viewer.
type socket struct {
	t    *testing.T
	conn *websocket.Conn
}

func dialSocket(t *testing.T, address, origin string) (socket, error) {
	header := http.Header{}
	if origin != "" {
		header.Set("Origin", origin)
	}
	conn, _, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPHeader: header})
	if err == nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return socket{t, conn}, err
}

func (s socket) send(message string) {
	s.t.Helper()
	testkit.Must(s.t, s.conn.Write(s.t.Context(), websocket.MessageText, []byte(message)))
}

type streamed struct {
	Type          string
	Data          []byte
	ViewportWidth int
	Tabs          []struct{ Asked string }
}

func (s socket) await(what string, wanted func(streamed) bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), testkit.Patience)
	defer cancel()
	for {
		var message streamed
		if err := wsjson.Read(ctx, s.conn, &message); err != nil {
			s.t.Fatalf("waiting for %s: %v", what, err)
		}
		if wanted(message) {
			return
		}
	}
}

// hasColour reports whether the middle of a JPEG is pure red, green or blue: channel 0, 1 or 2.
func hasColour(data []byte, channel int) bool {
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return false
	}
	r, g, b, _ := picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2).RGBA()
	own := []uint32{r, g, b}[channel]
	return own > 0xe000 && r+g+b-own < 0x2000
}

func (s socket) awaitColour(channel int) {
	s.t.Helper()
	s.await(fmt.Sprint("colour ", channel), func(m streamed) bool { return hasColour(m.Data, channel) })
}

func TestStream(t *testing.T) {
	t.Parallel()
	port := strconv.Itoa(ports.Free(t))
	address := "ws://127.0.0.1:" + port + "/"
	s := testkit.Private(t, "AGENT_BROWSER_STREAM_PORT="+port)
	status := func() (status command.StreamStatus) {
		s.Data(&status, "stream", "status")
		return status
	}
	site := s.Open(`<body style="background:red"><input id=field oninput="note(value)" style="position:fixed;left:0;top:0;width:200px;height:50px">`)

	t.Run("it follows the tab last acted on, and takes input", func(t *testing.T) {
		s := s.For(t)
		client, err := dialSocket(t, address, "file://")
		testkit.Must(t, err)
		client.awaitColour(0)
		s.NewTab().Open(`<body style="background:blue">`)
		client.awaitColour(2)
		s.Eval(`document.body.style.background = "lime"`) // now a background tab
		client.awaitColour(1)

		client.send(`not JSON`)
		client.send(`{"type":"input_mouse","eventType":"mousePressed","x":20,"y":20,"button":"left"}`)
		client.send(`{"type":"input_mouse","eventType":"mouseReleased","x":20,"y":20,"button":"left"}`)
		client.send(`{"type":"input_keyboard","eventType":"keyDown","key":"x","code":"KeyX","text":"x"}`)
		client.send(`{"type":"input_keyboard","eventType":"keyDown","key":"Backspace","code":"Backspace"}`)
		site.Saw("x", "")
		testkit.Contains(t, s.Run("get", "title").Stderr, "a person acted")
		client.send(`{"type":"status"}`)
		client.await("a status", func(m streamed) bool { return m.Type == "status" && m.ViewportWidth == 1280 })
	})
	testkit.Eventually(t, "the screencast stops with its last client", func() bool { return !status().Screencasting })

	t.Run("a client that stops reading holds nothing up", func(t *testing.T) {
		s := s.For(t)
		s.Open(`<canvas id=c width=1280 height=720></canvas><script>
			const context = c.getContext('2d'), noise = context.createImageData(1280, 720);
			function draw() {
				for (let at = 0; at < noise.data.length; at += 65536) crypto.getRandomValues(noise.data.subarray(at, at + 65536));
				context.putImageData(noise, 0, 0);
			}</script>`)
		_, err := dialSocket(t, address, "")
		testkit.Must(t, err)
		reader, err := dialSocket(t, address, "")
		testkit.Must(t, err)
		// This is more than the system buffers for the one that does not read.
		for received := 0; received < 12<<20; {
			s.Eval("draw()")
			reader.await("a frame", func(m streamed) bool {
				received += len(m.Data) * 4 / 3
				return m.Type == "frame"
			})
		}
		s.Open(`<body style="background:blue">`)
		reader.awaitColour(2)
	})

	if _, err := dialSocket(t, address, site.URL); err == nil {
		t.Error("a web page was let in")
	}
	s.Fails(fault.BadArgument, "stream", "enable", "--port", "1")
	s.OK("stream", "disable")
	if _, err := dialSocket(t, address, ""); err == nil || status().Enabled {
		t.Error("the stream is still on")
	}
	s.OK("stream", "enable")
	if noted, err := os.ReadFile(s.Layout.Stream()); err != nil || string(noted) != strconv.Itoa(*status().Port) {
		t.Errorf("the port's file holds %q: %v", noted, err)
	}
}
