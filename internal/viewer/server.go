// Package viewer shows the browser to people, from inside the daemon: the viewer's page, and the
// bare stream of agent-browser-session. Neither costs anything until a client connects.
package viewer

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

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
	port   int
	server *http.Server
	cancel context.CancelFunc
}

func listen(port int, handler http.Handler) (*listener, error) {
	socket, err := trust.Listen("", port, "")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: stallLimit, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(socket) }() // it returns only when closed
	return &listener{socket.Addr().(*net.TCPAddr).Port, server, cancel}, nil
}

func (l *listener) close() {
	if l != nil {
		l.cancel()
		_ = l.server.Close() // the port is given up either way
	}
}

// client is one WebSocket. Only its own goroutine ever waits for it, so one that stops reading holds nothing up.
type client struct {
	conn *websocket.Conn
	ctx  context.Context
	end  context.CancelFunc
	// stirred holds a token when there may be something to send.
	stirred chan struct{}

	mu sync.Mutex
	// pictures has the newest unsent picture of each tab. Older ones are dropped.
	pictures map[string]engine.Picture
}

// accept takes a request whose origin has been checked. It returns nil after answering one that is no handshake.
func accept(w http.ResponseWriter, r *http.Request) *client {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil
	}
	conn.SetReadLimit(maxMessage)
	ctx, end := context.WithCancel(r.Context())
	return &client{conn: conn, ctx: ctx, end: end, stirred: make(chan struct{}, 1), pictures: map[string]engine.Picture{}}
}

// converse gives each message to receive, and calls update whenever there may be news, until the client has gone.
func (c *client) converse(e *engine.Engine, receive func(message []byte), update func()) {
	var reader sync.WaitGroup
	defer reader.Wait()
	defer func() { _ = c.conn.CloseNow() }() // it may have closed already
	reader.Go(func() {
		defer c.end()
		for {
			_, message, err := c.conn.Read(c.ctx)
			if err != nil {
				return
			}
			receive(message)
		}
	})
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for c.ctx.Err() == nil {
		changed := e.Changed()
		update()
		select {
		case <-changed:
		case <-c.stirred:
		case <-ticker.C:
		case <-c.ctx.Done():
		}
	}
}

func (c *client) stir() {
	select {
	case c.stirred <- struct{}{}:
	default:
	}
}

func (c *client) watch(screen engine.Screen, width int) (stop func()) {
	return screen.Watch(width, func(picture engine.Picture) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pictures[screen.ID()] = picture
		c.stir()
	})
}

func (c *client) takePicture(id string) (engine.Picture, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	picture, has := c.pictures[id]
	delete(c.pictures, id)
	return picture, has
}

// send ends the conversation if the client does not take the message.
func (c *client) send(message any) {
	ctx, cancel := context.WithTimeout(c.ctx, stallLimit)
	defer cancel()
	data, err := json.Marshal(message)
	if err != nil || c.conn.Write(ctx, websocket.MessageText, data) != nil {
		c.end()
	}
}

// frame is the message that carries a picture.
type frame struct {
	Type string `json:"type"`
	Tab  string `json:"tab,omitempty"`
	engine.Picture
}
