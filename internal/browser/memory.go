package browser

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"skeg/internal/config"
	"skeg/internal/page"
)

// remembered is what the next daemon needs of a name if this one dies. A daemon that ends properly leaves nothing.
type remembered struct {
	URL      string `json:"url"`
	Target   string `json:"target"`
	LastRef  int64  `json:"lastRef"`
	Isolated bool   `json:"isolated,omitempty"`
}

// unsavedRefs is more refs than a name can have been given since the file was written.
const unsavedRefs = 100000

func loadNames(layout config.Layout) *names {
	n := &names{file: filepath.Join(layout.Sys(), "main.tabs"), bindings: map[string]*binding{}}
	var saved map[string]remembered
	if data, err := os.ReadFile(n.file); err != nil || json.Unmarshal(data, &saved) != nil {
		return n
	}
	for name, was := range saved {
		bound := &binding{counter: &page.Counter{}, lostURL: was.URL, lostTarget: was.Target, isolated: was.Isolated}
		bound.counter.SkipTo(was.LastRef + unsavedRefs)
		n.bindings[name] = bound
	}
	return n
}

func (n *names) saveSoon() { n.saver.soon(100*time.Millisecond, n.save) }

func (n *names) save() {
	saved := map[string]remembered{}
	n.mu.Lock()
	for name, bound := range n.bindings {
		was := remembered{bound.lostURL, bound.lostTarget, bound.counter.Last(), bound.isolated}
		if last := len(bound.tabs) - 1; last >= 0 {
			was.URL, was.Target = bound.tabs[last].RestorableURL(), bound.tabs[last].TargetID
		}
		if was.URL != "" {
			saved[name] = was
		}
	}
	n.mu.Unlock()
	data, _ := json.Marshal(saved)                      // strings and numbers always encode
	_ = atomic.WriteFile(n.file, bytes.NewReader(data)) // on a full disk, tabs come back blank after a crash
}

func (n *names) close() {
	n.saver.stop()
	_ = os.Remove(n.file) // it may never have been written
}
