// Package page drives one tab: its frames, refs, the action pipeline and effects.
package page

import (
	"cmp"
	"context"
	"sync"
	"time"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/work"
)

// Host is what a tab needs from its browser.
type Host struct {
	// Attended is set when a person may be using the window too.
	Attended bool
	// Elsewhere is set when the browser may be unable to read this machine's files.
	Elsewhere bool
	// Mac is set when the browser runs on macOS, where keys edit text in other ways.
	Mac bool
	// SavesCookies is set when Answered should also hear of the cookies that no command or page load has caused.
	SavesCookies bool
	// Alone reports whether the browser has no other tab.
	Alone func() bool
	// MayBePrivate judges what a person has typed into a field of that name.
	MayBePrivate func(field, text string) bool
	// PersonAnswered hears of a dialog that was answered in the viewer or the window. It may wait, and may be nil.
	PersonAnswered func(tab *Tab, dialog effect.Dialog, where string)
	// Configure is called for the tab's session and for each frame's or worker's, before any script runs in it.
	// Like the other functions here it runs on the connection's reader, and must not wait.
	Configure func(tab *Tab, session *cdp.Session, kind string)
	// Navigated is called when the tab shows another address.
	Navigated func(tab *Tab)
	// Answered is called when a server has answered the page, which may have changed cookies.
	Answered func(tab *Tab)
}

// Tab is one page. Commands take turns on it through Acquire; events arrive at any time.
type Tab struct {
	// ID is short and never reused, such as t3. TargetID is Chrome's.
	ID       string
	TargetID string
	session  *cdp.Session
	host     Host
	cast     cast
	turn     chan struct{}

	// Only the command whose turn it is touches these.
	pointer   pointerState
	modifiers int
	// suspended is the action that an open dialog has interrupted.
	suspended *action
	// untold holds what was found for a report that then failed.
	untold news

	mu sync.Mutex
	// changed is closed and replaced whenever an event has been applied.
	changed  chan struct{}
	main     *frame
	frames   map[string]*frame
	sessions map[string]*cdp.Session
	// scope is the frame that selectors and snapshots start from, or "" for the main one.
	scope   string
	crashed bool
	// ordered holds from before a command asks for a navigation, which Chrome may begin long after the command has run out of time.
	ordered bool
	// endedFor says why, if skeg itself has ended the renderer.
	endedFor   string
	scriptsOff []*cdp.Session
	busy       bool
	idleFrom   time.Time
	refs       refTable
	work       work.Ledger
	// watcher is the script in the frame of the running action's target.
	watcher *world
	dialogs dialogState
	prompts promptState
	journal journal
	person  person
	// request is the latest handoff's, until a caller has heard how it ended.
	request *request
	typing  typingState
	// downloads are the latest that this tab has started.
	downloads []*download
	// popups are the latest tabs that this one has opened.
	popups []*Tab
	// chooser is the file chooser that the running action has opened.
	chooser *chooser
	// restorable is the last address that can be opened again without repeating a POST.
	restorable string
	// posted is set while the tab shows the answer to a form.
	posted          bool
	stopCookieWatch func()
}

// Attach takes charge of a page target that is waiting to run.
func Attach(session *cdp.Session, targetID, id, url string, host Host) *Tab {
	t := &Tab{
		ID: id, TargetID: targetID, session: session, host: host,
		turn: make(chan struct{}, 1), changed: make(chan struct{}),
		sessions: map[string]*cdp.Session{}, work: work.NewLedger(), refs: newRefTable(&Counter{}),
	}
	t.main = &frame{id: targetID, session: session, url: url, stage: loaded}
	t.frames = map[string]*frame{targetID: t.main}
	t.watchDialogs()
	cdp.On(session, "Inspector.targetCrashed", func(struct{}) { t.update(func() { t.crashed = true }) })
	t.adopt(session, "page")
	return t
}

// Session is the tab's own session.
func (t *Tab) Session() *cdp.Session { return t.session }

// Sessions are the sessions of the tab and of its frames in other processes.
func (t *Tab) Sessions() []*cdp.Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	sessions := make([]*cdp.Session, 0, len(t.sessions))
	for _, session := range t.sessions {
		sessions = append(sessions, session)
	}
	return sessions
}

// Closed reports whether the tab, or its browser, has gone.
func (t *Tab) Closed() bool { return t.session.Err() != nil }

// Crashed reports whether the tab's renderer has died. Opening an address revives it.
func (t *Tab) Crashed() bool { return read(t, func() bool { return t.crashed }) }

// CrashCause is what is known of why the tab crashed, in brackets after a space, or "".
func (t *Tab) CrashCause() string { return read(t, t.crashCause) }

func (t *Tab) crashCause() string {
	if t.endedFor == "" {
		return ""
	}
	return " (" + t.endedFor + ")"
}

func (t *Tab) crashFault() error {
	return fault.New(fault.TabGone, "the tab crashed%s", t.crashCause())
}

// URL is the address that the tab shows.
func (t *Tab) URL() string { return read(t, func() string { return t.main.url }) }

// RestorableURL is the last address that can be opened again without repeating a POST.
func (t *Tab) RestorableURL() string { return read(t, func() string { return t.restorable }) }

// Posted reports whether the tab has gone on from its restorable address to the answer to a form.
func (t *Tab) Posted() bool { return read(t, func() bool { return t.posted }) }

// Acquire waits for the tab's turn. The caller must call release.
func (t *Tab) Acquire(ctx context.Context) (release func(), err error) {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t.update(func() { t.busy, t.dialogs.streak = true, 0 })
	return func() {
		t.update(func() { t.busy, t.idleFrom = false, time.Now() })
		<-t.turn
	}, nil
}

// WhileResponsive derives a context that ends when a dialog or a crash stops the page from answering.
// Chrome leaves calls hanging in both cases.
func (t *Tab) WhileResponsive(ctx context.Context) (context.Context, context.CancelFunc) {
	return t.endWhen(ctx, func() error {
		if t.crashed {
			return t.crashFault()
		}
		return cmp.Or(t.dialogs.blocking(), t.prompts.blocking())
	})
}

// update applies a change under the lock and wakes whoever waits on the tab's state.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

func read[T any](t *Tab, get func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return get()
}

// waitFor returns when the condition, which runs under the lock, holds.
func (t *Tab) waitFor(ctx context.Context, condition func() bool) error {
	for {
		t.mu.Lock()
		holds, changed := condition(), t.changed
		t.mu.Unlock()
		if holds {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-t.session.Done():
			return t.session.Err()
		}
	}
}

// waitUpTo is waitFor with a limit that is no error to reach.
func (t *Tab) waitUpTo(ctx context.Context, limit time.Duration, condition func() bool) (held bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err = t.waitFor(limited, condition)
	if err != nil && ctx.Err() == nil && !t.Closed() {
		return false, nil
	}
	return err == nil, err
}

// endWhen derives a context that ends with the first error that reason gives. reason runs under the lock.
func (t *Tab) endWhen(ctx context.Context, reason func() error) (context.Context, context.CancelFunc) {
	derived, cancel := context.WithCancelCause(ctx)
	if err := read(t, reason); err != nil {
		cancel(err)
		return derived, func() {}
	}
	go func() {
		defer fault.Recover(nil)
		var cause error
		if t.waitFor(derived, func() bool { cause = reason(); return cause != nil }) == nil {
			cancel(cause)
		}
	}()
	return derived, func() { cancel(nil) }
}
