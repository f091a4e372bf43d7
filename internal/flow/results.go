package flow

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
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
	*Outcome
}

// resultsHeader is the first line of a results file.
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
func OpenResults(path string, flow *Flow, table *Table) (*Results, error) {
	r := &Results{path: path, earlier: map[string]Result{}, lock: flock.New(path + ".lock")}
	if locked, err := r.lock.TryLock(); err != nil {
		return nil, r.unwritable(err)
	} else if !locked {
		return nil, fault.New(fault.Refused, "another run is writing %s", path).WithNext("wait for it to end")
	}
	if err := r.open(flow, table); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Results) open(flow *Flow, table *Table) error {
	data, err := os.ReadFile(r.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r.unwritable(err)
	}
	if len(data) > 0 {
		if err := r.read(data, table); err != nil {
			return err
		}
	}
	if r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return r.unwritable(err)
	}
	if len(data) == 0 {
		r.columns = slices.DeleteFunc(slices.Clone(table.Columns), func(name string) bool { return !slices.Contains(flow.Variables, name) })
		return r.append(resultsHeader{Version, r.columns})
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		if _, err := r.file.WriteString("\n"); err != nil {
			return r.unwritable(err)
		}
	}
	return nil
}

func (r *Results) read(data []byte, table *Table) error {
	first, rest, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\n"))
	var header resultsHeader
	if json.Unmarshal(first, &header) != nil || header.Version != Version {
		return fault.New(fault.FileError, "%s is not a results file of this skeg", r.path).WithNext("choose another file with --results")
	}
	if r.columns = header.Columns; slices.ContainsFunc(r.columns, func(name string) bool { return !slices.Contains(table.Columns, name) }) {
		return fault.New(fault.FileError, "%s knows its rows by the columns %s, and the table lacks one", r.path, strings.Join(r.columns, ", ")).
			WithNext("put the column back, or start afresh with another --results")
	}
	for line := range bytes.Lines(rest) {
		// Half a line was never synced: its row had not begun, or still counts as started.
		var result Result
		if json.Unmarshal(line, &result) == nil {
			if result.Status == Started {
				result.Status = Unfinished
			}
			r.earlier[result.Key] = result
		}
	}
	return nil
}

// keys gives each row its key. Rows with the same values are told apart by their order.
func (r *Results) keys(rows []Row) []string {
	keys, seen := make([]string, len(rows)), map[string]int{}
	for i, row := range rows {
		hash := sha256.New()
		for _, name := range r.columns {
			hash.Write([]byte(row.Values[name] + "\x00"))
		}
		key := hex.EncodeToString(hash.Sum(nil)[:12])
		seen[key]++
		keys[i] = key + "-" + strconv.Itoa(seen[key])
	}
	return keys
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
