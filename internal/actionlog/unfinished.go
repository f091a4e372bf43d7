package actionlog

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"sync"
)

// Unfinished holds the commands that have begun and have no record yet. With a file, they outlast a process that is killed.
type Unfinished struct {
	mu    sync.Mutex
	file  *os.File
	calls []*Begun
}

// Begun is one such command.
type Begun struct {
	// Record is what the log is to say if the command never ends.
	Record
	// HasTurn is false while it waits for its tab.
	HasTurn bool
	line    []byte
}

// KeepIn empties the file, and keeps it up to date from now on. Only one process may do so at a time.
func (u *Unfinished) KeepIn(path string) (err error) {
	u.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return err
}

// Begin adds a command.
func (u *Unfinished) Begin(record Record) *Begun {
	record.Version = Version
	line, _ := json.Marshal(record) // a record always encodes
	call := &Begun{Record: record, line: append(line, '\n')}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.calls = append(u.calls, call)
	u.store()
	return call
}

// GiveTurn notes that the command has stopped waiting. It allows nil.
func (u *Unfinished) GiveTurn(call *Begun) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if call != nil {
		call.HasTurn = true
	}
}

// End takes a command off. It allows nil.
func (u *Unfinished) End(call *Begun) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if at := slices.Index(u.calls, call); at >= 0 {
		u.calls = slices.Delete(u.calls, at, at+1)
		u.store()
	}
}

// All lists the commands, oldest first.
func (u *Unfinished) All() (calls []Begun) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, call := range u.calls {
		calls = append(calls, *call)
	}
	return calls
}

// store ends the list with an empty line, so that a change takes one system call and no truncation.
func (u *Unfinished) store() {
	if u.file == nil {
		return
	}
	var data []byte
	for _, call := range u.calls {
		data = append(data, call.line...)
	}
	_, _ = u.file.WriteAt(append(data, '\n'), 0) // a full disk fails no command
}

// Close lets go of the file, once no command can be cut off unheard.
func (u *Unfinished) Close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.calls = nil; u.file != nil {
		u.store()
		_ = u.file.Close() // nothing is buffered
		u.file = nil
	}
}

// CutOff returns the commands that the file's last keeper never finished.
func CutOff(path string) []Record {
	data, _ := os.ReadFile(path) // no file, no commands
	list, _, _ := bytes.Cut(append([]byte{'\n'}, data...), []byte("\n\n"))
	return parse(list)
}
