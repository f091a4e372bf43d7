package engine

import (
	"context"
	"sync"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// turns lets one caller at a time find or open the tab of a name.
type turns struct {
	mu    sync.Mutex
	taken map[string]chan struct{}
}

func (t *turns) take(ctx context.Context, name string) (release func(), err error) {
	for {
		t.mu.Lock()
		free := t.taken[name]
		if free == nil {
			break
		}
		t.mu.Unlock()
		select {
		case <-free:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	defer t.mu.Unlock()
	if t.taken == nil {
		t.taken = map[string]chan struct{}{}
	}
	free := make(chan struct{})
	t.taken[name] = free
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.taken, name)
		close(free)
	}, nil
}

// enterTab finds the request's tab and, unless the command skips the queue, waits for its turn there.
func (e *Engine) enterTab(ctx context.Context, cmd *command.Command, req Request, call *command.Call) (release func(), err error) {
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
	} else if cmd.Scope == command.BesideTab {
		return func() {}, call.Tab.AwaitResume(ctx)
	}
	leave, err := call.Tab.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	if err := call.Tab.AwaitResume(ctx); err != nil {
		leave()
		return nil, err
	}
	if !req.DismissDialogs {
		return leave, nil
	}
	undo := call.Tab.AnswerDialogsWith(page.Answer{})
	return func() { undo(); leave() }, nil
}

func (e *Engine) findTab(ctx context.Context, cmd *command.Command, req Request, call *command.Call) (*page.Tab, error) {
	if req.TabID != "" {
		return call.Browser.FindTab(req.TabID)
	}
	release, err := e.turns.take(ctx, req.Tab)
	if err != nil {
		return nil, err
	}
	defer release()
	call.Leaving = cmd.Leaves && addressIn(req) != ""
	call.Claim.Limit = limitOf(cmd, req, call.Wait)
	tab, notes, err := call.Browser.TabFor(ctx, call.Claim)
	call.Notes = append(call.Notes, notes...)
	return tab, err
}
