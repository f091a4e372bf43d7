//go:build unix

package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/version"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// probeEngine echoes requests, and shows what the server does to it.
type probeEngine struct {
	entered, cancelled chan struct{}
	closed             atomic.Bool
}

func (e *probeEngine) Call(ctx context.Context, req engine.Request) (engine.Reply, error) {
	switch req.Command {
	case "hang":
		e.entered <- struct{}{}
		<-ctx.Done()
		e.cancelled <- struct{}{}
		return engine.Reply{}, &fault.Error{Code: fault.Canceled, Acted: true}
	case "fail":
		return engine.Reply{}, &fault.Error{Code: fault.Covered, Message: "m", Next: "n", Acted: true, Notes: []string{"note"}}
	case "bug":
		panic("a bug")
	}
	return engine.Reply{Text: req.Tab, Data: req.Args, Notes: []string{req.Command}}, nil
}

func (e *probeEngine) Close() error {
	e.closed.Store(true)
	return nil
}

type fixture struct {
	*Client
	engine *probeEngine
	done   chan struct{}
}

func serve(t testing.TB, idle time.Duration) fixture {
	// The executable does not exist, so a client that wrongly starts a daemon fails.
	f := fixture{
		&Client{Layout: config.Layout{Base: t.TempDir()}, Executable: "/no/such/skeg"},
		&probeEngine{entered: make(chan struct{}, 1), cancelled: make(chan struct{}, 1)}, make(chan struct{}),
	}
	ready, report := io.Pipe()
	server := &Server{Layout: f.Layout, IdleTimeout: idle, Ready: report, Open: func() (Engine, error) { return f.engine, nil }}
	go func() {
		defer close(f.done)
		if err := server.Serve(t.Context()); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-f.done })
	_, err := bufio.NewReader(ready).ReadString('\n')
	must(t, err)
	return f
}

func (f fixture) hang(ctx context.Context) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := f.Call(ctx, engine.Request{Command: "hang"})
		result <- err
	}()
	<-f.engine.entered
	return result
}

