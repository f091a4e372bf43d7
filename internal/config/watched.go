package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"skeg/internal/fault"
)

// Watched is a file that may be absent, and that is read again only when it has changed.
type Watched[T any] struct {
	Path string
	Read func(path string) (T, error)

	mu    sync.Mutex
	seen  fs.FileInfo
	value T
}

// Get gives the zero value while there is no file.
func (w *Watched[T]) Get() (value T, err error) {
	info, err := os.Stat(w.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, danglingLink(w.Path)
	} else if err != nil {
		return value, fault.New(fault.FileError, "the file cannot be read: %w", err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil || !os.SameFile(w.seen, info) || !w.seen.ModTime().Equal(info.ModTime()) || w.seen.Size() != info.Size() {
		if value, err = w.Read(w.Path); err != nil {
			return value, err
		}
		w.seen, w.value = info, value
	}
	return w.value, nil
}

// danglingLink tells a file that was never there from one whose link, or whose directory's, leads nowhere.
func danglingLink(path string) error {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		if _, err := os.Stat(path); err != nil {
			return fault.New(fault.FileError, "%s is a link that leads nowhere, so its settings are unknown and nothing was done", path).WithNext("mend the link, or remove it")
		}
		break
	}
	return nil
}
