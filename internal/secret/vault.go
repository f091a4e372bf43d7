package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// Vault is the engine's view of the secrets. It follows the file as it changes.
type Vault struct {
	entries config.Watched[[]Entry]

	mu sync.Mutex
	// masker never forgets, because a page may still show a secret that has been removed.
	masker *Masker
}

// Open reads nothing yet.
func Open(path string) *Vault {
	v := &Vault{}
	v.entries = config.Watched[[]Entry]{Path: path, Read: func(path string) ([]Entry, error) {
		entries, err := List(path)
		for _, entry := range entries {
			_, _ = v.valueOf(entry) // one that cannot be read is reported when it is to be typed
		}
		return entries, err
	}}
	return v
}

func (v *Vault) valueOf(entry Entry) (value string, err error) {
	if value = entry.Value; value == "" {
		if value, err = patiently(func() (string, error) { return keyring.Get(service, entry.Name) }); err != nil {
			return "", keychainFailure(entry.Name, err)
		}
	}
	v.AlsoMask(entry.Name, value)
	return value, nil
}

// AlsoMask takes a form of a secret, such as what a field has made of it.
func (v *Vault) AlsoMask(name, value string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.masker = v.masker.With(name, value)
}

// Refresh takes in what has changed in the file.
func (v *Vault) Refresh() error {
	_, err := v.entries.Get()
	return err
}

// Masker masks every secret that the vault has known. It is nil if there has been none.
func (v *Vault) Masker() *Masker {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.masker
}

// Reveal gives the value for typing into a frame of this origin.
func (v *Vault) Reveal(name, origin string) (string, error) {
	entries, err := v.entries.Get()
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
	if at < 0 {
		return "", unknownAt(origin, name, entries)
	}
	if !slices.Contains(entries[at].Origins, origin) {
		return "", fault.New(fault.Refused, "nothing was typed: the secret %s is for %s, and the field belongs to %s", name, strings.Join(entries[at].Origins, ", "), origin).
			WithNext("check that this is the right site; only the user can add an origin, with skeg secret set")
	}
	return v.valueOf(entries[at])
}

// unknownAt names the secrets that could be typed there, since only the command line can list them.
func unknownAt(origin, name string, entries []Entry) error {
	var names []string
	for _, entry := range entries {
		if slices.Contains(entry.Origins, origin) {
			names = append(names, entry.Name)
		}
	}
	if names == nil {
		return unknown(name)
	}
	return fault.New(fault.BadArgument, "there is no secret named %q; this site has: %s", name, strings.Join(names, ", ")).WithNext("give one of those names")
}