func TestRepliesAndErrorsArriveWhole(t *testing.T) {
	f := serve(t, 0)
	var callers sync.WaitGroup
	for i := range 16 {
		callers.Go(func() {
			text := strings.Repeat("é\"\n", i*i*1000)
			reply, err := f.Call(t.Context(), engine.Request{Command: "echo", Tab: text, Args: []byte(`{"a":1}`)})
			if err != nil || reply.Text != text || string(reply.Data) != `{"a":1}` || len(reply.Notes) != 1 {
				t.Errorf("call %d: %d bytes, %s, %v, %v", i, len(reply.Text), reply.Data, reply.Notes, err)
			}
		})
	}
	callers.Wait()
	_, err := f.Call(t.Context(), engine.Request{Command: "fail"})
	if got := string(encode(err)); got != `{"code":"covered","message":"m","next":"n","acted":true,"notes":["note"]}` {
		t.Errorf("the error is %s", got)
	}
	if _, err := f.Call(t.Context(), engine.Request{Command: "bug"}); !fault.Is(err, fault.Internal) {
		t.Errorf("a panic gave %v", err)
	}
	for name, want := range map[string]os.FileMode{f.Layout.Sys(): 0o700, f.Layout.Socket(): 0o600} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

func TestLeavingCancelsTheCommand(t *testing.T) {
	f := serve(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	result := f.hang(ctx)
	cancel()
	<-f.engine.cancelled
	if err := <-result; !fault.Is(err, fault.Canceled) || !fault.From(err).Acted {
		t.Errorf("got %+v", err)
	}
}

func TestKillEndsCommandsAndTheEngine(t *testing.T) {
	f := serve(t, 0)
	result := f.hang(t.Context())
	silent, err := dial(f.Layout)
	must(t, err)
	defer silent.Close()
	if killed, err := f.Kill(t.Context()); !killed || err != nil || !f.engine.closed.Load() || owned(f.Layout) {
		t.Errorf("Kill = %t, %v", killed, err)
	}
	if err := <-result; !fault.Is(err, fault.Daemon) || !fault.From(err).Acted {
		t.Errorf("the command got %+v", err)
	}
	if killed, err := f.Kill(t.Context()); killed || err != nil {
		t.Errorf("a second Kill = %t, %v", killed, err)
	}
}

func TestARunningCommandIsNotIdle(t *testing.T) {
	var stopped bool
	s := &Server{ctx: t.Context(), stop: func() { stopped = true }}
	s.begin()
	if s.stopIfIdle(); stopped {
		t.Error("it stopped during a command")
	}
	s.end()
	if s.stopIfIdle(); !stopped {
		t.Error("it did not stop afterwards")
	}
	f := serve(t, time.Millisecond)
	if <-f.done; !f.engine.closed.Load() {
		t.Error("the engine is still open")
	}
}

func TestASecondServerStandsDown(t *testing.T) {
	f := serve(t, 0)
	var report bytes.Buffer
	second := &Server{Layout: f.Layout, Ready: &report, Open: func() (Engine, error) { return nil, errors.New("elected") }}
	must(t, second.Serve(t.Context()))
	if running, err := f.Probe(t.Context()); err != nil || running == nil || report.String() != "{}\n" {
		t.Errorf("Probe = %v, %v after %s", running, err, &report)
	}
}

func TestSizeLimit(t *testing.T) {
	f := serve(t, 0)
	if _, err := f.Call(t.Context(), engine.Request{Tab: strings.Repeat("x", MaxRequest)}); !fault.Is(err, fault.TooLarge) {
		t.Errorf("the client gave %v", err)
	}
	if _, err := f.exchange(t.Context(), make([]byte, MaxRequest+1)); !fault.Is(err, fault.TooLarge) {
		t.Errorf("the daemon gave %v", err)
	}
}

// survives sends bytes as a client, and then checks that the daemon still serves.
func (f fixture) survives(data []byte) error {
	conn, err := dial(f.Layout)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, _ = conn.Write(data) // the daemon may hang up at any point
	_ = conn.CloseWrite()
	_, _ = io.Copy(io.Discard, conn)
	_, err = f.Call(context.Background(), engine.Request{Command: "echo"})
	return err
}

func callPrefix() []byte {
	var prefix bytes.Buffer
	_ = send(&prefix, magic, encode(hello{Identity: Identity{Version: version.Version}, Op: opCall}))
	return prefix.Bytes()
}

func TestGarbageDoesNoHarm(t *testing.T) {
	f := serve(t, 0)
	rapid.Check(t, func(t *rapid.T) {
		garbage := rapid.SliceOf(rapid.Byte()).Draw(t, "garbage")
		start := rapid.SampledFrom([][]byte{nil, []byte(magic), callPrefix(), binary.BigEndian.AppendUint32(callPrefix(), uint32(len(garbage)))}).Draw(t, "start")
		if err := f.survives(append(start, garbage...)); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzSocket(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x02{}"))
	f.Add([]byte("\xff\xff\xff\xff"))
	daemon := serve(f, 0)
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, daemon.survives(data))
		must(t, daemon.survives(append(callPrefix(), data...)))
	})
}

// A daemon that dies after its hello may have acted. One that dies before it cannot have.
func TestOnlyAnUnseenRequestIsSentAgain(t *testing.T) {
	client := &Client{Layout: config.Layout{Base: t.TempDir()}, Executable: "/no/such/skeg"}
	must(t, prepare(client.Layout))
	lock := lifeLock(client.Layout)
	must(t, lock.Lock())
	defer lock.Close()
	listener, err := listen(client.Layout)
	must(t, err)
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if connections.Add(1) > 1 {
				_ = send(conn, magic, encode(hello{Identity: Identity{Version: version.Version}}))
			}
			_ = conn.Close()
		}
	}()
	_, err = client.Call(t.Context(), engine.Request{Command: "click"})
	if !fault.Is(err, fault.Daemon) || !fault.From(err).Acted || connections.Load() != 2 {
		t.Errorf("got %+v after %d connections", err, connections.Load())
	}
}

func BenchmarkCall(b *testing.B) {
	f := serve(b, 0)
	for b.Loop() {
		_, err := f.Call(b.Context(), engine.Request{Command: "echo"})
		must(b, err)
	}
}
