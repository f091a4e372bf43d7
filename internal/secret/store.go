// Package secret keeps the values that callers may have typed but never see, and masks them in text.
package secret

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/zalando/go-keyring"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/turn"
)

const (
	// MinLength is in characters. Masking anything shorter would make all output unreadable.
	MinLength = 4
	// MaxLength is in bytes.
	MaxLength = 16 << 10

	fileVersion = 1
	maxFile     = 16 << 20
	service     = "skeg"
	// keychainPatience allows a person to answer the keychain's own question.
	keychainPatience = 30 * time.Second
)

// Entry is one secret. Without a Value, the system's keychain has it.
type Entry struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	Value   string   `json:"value,omitempty"`
}

type file struct {
	Version int     `json:"version"`
	Secrets []Entry `json:"secrets"`
}

// Path is the file that lists the secrets, or "" without a home directory.
func Path() string { return config.UserFile("secrets.json") }

// List reads the entries of a file, which need not exist.
func List(path string) ([]Entry, error) {
	data, err := config.ReadText(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var saved file
	if json.Unmarshal(data, &saved) != nil || saved.Version != fileVersion { // its error may quote a value
		return nil, fault.New(fault.FileError, "%s is damaged, or from a newer skeg", path).WithNext("upgrade skeg, or delete the file and set the secrets again")
	}
	return saved.Secrets, nil
}

// CheckName refuses a name that would not be plain in output.
func CheckName(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if name == "" || len(name) > 64 || strings.Trim(name, allowed) != "" {
		return fault.New(fault.BadArgument, "a secret's name is up to 64 letters, digits, dots, dashes and underscores")
	}
	return nil
}

// HasKeychain reports whether the system offers one.
func HasKeychain() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// Set stores a secret, in the keychain if that is wanted and works. passedOver says why it did not.
func Set(path string, entry Entry, keychain bool) (passedOver, err error) {
	if utf8.RuneCountInString(strings.TrimSpace(entry.Value)) < MinLength || len(entry.Value) > MaxLength || !utf8.ValidString(entry.Value) {
		return nil, fault.New(fault.BadArgument, "a secret is UTF-8 text of at least %d characters and at most %d bytes", MinLength, MaxLength).
			WithNext("type it at the prompt, or pipe it in")
	}
	err = replace(path, entry.Name, func(old *Entry) (*Entry, error) {
		if keychain {
			value := entry.Value
			if _, passedOver = patiently(func() (string, error) { return "", keyring.Set(service, entry.Name, value) }); passedOver == nil {
				entry.Value = ""
			}
		}
		if entry.Value != "" && old != nil {
			_ = old.forget() // the file's value wins over one that is left in the keychain
		}
		return &entry, nil
	})
	return passedOver, err
}

// Remove deletes a secret.
func Remove(path, name string) error {
	return replace(path, name, func(old *Entry) (*Entry, error) {
		if old == nil {
			return nil, unknown(name)
		}
		return nil, old.forget()
	})
}

func unknown(name string) error {
	return fault.New(fault.BadArgument, "there is no secret named %q", name).WithNext("skeg secret list")
}

func (e Entry) forget() error {
	if e.Value != "" {
		return nil
	}
	_, err := patiently(func() (string, error) { return "", keyring.Delete(service, e.Name) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return keychainFailure(e.Name, err)
	}
	return nil
}

func keychainFailure(name string, err error) error {
	return fault.New(fault.Credentials, "the keychain does not give up the secret %s: %w", name, err).WithNext("unlock the keychain, or set the secret again with --no-keychain")
}

// replace swaps one entry for what change gives, under a lock, and rewrites the file whole.
func replace(path, name string, change func(old *Entry) (*Entry, error)) error {
	lock := flock.New(path + ".lock")
	err := errors.New("there is no home directory")
	if path != "" {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), lock.Lock())
	}
	if err != nil {
		return fault.New(fault.FileError, "secrets cannot be stored: %w", err)
	}
	defer lock.Close()
	entries, err := List(path)
	if err != nil {
		return err
	}
	var old *Entry
	if at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name }); at >= 0 {
		old = new(entries[at])
		entries = slices.Delete(entries, at, at+1)
	}
	next, err := change(old)
	if err != nil {
		return err
	}
	if next != nil {
		entries = append(entries, *next)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	data, _ := json.MarshalIndent(file{fileVersion, entries}, "", "  ") // strings always encode
	_ = os.Chmod(path, 0o600)                                           // the new file takes the mode of the old one, and with none is private
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fault.New(fault.FileError, "%s could not be written: %w", path, err)
	}
	return nil
}

// patiently gives up on a keychain that never answers, whose calls cannot be cancelled.
func patiently(ask func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), keychainPatience, fmt.Errorf("no answer within %s", keychainPatience))
	defer cancel()
	return turn.Await(ctx, ask)
}
