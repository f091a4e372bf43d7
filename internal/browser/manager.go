// Package browser is the browser's life: starting and restarting it, its tabs and their names, downloads and cookies.
package browser

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	startLimit = 30 * time.Second
	// stopLimit is how long a browser may take to save its profile before it is killed.
	stopLimit = 10 * time.Second
)

// Manager outlives any one browser process. It starts one when needed, and remembers what each tab name had open.
type Manager struct {
	layout config.Layout
	// starting lets one caller at a time start or stop the browser.
	starting chan struct{}
	names    *names
	setup    setup

	mu      sync.Mutex
	current *Browser
	closed  bool
	// lastTab numbers tabs across restarts, so that an id is never reused.
	lastTab int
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
func (m *Manager) Ensure(ctx context.Context, settings config.Launch) (*Browser, []string, error) {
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
	instance, err := m.start(limited, settings)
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
		asked = b.asked
		asked.State = "" // loading it again would undo later logins and logouts
	}
	return asked, []string{note}
}

func (b *Browser) ignored(settings config.Launch) []string {
	differences := settings.Differences(b.Instance.Settings)
	if len(differences) == 0 {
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
	if b != nil {
		b.stop()
	}
	return nil
}
