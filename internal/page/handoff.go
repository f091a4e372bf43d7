package page

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"skeg/internal/fault"
)

// Handover says what a person is asked to do, and how else to tell that they have.
type Handover struct {
	Message string
	// Banner shows the message in the page, with a button for saying done.
	Banner bool
	// URL and Text, if set, end the wait when the address passes or the text shows.
	URL  func(address string) bool
	Text string
	// Resumable leaves the request with the person when the call is cancelled, for a later call with the same message.
	Resumable bool
}

// request is what the person has been asked. It may outlast the call that made it, but not that call's time limit.
type request struct {
	message string
	lasting context.Context
	// withdraw returns once nothing shows the request any more.
	withdraw func()
}

// Asked is the message of the running handoff, or "".
func (t *Tab) Asked() string { return read(t, func() string { return t.person.asked }) }

// EndHandoff says that the person is done, and reports whether a handoff was waiting for that.
func (t *Tab) EndHandoff() (waiting bool) {
	t.update(func() {
		waiting = t.person.asked != ""
		t.person.done = t.person.done || waiting
	})
	return waiting
}

// Resumes reports whether a handoff with this message was cut off, and still stands.
func (t *Tab) Resumes(message string) bool {
	return read(t, func() bool { return t.request != nil && t.request.message == message && t.request.lasting.Err() == nil })
}

// WithdrawHandoff takes back the request, if there is one. The caller must have the tab's turn.
func (t *Tab) WithdrawHandoff() {
	if r := read(t, func() *request { return t.request }); r != nil {
		r.withdraw()
		t.update(func() { t.request = nil })
	}
}

// HandOver waits for a person and reports what changed meanwhile. until is what ended the wait: person, url, text or closed.
func (t *Tab) HandOver(ctx context.Context, h Handover) (fx Effect, until string, err error) {
	a := &action{tab: t, evident: true}
	t.suspended = nil
	responsive, cancel := t.WhileResponsive(ctx)
	t.inEveryFrame(responsive, func(ctx context.Context, w *world) { _ = w.survey(ctx) }) // one that is silent is left out
	if a.begin(responsive, element{}, false) != nil {
		a.mark() // a person can answer a dialog or wait for a page, though skeg cannot look at it first
	}
	cancel()
	t.interceptChoosers(false)
	if !t.Resumes(h.Message) {
		t.WithdrawHandoff()
		t.makeRequest(ctx, h)
	}
	until, err = t.awaitPerson(ctx, h)
	if !h.Resumable || !errors.Is(err, context.Canceled) {
		t.WithdrawHandoff()
	}
	a.sent = true
	responsive, cancel = t.WhileResponsive(ctx)
	defer cancel()
	closed := t.Closed() && fault.Is(err, fault.TabGone)
	if fx, err = a.conclude(responsive, err); closed {
		until = "closed"
	}
	return fx, until, err
}

// inEveryFrame visits the frames at once, and waits for none that is slow.
func (t *Tab) inEveryFrame(ctx context.Context, visit func(context.Context, *world)) {
	ctx, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	var visits sync.WaitGroup
	defer visits.Wait()
	for _, f := range read(t, func() []*frame { return slices.Collect(maps.Values(t.frames)) }) {
		visits.Go(func() {
			defer fault.Recover(nil)
			if w, err := t.worldOf(ctx, f); err == nil {
				visit(ctx, w)
			}
		})
	}
}

// makeRequest shows the message until the person is done, the request is withdrawn or the call's time is up.
func (t *Tab) makeRequest(ctx context.Context, h Handover) {
	deadline, _ := ctx.Deadline() // every command has one
	lasting, end := context.WithDeadline(context.Background(), deadline)
	showing, hide := context.WithCancel(lasting)
	var shows sync.WaitGroup
	t.update(func() {
		t.person.asked, t.person.done = h.Message, false
		t.request = &request{h.Message, lasting, func() { end(); shows.Wait() }}
	})
	t.watchTyping()
	shows.Go(func() {
		defer fault.Recover(nil)
		defer hide()
		_ = t.waitFor(showing, func() bool { return t.person.done }) // however it ends, nobody is asked any more
		t.update(func() { t.person.asked = "" })
	})
	if h.Banner {
		shows.Go(func() { defer fault.Recover(nil); t.keepBanner(showing, h.Message) })
	}
}

func (t *Tab) awaitPerson(ctx context.Context, h Handover) (until string, err error) {
	var watchers sync.WaitGroup
	defer watchers.Wait()
	// A resumed request keeps the time limit that it was made with.
	deadline, _ := read(t, func() *request { return t.request }).lasting.Deadline()
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, fault.New(fault.Timeout, "the request has lapsed"))
	defer cancel()
	textShown := false
	if h.Text != "" {
		watchers.Go(func() {
			defer fault.Recover(nil)
			if t.untilTrue(ctx, func() bool { return t.WaitForText(ctx, h.Text, time.Minute) == nil }) {
				t.update(func() { textShown = true })
			}
		})
	}
	until = "person"
	var crash error
	err = t.waitFor(ctx, func() bool {
		switch {
		case t.crashed:
			crash = t.crashFault()
		case h.URL != nil && h.URL(t.main.url):
			until = "url"
		case textShown:
			until = "text"
		default:
			return t.person.done
		}
		return true
	})
	return until, cmp.Or(err, crash)
}

// untilTrue repeats an attempt across the navigations that a person makes, until it succeeds or the context ends.
func (t *Tab) untilTrue(ctx context.Context, attempt func() bool) bool {
	for !attempt() {
		if _, err := t.waitUpTo(ctx, recheckEvery, func() bool { return false }); err != nil {
			return false
		}
	}
	return true
}

// keepBanner shows the message in each page that the person passes through.
func (t *Tab) keepBanner(ctx context.Context, message string) {
	var w *world
	pressed := t.untilTrue(ctx, func() bool {
		current, err := t.worldOf(ctx, t.main)
		if err != nil {
			return false
		}
		w = current
		pressed, _ := ask[bool](ctx, w, "askPerson", struct { // a page that has gone is followed by another
			Message string `json:"message"`
		}{message})
		return pressed
	})
	if w != nil {
		w.post("stopAsking", nil)
	}
	if pressed {
		t.EndHandoff()
	}
}
