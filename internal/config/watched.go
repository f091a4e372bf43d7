package config

import (
	"errors"
	"io/fs"
	"os"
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
		return value, nil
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
