package daemon

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/turn"
	"skeg/internal/version"
)

const (
	// transferLimit is how long a client may take to send its request, or to read its reply.
	transferLimit = time.Minute
	// partingLimit is what is left of that once the daemon is ending.
	partingLimit = time.Second
	// handoverLimit is how long an earlier daemon may take to close its browser.
	handoverLimit = 20 * time.Second
	retryPause    = 10 * time.Millisecond
)

// Engine is what a daemon serves. Close returns when the browser has saved its profile and gone.
type Engine interface {
	engine.Caller
	Close() error
}

// Server is the daemon's end of the socket.
type Server struct {
	Layout config.Layout
	// Open makes the engine, once this process has been elected.
	Open func() (Engine, error)
	// IdleTimeout, if set, ends the daemon after that long without a command.
	IdleTimeout time.Duration
	// Ready takes one line for the client that started the daemon: whether the socket now accepts.
	Ready io.Writer

	identity Identity
	engine   Engine
	ctx      context.Context
	stop     context.CancelFunc

	mu       sync.Mutex
	calls    int
	idle     *time.Timer
	stoppers []net.Conn
}

// Serve runs until the context ends, a client stops it or it has been idle for too long, and then
// closes the engine. It returns nil at once if another daemon is serving.
func (s *Server) Serve(ctx context.Context) error {
	s.ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	defer func() {
		for _, conn := range s.stoppers {
			_ = conn.Close() // which tells those who asked for the end that it has come
		}
	}()
	lock := lifeLock(s.Layout)
	defer lock.Close()

	listener, err := s.open(lock)
	var outcome answer
	if err != nil {
		outcome.Error = fault.From(err)
	}
	_, _ = fmt.Fprintf(s.Ready, "%s\n", encode(outcome)) // the starter may have given up, while others wait
	if listener == nil {
		return err
	}
	if s.IdleTimeout > 0 {
		s.idle = time.AfterFunc(s.IdleTimeout, s.stopIfIdle)
		defer s.idle.Stop()
	}

	var handlers sync.WaitGroup
	s.acceptAll(listener, &handlers)
	err = s.engine.Close()
	handlers.Wait()
	return errors.Join(err, removeLeftovers(s.Layout))
}

// open wins the election and listens. It returns no listener if another daemon has won.
func (s *Server) open(lock *flock.Flock) (*net.UnixListener, error) {
	if err := prepare(s.Layout); err != nil {
		return nil, err
	}
	if won, err := s.elect(lock); !won {
		return nil, err
	}
	if err := sign(s.Layout); err != nil {
		return nil, unusable(err)
	}
	if accepting(s.Layout) {
		return nil, foreign(s.Layout)
	}
	err := errors.Join(removeLeftovers(s.Layout), os.WriteFile(s.Layout.PID(), []byte(strconv.Itoa(os.Getpid())), 0o600))
	if err != nil {
		return nil, unusable(err)
	}
	executable, _ := os.Executable() // without it, builds are not told apart
	s.identity = Identity{version.Version, version.Build(executable), os.Getpid()}
	if s.engine, err = s.Open(); err != nil {
		return nil, errors.Join(err, removeLeftovers(s.Layout))
	}
	listener, err := listen(s.Layout)
	if err != nil {
		return nil, errors.Join(unusable(err), s.engine.Close(), removeLeftovers(s.Layout))
	}
	return listener, nil
}

// elect takes the life lock. It has to wait only if the holder is just starting or just ending.
func (s *Server) elect(lock *flock.Flock) (won bool, err error) {
	ctx, cancel := context.WithTimeout(s.ctx, handoverLimit)
	defer cancel()
	for {
		if won, err := lock.TryLock(); err != nil {
			return false, unusable(err)
		} else if won {
			return true, nil
		}
		if accepting(s.Layout) && owned(s.Layout) {
			return false, nil
		}
		if turn.Sleep(ctx, retryPause) != nil {
			return false, fault.New(fault.Daemon, "a daemon is running, but its socket %s does not accept", s.Layout.Socket()).WithNext("skeg kill")
		}
	}
}

func (s *Server) acceptAll(listener *net.UnixListener, handlers *sync.WaitGroup) {
	context.AfterFunc(s.ctx, func() { _ = listener.Close() }) // that ends Accept, which is all that is wanted
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			handlers.Go(func() { s.handle(conn) })
		case s.ctx.Err() != nil:
			return
		default: // out of descriptors, until a command ends
			time.Sleep(retryPause)
		}
	}
}

func (s *Server) handle(conn net.Conn) {
	// A deadline fails only on a closed connection, which the next read or write reports.
	_ = conn.SetDeadline(time.Now().Add(transferLimit))
	defer context.AfterFunc(s.ctx, func() { _ = conn.SetDeadline(time.Now().Add(partingLimit)) })()
	reader := bufio.NewReader(conn)
	var client hello
	if send(conn, magic, encode(hello{Identity: s.identity})) == nil {
		if heard, err := readHello(reader); err == nil {
			client = heard
		}
	}
	switch client.Op {
	case opStop:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stoppers = append(s.stoppers, conn)
		s.stop()
		return
	case opCall:
		if client.Version == s.identity.Version { // if not, the client has seen our hello and says so
			s.serveCall(conn, reader, client.Listens)
		}
	}
	_ = conn.Close() // everything has been said
}

func (s *Server) serveCall(conn net.Conn, reader io.Reader, listens bool) {
	var req engine.Request
	var reply engine.Reply
	var head answer
	switch err := readJSON(reader, MaxRequest, &req); {
	case errors.Is(err, errTooLarge):
		head.Error = fault.From(tooLarge())
	case !s.begin():
		head.Unserved = true
	default:
		defer s.end()
		if err != nil {
			err = fault.New(fault.Daemon, "the daemon could not read the request: %w", err)
		} else {
			reply, err = s.run(conn, req, listens)
		}
		if head.Notes, head.Private = reply.Notes, reply.Private; err != nil {
			head.Error = fault.From(err)
		}
	}
	limit := transferLimit
	if s.ctx.Err() != nil {
		limit = partingLimit
	}
	_ = conn.SetWriteDeadline(time.Now().Add(limit))
	_ = send(conn, "", encode(head), []byte(reply.Text), reply.Data) // it fails only if the client has gone
}

// run calls the engine, for as long as the client stays connected.
func (s *Server) run(conn net.Conn, req engine.Request, listens bool) (reply engine.Reply, err error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	if listens {
		ctx = turn.WithListener(ctx, func(message string) {
			_ = conn.SetWriteDeadline(time.Now().Add(transferLimit))
			_ = send(conn, "", encode(answer{Announcement: message})) // it fails only if the client has gone
		})
	}
	_ = conn.SetReadDeadline(time.Time{})
	go func() {
		_, _ = conn.Read(make([]byte, 1)) // it returns when either end closes
		cancel()
	}()
	defer fault.Recover(func(bug *fault.Error) { bug.Acted, err = true, bug })
	reply, err = s.engine.Call(ctx, req)
	if err != nil && s.ctx.Err() != nil {
		stopped := fault.New(fault.Daemon, "the daemon was stopped during the command").WithNext(startsAnother)
		stopped.Acted, err = fault.From(err).Acted, stopped
	}
	return reply, err
}

// begin counts a command in, unless the daemon is ending.
func (s *Server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	return s.ctx.Err() == nil
}

func (s *Server) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls--; s.calls == 0 && s.idle != nil {
		s.idle.Reset(s.IdleTimeout)
	}
}

func (s *Server) stopIfIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls == 0 {
		s.stop()
	}
}
