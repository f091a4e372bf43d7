package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"skeg/internal/chrome"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/version"
)

type doctorArgs struct {
	Fix    bool `json:"fix,omitempty" flag:"fix" jsonschema:"remove what a dead daemon left, and a profile lock that names another computer"`
	Models bool `json:"models,omitempty" flag:"models" jsonschema:"check the model and speech services instead, with small real requests"`
}

// finding is the outcome of one check. Its status is "ok", "warning" or "failed".
type finding struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// checkup is doctor's work and its result.
type checkup struct {
	Checks []finding `json:"checks"`

	app     *cli.App
	fix     bool
	failure *fault.Error
}

func (c *checkup) Text() string {
	marks := map[string]string{"ok": "✓", "warning": "⚠", "failed": "✗"}
	var lines []string
	for _, f := range c.Checks {
		if lines = append(lines, fmt.Sprintf("%s %s: %s", marks[f.Status], f.Name, f.Message)); f.Next != "" {
			lines = append(lines, "  next: "+f.Next)
		}
	}
	return strings.Join(lines, "\n")
}

func (c *checkup) ok(name, format string, args ...any) {
	c.Checks = append(c.Checks, finding{name, "ok", fmt.Sprintf(format, args...), ""})
}

func (c *checkup) warn(name, message, next string) {
	c.Checks = append(c.Checks, finding{name, "warning", message, next})
}

func (c *checkup) fail(name string, err error) {
	failure := fault.From(err)
	if strings.HasPrefix(failure.Next, "skeg doctor") && !strings.Contains(failure.Next, "--fix") {
		failure.Next = ""
	}
	if c.Checks = append(c.Checks, finding{name, "failed", failure.Message, failure.Next}); c.failure == nil {
		c.failure = fault.New(failure.Code, "the %s check failed", name).WithNext("%s", failure.Next)
	}
}

func doctorCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "doctor", Topic: command.Manage, Summary: "Check the installation, and say how to fix what is wrong.",
		Details: "It starts the browser once, in a throw-away profile. It exits with 1 if a check failed.",
	}, func(ctx context.Context, app *cli.App, args doctorArgs) (command.Result, error) {
		c := &checkup{app: app, fix: args.Fix}
		c.ok("version", "%s on %s/%s", version.Version, runtime.GOOS, runtime.GOARCH)
		if args.Models {
			c.checkServices(ctx)
		} else {
			c.checkDirectory()
			c.checkProfiles(ctx, c.checkDaemon(ctx))
			if !c.checkOwnChrome(ctx) {
				c.checkBrowser(ctx)
			}
		}
		if c.failure != nil {
			return c, c.failure
		}
		return c, nil
	})
}

func (c *checkup) checkDirectory() {
	dir := c.app.Layout.Data()
	var probe string
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		probe, err = os.MkdirTemp(dir, "doctor")
	}
	if err != nil {
		c.fail("directory", fault.New(fault.FileError, "cannot write to it: %w", err).WithNext("correct that, or set SKEG_SOCKET_DIR"))
		return
	}
	defer os.Remove(probe)
	c.ok("directory", "%s", dir)
}

func (c *checkup) checkDaemon(ctx context.Context) (running bool) {
	daemon, err := c.app.Daemon.Probe(ctx)
	_, socketErr := os.Lstat(c.app.Layout.Socket())
	_, pidErr := os.Lstat(c.app.Layout.PID())
	switch {
	case err != nil:
		c.fail("daemon", err)
	case daemon != nil && daemon.Version != version.Version:
		c.fail("daemon", fault.New(fault.Daemon, "process %d is version %s", daemon.PID, daemon.Version).WithNext("skeg kill"))
	case daemon != nil:
		c.ok("daemon", "running as process %d", daemon.PID)
	case socketErr != nil && pidErr != nil:
		c.ok("daemon", "not running; the first command starts it")
	case !c.fix:
		c.warn("daemon", "it ended without removing its files; its log is "+c.app.Layout.Log(), "skeg doctor --fix, or any command")
	default:
		if _, err := c.app.Daemon.Kill(ctx); err != nil {
			c.fail("daemon", err)
		} else {
			c.ok("daemon", "not running; removed the files that it left")
		}
	}
	return daemon != nil
}

