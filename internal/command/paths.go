package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"skeg/internal/fault"
	"skeg/internal/secret"
)

// path resolves a path as the caller means it.
func (c *Call) path(given string) string {
	if filepath.IsAbs(given) {
		return filepath.Clean(given)
	}
	return filepath.Join(c.Dir, given)
}

// Resolve is the file that a command will use for this path.
func (c *Call) Resolve(given string) string { return c.path(given) }

// The modes of new files.
const (
	shareable fs.FileMode = 0o644
	private   fs.FileMode = 0o600
)

var errNotOrdinary = errors.New("it is not an ordinary file")

// writeFile replaces the file whole, or leaves the earlier one as it was.
func writeFile(path string, content io.Reader, mode fs.FileMode) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.Mode().IsRegular():
		err = errNotOrdinary
	case err == nil && mode != private:
		err = atomic.WriteFile(path, content) // it keeps its mode
	default:
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = atomic.WriteFile(path, content)
		}
		if err == nil {
			err = os.Chmod(path, mode)
		}
	}
	if err != nil {
		return fault.New(fault.FileError, "%s could not be written: %w", path, err)
	}
	return nil
}

type (
	writeArgs struct {
		Path string `json:"path" arg:"PATH" path:"write" jsonschema:"the file to write"`
	}
	loadArgs struct {
		Path string `json:"path" arg:"PATH" path:"read" jsonschema:"the file to read"`
	}
)

func writePrivateJSON(path string, value any, mask *secret.Masker) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, bytes.NewReader(append(mask.JSON(data), '\n')), private)
}
