package engine

import (
	"context"
	"slices"

	"skeg/internal/command"
	"skeg/internal/page"
)

// keptTurn is the turn that the steps of one call pass on to each other, so that no other caller comes between them.
type keptTurn struct {
	tab     *page.Tab
	release func()
}

// take waits for the tab's turn, unless the step before has had it.
func (k *keptTurn) take(ctx context.Context, t *page.Tab) error {
	if k.tab == t {
		return nil
	}
	k.leave()
	release, err := t.Acquire(ctx)
	if err == nil {
		k.tab, k.release = t, release
	}
	return err
}

// leave allows a nil receiver.
func (k *keptTurn) leave() {
	if k != nil && k.tab != nil {
		k.release()
		k.tab = nil
	}
}

// series runs the steps of a command of scope InSteps, each in the tab that the caller's name has by then.
type series struct {
	engine *Engine
	req    Request
	call   *command.Call
	record *recording
}

func (e *Engine) runSeries(ctx context.Context, cmd *command.Bound, req Request, call *command.Call, record *recording) (command.Result, error) {
	if req.kept == nil {
		req.kept = &keptTurn{}
		defer req.kept.leave()
	}
	call.Series = series{e, req, call, record}
	return cmd.Run(ctx, call)
}

func (s series) Next(ctx context.Context, step command.Step) (command.Result, error) {
	req := s.req
	req.Command, req.Args, req.part, req.TextOnly = step.Name, step.Args(), step.Bound, true
	if step.Timeout > 0 {
		req.Timeout = step.Timeout
	}
	// A person who has confirmed the whole has not confirmed a step of another kind.
	whole := s.record.cmd.Needs.Kinds
	if slices.ContainsFunc(step.Needs.Kinds, func(kind string) bool { return !slices.Contains(whole, kind) }) {
		req.confirmed = nil
	}
	if s.record.stepped {
		req.Agreed = nil // the first step has checked them, and may have changed them
		// The rest makes no sense in a tab that has been opened in the place of a lost one.
		if req.Continues = req.Continues || (req.TabID == "" && req.kept.tab != nil); req.confirmed != nil {
			req.confirmed = new("") // the first step has checked the address, and may have left it
		}
	}
	s.record.stepped = true
	reply, err := s.engine.call(ctx, req)
	if reply.Private {
		s.record.privateField = &page.Element{Private: true} // so that a flow keeps the call's variables out of its results
	}
	return reply.result, passNotes(s.call, reply, err)
}