func (c *checkup) checkProfiles(ctx context.Context, daemonRuns bool) {
	dirs := c.app.Layout.Profiles()
	if given := c.app.Settings.Launch.Profile; given != "" {
		dirs = []string{given}
	}
	for _, dir := range dirs {
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		switch lock := chrome.InspectLock(ctx, dir); {
		case lock.Live && !daemonRuns:
			c.fail("profile", fault.New(fault.ProfileInUse, "%s is in use by another browser (%s)", dir, lock.Holder))
		case lock.Live || !lock.Foreign:
			c.ok("profile", "%s", dir)
		case !c.fix:
			c.fail("profile", fault.New(fault.ProfileInUse, "%s has the lock of another computer (%s)", dir, lock.Holder).
				WithNext("skeg doctor --fix, if no browser is using it there"))
		default:
			if err := chrome.RemoveLock(dir); err != nil {
				c.fail("profile", err)
			} else {
				c.ok("profile", "%s; removed the lock of %s", dir, lock.Holder)
			}
		}
	}
}

// checkOwnChrome reports whether that is the browser to use. It does not connect, which would make Chrome ask.
func (c *checkup) checkOwnChrome(ctx context.Context) (chosen bool) {
	const name = "your own Chrome"
	if chrome.Asks(ctx, c.app.Settings.Launch) {
		c.ok(name, "remote debugging is on; press Allow in Chrome when the first command connects, once until skeg kill")
		return true
	}
	if address := chrome.Switched(ctx); address != "" {
		c.ok(name, "remote debugging is on at %s; to use it, pass --auto-connect and press Allow in Chrome", address)
	} else if !c.app.Settings.Launch.AutoConnect {
		c.ok(name, "not in use; to use it, turn on %s there and pass --auto-connect", chrome.SwitchPage)
	}
	return false
}

func (c *checkup) checkBrowser(ctx context.Context) {
	given := c.app.Settings.Launch
	trial := config.Launch{CDP: given.CDP, AutoConnect: given.AutoConnect}
	if given.CDP == "" && !given.AutoConnect {
		browser, err := chrome.Find(given, c.app.Layout)
		if err != nil {
			c.fail("browser", err)
		} else {
			c.ok("browser", "%s", browser.Path)
		}
		for _, other := range chrome.Installed(c.app.Layout) {
			if other.Path != browser.Path {
				c.ok("browser", "also here: %s (--channel %s)", other.Path, other.Channel)
			}
		}
		if err != nil {
			return
		}
		if !chrome.HasDisplay() && (given.Headed == nil || *given.Headed) {
			c.warn("display", "there is none, so the browser runs headless", "set DISPLAY for a window, or SKEG_HEADED=false if this is meant")
		}
		if os.Geteuid() == 0 {
			c.warn("sandbox", "as root, the browser runs without its sandbox", "run skeg as another user")
		}
		trial = config.Launch{ExecutablePath: browser.Path, Headed: given.Headed, Args: given.Args, Extensions: given.Extensions}
	}
	if took, err := c.tryBrowser(ctx, trial); err != nil {
		c.fail("start", err)
	} else {
		c.ok("start", "the browser answered in %d ms", took.Milliseconds())
	}
}

func (c *checkup) tryBrowser(ctx context.Context, trial config.Launch) (time.Duration, error) {
	dir, err := os.MkdirTemp("", "skeg-doctor")
	if err != nil {
		return 0, fault.New(fault.FileError, "cannot make a throw-away profile: %w", err)
	}
	defer config.Layout{Base: dir}.Discard()
	began := time.Now()
	instance, err := chrome.Start(ctx, trial, config.Layout{Base: dir})
	if err != nil {
		return 0, err
	}
	took := time.Since(began)
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if err := errors.Join(instance.Transport.Close(), instance.Wait(ctx)); err != nil {
		return 0, fault.New(fault.NoBrowser, "the browser answered, but did not exit when asked: %w", err)
	}
	return took, nil
}
