package page

import (
	"context"
	"slices"
	"sync/atomic"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// Counter numbers the refs of one tab name. It never restarts, so no page, restored or new, gets a number again.
type Counter struct{ last atomic.Int64 }

// Last is the highest number handed out.
func (c *Counter) Last() int64 { return c.last.Load() }

// SkipTo makes the counter go on after a number that an earlier daemon may have handed out.
func (c *Counter) SkipTo(last int64) { c.last.Store(last) }

// spareRefs is how far a document's refs may grow before those of vanished elements are dropped.
const spareRefs = 5000

type refEntry struct {
	world *world
	id    int
	// role and name say what the ref was, once it is stale.
	role, name string
	// folded are the refs that a fold stands for.
	folded []int
}

// refTable is guarded by its tab's lock.
type refTable struct {
	counter *Counter
	entries map[int]refEntry
}

func newRefTable(counter *Counter) refTable {
	return refTable{counter: counter, entries: map[int]refEntry{}}
}

// NumberRefsWith gives the tab to a name. Refs that another name's counter handed out end.
func (t *Tab) NumberRefsWith(counter *Counter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.refs.counter == counter {
		return
	}
	for _, entry := range t.refs.entries {
		clear(entry.world.refs)
	}
	t.refs = newRefTable(counter)
}

func (r refTable) release(w *world) {
	for _, ref := range w.refs {
		delete(r.entries, ref)
	}
	clear(w.refs)
}

// number gives a line that has an identity its ref.
func (w *world) number(line *snapshot.Line) {
	if line.ID == 0 || line.Ref > 0 {
		return
	}
	w.tab.mu.Lock()
	defer w.tab.mu.Unlock()
	table := w.tab.refs
	if line.Ref = w.refs[line.ID]; line.Ref == 0 {
		line.Ref = int(table.counter.last.Add(1))
	}
	if w.frame.world == w {
		w.refs[line.ID] = line.Ref
		table.entries[line.Ref] = refEntry{world: w, id: line.ID, role: line.Role, name: line.Name}
	}
}

func (w *world) numberAll(lines []snapshot.Line) {
	for i := range lines {
		w.number(&lines[i])
	}
}

// knownRef is the ref that an identity already has, or 0.
func (w *world) knownRef(id int) int { return read(w.tab, func() int { return w.refs[id] }) }

// trimRefs keeps a page that redraws for hours from growing the table: it drops what the script has forgotten.
func (w *world) trimRefs(ctx context.Context) {
	if read(w.tab, func() bool { return len(w.refs) < w.trimmedTo*2+spareRefs }) {
		return
	}
	living, err := ask[[]int](ctx, w, "livingIdentities", nil)
	if err != nil {
		return // the next command trims, or the document is gone and its refs with it
	}
	slices.Sort(living)
	w.tab.mu.Lock()
	defer w.tab.mu.Unlock()
	for id, ref := range w.refs {
		if _, lives := slices.BinarySearch(living, id); !lives {
			delete(w.refs, id)
			delete(w.tab.refs.entries, ref)
		}
	}
	w.trimmedTo = len(w.refs)
}

func (t *Tab) lookUpRef(ref int) (refEntry, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry, ok := t.refs.entries[ref]
	switch {
	case entry.folded != nil:
		return entry, fault.New(fault.BadArgument, "%s is a fold, not an element", snapshot.RefName(ref)).
			WithNext("skeg snapshot -i -s @%s lists what it holds", snapshot.RefName(ref))
	case ok:
		return entry, nil
	case int64(ref) > t.refs.counter.Last():
		return entry, fault.New(fault.UnknownRef, "ref %s not found: no snapshot of this tab has shown it", snapshot.RefName(ref))
	}
	return entry, fault.New(fault.StaleRef, "ref %s not found: it belongs to a page that this tab no longer shows", snapshot.RefName(ref))
}
