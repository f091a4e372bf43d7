package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	// chromeLock is Chrome's own lock: a link to "HOST-PID". Its holder listens on chromeSocket.
	chromeLock   = "SingletonLock"
	chromeSocket = "SingletonSocket"
	// skegLock is held while skeg runs a browser in the profile, and skegOwner repeats that browser's lock.
	skegLock  = "skeg.lock"
	skegOwner = "skeg.owner"

	// orphanLimit is how long the browser of a daemon that died may take to save and exit.
	orphanLimit = 15 * time.Second
	lockRetry   = 20 * time.Millisecond
)

// preferences are paths and values. A value that the profile already has is left alone.
var preferences = [][2]string{
	// Without it, closing the last window deletes the session cookies on disk.
	{"session.restore_on_startup", "1"},
	// These keep bubbles from covering pages.
	{"credentials_enable_service", "false"}, {"profile.password_manager_leak_detection", "false"},
	{"translate.enabled", "false"}, {"autofill.profile_enabled", "false"}, {"autofill.credit_card_enabled", "false"},
}

// profileClaim is the right to run a browser in a profile.
type profileClaim struct {
	dir  string
	lock *flock.Flock
}

func inUse(dir, holder string) *fault.Error {
	return fault.New(fault.ProfileInUse, "the profile %s is in use by %s", dir, holder)
}

func unusable(dir string, err error) error {
	return fault.New(fault.FileError, "cannot prepare the profile %s: %w", dir, err)
}

func claimProfile(ctx context.Context, dir string) (*profileClaim, error) {
	if err := os.MkdirAll(filepath.Join(dir, "Default"), 0o700); err != nil {
		return nil, unusable(dir, err)
	}
	claim := &profileClaim{dir, flock.New(filepath.Join(dir, skegLock))}
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if held, err := claim.lock.TryLockContext(brief, lockRetry); !held && brief.Err() != nil {
		return nil, inUse(dir, "another skeg")
	} else if !held {
		return nil, unusable(dir, err)
	}
	err := claim.outlastHolder(ctx)
	if err == nil {
		err = cmp.Or(setPreferences(dir), forgetTabs(dir))
	}
	if err != nil {
		claim.release()
		return nil, err
	}
	return claim, nil
}

// outlastHolder deals with a lock of Chrome's. Left to itself, a headed Chrome hands over to the
// holder and exits 0, and any Chrome hangs on the lock of another host.
func (c *profileClaim) outlastHolder(ctx context.Context) error {
	lock := InspectLock(ctx, c.dir)
	// A browser that skeg started ends with its daemon, and that daemon's claim is over.
	owner, _ := os.ReadFile(filepath.Join(c.dir, skegOwner)) // no file, no owner
	ours := lock.Holder != "" && lock.Holder == string(owner)
	for deadline := time.Now().Add(orphanLimit); ours && lock.Live && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return inUse(c.dir, "a browser that is still closing").WithNext("run the command again")
		case <-time.After(lockRetry):
			lock = InspectLock(ctx, c.dir)
		}
	}
	switch {
	case lock.Live:
		return inUse(c.dir, "another browser ("+lock.Holder+")")
	case lock.Foreign && ours:
		return RemoveLock(c.dir)
	case lock.Foreign:
		return inUse(c.dir, "a browser on another computer, or on this one under an earlier name ("+lock.Holder+")").
			WithNext("if no browser is using it, skeg doctor --fix removes the lock")
	}
	return nil
}

// Lock is the state of Chrome's lock on a profile.
type Lock struct {
	// Holder is "HOST-PID", or empty if there is no lock.
	Holder string
	// Live is set if the holder answers. Foreign is set if it names another host, where it may be alive unseen.
	Live, Foreign bool
}

// InspectLock reads a profile's lock.
func InspectLock(ctx context.Context, dir string) Lock {
	holder, err := os.Readlink(filepath.Join(dir, chromeLock))
	if err != nil {
		return Lock{}
	}
	host, _ := os.Hostname() // without a name every lock is foreign, which is the safe side
	socket, err := os.Readlink(filepath.Join(dir, chromeSocket))
	return Lock{
		Holder:  holder,
		Live:    err == nil && accepts(ctx, "unix", socket),
		Foreign: holder[:max(0, strings.LastIndex(holder, "-"))] != host,
	}
}

