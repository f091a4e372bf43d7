package page

import (
	"context"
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
}

// Asked is the message of the running handoff, or "".
func (t *Tab) Asked() string { return read(t, func() string { return t.person.asked }) }

// EndHandoff says that the person is done, and reports whether a handoff was waiting for that.
func (t *Tab) EndHandoff() (waiting bool) {
	t.update(func() {
		waiting = t.person.asked != ""
		t.person.done = waiting
	})
	return waiting
}

// HandOver waits for a person and reports what changed meanwhile. until is what ended the wait: person, url or text.
func (t *Tab) HandOver(ctx context.Context, h Handover) (fx Effect, until string, err error) {
	a := &action{tab: t, evident: true}
	t.suspended = nil
	responsive, cancel := t.WhileResponsive(ctx)
	if a.begin(responsive, element{}, false) != nil {
		a.mark() // a person can answer a dialog or wait for a page, though skeg cannot look at it first
	}
	cancel()
	t.interceptChoosers(false)
	until, err = t.awaitPerson(ctx, h)
	a.sent = true
	responsive, cancel = t.WhileResponsive(ctx)
	defer cancel()
	fx, err = a.conclude(responsive, err)
	return fx, until, err
}

func (t *Tab) awaitPerson(ctx context.Context, h Handover) (until string, err error) {
	t.update(func() { t.person.asked, t.person.done = h.Message, false })
	defer t.update(func() { t.person.asked = "" })
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, cancel := context.WithCancel(ctx)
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
	if h.Banner {
		watchers.Go(func() { defer fault.Recover(nil); t.keepBanner(ctx, h.Message) })
	}
	until = "person"
	err = t.waitFor(ctx, func() bool {
		switch {
		case h.URL != nil && h.URL(t.main.url):
			until = "url"
		case textShown:
			until = "text"
		default:
			return t.person.done
		}
		return true
	})
	return until, err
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
