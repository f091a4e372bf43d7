package engine

import (
	"bytes"
	"log/slog"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"skeg/internal/actionlog"
	"skeg/internal/browser"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

// KeepGuards makes the guards that hold "until skeg kill" outlast this process. It must come before the first call.
func (e *Engine) KeepGuards() { e.guards.keeps, e.guards.stored = true, guard.Rules{}.Store() }

// KeepWork makes pauses outlast this process, and logs the commands that the one before it was killed in.
// It must come before the first call, in the one daemon of the layout.
func (e *Engine) KeepWork(layout config.Layout) {
	e.pauses.keepIn(layout.Pauses())
	for _, record := range actionlog.CutOff(layout.Unfinished()) {
		e.write(record)
	}
	if err := e.unfinished.KeepIn(layout.Unfinished()); err != nil {
		slog.Warn("a command that is cut off will not be logged", "error", err)
	}
}

// inherit takes over the guards of a daemon that ended without skeg kill. It runs under the lock.
func (g *guards) inherit() error {
	if !g.keeps || g.inherited {
		return nil
	}
	file := config.Watched[guard.Rules]{Path: g.layout.Guards(), Read: guard.ReadStored}
	rules, err := file.Get()
	if err != nil {
		return fault.From(err).WithNext("skeg kill lifts those guards; then give them again")
	}
	g.lasting, g.inherited = rules, true
	return nil
}

// store comes before the command that the guards came with.
func (g *guards) store(manager *browser.Manager) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.keeps {
		return nil
	}
	confinement, rules := manager.Confinement(), g.lasting
	if rules.Domains = slices.Clone(confinement.Domains); confinement.NoDownloads && !rules.StopsDownloads() {
		ban, _ := guard.From(config.Guards{Switches: config.Switches{NoDownloads: true}}, nil) // a switch is always valid
		rules = rules.And(ban)
	}
	data := rules.Store()
	if bytes.Equal(data, g.stored) {
		return nil
	}
	err := os.MkdirAll(g.layout.Sys(), 0o700)
	if err == nil {
		err = atomic.WriteFile(g.layout.Guards(), bytes.NewReader(data))
	}
	if err != nil {
		return fault.New(fault.FileError, "the guards could not be kept for a later daemon, so nothing was done: %w", err)
	}
	g.stored = data
	return nil
}
