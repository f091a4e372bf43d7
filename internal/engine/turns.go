package engine

import (
	"context"

	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// enterTab finds the request's tab and, unless the command skips the queue, waits for its turn there.
func (e *Engine) enterTab(ctx context.Context, cmd *command.Bound, req Request, call *command.Call) (release func(), err error) {
	// Waiting behind other commands has a limit too, but does not use up the command's own.
	limit := max(limitOf(cmd, req, call.Wait), command.LoadLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fault.New(fault.Timeout, "the tab was busy for %s, so %s did not run", limit, cmd.Name).WithNext("use another --tabname, or skeg tab close"))
	defer cancel()
	if call.Tab, err = e.findTab(ctx, cmd, req, call); err != nil {
		return nil, err
	}
	if cmd.Scope == command.BesideTab && cmd.ReadOnly {
		return func() {}, nil
	} else if cmd.Scope == command.BesideTab || req.hasTurn {
		return func() {}, call.Tab.AwaitResume(ctx)
	}
	awaitResume := call.Tab.AwaitResume
	if cmd.Flow.Has(command.HandsOver) { // it is for the very person who has paused the tab
		awaitResume = func(context.Context) error { return nil }
	}
	if req.kept != nil {
		if err := req.kept.take(ctx, call.Tab); err != nil {
			return nil, err
		}
		return func() {}, awaitResume(ctx)
	}
	leave, err := call.Tab.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	if err := awaitResume(ctx); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

func (e *Engine) findTab(ctx context.Context, cmd *command.Bound, req Request, call *command.Call) (*page.Tab, error) {
	if req.TabID != "" {
		return call.Browser.FindTab(req.TabID)
	}
	release, err := e.turns.Take(ctx, req.Tab)
	if err != nil {
		return nil, err
	}
	defer release()
	call.Leaving = cmd.Leaves && cmd.Needs.Address != ""
	call.Claim.Limit = limitOf(cmd, req, call.Wait)
	tab, notes, err := call.Browser.TabFor(ctx, call.Claim)
	if call.Recovered(notes); err == nil {
		e.pauses.passOn(req.Tab, tab)
	}
	return tab, err
}

// openTabOf is the request's tab, or nil if it has none or that has gone. It opens nothing.
func openTabOf(b *browser.Browser, req Request) *page.Tab {
	if req.TabID == "" {
		return b.Current(req.Tab)
	}
	t, _ := b.FindTab(req.TabID) // the error says only that it has gone
	return t
}
