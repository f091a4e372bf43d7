package browser

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"skeg/internal/config"
	"skeg/internal/page"
)

// remembered is what the next daemon needs of a name if this one dies. A daemon that ends properly leaves nothing.
type remembered struct {
	URL    string `json:"url"`
	Target string `json:"target"`
	// LastRef is at least the highest ref that any caller has been shown.
	LastRef  int64 `json:"lastRef"`
	Isolated bool  `json:"isolated,omitempty"`
	// Posted is set if the tab had gone on from URL to the answer to a form.
	Posted bool `json:"posted,omitempty"`
}

// refStep is what LastRef is rounded up to, so that few commands have to write the file.
const refStep = 1000

func loadNames(layout config.Layout) *names {
	n := &names{file: filepath.Join(layout.Sys(), "main.tabs"), bindings: map[string]*binding{}}
	var saved map[string]remembered
	if data, err := os.ReadFile(n.file); err != nil || json.Unmarshal(data, &saved) != nil {
		return n
	}
	for name, was := range saved {
		bound := &binding{counter: &page.Counter{}, lost: was, saved: was, isolated: was.Isolated}
		bound.counter.SkipTo(was.LastRef)
		n.bindings[name] = bound
	}
	return n
}

func whereIs(t *page.Tab) remembered {
	return remembered{URL: t.RestorableURL(), Target: t.TargetID, Posted: t.Posted()}
}

func (bound *binding) toRemember() remembered {
	now := bound.lost
	if last := len(bound.tabs) - 1; last >= 0 {
		now = whereIs(bound.tabs[last])
	}
	now.LastRef, now.Isolated = (bound.counter.Last()+refStep-1)/refStep*refStep, bound.isolated
	return now
}

// Remember comes before a reply, so that whatever a caller has been told of its tab outlasts the daemon.
func (m *Manager) Remember(name string) {
	n := m.names
	n.saving.Lock() // a write that is under way may be the one that counts
	n.mu.Lock()
	bound := n.bindings[name]
	changed := bound != nil && bound.toRemember() != bound.saved
	n.mu.Unlock()
	n.saving.Unlock()
	if changed {
		n.save()
	}
}

// saveSoon is for what happens between commands.
func (n *names) saveSoon() { n.saver.soon(100*time.Millisecond, n.save) }

func (n *names) save() {
	n.saving.Lock()
	defer n.saving.Unlock()
	saved, changed := map[string]remembered{}, false
	n.mu.Lock()
	for name, bound := range n.bindings {
		now := bound.toRemember()
		changed, bound.saved = changed || now != bound.saved, now
		if now.URL != "" || now.LastRef > 0 {
			saved[name] = now
		}
	}
	n.mu.Unlock()
	if n.closed || !changed {
		return
	}
	data, _ := json.Marshal(saved) // strings and numbers always encode
	// It has to outlast a process and not the machine, so nothing waits for the disk.
	if os.WriteFile(n.file+".new", data, 0o600) != nil || os.Rename(n.file+".new", n.file) != nil {
		_ = os.Remove(n.file + ".new") // on a full disk, a crash brings tabs back where they were before
	}
}

func (n *names) close() {
	n.saver.stop()
	n.saving.Lock()
	defer n.saving.Unlock()
	n.closed = true
	_ = os.Remove(n.file) // it may never have been written
}
