package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

// guards are the rules that bind every caller.
type guards struct {
	saved  config.Watched[guard.Rules]
	layout config.Layout

	mu sync.Mutex
	// lasting came with the command line that started the browser.
	lasting guard.Rules
	// keeps is set if they outlast the process. inherited is set once an earlier one's are read, and stored is what the file holds.
	keeps, inherited bool
	stored           []byte
}

func newGuards(layout config.Layout) *guards {
	return &guards{layout: layout, saved: config.Watched[guard.Rules]{
		Path: config.UserFile("settings.json"),
		Read: func(path string) (guard.Rules, error) { return guard.ReadSettings(path, command.Names) },
	}}
}

// permit is what the guards allow one call.
type permit struct {
	guard.Reach
	// own are the rules that came with the call.
	own guard.Rules
}

func (e *Engine) permitFor(req Request) (p permit, err error) {
	saved, err := e.guards.saved.Get()
	if err != nil {
		return p, err
	}
	if p.own, err = guard.From(req.Guards, command.Names); err != nil {
		return p, err
	}
	e.guards.mu.Lock()
	defer e.guards.mu.Unlock()
	if err := e.guards.inherit(); err != nil {
		return p, err
	}
	rules := guard.Rules{Domains: e.manager.Confinement().Domains}.And(saved).And(e.guards.lasting).And(p.own)
	p.Reach = guard.Reach{Rules: rules, Remote: req.Face == "http" || req.Face == "mcp", Layout: e.guards.layout}
	return p, nil
}

// admit judges a call before anything is started for it.
func (e *Engine) admit(ctx context.Context, cmd *command.Bound, req Request, call *command.Call) (p permit, err error) {
	if p, err = e.permitFor(req); err == nil {
		err = e.secrets.Refresh()
	}
	if err != nil {
		return p, err
	}
	if call.Guards = p.Reach; p.Remote && len(p.Folders) > 0 {
		call.Dir = p.Folders[len(p.Folders)-1]
	}
	starts := e.manager.Running() == nil && (cmd.Scope != command.OnDaemon || cmd.Starts)
	confirm, err := p.judge(cmd.Needs, req, call, starts)
	if err != nil {
		return p, err
	}
	if starts && req.Face == "cli" {
		e.keep(p.own, call)
	}
	if starts || e.manager.Running() != nil {
		changed, err := e.manager.Confine(ctx, browser.Confinement{Domains: p.Domains, NoDownloads: p.StopsDownloads()})
		if err != nil {
			return p, err
		}
		if err := e.guards.store(e.manager); err != nil {
			return p, err
		}
		if changed && !starts {
			call.Note("the guards on domains and downloads now hold for the whole browser, until skeg kill; connections that are already open stay so")
		}
	}
	if confirm && req.confirmed == nil {
		return p, e.hold(ctx, req, cmd, call)
	}
	return p, nil
}

func (p permit) judge(needs command.Needs, req Request, call *command.Call, starts bool) (confirm bool, err error) {
	actions := append([]guard.Action{needs.Action}, needs.Does...)
	if starts && len(req.Launch.InitScripts)+len(req.Launch.Extensions) > 0 {
		actions = append(actions, guard.Action{Command: "starting with --init-script or --extension", Kinds: []string{guard.Eval}})
	}
	if starts && req.Launch.State != "" {
		actions = append(actions, guard.Action{Command: "starting with --state", Kinds: []string{guard.State}})
	}
	for _, action := range actions {
		held, err := p.Judge(action)
		if confirm = confirm || held; err != nil {
			return false, err
		}
	}
	for _, given := range needs.Paths {
		if err := p.File(call.Resolve(given)); err != nil {
			return false, err
		}
	}
	return confirm, call.MayOpen(needs.Address)
}

// keep makes the guards of the command line that starts the browser bind every later caller.
func (e *Engine) keep(own guard.Rules, call *command.Call) {
	e.guards.mu.Lock()
	defer e.guards.mu.Unlock()
	known := e.guards.lasting.Names()
	if slices.ContainsFunc(own.Names(), func(name string) bool { return !slices.Contains(known, name) }) {
		own.Folders = nil // each server has its own
		e.guards.lasting = e.guards.lasting.And(own)
		call.Note("these guards hold for every caller until skeg kill: %s", strings.Join(own.Names(), ", "))
	}
}

// around runs a command in its tab, unless the tab shows what the caller may not see. A link, a person
// or another caller may have taken it there.
func (p permit) around(cmd *command.Bound, req Request, call *command.Call, run func() (command.Result, error)) (command.Result, error) {
	t := call.Tab
	if t == nil {
		return run()
	}
	if req.confirmed != nil && *req.confirmed != "" && *req.confirmed != t.URL() {
		return nil, fault.New(fault.Navigated, "nothing was done: the tab has left %s since the command was held", *req.confirmed)
	}
	looks := cmd.Scope != command.BesideTab && !cmd.Blind
	if leaves := (cmd.Leaves && cmd.Needs.Address != "") || cmd.Retreats; looks && !leaves {
		if err := call.MayShow(t); err != nil {
			return nil, err
		}
	}
	result, err := run()
	if blocked := call.Browser.TakeBlocked(t); len(blocked) > 0 {
		call.Note("blocked, as not in the allowed domains: %s", strings.Join(blocked, ", "))
	}
	if refusal := call.MayShow(t); looks && err == nil && refusal != nil {
		failure := fault.From(refusal)
		failure.Acted = !cmd.ReadOnly
		return nil, failure
	}
	return result, err
}
