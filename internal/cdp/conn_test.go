package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"skeg/internal/fault"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// wire is a transport whose other end the test plays.
type wire struct {
	toBrowser, fromBrowser chan []byte
	dead                   chan struct{}
	kill                   func()
}

func connect(t *testing.T) (*Conn, *wire) {
	w := &wire{toBrowser: make(chan []byte), fromBrowser: make(chan []byte), dead: make(chan struct{})}
	w.kill = sync.OnceFunc(func() { close(w.dead) })
	conn := Open(w)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, w
}

func (w *wire) Read() ([]byte, error) {
	select {
	case message := <-w.fromBrowser:
		return message, nil
	case <-w.dead:
		return nil, io.EOF
	}
}

func (w *wire) Write(message []byte) error {
	select {
	case w.toBrowser <- message:
		return nil
	case <-w.dead:
		return io.ErrClosedPipe
	}
}

func (w *wire) Close() error { w.kill(); return nil }

func (w *wire) say(format string, args ...any) { w.fromBrowser <- fmt.Appendf(nil, format, args...) }

type number struct {
	N int `json:"n"`
}

var echo = Method[number, number]("Test.echo")

func (w *wire) hear(t *testing.T) (id, n int) {
	t.Helper()
	var call struct {
		ID     int
		Params number
	}
	if err := json.Unmarshal(<-w.toBrowser, &call); err != nil {
		t.Fatal(err)
	}
	return call.ID, call.Params.N
}

func TestEventsAreAppliedInOrderBeforeTheReply(t *testing.T) {
	conn, w := connect(t)
	tab := conn.Browser().Child("tab")
	var seen, want []int
	On(tab, "Test.event", func(e number) {
		seen = append(seen, e.N)
		Post(tab, echo, e) // nobody reads these, and that must not hold up the reader
	})
	pending := Send(tab, echo, number{})
	id, _ := w.hear(t)
	for n := range 500 {
		w.say(`{"sessionId":"tab","method":"Test.event","params":{"n":%d}}`, n)
		w.say(`{"sessionId":"other","method":"Test.event","params":{"n":-1}}`)
		want = append(want, n)
	}
	w.say(`not JSON`)
	w.say(`{"id":%d,"result":{"n":7}}`, id)
	if result, err := pending.Wait(t.Context()); err != nil || result.N != 7 || !slices.Equal(seen, want) {
		t.Errorf("got %v, %v after the events %v", result, err, seen)
	}
}

func TestCallsLeaveInOrderAndFindTheirReplies(t *testing.T) {
	conn, w := connect(t)
	var calls []Pending[number]
	var ids []int
	for n := range 20 {
		calls = append(calls, Send(conn.Browser(), echo, number{n}))
	}
	for want := range calls {
		id, n := w.hear(t)
		if ids = append(ids, id); n != want {
			t.Fatalf("call %d came in place %d", n, want)
		}
	}
	for n, id := range slices.Backward(ids) {
		w.say(`{"id":%d,"result":{"n":%d}}`, id, n)
	}
	for want, call := range calls {
		if result, err := call.Wait(t.Context()); err != nil || result.N != want {
			t.Errorf("call %d got %v, %v", want, result, err)
		}
	}
}

func TestPendingAndLaterCallsEndWithTheTransport(t *testing.T) {
	conn, w := connect(t)
	frame := conn.Browser().Child("tab").Child("frame")
	answered := Send(frame, echo, number{})
	id, _ := w.hear(t)
	w.say(`{"id":%d,"result":{"n":1}}`, id)
	pending := []Pending[number]{Send(conn.Browser(), echo, number{}), Send(frame, echo, number{})}
	w.kill()
	<-conn.Done()
	for _, call := range append(pending, Send(frame, echo, number{})) {
		if _, err := call.Wait(t.Context()); !fault.Is(err, fault.BrowserGone) {
			t.Errorf("a call ended with %v", err)
		}
	}
	_ = conn.Close() // it returns once the reader has delivered all that it had read
	if result, err := answered.Wait(t.Context()); err != nil || result.N != 1 {
		t.Errorf("a call that had been answered got %v, %v", result, err)
	}
}

func TestACallThatIsGivenUpLeavesNothingBehind(t *testing.T) {
	conn, w := connect(t)
	tab, cause := conn.Browser().Child("tab"), errors.New("the cause")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := Do(ctx, conn.Browser(), echo, number{}); !errors.Is(err, cause) {
		t.Errorf("a cancelled call ended with %v", err)
	}
	inFrame := Send(tab.Child("frame"), echo, number{})
	tab.End(cause)
	if _, err := inFrame.Wait(t.Context()); !errors.Is(err, cause) {
		t.Errorf("a call into a closed tab ended with %v", err)
	}
	if len(conn.pending) > 0 {
		t.Errorf("%d calls are still kept", len(conn.pending))
	}
	refused := Send(conn.Browser(), echo, number{})
	for range 3 {
		id, _ := w.hear(t)
		w.say(`{"id":%d,"error":{"message":"Execution context was destroyed."}}`, id)
	}
	if _, err := refused.Wait(t.Context()); !Because(err, DocumentGone) {
		t.Errorf("after two late replies a call ended with %v", err)
	}
}
