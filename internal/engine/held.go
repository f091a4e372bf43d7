package engine

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"maps"
	"strings"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

const (
	// holdFor is how long a person has to confirm a call.
	holdFor = time.Minute
	maxHeld = 100
)

// held are the calls that wait for a person, by id.
type held struct {
	mu    sync.Mutex
	calls map[string]heldCall
}

type heldCall struct {
	Request
	// address is where its tab was, or "" if it had none.
	address string
	since   time.Time
}

func (c heldCall) lapsed() bool { return time.Since(c.since) > holdFor }

// add returns the error that tells the caller so.
func (h *held) add(req Request, cmd *command.Bound, address string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.calls, func(_ string, c heldCall) bool { return c.lapsed() })
	if len(h.calls) >= maxHeld {
		return fault.New(fault.TooLarge, "%d commands already wait for confirmation, which is the limit", maxHeld).WithNext("wait for the user")
	}
	if h.calls == nil {
		h.calls = map[string]heldCall{}
	}
	var random [4]byte
	_, _ = rand.Read(random[:]) // it never fails
	id := "c_" + hex.EncodeToString(random[:])
	if req.kept != nil { // it will run by itself
		req.kept, req.part = nil, nil
	}
	h.calls[id] = heldCall{req, address, time.Now()}
	// The arguments are shown as the log has them, without what may be a password.
	shown := startRecording(cmd, req)
	shown.conceal(nil)
	what := strings.TrimSpace(cmd.Name + " " + snapshot.Plain(snapshot.Shorten(string(shown.Args), 500)))
	var terms string
	if req.Agreed != nil {
		if req.Agreed.Control != "" {
			terms = "; it is for " + snapshot.Shorten(req.Agreed.Control, 300)
		}
		terms += req.Agreed.Beside(terms)
	}
	return fault.New(fault.Unconfirmed, "Confirmation required (%s): %s has not run%s", id, what, terms).
		WithNext("the user has a minute to run skeg confirm %s, or skeg deny %[1]s", id)
}

func (h *held) take(id string) (heldCall, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	call, waiting := h.calls[id]
	if delete(h.calls, id); !waiting || call.lapsed() {
		return call, fault.New(fault.BadArgument, "no command waits under the id %q: it was answered, or lapsed after a minute", id).WithNext("have the command sent again")
	}
	return call, nil
}

// hold keeps a call for a person, with what its tab now shows of it.
func (e *Engine) hold(ctx context.Context, req Request, cmd *command.Bound, call *command.Call) error {
	var t *page.Tab
	if b := e.manager.Running(); b != nil {
		t = openTabOf(b, req)
	}
	if req.Agreed = nil; t == nil {
		return e.held.add(req, cmd, "")
	}
	address := t.URL()
	if !cmd.Needs.Harmless && call.MayShow(t) == nil {
		ctx, cancel := context.WithTimeout(ctx, settleRoom)
		defer cancel()
		if req.Frame != "" {
			ctx = page.InFrame(ctx, req.Frame)
		}
		terms, _ := t.ReadTerms(ctx, controlOf(cmd), 0) // what cannot be read now is a change if it can be later
		req.Agreed = &terms
	}
	return e.held.add(req, cmd, address)
}

// controlOf names what the command acts on, as page.Terms does.
func controlOf(cmd *command.Bound) (of string) {
	for _, param := range cmd.Params() {
		var source string
		if param.Is == command.IsSelector && json.Unmarshal(cmd.Fields[param.Name], &source) == nil && source != "" {
			return source
		} else if param.Is == command.IsKey {
			of = page.Focused
		}
	}
	return of
}

// confirmations keeps these two methods out of the engine's own.
type confirmations struct{ *Engine }

func (c confirmations) Confirm(ctx context.Context, id string) (command.Told, []string, error) {
	call, err := c.held.take(id)
	if err != nil {
		return command.Told{}, nil, err
	}
	call.confirmed, call.TextOnly, call.hasTurn = &call.address, false, false
	reply, err := c.Call(ctx, call.Request)
	if fault.Is(err, fault.TermsChanged) && !fault.From(err).Acted {
		return command.Told{}, nil, c.holdAgain(ctx, call.Request, fault.From(err))
	}
	if command.Find(call.Command) == nil { // a route has no text of its own
		reply.Text = snapshot.Printable(string(reply.Data))
	}
	return command.Told{Value: reply.Data, Words: reply.Text}, reply.Notes, err
}

// holdAgain asks about the terms as they now are.
func (c confirmations) holdAgain(ctx context.Context, req Request, change *fault.Error) error {
	cmd, err := bind(req)
	if err != nil {
		return err
	}
	permit, err := c.permitFor(req)
	if err != nil {
		return err
	}
	again := fault.From(c.hold(ctx, req, cmd, &command.Call{Guards: permit.Reach}))
	again.Message = change.Message + "\n" + again.Message
	return again
}

func (c confirmations) Deny(id string) (string, error) {
	call, err := c.held.take(id)
	return call.Command, err
}
