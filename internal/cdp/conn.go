// Package cdp is one connection to a browser: flat sessions, pipelined calls, and events that are
// applied in arrival order before the reply that follows them is delivered.
package cdp

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"skeg/internal/fault"
)

// Transport carries whole protocol messages. One goroutine reads and one writes; Close unblocks both.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

type incoming struct {
	ID        int64        `json:"id"`
	SessionID string       `json:"sessionId"`
	Method    string       `json:"method"`
	Params    jsonv2.Value `json:"params"`
	Result    jsonv2.Value `json:"result"`
	Error     *Error       `json:"error"`
}

type outgoing struct {
	ID        int64  `json:"id"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    any    `json:"params"`
}

// Conn is a live connection.
type Conn struct {
	transport Transport
	ctx       context.Context
	end       context.CancelCauseFunc
	workers   sync.WaitGroup
	root      *Session
	queued    chan struct{}

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte
	pending  map[int64]chan incoming
	sessions map[string]*Session
}

// Open starts reading from the transport, which the connection then owns.
func Open(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		queued:    make(chan struct{}, 1),
		pending:   map[int64]chan incoming{},
		sessions:  map[string]*Session{},
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	c.root = c.newSession(c.ctx, "")
	c.workers.Go(c.readAll)
	c.workers.Go(c.writeAll)
	return c
}

// Browser is the session of the browser itself.
func (c *Conn) Browser() *Session { return c.root }

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.ctx.Done() }

// Close ends the connection and every pending call.
func (c *Conn) Close() error {
	c.lose()
	err := c.transport.Close()
	c.workers.Wait()
	return err
}

func (c *Conn) lose() {
	c.end(fault.New(fault.BrowserGone, "the connection to the browser ended"))
}

func (c *Conn) readAll() {
	defer c.lose()
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		var message incoming
		if decode(data, &message) != nil {
			continue // the call that it answered runs into its deadline
		}
		c.deliver(message)
	}
}

func (c *Conn) deliver(message incoming) {
	defer fault.Recover(nil) // in an event's handler
	c.mu.Lock()
	reply, session := c.pending[message.ID], c.sessions[message.SessionID]
	delete(c.pending, message.ID)
	c.mu.Unlock()
	switch {
	case reply != nil:
		reply <- message
	case session != nil && message.Method != "":
		session.dispatch(message.Method, message.Params)
	}
}

// writeAll empties an unbounded queue, so that an event handler can send without ever blocking the reader.
func (c *Conn) writeAll() {
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-c.queued:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range batch {
			if c.transport.Write(message) != nil {
				c.lose()
				return
			}
		}
	}
}

// enqueue sends a call, whose answer goes to reply unless that is nil.
func (c *Conn) enqueue(sessionID, method string, params any, reply chan incoming) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	data, err := jsonv2.Marshal(outgoing{c.lastID, sessionID, method, params}, jsonv2.AllowInvalidUTF8(true))
	if err != nil {
		return 0, err
	}
	if reply != nil {
		c.pending[c.lastID] = reply
	}
	c.outbox = append(c.outbox, data)
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return c.lastID, nil
}

func (c *Conn) forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pending, id)
}

// decode allows invalid UTF-8 because Chrome sends half an emoji as a lone surrogate.
func decode(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, jsonv2.AllowInvalidUTF8(true))
}
