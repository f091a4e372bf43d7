package viewer

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"skeg/internal/engine"
	"skeg/internal/fault"
)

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
		defer fault.Recover(nil)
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
