package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const startLimit = handoverLimit + 10*time.Second

// start returns when a daemon accepts. Of several clients, one starts it while the others wait.
func (c *Client) start(ctx context.Context) error {
	if err := prepare(c.Layout); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	lock := startLock(c.Layout)
	if _, err := lock.TryLockContext(ctx, retryPause); err != nil {
		return fault.New(fault.Daemon, "cannot take the turn to start the daemon: %w", err)
	}
	defer lock.Close()
	if accepting(c.Layout) {
		return nil
	}
	if err := c.signpost(); err != nil {
		return err
	}
	ready, err := c.spawn()
	if err != nil {
		return fault.New(fault.Daemon, "cannot start the daemon: %w", err)
	}
	defer ready.Close()
	defer context.AfterFunc(ctx, func() { _ = ready.Close() })() // the failed read reports it
	var outcome answer
	line, err := bufio.NewReader(ready).ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &outcome) != nil {
		return fault.New(fault.Daemon, "the daemon did not start%s", logTail(c.Layout))
	}
	if outcome.Error != nil {
		return outcome.Error
	}
	return nil
}

// spawn runs "skeg daemon", and returns the pipe on which that reports.
func (c *Client) spawn() (ready *os.File, err error) {
	log, err := openLog(c.Layout)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	ready, report, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()
	cmd := exec.Command(c.executable(), "daemon", "--idle-timeout", c.IdleTimeout.String(), "--", c.Layout.Base, c.Layout.Lasting, c.Layout.Runtime)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = string(filepath.Separator), c.Env, report, log
	detach(cmd)
	if err := cmd.Start(); err != nil {
		_ = ready.Close() // the first error is the one to report
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // a long-lived client must reap it; the socket tells how it fares
	return ready, nil
}

// openLog starts a fresh log, and keeps that of the last daemon, which may say why it died.
func openLog(layout config.Layout) (*os.File, error) {
	if info, err := os.Stat(layout.Log()); err == nil && info.Size() > 0 {
		_ = os.Rename(layout.Log(), layout.Log()+".old") // if not, the log goes on
	}
	return os.OpenFile(layout.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// logTail points to the daemon's log, or quotes it if it is short.
func logTail(layout config.Layout) string {
	info, err := os.Stat(layout.Log())
	if err != nil || info.Size() == 0 {
		return ""
	}
	if info.Size() < 300 {
		if data, err := os.ReadFile(layout.Log()); err == nil {
			return ": " + strings.Join(strings.Fields(string(data)), " ")
		}
	}
	return "; see " + layout.Log()
}
