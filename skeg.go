// Package skeg drives a real Chrome from Go. A snapshot shows a page with a ref for each control,
// and every action reports what it changed.
//
// [Launch] starts a browser inside this process, [Attach] joins a running one by its debugging
// address, and [Connect] shares the logged-in browser of the skeg command. Everything here is safe
// for concurrent use: commands on one tab take turns, and tabs do not wait for each other.
// Every error is an [*Error], and ending a context stops the command.
package skeg

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"

	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// Options say how to start a browser. The zero value is a hidden one with a throw-away profile.
type Options struct {
	// Profile is a directory that keeps logins from one run to the next. One browser at a time can use it.
	Profile string
	// Headed shows the window, if there is a display.
	Headed bool
	// ExecutablePath is the browser's binary. By default the first installed Chrome, Chromium or the like is used.
	ExecutablePath string
	// Args are more flags for the browser.
	Args []string
}

// Browser is a running browser.
type Browser struct {
	caller engine.Caller
	// base holds what every request gets.
	base   engine.Request
	closed atomic.Bool
	end    func() error
}

// Launch starts a browser in this process. It needs no skeg command, and of its settings reads only the guards and secrets that the user has saved.
// The context bounds the start alone.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	launch := config.Launch{Headed: &options.Headed, ExecutablePath: options.ExecutablePath, Args: options.Args}
	var err error
	if options.Profile != "" {
		if launch.Profile, err = filepath.Abs(options.Profile); err != nil {
			return nil, public(ctx, fault.New(fault.FileError, "the profile %s cannot be used: %w", options.Profile, err))
		}
	}
	return embed(ctx, launch)
}

// Attach joins a running browser by its debugging port or address, such as "9222" or "ws://…". Close leaves it running.
func Attach(ctx context.Context, address string) (*Browser, error) {
	if address == "" {
		return nil, public(ctx, fault.New(fault.BadArgument, "the debugging address is empty").WithNext("give a port, or an http:// or ws:// address"))
	}
	return embed(ctx, config.Launch{CDP: address})
}

func embed(ctx context.Context, launch config.Launch) (*Browser, error) {
	dir, err := os.MkdirTemp("", "skeg-")
	if err != nil {
		return nil, public(ctx, fault.New(fault.FileError, "no temporary directory: %w", err))
	}
	if launch.CDP == "" && launch.ExecutablePath == "" {
		// The temporary directory has no browser that skeg install has fetched.
		found, _ := chrome.Find(launch, config.DefaultLayout()) // the start reports that there is none
		launch.ExecutablePath = found.Path
	}
	own := engine.New(config.Layout{Base: dir})
	b := &Browser{caller: own, base: engine.Request{Launch: launch}}
	b.end = sync.OnceValue(func() error { return errors.Join(own.Close(), os.RemoveAll(dir)) })
	return b.start(ctx)
}

// Connect shares the browser of the skeg command, with its logins, tabs and settings. If that browser is not
// running, the command must be on the PATH, and starts it. The command must be the same version as this package.
func Connect(ctx context.Context) (*Browser, error) {
	settings, err := config.Load(nil, os.Getenv)
	if err != nil {
		return nil, public(ctx, err)
	}
	client := &daemon.Client{Layout: config.DefaultLayout(), IdleTimeout: settings.IdleTimeout}
	if client.Executable, err = exec.LookPath("skeg"); err != nil {
		client.Executable = "skeg"                           // never this program, which is no daemon
		if running, _ := client.Probe(ctx); running == nil { // the message below fits any failure
			return nil, public(ctx, fault.New(fault.Daemon, "no daemon is running, and skeg is not on the PATH").WithNext("install skeg, or use Launch"))
		}
	}
	b := &Browser{caller: client, end: func() error { return nil }, base: engine.Request{
		Launch: settings.Launch, Guards: settings.Guards, Wait: settings.Wait, NavDelay: settings.NavDelay, DelayLoopback: settings.DelayLoopback,
	}}
	return b.start(ctx)
}

func (b *Browser) start(ctx context.Context) (*Browser, error) {
	if _, err := b.Tab("").call(ctx, "face-start", nil, nil); err != nil {
		_ = b.Close() // the failed start is what the caller needs to hear of
		return nil, err
	}
	return b, nil
}

// Close ends a browser that Launch started, once it has saved its profile. Any other stays as it is.
func (b *Browser) Close() error {
	b.closed.Store(true)
	return public(context.Background(), b.end())
}

// Tab is the tab of this name, which opens when first used. Tabs share cookies. "" is the default tab.
func (b *Browser) Tab(name string) *Tab { return &Tab{b, name} }
