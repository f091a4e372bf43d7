package viewer

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/trust"
)

// EnableStream starts the stream, unless it is on that port already.
func (s *Server) EnableStream(port int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		if port == 0 || port == s.stream.port {
			return nil
		}
		return fault.New(fault.BadArgument, "the stream is already on port %d", s.stream.port).WithNext("skeg stream disable, first")
	}
	guarded := trust.Guard(http.HandlerFunc(s.serveStream), trust.Policy{})
	stream, err := listen(port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page on the user's own disk counts as a local program.
		if strings.HasPrefix(r.Header.Get("Origin"), "file://") {
			r.Header.Del("Origin")
			r.Header.Del("Sec-Fetch-Site")
		}
		guarded.ServeHTTP(w, r)
	}))
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.layout.Stream(), []byte(strconv.Itoa(stream.port)), 0o600); err != nil {
		stream.close()
		return fault.New(fault.FileError, "the stream's port cannot be noted: %w", err)
	}
	s.stream = stream
	return nil
}

// DisableStream drops the stream's clients and frees its port.
func (s *Server) DisableStream() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		s.stream.close()
		s.stream = nil
		_ = os.Remove(s.layout.Stream()) // the next daemon removes a leftover
	}
}

// StreamStatus describes the stream.
func (s *Server) StreamStatus() command.StreamStatus {
	status := command.StreamStatus{Connected: len(s.Screens(context.Background())) > 0}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		status.Enabled, status.Port, status.Screencasting = true, &s.stream.port, s.casting.Load() > 0
	}
	return status
}

type streamStatus struct {
	Type          string `json:"type"`
	Connected     bool   `json:"connected"`
	Screencasting bool   `json:"screencasting"`
	Width         int    `json:"viewportWidth,omitempty"`
	Height        int    `json:"viewportHeight,omitempty"`
}

// streamClient follows the tab last acted on.
type streamClient struct {
	*client
	server *Server
	// wantsStatus is set when the client has asked.
	wantsStatus  atomic.Bool
	status, told streamStatus
	shown        engine.Screen
	unwatch      func()
}

func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	c := &streamClient{client: accept(w, r), server: s, status: streamStatus{Type: "status", Connected: true}}
	if c.client != nil {
		defer c.leaveTab()
		c.converse(s.Engine, c.receive, c.update)
	}
}

func (c *streamClient) receive(message []byte) {
	var in engine.Input
	if json.Unmarshal(message, &in) != nil {
		return
	}
	screen, open := c.server.LastActed()
	switch {
	case in.Type == "status":
		c.wantsStatus.Store(true)
		c.stir()
	case open:
		screen.Forward(in)
	case strings.HasPrefix(in.Type, "input_"):
		c.send(struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		}{"error", "no browser is running; any command starts one"})
	}
}

func (c *streamClient) update() {
	if screen, open := c.server.LastActed(); !open {
		c.leaveTab()
	} else if screen != c.shown {
		c.leaveTab()
		c.shown, c.unwatch, c.status.Screencasting = screen, c.watch(screen, fullWidth), true
		c.server.casting.Add(1)
	}
	var picture engine.Picture
	var fresh bool
	if c.unwatch != nil {
		picture, fresh = c.takePicture(c.shown.ID())
	}
	var size struct{ DeviceWidth, DeviceHeight float64 }
	if fresh && json.Unmarshal(picture.Metadata, &size) == nil {
		c.status.Width, c.status.Height = int(size.DeviceWidth), int(size.DeviceHeight)
	}
	if c.wantsStatus.Swap(false) || c.status != c.told {
		c.told = c.status
		c.send(c.status)
	}
	if fresh {
		c.send(frame{Type: "frame", Picture: picture})
	}
}

func (c *streamClient) leaveTab() {
	if c.unwatch != nil {
		c.unwatch()
		c.takePicture(c.shown.ID())
		c.server.casting.Add(-1)
		c.shown, c.unwatch, c.status.Screencasting = engine.Screen{}, nil, false
	}
}
