package page

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/inpage"
)

// Typed is something private that a person has typed, and the name under which a form sends it.
type Typed struct {
	Param string `json:"param"`
	Value string `json:"value"`
}

// typingState is guarded by its tab's lock.
type typingState struct {
	// starting holds input back until the frames listen. It is taken before the tab's lock.
	starting sync.Mutex
	watched  bool
	// latest has each private field's value, until a call takes it.
	latest map[typedField]Typed
}

type typedField struct {
	world *world
	id    int
}

type switchedOn struct {
	On bool `json:"on"`
}

// TakePersonsTyping returns what a person has typed into private fields since it was last asked.
func (t *Tab) TakePersonsTyping() []Typed {
	return read(t, func() []Typed {
		defer clear(t.typing.latest)
		return slices.Collect(maps.Values(t.typing.latest))
	})
}

// watchTyping follows what is typed in every frame for as long as the tab is a person's. It has to be
// learnt at once, since the page that takes a code is often gone by the time that they are done.
func (t *Tab) watchTyping() {
	t.typing.starting.Lock()
	defer t.typing.starting.Unlock()
	starts := read(t, func() bool {
		starts := t.person.present() && !t.typing.watched
		t.typing.watched = t.typing.watched || starts
		return starts
	})
	if !starts {
		return
	}
	ctx, cancel := t.WhileResponsive(context.Background())
	defer cancel()
	// Input would overtake a call that is only posted. A frame that does not answer is asked again by its watcher.
	t.inEveryFrame(ctx, func(ctx context.Context, w *world) { _ = w.listenToTyping(ctx) })
	go func() {
		defer fault.Recover(nil)
		t.followFrames()
		for _, w := range t.startedWorlds() {
			w.post("watchTyping", switchedOn{false})
		}
		if t.update(func() { t.typing.watched = false }); !t.Closed() {
			t.watchTyping() // the person may be back already
		}
	}()
}

// AwaitPersonsLeaving keeps a command's own typing from being taken for that of a person who has just left.
func (t *Tab) AwaitPersonsLeaving(ctx context.Context) {
	_ = t.waitFor(ctx, func() bool { return !t.typing.watched || t.person.present() }) // the command meets the same end
}

func (t *Tab) startedWorlds() (worlds []*world) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if f.world != nil {
			worlds = append(worlds, f.world)
		}
	}
	return worlds
}

func (t *Tab) followFrames() {
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for followed := map[*frame]bool{}; ; {
		var next *frame
		err := t.waitFor(ctx, func() bool {
			for _, f := range t.frames {
				if !followed[f] && t.person.present() {
					next = f
				}
			}
			return next != nil || !t.person.present()
		})
		if err != nil || next == nil {
			return
		}
		followed[next] = true
		watchers.Go(func() { defer fault.Recover(nil); t.followTyping(ctx, next) })
	}
}

// followTyping listens in each document that the frame shows.
func (t *Tab) followTyping(ctx context.Context, f *frame) {
	t.untilTrue(ctx, func() bool {
		for read(t, func() bool { return t.frames[f.id] == f }) {
			w, err := t.worldOf(ctx, f)
			if err != nil || w.listenToTyping(ctx) != nil || t.waitFor(ctx, func() bool { return f.world != w }) != nil {
				return false
			}
		}
		return true
	})
}

// typingBinding exists in the isolated world alone, and needs no Runtime.enable.
const typingBinding = "personTyped"

func (w *world) listenToTyping(ctx context.Context) error {
	cdp.Post(w.session, runtime.AddBinding, runtime.AddBindingParams{Name: typingBinding, ExecutionContextName: inpage.World + w.frame.id})
	return w.do(ctx, "watchTyping", switchedOn{true})
}

// hearTyping hides each private field that is typed in, and keeps its value.
func (t *Tab) hearTyping(session *cdp.Session) {
	cdp.On(session, "Runtime.bindingCalled", func(e runtime.EventBindingCalled) {
		var field struct {
			byID
			Typed
			Name     string `json:"name"`
			Declared bool   `json:"declared"`
		}
		if e.Name != typingBinding || json.Unmarshal([]byte(e.Payload), &field) != nil {
			return
		}
		if field.Value == "" || !field.Declared && !t.host.MayBePrivate(field.Name, field.Value) {
			return
		}
		var source *world
		for _, w := range t.startedWorlds() {
			if w.session == session && w.context == e.ExecutionContextID {
				source = w
				w.post("concealField", field.byID)
			}
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.typing.latest == nil {
			t.typing.latest = map[typedField]Typed{}
		}
		t.typing.latest[typedField{source, field.ID}] = field.Typed
	})
}
