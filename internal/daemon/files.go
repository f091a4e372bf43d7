package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// maxAddress is the longest path that fits a socket address on every system.
const maxAddress = 103

// lifeLock is held by the daemon for as long as it lives, and names it. Only that proves a listener
// to be skeg's without speaking to it, and a process id to be the daemon's.
func lifeLock(layout config.Layout) *flock.Flock {
	return flock.New(filepath.Join(layout.Sys(), "main.lock"))
}

// startLock is held by the one client that is starting a daemon.
func startLock(layout config.Layout) *flock.Flock {
	return flock.New(filepath.Join(layout.Sys(), "main.start"))
}

// owned reports whether a daemon holds the life lock.
func owned(layout config.Layout) bool {
	lock := lifeLock(layout)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// prepare makes the daemon's directory, private to the user.
func prepare(layout config.Layout) error {
	err := os.MkdirAll(layout.Sys(), 0o700)
	if err == nil {
		err = checkOwner(layout.Sys())
	}
	if err == nil {
		err = os.Chmod(layout.Sys(), 0o700)
	}
	if err != nil {
		return unusable(err)
	}
	return nil
}

func unusable(err error) error {
	return fault.New(fault.Daemon, "the daemon's directory cannot be used: %w", err).
		WithNext("correct that, or set SKEG_SOCKET_DIR to a directory of your own")
}

// removeLeftovers may be called only with the life lock.
func removeLeftovers(layout config.Layout) error {
	var failures []error
	for _, name := range []string{layout.Socket(), layout.PID(), layout.Stream()} {
		if err := os.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// atSocket calls use with an address of the socket, by way of a brief link if its path is too long for one.
func atSocket[T any](layout config.Layout, use func(address string) (T, error)) (T, error) {
	if len(layout.Socket()) <= maxAddress {
		return use(layout.Socket())
	}
	var none T
	short, err := os.MkdirTemp(shortTempDir, "skeg")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(short)
	link := filepath.Join(short, "sys")
	if err := os.Symlink(layout.Sys(), link); err != nil {
		return none, err
	}
	return use(filepath.Join(link, filepath.Base(layout.Socket())))
}

func dial(layout config.Layout) (*net.UnixConn, error) {
	return atSocket(layout, func(address string) (*net.UnixConn, error) {
		return net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: address})
	})
}

func accepting(layout config.Layout) bool {
	conn, err := dial(layout)
	return err == nil && conn.Close() == nil
}

func listen(layout config.Layout) (*net.UnixListener, error) {
	listener, err := atSocket(layout, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(layout.Socket(), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func foreign(layout config.Layout) error {
	return fault.New(fault.Daemon, "another program, probably agent-browser-session's daemon, listens on %s", layout.Socket()).
		WithNext("end it with that program's own kill command, or set SKEG_SOCKET_DIR to another directory")
}

// signature is what a daemon writes into the life lock. Its process id means nothing on another host.
func signature(pid int) string {
	host, _ := os.Hostname() // an empty name still matches itself
	return fmt.Sprintf("%d %s\n", pid, host)
}
