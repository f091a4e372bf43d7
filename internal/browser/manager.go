// Package browser is the browser's life: starting and restarting it, its tabs and their names, downloads and cookies.
package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/page"
)

const (
	startLimit = 30 * time.Second
	// stopLimit is how long a browser may take to save its profile before it is killed.
	stopLimit = 10 * time.Second
)

// Manager outlives any one browser process. It starts one when needed, and remembers what each tab name had open.
type Manager struct {
	// OnPersonsAnswer, if set before the first start, hears of each dialog that a person answers, in the viewer or the window.
	OnPersonsAnswer func(t *page.Tab, dialog effect.Dialog, where string)

	layout config.Layout
	// starting lets one caller at a time start or stop the browser.
	starting chan struct{}
	// approval is the question that the person's Chrome is asking, or has had refused. It is guarded by starting.
	approval *chrome.Approval
	names    *names
	setup    setup

	mu      sync.Mutex
	current *Browser
	closed  bool
	// lastTab numbers tabs across restarts, so that an id is never reused.
	lastTab atomic.Int64
}

// NewManager starts nothing yet.
func NewManager(layout config.Layout) *Manager {
	return &Manager{layout: layout, starting: make(chan struct{}, 1), names: loadNames(layout)}
}

// Running is the live browser, or nil.
func (m *Manager) Running() *Browser {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.current == nil || m.current.ended() {
		return nil
	}
	return m.current
}

// Ensure returns the live browser, starting one if there is none. The notes say what the caller should know of that.
// Where a person must allow the connection, it waits as long as patience, or with 0 the usual time.
func (m *Manager) Ensure(ctx context.Context, settings config.Launch, patience time.Duration) (*Browser, []string, error) {
	for {
		b, notes, err := m.ensure(ctx, settings)
		asking, ok := errors.AsType[unanswered](err)
		if !ok {
			return b, notes, err
		}
		if err := asking.await(ctx, patience); err != nil {
			return nil, nil, err
		}
	}
}

func (m *Manager) ensure(ctx context.Context, settings config.Launch) (*Browser, []string, error) {
	if b := m.Running(); b != nil {
		return b, b.ignored(settings), nil
	}
	select {
	case m.starting <- struct{}{}:
		defer func() { <-m.starting }()
	case <-ctx.Done():
		return nil, nil, fault.New(fault.Canceled, "cancelled while the browser was starting")
	}
	if b := m.Running(); b != nil {
		return b, b.ignored(settings), nil
	}
	m.mu.Lock()
	previous, closed := m.current, m.closed
	m.mu.Unlock()
	if closed {
		return nil, nil, fault.New(fault.BrowserGone, "skeg is shutting down")
	}
	var notes []string
	if previous != nil {
		previous.stop()
		settings, notes = previous.again(settings)
	}
	// Others may be waiting for this browser, so one caller's giving up does not stop it.
	limit := startLimit
	if settings.Grid != "" {
		limit *= 2 // the request may have to wait for a slot first
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	files, err := readLaunchFiles(settings)
	if err != nil {
		return nil, nil, err
	}
	instance, err := m.approved(limited, settings)
	if instance != nil {
		settings = instance.Settings // another caller may have raised the question
	} else if err == nil {
		instance, err = m.start(limited, settings)
	}
	if err != nil {
		return nil, nil, err
	}
	b, err := m.take(limited, instance, settings, files)
	if err != nil {
		return nil, nil, err
	}
	more, err := b.finishStart(limited)
	if err != nil {
		b.stop()
		return nil, nil, err
	}
	notes = append(notes, more...)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.current = b
	return b, append(notes, instance.Notes...), nil
}

// again gives the settings for the browser that replaces this one: its own, unless the caller asks for others.
func (b *Browser) again(asked config.Launch) (config.Launch, []string) {
	note := "the browser had ended, so skeg started it again; what was typed into its pages is lost"
	if b.Instance.Attached {
		note = "the connection to the browser had dropped, so skeg connected again"
	}
	if len(asked.Differences(b.Instance.Settings)) == 0 {
		desktop := asked.Desktop
		if asked = b.asked; len(desktop) > 0 && b.Instance.ProfileDir == b.manager.layout.Profile(true) {
			asked.Desktop = desktop // these logins can have a window now
		}
		asked.State = "" // loading it again would undo later logins and logouts
	}
	return asked, []string{note}
}

func (b *Browser) ignored(settings config.Launch) []string {
	differences := settings.Differences(b.Instance.Settings)
	if len(differences) == 0 {
		if b.Instance.LacksDisplay && len(settings.Desktop) > 0 && settings.Headed == nil && !b.toldOfDisplay.Swap(true) {
			return []string{"the browser has no window, because a caller with no display started it; skeg view shows it, and after skeg kill it opens one"}
		}
		return nil
	}
	return []string{fmt.Sprintf("%s ignored: daemon already running; skeg kill ends it", strings.Join(differences, ", "))}
}

// Close returns when a browser that skeg started has saved its profile and gone. An attached one is left running.
func (m *Manager) Close() error {
	m.starting <- struct{}{}
	defer func() { <-m.starting }()
	m.mu.Lock()
	b := m.current
	m.current, m.closed = nil, true
	m.mu.Unlock()
	m.names.close()
	if m.approval != nil {
		m.approval.Drop()
	}
	if b != nil {
		b.stop()
	}
	return nil
}
