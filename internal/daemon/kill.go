package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"skeg/internal/fault"
)

const (
	// stopHelloLimit is short because a signal ends a daemon as gently as the socket does.
	stopHelloLimit = 2 * time.Second
	stopLimit      = 20 * time.Second
)

// Kill ends the daemon and returns when its browser has saved the profile and gone. It removes
// leftover files, and reports whether there was a daemon. The pid file is never trusted.
func (c *Client) Kill(ctx context.Context) (killed bool, err error) {
	killed, err = c.kill(ctx)
	if former := c.former(); former != nil && err == nil {
		also, err := former.kill(ctx)
		return killed || also, err
	}
	return killed, err
}

func (c *Client) kill(ctx context.Context) (killed bool, err error) {
	if _, err := os.Stat(c.Layout.Sys()); errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	if err := checkOwner(c.Layout.Sys()); err != nil {
		return false, unusable(err)
	}
	if !owned(c.Layout) {
		return false, c.sweep()
	}
	pid := c.holder()
	if !c.askToStop(ctx) {
		if err := c.signal(ctx, pid); err != nil {
			return false, interrupted(ctx, err)
		}
	}
	return true, c.sweep()
}

func (c *Client) askToStop(ctx context.Context) (stopped bool) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	link, err := c.open(ctx, stopHelloLimit, opStop)
	if err != nil {
		return false
	}
	defer link.close()
	_, err = io.Copy(io.Discard, link.reader)
	return err == nil
}

// holder returns the process id in the life lock, or 0 if it names none on this host.
func (c *Client) holder() (pid int) {
	data, err := os.ReadFile(lifeLock(c.Layout).Path())
	if _, scanErr := fmt.Sscan(string(data), &pid); err != nil || scanErr != nil || pid < 1 || signature(pid) != string(data) {
		return 0
	}
	return pid
}

// signal ends a daemon that does not answer: gently, and then by force.
func (c *Client) signal(ctx context.Context, pid int) error {
	gone := func() bool { return !owned(c.Layout) || c.holder() != pid }
	for _, end := range []func(*os.Process) error{terminate, (*os.Process).Kill} {
		if gone() {
			return nil
		}
		process, err := os.FindProcess(pid)
		if pid == 0 || err != nil || ctx.Err() != nil {
			break
		}
		_ = end(process) // the lock tells whether it worked
		for deadline := time.Now().Add(stopLimit); !gone() && ctx.Err() == nil && time.Now().Before(deadline); {
			time.Sleep(retryPause)
		}
	}
	if gone() {
		return nil
	}
	return fault.New(fault.Daemon, "the daemon does not answer and could not be ended").
		WithNext("end the process that holds %s yourself", lifeLock(c.Layout).Path())
}

// sweep removes what a dead daemon left, its guards and pauses included, unless a new one has started.
func (c *Client) sweep() error {
	lock := lifeLock(c.Layout)
	defer lock.Close()
	// A shared lock keeps daemons out, without looking like one.
	if free, err := lock.TryRLock(); err != nil {
		return unusable(err)
	} else if !free {
		return nil
	}
	if accepting(c.Layout) {
		return foreign(c.Layout)
	}
	if err := errors.Join(removeLeftovers(c.Layout), os.RemoveAll(c.Layout.Guards()), os.RemoveAll(c.Layout.Pauses())); err != nil {
		return unusable(err)
	}
	return nil
}
