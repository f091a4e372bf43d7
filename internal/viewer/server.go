// Package viewer shows the browser to people, from inside the daemon: the viewer's page, and the
// bare stream of agent-browser-session. Neither costs anything until a client connects.
package viewer

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/trust"
)

const (
	// fullWidth is that of a picture to work in.
	fullWidth = 1280
	// lookEvery bounds how late a client learns of a change that no command made, such as a new title.
	lookEvery = 400 * time.Millisecond
	// stallLimit is how long a client may take over one message before it is dropped.
	stallLimit = 30 * time.Second
	// maxMessage is the most that a client may send at once, which a paste must fit.
	maxMessage = 1 << 20
)

// Server is an engine that people can watch.
type Server struct {
	*engine.Engine
	layout config.Layout
	// casting counts the stream's clients that are shown a tab, and viewing the open viewers.
	casting, viewing atomic.Int32
	holders          holders

	mu           sync.Mutex
	stream, page *listener
	token        string
}

// Attach gives the engine's commands a viewer and a stream. With a port, the stream is on at once.
func Attach(e *engine.Engine, layout config.Layout, streamPort int) (*Server, error) {
	s := &Server{Engine: e, layout: layout}
	e.ShowOn(s)
	if streamPort == 0 {
		return s, nil
	}
	if err := s.EnableStream(streamPort); err != nil {
		return nil, fault.From(err).WithNext("free that port, or set SKEG_STREAM_PORT to another")
	}
	return s, nil
}

// Close drops every client, and closes the engine.
func (s *Server) Close() error {
	s.DisableStream()
	s.mu.Lock()
	s.page.close()
	s.mu.Unlock()
	return s.Engine.Close()
}

// listener is an HTTP server whose end also ends its WebSockets.
type listener struct {
	port int
	stop func()
}

func listen(port int, handler http.Handler) (*listener, error) {
	socket, err := trust.Listen("", port, "")
	if err != nil {
		return nil, err
	}
	return &listener{socket.Addr().(*net.TCPAddr).Port, trust.Serve(socket, handler)}, nil
}

func (l *listener) close() {
	if l != nil {
		l.stop()
	}
}
