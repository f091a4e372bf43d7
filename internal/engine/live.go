package engine

import (
	"context"
	"sync"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// What the viewer and the stream pass through.
type (
	// Picture is one frame of a screencast.
	Picture = page.Picture
	// Input is one event from a person.
	Input = page.Input
	// ListOption is a line of a native dropdown's open list.
	ListOption = page.ListOption
)

// watchers is what those who watch the engine need to know.
type watchers struct {
	mu sync.Mutex
	// changed is nil while nobody waits.
	changed chan struct{}
	// lastActed is the id or the name of the tab last acted on.
	lastActed Request
	acts      int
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
	w.acts++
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

// EarlierRecords returns the latest records of other engines, such as the daemons before this one.
func (e *Engine) EarlierRecords() []actionlog.Record { return e.log.Earlier() }

// Unfinished returns the commands that run or wait.
func (e *Engine) Unfinished() []actionlog.Begun { return e.unfinished.All() }

// Acts counts the commands that have acted.
func (e *Engine) Acts() int {
	e.watchers.mu.Lock()
	defer e.watchers.mu.Unlock()
	return e.watchers.acts
}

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
	// Proposal is the default text of a prompt.
	Proposal string `json:"proposal"`
	Crashed  bool   `json:"crashed"`
	// Opener is the id of the tab whose popup this is.
	Opener string `json:"opener"`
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
		screen := ScreenInfo{
			Screen: Screen{e, t}, ID: t.ID, Name: info.Name, Title: info.Title, URL: info.URL,
			Paused: t.Paused(), Asked: t.Asked(), Dialog: t.OpenDialog(), Crashed: t.Crashed(), Opener: info.OpenerID,
		}
		if screen.Dialog != nil {
			screen.Proposal = screen.Dialog.Proposal
		}
		screens = append(screens, screen)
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

// Gone is "closed" or "ended" for a tab that has gone by itself or with its browser, and otherwise "".
func (s Screen) Gone() string {
	switch err := s.tab.Session().Err(); {
	case err == nil:
		return ""
	case fault.Is(err, fault.BrowserGone):
		return "ended"
	}
	return "closed"
}

// OpenList gives the options of the native dropdown that has the focus. No picture shows its list.
func (s Screen) OpenList(ctx context.Context) ([]ListOption, error) { return s.tab.OpenList(ctx) }

// Choose closes that list, and chooses the option if the list has it.
func (s Screen) Choose(ctx context.Context, option ListOption) { s.tab.ChooseForPerson(ctx, option) }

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
	var name string
	if b := s.engine.manager.Running(); b != nil && b.Current(b.OwnerOf(s.tab)) == s.tab {
		name = b.OwnerOf(s.tab)
	}
	s.engine.pauses.pause(s.tab, name)
	if takeOver {
		s.record(actionlog.TookOver)
	} else {
		s.record(actionlog.Paused)
	}
}

// HandBack ends a pause, and a handoff.
func (s Screen) HandBack() {
	s.record(actionlog.HandedBack)
	s.engine.pauses.resume(s.tab)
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
