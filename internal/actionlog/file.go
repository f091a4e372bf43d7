package actionlog

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	// FileLimit is the size at which the file takes the place of the one before it.
	FileLimit = 8 << 20
	// kept is how many records stay in memory for the viewer.
	kept = 300
)

// Path is the file that takes the newest records.
func Path(layout config.Layout) string { return filepath.Join(layout.Data(), "log", "actions.jsonl") }

func older(path string) string { return path + ".1" }

// Log appends records. Several logs, in any processes, may share a file.
type Log struct {
	path, run string
	limit     int64

	mu     sync.Mutex
	file   *os.File
	seq    int
	recent []Record
}

// New touches no file until the first record.
func New(path string) *Log { return &Log{path: path, run: rand.Text()[:8], limit: FileLimit} }

// Add numbers the record and writes it with one system call. After an error the record is missing
// from the file, and the next one tries again.
func (l *Log) Add(record Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seq++
	record.Version, record.Run, record.Seq = Version, l.run, l.seq
	l.recent = append(l.recent[max(0, len(l.recent)+1-kept):], record)
	err := l.write(record)
	if err != nil {
		l.closeFile()
	}
	return err
}

func (l *Log) write(record Record) error {
	if l.file == nil {
		if err := l.open(); err != nil {
			return err
		}
	}
	encoder := json.NewEncoder(l.file)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	if size, err := l.file.Seek(0, io.SeekCurrent); err != nil || size < l.limit {
		return err
	}
	full, err := l.file.Stat()
	l.closeFile()
	if current, _ := os.Stat(l.path); err != nil || !os.SameFile(full, current) { // another writer has moved it already
		return err
	}
	return os.Rename(l.path, older(l.path))
}

func (l *Log) open() (err error) {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	if l.file, err = os.OpenFile(l.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return err
	}
	// A full disk leaves half a line, which must not swallow the next.
	last := []byte{'\n'}
	if size, err := l.file.Seek(0, io.SeekEnd); err == nil && size > 0 {
		_, _ = l.file.ReadAt(last, size-1) // if it cannot be read, writing says why
	}
	if last[0] != '\n' {
		_, err = l.file.WriteString("\n")
	}
	return err
}

func (l *Log) closeFile() {
	if l.file != nil {
		_ = l.file.Close() // nothing is buffered
		l.file = nil
	}
}

// Close lets go of the file.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closeFile()
}

// After returns this log's records after the one with this number, as far as they are still in memory.
func (l *Log) After(seq int) []Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.recent[max(0, len(l.recent)-(l.seq-seq)):])
}

// Read returns the records on disk, oldest first. It skips torn lines, and those of a later format.
func Read(path string) ([]Record, error) {
	var records []Record
	for _, name := range []string{older(path), path} {
		data, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fault.New(fault.FileError, "the action log cannot be read: %w", err)
		}
		records = append(records, parse(data)...)
	}
	return records, nil
}

// Earlier returns the latest records that other logs have put in the file, oldest first. It reads only the file's end.
func (l *Log) Earlier() []Record {
	const tail = 1 << 20
	file, err := os.Open(l.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-tail, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(file)         // what could be read is worth showing
	records := slices.DeleteFunc(parse(data), func(r Record) bool { return r.Run == l.run })
	return records[max(0, len(records)-kept):]
}

func parse(data []byte) (records []Record) {
	for line := range bytes.Lines(data) {
		var record Record
		if json.Unmarshal(line, &record) != nil || record.Version < 1 || record.Version > Version {
			continue
		}
		if record.Version == 1 {
			record.Effect.Effect = fromPrinted(record.Printed)
		}
		records = append(records, record)
	}
	return records
}
