package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"skeg/internal/fault"
)

// DotEnvSuffixes are the endings of the names that a .env file may set.
var DotEnvSuffixes = []string{"_API_KEY", "_MODEL", "_MODEL_ID", "_VOICE", "_VOICE_ID"}

// DotEnv returns a lookup like os.Getenv that falls back on the file .env in dir, if there is one.
// Any checkout can hold such a file, so it gives keys, models and voices only (names that end in
// _API_KEY, _MODEL, _MODEL_ID, _VOICE or _VOICE_ID), and never an executable, an address or a guard.
func DotEnv(dir string) (getenv func(name string) string, err error) {
	name := filepath.Join(dir, ".env")
	// Python's virtual environments are often directories of this name.
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return os.Getenv, nil
	}
	data, err := os.ReadFile(name)
	if err == nil {
		data, err = DecodeText(data)
	}
	if err != nil {
		return nil, fault.New(fault.FileError, "the keys in %s cannot be read as UTF-8 text: %w", name, err)
	}
	all, err := godotenv.Unmarshal(PlainLines(data))
	if err != nil { // its message quotes the file, keys included
		return nil, fault.New(fault.FileError, "line %d of %s is not NAME=value, or has a quote that is not closed", firstBadLine(PlainLines(data)), name).
			WithNext("correct the file")
	}
	allowed := map[string]string{}
	for key, value := range all {
		upper := strings.ToUpper(key)
		if slices.ContainsFunc(DotEnvSuffixes, func(suffix string) bool { return strings.HasSuffix(upper, suffix) }) {
			allowed[upper] = cmp.Or(all[upper], value)
		}
	}
	return func(name string) string { return cmp.Or(os.Getenv(name), allowed[name]) }, nil
}

// firstBadLine reads entry by entry, of which one in quotes may have several lines.
func firstBadLine(text string) int {
	lines, start := strings.SplitAfter(text, "\n"), 0
	for end := range lines {
		if _, err := godotenv.Unmarshal(strings.Join(lines[start:end+1], "")); err == nil {
			start = end + 1
		}
	}
	return min(start+1, len(lines))
}
