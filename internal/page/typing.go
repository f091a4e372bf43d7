package page

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"skeg/internal/fault"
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
	t.inEveryFrame(ctx, func(ctx context.Context, w *world) { _ = w.do(ctx, "watchTyping", switchedOn{true}) })
	go func() {
		defer fault.Recover(nil)
		t.followFrames()
		t.learnLastKeys(context.Background())
		for _, w := range t.startedWorlds() {
			w.post("watchTyping", switchedOn{false})
		}
		if t.update(func() { t.typing.watched = false }); !t.Closed() {
			t.watchTyping() // the person may be back already
		}
	}()
}

func (t *Tab) learnLastKeys(ctx context.Context) {
	ctx, cancel := t.WhileResponsive(ctx)
	defer cancel()
	t.inEveryFrame(ctx, func(ctx context.Context, w *world) { _, _ = w.learnTyping(ctx, nil) }) // a page that has gone shows nothing
}

// AwaitLastKeys keeps a command from seeing the page before what a person has just typed is hidden.
func (t *Tab) AwaitLastKeys(ctx context.Context) {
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

func (t *Tab) followTyping(ctx context.Context, f *frame) {
	const patience = 5 * time.Second // a page that has gone into the history answers nothing
	var watched *world
	edits := 0
	t.untilTrue(ctx, func() bool {
		for read(t, func() bool { return t.frames[f.id] == f }) {
			limited, cancel := context.WithTimeout(ctx, patience)
			w, err := t.worldOf(limited, f)
			if err == nil && w != watched {
				w.post("watchTyping", switchedOn{true})
				watched, edits = w, 0
			}
			if err == nil {
				edits, err = w.learnTyping(limited, &edits)
			}
			if cancel(); err != nil {
				return false
			}
		}
		return true
	})
}

// learnTyping hides the private fields that have been typed in. With after, it waits a while for more edits than that.
func (w *world) learnTyping(ctx context.Context, after *int) (edits int, err error) {
	t := w.tab
	typed, err := ask[struct {
		Edits  int `json:"edits"`
		Fields []struct {
			byID
			Typed
			Name     string `json:"name"`
			Declared bool   `json:"declared"`
		} `json:"fields"`
	}](ctx, w, "typedFields", struct {
		After *int `json:"after"`
	}{after})
	for _, field := range typed.Fields {
		if field.Value == "" || !field.Declared && !t.host.MayBePrivate(field.Name, field.Value) {
			continue
		}
		w.post("concealField", field.byID)
		t.mu.Lock()
		if t.typing.latest == nil {
			t.typing.latest = map[typedField]Typed{}
		}
		t.typing.latest[typedField{w, field.ID}] = field.Typed
		t.mu.Unlock()
	}
	return typed.Edits, err
}
