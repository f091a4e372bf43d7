package page

import (
	"hash/fnv"
	"strconv"

	"skeg/internal/snapshot"
)

// A fold's ref stands for the refs that a brief snapshot has left out. The page knows nothing of it, so it costs no
// walk and is in no effect.

// NumberFold gives the ref of the fold that holds these refs. The same refs get the same one.
func (t *Tab) NumberFold(refs []int) int {
	sum := fnv.New32a()
	for _, ref := range refs {
		_, _ = sum.Write([]byte(strconv.Itoa(ref) + " ")) // a hash cannot fail
	}
	// The script's identities are positive. Kept among them, the fold ends with its document.
	id := -1 - int(sum.Sum32()>>1)
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.refs.entries[refs[0]].world
	if w == nil {
		return int(t.refs.counter.last.Add(1)) // the document has just gone, so the ref is stale like those in it
	}
	if w.refs[id] == 0 {
		w.refs[id] = int(t.refs.counter.last.Add(1))
		t.refs.entries[w.refs[id]] = refEntry{world: w, id: id, role: snapshot.FoldRole, folded: refs}
	}
	return w.refs[id]
}

// Folded is the refs that a target stands for, if it is a fold's ref.
func (t *Tab) Folded(target *Target) []int {
	if target == nil {
		return nil
	}
	return read(t, func() []int { return t.refs.entries[target.Ref].folded })
}
