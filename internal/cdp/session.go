package cdp

import (
	"context"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"

	"skeg/internal/fault"
)

// None is the parameters or the result of a command that has none.
type None = proto.Empty

// Session talks to one target.
type Session struct {
	ID   string
	conn *Conn
	ctx  context.Context
	end  context.CancelCauseFunc

	mu       sync.Mutex
	handlers map[string][]*handler
}

type handler struct{ apply func(params []byte) }

func (c *Conn) newSession(parent context.Context, id string) *Session {
	s := &Session{ID: id, conn: c, handlers: map[string][]*handler{}}
	s.ctx, s.end = context.WithCancelCause(parent)
	c.mu.Lock()
	c.sessions[id] = s
	c.mu.Unlock()
	context.AfterFunc(s.ctx, func() {
		defer fault.Recover(nil)
		c.mu.Lock()
		delete(c.sessions, id)
		c.mu.Unlock()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.handlers = map[string][]*handler{} // a tab's logs keep the sessions of frames that are long gone
	})
	return s
}

// Child registers a session that was attached through s. It ends when s does.
func (s *Session) Child(id string) *Session { return s.conn.newSession(s.ctx, id) }

// End fails the session's pending and later calls with the cause.
func (s *Session) End(cause error) { s.end(cause) }

// Done is closed when the session or its connection has ended.
func (s *Session) Done() <-chan struct{} { return s.ctx.Done() }

// Err is the reason that the session ended, or nil.
func (s *Session) Err() error { return context.Cause(s.ctx) }

func (s *Session) dispatch(method string, params []byte) {
	s.mu.Lock()
	handlers := s.handlers[method]
	s.mu.Unlock()
	for _, h := range handlers {
		h.apply(params)
	}
}

// On calls apply for each such event until stop is called. E may be any struct with the fields
// that are needed. apply runs on the connection's reader: it may Post or Send, but never wait.
func On[E any](s *Session, method string, apply func(event E)) (stop func()) {
	h := &handler{func(params []byte) {
		var event E
		if len(params) == 0 || decode(params, &event) == nil {
			apply(event)
		}
	}}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[method] = append(slices.Clip(s.handlers[method]), h)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(o *handler) bool { return o == h })
	}
}

// Pending is a call that has been sent. Wait must be called once.
type Pending[R any] struct {
	session *Session
	method  string
	id      int64
	reply   chan incoming
	err     error
}

// Send starts a call without waiting. Calls reach the browser in the order in which they were sent.
func Send[P, R any](s *Session, command proto.Command[P, R], params P) Pending[R] {
	p := Pending[R]{session: s, method: command.Method, reply: make(chan incoming, 1)}
	p.id, p.err = s.conn.enqueue(s.ID, command.Method, params, p.reply)
	return p
}

// Wait returns the result, or the cause of the context's or the session's end.
func (p Pending[R]) Wait(ctx context.Context) (R, error) {
	var result R
	if p.err != nil {
		return result, p.err
	}
	var message incoming
	var cause error
	select {
	case message = <-p.reply:
	case <-ctx.Done():
		cause = context.Cause(ctx)
	case <-p.session.Done():
		cause = p.session.Err()
	}
	if cause != nil {
		select {
		case message = <-p.reply: // the answer came first
		default:
			p.session.conn.forget(p.id)
			return result, cause
		}
	}
	if message.Error != nil {
		message.Error.Method = p.method
		return result, message.Error
	}
	return result, decode(message.Result, &result)
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}

// Do is Call for a command whose result is not needed.
func Do[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

// Post sends a command whose outcome nobody waits for.
func Post[P, R any](s *Session, command proto.Command[P, R], params P) {
	_, _ = s.conn.enqueue(s.ID, command.Method, params, nil) // only unencodable parameters fail
}

// Method names a command with local parameter or result types, for where the generated ones
// leave out a needed zero or decode far more than is needed.
func Method[P, R any](name string) proto.Command[P, R] { return proto.Command[P, R]{Method: name} }
