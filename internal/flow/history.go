package flow

import (
	"slices"

	"skeg/internal/actionlog"
	"skeg/internal/command"
)

// History picks what was done under a tab name, and in its tabs by any face, since flow start or else
// since the name got its tab. whole is false if the log has lost records of that time.
func History(log []actionlog.Record, name string) (history []actionlog.Record, whole bool) {
	var run string
	for _, r := range log {
		if r.Tab == name && r.TabID != "" {
			run = r.Run
		}
	}
	log = slices.DeleteFunc(slices.Clone(log), func(r actionlog.Record) bool { return r.Run != run })
	// A tab that the HTTP API opened has no name until one goes to it.
	own := map[string]bool{}
	for _, r := range log {
		if r.Tab == name {
			own[r.TabID], own[r.Now] = true, true
		}
	}
	whole, closed := true, false
	for i, r := range log {
		if (i == 0 && r.Seq != 1) || (i > 0 && r.Seq != log[i-1].Seq+1) {
			whole = false
		}
		if r.TabID == "" || !own[r.TabID] || (r.Tab != name && r.Tab != "") {
			continue
		}
		if cmd := command.Find(r.Command); closed || (cmd != nil && cmd.Flow.Has(command.Begins)) {
			history, whole = nil, true
		}
		if closed = r.Now == actionlog.NoTab; !closed {
			history = append(history, r)
		}
	}
	return history, whole
}
