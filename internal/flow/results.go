package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skeg/internal/fault"
)

// Status says how far a row has come.
type Status string

// A row is Started just before its first step. One that stays so, or is cut off, is Unfinished.
const (
	Started    Status = "started"
	Passed     Status = "passed"
	Failed     Status = "failed"
	Unfinished Status = "unfinished"
)

// Result is one line of a results file. A row's last line counts.
type Result struct {
	Row int `json:"row"`
	// Key knows the row by its values, wherever it stands in the table, and gives none of them away.
	Key    string    `json:"key"`
	Status Status    `json:"status"`
	Time   time.Time `json:"time"`
	// Given has a digest of each value that came from outside the table. Private names the variables that never count,
	// and Public is a digest of the row without them.
	Given   map[string]string `json:"given,omitempty"`
	Private []string          `json:"private,omitempty"`
	Public  string            `json:"public,omitempty"`
	*Outcome
}

// resultsVersion is the format that is written. Version 1 lacks what Result has for private and given values.
const resultsVersion = 2

// resultsHeader is the first line of a results file. A later one begins it anew.
type resultsHeader struct {
	Version int `json:"skegResults"`
	// Columns make up the keys. They are fixed by the first run, so that editing the flow repeats no row.
	Columns []string `json:"columns"`
}

// Results is an open results file, which no other run can use meanwhile.
type Results struct {
	path    string
	columns []string
	earlier map[string]Result
	lock    *flock.Flock

	mu   sync.Mutex
	file *os.File
}

// OpenResults reads what earlier runs have written, or begins the file.
func OpenResults(path string, table *Table) (*Results, error) {
	r := &Results{path: path, earlier: map[string]Result{}, lock: flock.New(path + ".lock")}
	if locked, err := r.lock.TryLock(); err != nil {
		return nil, r.unwritable(err)
	} else if !locked {
		return nil, fault.New(fault.Refused, "another run is writing %s", path).WithNext("wait for it to end")
	}
	if err := r.open(table); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// PeekResults reads the file, if there is one, and writes nothing.
func PeekResults(path string, table *Table) (*Results, error) {
	r := &Results{path: path, earlier: map[string]Result{}}
	_, _, err := r.load(table)
	return r, err
}

// load gives the whole lines of the file. anew is set if it needs a header.
func (r *Results) load(table *Table) (whole []byte, anew bool, err error) {
	data, err := os.ReadFile(r.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, r.unwritable(err)
	}
	if whole, err = r.read(data); err != nil {
		return nil, false, err
	}
	// While no row has had any effect, the columns may still change.
	changed := len(without(r.columns, table.InUse))+len(without(table.InUse, r.columns)) > 0
	if anew = changed && !slices.ContainsFunc(slices.Collect(maps.Values(r.earlier)), Result.binds); anew {
		r.columns, r.earlier = table.InUse, map[string]Result{}
	}
	return whole, anew, nil
}

func (r *Results) open(table *Table) error {
	whole, anew, err := r.load(table)
	if err != nil {
		return err
	}
	if len(whole) > 0 {
		err = os.Truncate(r.path, int64(len(whole)))
	}
	if err == nil {
		r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err == nil && len(whole) > 0 && !bytes.HasSuffix(whole, []byte("\n")) {
		_, err = r.file.WriteString("\n")
	}
	if err != nil {
		return r.unwritable(err)
	} else if anew {
		return r.append(resultsHeader{resultsVersion, r.columns})
	}
	return nil
}

// read refuses any line that it cannot understand, since that may be the one which says that a row was sent.
func (r *Results) read(data []byte) (whole []byte, err error) {
	version, number := 0, 0
	for raw := range bytes.Lines(data) {
		number++
		text := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
		var line struct {
			resultsHeader
			Result
		}
		err := json.Unmarshal(text, &line)
		switch {
		case err == nil && line.Version > 0 && line.Version <= resultsVersion:
			version, r.columns, r.earlier = line.Version, line.Columns, map[string]Result{}
		case version == 0:
			return nil, fault.New(fault.FileError, "%s is not a results file of this skeg", r.path).WithNext("choose another file with --results")
		case err == nil && line.Key != "" && slices.Contains([]Status{Started, Passed, Failed, Unfinished}, line.Status):
			if line.Status == Started {
				line.Status = Unfinished
			}
			r.earlier[line.Key] = line.Result
		case isTorn(text) && !bytes.HasSuffix(raw, []byte("\n")):
			// Half a line was never synced: its row had not begun, or still counts as started.
			return data[:len(data)-len(raw)], nil
		case len(text) == 0, version == 1 && isTorn(text): // version 1 left such a line in place
		default:
			return nil, fault.New(fault.FileError, "nothing was run: line %d of %s is not a row's result, so it is unknown which rows were sent", number, r.path).
				WithNext("restore the file, with each result on one line; or see on the site which rows are missing, and run only those with another --results")
		}
	}
	return data, nil
}

// isTorn reports whether the text is the beginning of a result.
func isTorn(text []byte) bool {
	const start = `{"row":`
	begins := bytes.HasPrefix(text, []byte(start)) || bytes.HasPrefix([]byte(start), text)
	return begins && errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// append returns once the line is on the disk.
func (r *Results) append(line any) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	encoder := json.NewEncoder(r.file)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(line), r.file.Sync()); err != nil {
		return r.unwritable(err)
	}
	return nil
}

func (r *Results) unwritable(err error) error {
	return fault.New(fault.FileError, "the results cannot be kept in %s: %w", r.path, err)
}

// Close lets another run use the file.
func (r *Results) Close() {
	if r.file != nil {
		_ = r.file.Close() // every line has been synced
	}
	_ = os.Remove(r.lock.Path()) // one that stays behind locks nothing
	_ = r.lock.Close()
}
