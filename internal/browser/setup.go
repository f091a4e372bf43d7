package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"skeg/internal/cdp"
	"skeg/internal/page"
)

// setup is what callers have set for the whole browser, and the sessions that must follow it.
// It outlives a browser that crashes. Its lock also guards every tabSetup.
type setup struct {
	mu      sync.Mutex
	members []*member

	offline  bool
	headers  map[string]string
	position *Position
	logins   logins

	confinement Confinement
}

// tabSetup is what callers have set for one tab, and what has been recorded of it.
type tabSetup struct {
	jar proto.BrowserContextID
	// scratch is set for a tab that skeg uses by itself.
	scratch bool
	screen  Screen
	media   Media
	routes  []Route
	// hostHeaders are sent to one origin each.
	hostHeaders map[string]map[string]string

	// blocked are origins outside the allowed domains that have not been reported yet.
	blocked    []string
	requests   requestLog
	messages   recent[*Message]
	errors     recent[PageError]
	errorWatch errorWatch
	memo       sync.Map
}

// member is the session of a tab, or of one of its frames or workers.
type member struct {
	*cdp.Session
	kind string
	tab  *page.Tab
	own  *tabSetup
	// logged counts the session's console calls, and loggedEarlier those of the pages that it has left.
	logged, loggedEarlier int
}

func (m *member) isDocument() bool { return m.kind == "page" || m.kind == "iframe" }

// replies gathers the answers that a change waits for. With a nil one, nothing is waited for.
type replies []func(context.Context) error

func send[P, R any](out *replies, m *member, command proto.Command[P, R], params P) {
	if out == nil || !m.isDocument() { // workers know only some of the commands
		cdp.Post(m.Session, command, params)
		return
	}
	pending := cdp.Send(m.Session, command, params)
	*out = append(*out, func(ctx context.Context) error {
		_, err := pending.Wait(ctx)
		if _, refused := errors.AsType[*cdp.Error](err); refused && !cdp.Because(err, cdp.DocumentGone) {
			return err
		}
		return nil // a page that is busy applies it when it can, and one that has gone needs nothing
	})
}

// changePatience is how long a busy page may hold up a change of the setup.
const changePatience = 3 * time.Second

// change edits the setup, and has apply bring the tab's sessions up to date, or with a nil tab all sessions.
func (b *Browser) change(ctx context.Context, t *page.Tab, edit func(own *tabSetup), apply func(*replies, *member)) error {
	var out replies
	own := b.setupOf(t)
	b.setup.mu.Lock()
	edit(own)
	for _, m := range b.setup.members {
		if (t == nil || m.tab == t) && m.Err() == nil {
			apply(&out, m)
		}
	}
	b.setup.mu.Unlock()
	patient, cancel := context.WithTimeout(ctx, changePatience)
	defer cancel()
	var err error
	for _, reply := range out {
		if refusal := reply(patient); err == nil {
			err = refusal
		}
	}
	return errors.Join(err, context.Cause(ctx))
}

// setupOf is an empty setup for a tab that has been closed.
func (b *Browser) setupOf(p *page.Tab) *tabSetup {
	if t := b.entry(func(t *tab) bool { return t.Tab == p }); t != nil {
		return t.setup
	}
	return &tabSetup{}
}

// Memo keeps what a command wants to remember for as long as the tab lives.
func (b *Browser) Memo(t *page.Tab) *sync.Map { return &b.setupOf(t).memo }

// enrol records what happens in a new session, and gives it what has been set so far.
func (b *Browser) enrol(m *member) {
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	b.setup.members = append(slices.DeleteFunc(b.setup.members, func(old *member) bool { return old.Err() != nil }), m)
	if !m.isDocument() {
		cdp.Post(m.Session, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(2 << 20))})
	}
	b.recordRequests(m)
	b.recordConsole(m)
	b.answerPaused(m)
	b.applyLaunch(m)
	for _, part := range []struct {
		isSet bool
		apply func(*replies, *member)
	}{
		{m.own.screen != Screen{}, b.applyScreen},
		{m.own.media != Media{}, b.applyMedia},
		{b.setup.offline, b.applyOffline},
		{len(b.setup.headers) > 0, b.applyHeaders},
		{b.setup.position != nil, b.applyPosition},
		{len(b.patternsFor(m)) > 0, b.applyInterception},
	} {
		if part.isSet {
			part.apply(nil, m)
		}
	}
	b.confineSockets(m)
}

// MaxLog is how many entries a tab keeps of its requests, of its console and of its errors.
const MaxLog = 1000

// recent keeps the latest MaxLog entries.
type recent[T any] []T

func (r *recent[T]) add(entry T) {
	if len(*r) == MaxLog {
		clear((*r)[:1])
		*r = (*r)[1:]
	}
	*r = append(*r, entry)
}

// InForce names what has been set for the whole browser.
func (b *Browser) InForce() (names []string) {
	s := b.setup
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, isSet := range map[string]bool{
		"offline": s.offline, "headers": len(s.headers) > 0, "geo": s.position != nil, "credentials": s.logins.unbound != nil || len(s.logins.byOrigin) > 0,
	} {
		if isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
