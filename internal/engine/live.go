package engine

import (
	"context"
	"sync"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/page"
)

// What the viewer and the stream pass through.
type (
	// Picture is one frame of a screencast.
	Picture = page.Picture
	// Input is one event from a person.
	Input = page.Input
)

// watchers is what those who watch the engine need to know.
type watchers struct {
	mu sync.Mutex
	// changed is nil while nobody waits.
	changed chan struct{}
	// lastActed is the id or the name of the tab last acted on.
	lastActed Request
}

func (w *watchers) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
}

func (w *watchers) follow(cmd *command.Bound, req Request) {
	if !cmd.Needs.Acts {
		return
	}
	w.mu.Lock()
	w.lastActed = Request{Tab: req.Tab, TabID: req.TabID}
	w.mu.Unlock()
	w.wake()
}

// Changed is closed when a command next starts to act, or ends.
func (e *Engine) Changed() <-chan struct{} {
	w := &e.watchers
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// RecordsAfter returns the latest records that follow the one with this number.
func (e *Engine) RecordsAfter(seq int) []actionlog.Record { return e.log.After(seq) }

// Screen is a tab as a person sees and uses it. Two are equal if they are of the same tab.
type Screen struct {
	engine *Engine
	tab    *page.Tab
}

// ScreenInfo describes a tab to a person.
type ScreenInfo struct {
	Screen Screen `json:"-"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Paused bool   `json:"paused"`
	// Asked is the message of a running handoff.
	Asked  string         `json:"asked"`
	Dialog *effect.Dialog `json:"dialog"`
}

// Screens lists the open tabs. It starts no browser.
func (e *Engine) Screens(ctx context.Context) []ScreenInfo {
	screens := []ScreenInfo{}
	b := e.manager.Running()
	if b == nil {
		return screens
	}
	ctx, cancel := context.WithTimeout(ctx, settleRoom)
	defer cancel()
	infos, _ := b.List(ctx) // the tabs are still listed, without titles
	for _, info := range infos {
		t := info.Tab
		screens = append(screens, ScreenInfo{Screen{e, t}, t.ID, info.Name, info.Title, info.URL, t.Paused(), t.Asked(), t.OpenDialog()})
	}
	return screens
}

// LastActed is the tab last acted on or, if that has gone, the newest.
func (e *Engine) LastActed() (Screen, bool) {
	b := e.manager.Running()
	if b == nil {
		return Screen{}, false
	}
	e.watchers.mu.Lock()
	last := e.watchers.lastActed
	e.watchers.mu.Unlock()
	t := openTabOf(b, last)
	if tabs := b.Tabs(); t == nil && len(tabs) > 0 {
		t = tabs[len(tabs)-1]
	}
	return Screen{e, t}, t != nil
}

// ScreenOf finds a tab by its id.
func (e *Engine) ScreenOf(id string) (Screen, bool) {
	b := e.manager.Running()
	if b == nil {
		return Screen{}, false
	}
	t, err := b.FindTab(id)
	return Screen{e, t}, err == nil
}

// ID is the tab's id.
func (s Screen) ID() string { return s.tab.ID }

// Watch calls show, which must not wait, whenever the screen changes.
func (s Screen) Watch(width int, show func(Picture)) (stop func()) { return s.tab.Watch(width, show) }

// Forward passes a person's input to the page.
func (s Screen) Forward(in Input) { s.tab.Forward(in) }

// AnswerDialog answers the open dialog for a person.
func (s Screen) AnswerDialog(accept bool, text *string) {
	s.tab.AnswerForPerson(page.Answer{Accept: accept, Text: text})
	s.engine.watchers.wake()
}

// Pause makes the tab's commands wait. takeOver says that the person means to act.
func (s Screen) Pause(takeOver bool) {
	s.tab.SetPaused(true)
	if takeOver {
		s.record(actionlog.TookOver)
	} else {
		s.record(actionlog.Paused)
	}
}

// HandBack ends a pause, and a handoff.
func (s Screen) HandBack() {
	s.record(actionlog.HandedBack)
	s.tab.SetPaused(false)
	s.tab.EndHandoff()
	s.engine.watchers.wake()
}

func (s Screen) record(what string) {
	record := actionlog.Record{Time: time.Now(), Face: "viewer", TabID: s.tab.ID, Command: what}
	if b := s.engine.manager.Running(); b != nil {
		record.Tab = b.OwnerOf(s.tab)
	}
	s.engine.write(record)
}