// RemoveLock removes the lock of a browser that is known to be gone.
func RemoveLock(dir string) error {
	if err := os.Remove(filepath.Join(dir, chromeLock)); err != nil {
		return unusable(dir, err)
	}
	return nil
}

// record notes that the lock now in the profile is that of skeg's browser.
func (c *profileClaim) record() {
	if holder, err := os.Readlink(filepath.Join(c.dir, chromeLock)); err == nil {
		_ = os.WriteFile(filepath.Join(c.dir, skegOwner), []byte(holder), 0o600) // without it the lock is only treated with more care
	}
}

func (c *profileClaim) release() {
	_ = c.lock.Close() // the lock goes with the descriptor either way
}

// forgetTabs keeps the last session's tabs from loading again beside the first window. Its cookies stay.
func forgetTabs(dir string) error {
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		if err := os.RemoveAll(filepath.Join(dir, "Default", name)); err != nil {
			return unusable(dir, err)
		}
	}
	return nil
}

// setPreferences also makes sure that the file exists: without it, session cookies do not survive a crash.
func setPreferences(dir string) error {
	name := filepath.Join(dir, "Default", "Preferences")
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unusable(dir, err)
	}
	changed := false
	for _, preference := range preferences {
		if next := withDefault(data, preference[0], preference[1]); next != nil {
			data, changed = next, true
		}
	}
	if !changed {
		return nil
	}
	if err = os.WriteFile(name+".new", data, 0o600); err == nil {
		err = os.Rename(name+".new", name)
	}
	if err != nil {
		return unusable(dir, err)
	}
	return nil
}

// withDefault sets a dotted path. It returns nil if the path has a value or the JSON is not Chrome's.
func withDefault(object []byte, path, literal string) []byte {
	fields := map[string]json.RawMessage{}
	if len(object) > 0 && (json.Unmarshal(object, &fields) != nil || fields == nil) {
		return nil
	}
	key, rest, nested := strings.Cut(path, ".")
	value := []byte(literal)
	if nested {
		value = withDefault(fields[key], rest, literal)
	}
	if value == nil || !nested && fields[key] != nil {
		return nil
	}
	fields[key] = value
	data, _ := json.Marshal(fields) // every value has just been parsed
	return data
}

// headedUsedLast tells which of the two profiles a browser has run in most lately. Any Chrome writes its local state there.
func headedUsedLast(layout config.Layout) bool {
	lastUse := func(headed bool) (latest time.Time) {
		for _, dir := range []string{layout.Profile(headed), layout.FormerProfile(headed)} {
			for _, name := range []string{skegOwner, "Local State"} {
				if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.ModTime().After(latest) {
					latest = info.ModTime()
				}
			}
		}
		return latest
	}
	return lastUse(true).After(lastUse(false))
}

// adoptProfile copies, once, a profile that exists only in the directory that a logout wipes.
func (in *Instance) adoptProfile(ctx context.Context, former string) error {
	if _, err := os.Stat(in.ProfileDir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if _, err := os.Stat(former); err != nil {
		return nil //nolint:nilerr // there is nothing to adopt
	}
	if lock := InspectLock(ctx, former); lock.Live {
		return inUse(former, "another browser ("+lock.Holder+")").WithNext("close that browser, so that skeg can copy its logins")
	}
	partial := in.ProfileDir + ".partial"
	err := errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o700))
	if err == nil {
		err = os.CopyFS(partial, os.DirFS(former))
	}
	if err == nil {
		err = errors.Join(os.RemoveAll(filepath.Join(partial, chromeLock)), os.Rename(partial, in.ProfileDir))
	}
	if err != nil {
		return unusable(in.ProfileDir, err)
	}
	in.Notes = append(in.Notes, "copied the profile from "+former+" to "+in.ProfileDir+", where it outlasts a logout")
	return nil
}
