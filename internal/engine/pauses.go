package engine

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/natefinch/atomic"

	"skeg/internal/page"
)

// pauses remembers the tab names that a person has paused, so that a pause outlasts its tab, browser and daemon.
type pauses struct {
	mu sync.Mutex
	// file is empty if the pauses end with this process.
	file string
	// byName has nil for a name that an earlier daemon has left paused.
	byName map[string]*page.Tab
}

func (p *pauses) keepIn(file string) {
	var names []string
	if data, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(data, &names) // it is only ever replaced whole
	}
	p.file, p.byName = file, map[string]*page.Tab{}
	for _, name := range names {
		p.byName[name] = nil
	}
}

// pause takes the name whose current tab this is, or "".
func (p *pauses) pause(t *page.Tab, name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.SetPaused(true); name == "" {
		return
	}
	if p.byName == nil {
		p.byName = map[string]*page.Tab{}
	}
	p.byName[name] = t
	p.store()
}

func (p *pauses) resume(t *page.Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.byName, func(_ string, paused *page.Tab) bool { return paused == t })
	p.store()
	t.SetPaused(false)
}

// passOn pauses the tab that a name has got in the place of a paused one.
func (p *pauses) passOn(name string, t *page.Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if before, paused := p.byName[name]; paused && (before == nil || before.Closed()) {
		p.byName[name] = t
		t.SetPaused(true)
	}
}

func (p *pauses) store() {
	if p.file == "" {
		return
	}
	data, _ := json.Marshal(slices.Sorted(maps.Keys(p.byName))) // strings always encode
	if err := atomic.WriteFile(p.file, bytes.NewReader(data)); err != nil {
		slog.Warn("the pauses cannot be kept for a later daemon", "error", err)
	}
}
