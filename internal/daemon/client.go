package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"time"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/turn"
	"skeg/internal/version"
)

const (
	// helloLimit is how long a daemon may take to accept a connection and its request.
	helloLimit = 15 * time.Second
	// attempts allows for meeting a daemon just as it ends, more than once.
	attempts = 4

	startsAnother = "run the command again: it starts another daemon"
)

var (
	errAbsent = errors.New("no daemon is running")
	// errUnserved means that the daemon certainly did nothing, so the request may be sent again.
	errUnserved = errors.New("the daemon ended before it took the request")
)

// Client is an engine.Caller that reaches the daemon, starting it when needed. It holds no
// connection between calls and is safe for concurrent use.
type Client struct {
	Layout config.Layout
	// Executable is the skeg that is started as the daemon. It defaults to this program.
	Executable string
	// IdleTimeout and Env are given to a daemon that this client starts. A nil Env is this process's.
	IdleTimeout time.Duration
	Env         []string
}

// Call runs one command. It never sends a request twice if the daemon may have seen it.
func (c *Client) Call(ctx context.Context, req engine.Request) (engine.Reply, error) {
	request, err := json.Marshal(req)
	if err != nil {
		return engine.Reply{}, fault.New(fault.BadArgument, "the arguments of %s are not JSON: %w", req.Command, err)
	}
	if len(request) > MaxRequest {
		return engine.Reply{}, tooLarge()
	}
	for range attempts {
		var reply engine.Reply
		if reply, err = c.exchange(ctx, request); errors.Is(err, errAbsent) {
			if err := c.start(ctx); err != nil {
				return reply, interrupted(ctx, err)
			}
		} else if !errors.Is(err, errUnserved) {
			return reply, interrupted(ctx, err)
		}
	}
	return engine.Reply{}, fault.New(fault.Daemon, "%w, although one was started%s", err, logTail(c.Layout))
}

// Probe says which daemon is running, or returns nil if none is. It starts none.
func (c *Client) Probe(ctx context.Context) (*Identity, error) {
	link, err := c.open(ctx, helloLimit, opPing)
	if errors.Is(err, errAbsent) || errors.Is(err, errUnserved) {
		return nil, nil
	} else if err != nil {
		return nil, interrupted(ctx, err)
	}
	defer link.close()
	return &link.daemon, nil
}

func (c *Client) executable() string {
	if c.Executable != "" {
		return c.Executable
	}
	path, _ := os.Executable() // starting "" fails with a message
	return path
}

// link is a connection on which the daemon has said hello. The end of its context closes it.
type link struct {
	conn   net.Conn
	reader *bufio.Reader
	daemon Identity
	close  func()
}

// connect returns a connection to a listener that is known to be skeg's.
func (c *Client) connect() (net.Conn, error) {
	conn, err := dial(c.Layout)
	if err != nil {
		return nil, errAbsent
	}
	if err := checkOwner(c.Layout.Sys()); err != nil {
		return nil, errors.Join(unusable(err), conn.Close())
	}
	if !owned(c.Layout) {
		_ = conn.Close() // nothing was sent
		// Ours may just have ended, and another may just have started.
		if accepting(c.Layout) && !owned(c.Layout) {
			return nil, foreign(c.Layout)
		}
		return nil, errUnserved
	}
	return conn, nil
}

func (c *Client) open(ctx context.Context, limit time.Duration, op string, frames ...[]byte) (*link, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	conn, err := c.connect()
	if err != nil {
		return nil, err
	}
	// Closing and setting a deadline fail only on a closed connection, which reading reports.
	unwatch := context.AfterFunc(ctx, func() { _ = conn.Close() })
	l := &link{conn: conn, reader: bufio.NewReader(conn), close: func() { unwatch(); _ = conn.Close() }}
	_ = conn.SetDeadline(time.Now().Add(limit))
	// If sending fails, what the daemon says, or that it says nothing, tells why.
	_ = send(conn, magic, append([][]byte{encode(hello{Identity{Version: version.Version}, op, true})}, frames...)...)
	theirs, err := readHello(l.reader)
	if err == nil {
		_ = conn.SetDeadline(time.Time{})
		l.daemon = theirs.Identity
		return l, nil
	}
	l.close()
	var failure *fault.Error
	switch {
	case ctx.Err() != nil, errors.Is(err, os.ErrDeadlineExceeded):
		failure = fault.New(fault.Daemon, "the daemon does not answer").WithNext("skeg kill")
		failure.Acted = op == opCall
	case errors.Is(err, errForeign), errors.Is(err, errTooLarge):
		failure = fault.New(fault.Daemon, "the daemon's answer makes no sense").WithNext("skeg kill")
	default:
		return nil, errUnserved
	}
	return nil, failure
}

func (c *Client) exchange(ctx context.Context, request []byte) (engine.Reply, error) {
	link, err := c.open(ctx, helloLimit, opCall, request)
	if err != nil {
		return engine.Reply{}, err
	}
	defer link.close()
	if link.daemon.Version != version.Version {
		return engine.Reply{}, fault.New(fault.Daemon, "the running daemon is skeg %s, and this is skeg %s", link.daemon.Version, version.Version).
			WithNext("skeg kill, once no agent needs its tabs; logins are kept")
	}
	build := version.Build(c.executable()) // while the daemon works
	var head answer
	var text, data []byte
	for err = readJSON(link.reader, maxReply, &head); err == nil && head.Announcement != ""; err = readJSON(link.reader, maxReply, &head) {
		turn.Announce(ctx, head.Announcement)
		head = answer{}
	}
	if err == nil {
		text, err = readFrame(link.reader, maxReply)
	}
	if err == nil {
		data, err = readFrame(link.reader, maxReply)
	}
	if err != nil {
		failure := fault.New(fault.Daemon, "the daemon ended during the command%s", logTail(c.Layout)).
			WithNext("see whether it took effect, then %s", startsAnother)
		failure.Acted = true
		return engine.Reply{}, failure
	}
	if build != "" && link.daemon.Build != "" && build != link.daemon.Build {
		head.Notes = append(head.Notes, "the daemon runs another build of skeg "+version.Version+"; skeg kill ends it")
	}
	switch {
	case head.Unserved:
		return engine.Reply{}, errUnserved
	case head.Error != nil:
		head.Error.Notes = append(head.Error.Notes, head.Notes...)
		return engine.Reply{}, head.Error
	case len(data) == 0:
		data = nil
	}
	return engine.Reply{Text: string(text), Data: data, Notes: head.Notes, Private: head.Private}, nil
}

// interrupted gives err a code, and blames the context if that has ended.
func interrupted(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	failure := fault.From(err)
	if ctx.Err() == nil {
		return failure
	}
	ended := fault.New(fault.Canceled, "the command was cancelled: %w", ctx.Err())
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		ended = fault.New(fault.Timeout, "the caller's time limit passed: %w", ctx.Err())
	}
	ended.Acted = failure.Acted
	return ended
}
