package surfagent

import (
	"context"
	"encoding/json"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/turn"
)

// job is one request to a route. It takes its tab's turn at the first step, and keeps it until it ends or pauses.
type job struct {
	call *command.Call
	command.Place
	ctx     context.Context
	path    string
	started time.Time
	release func()
}

// enter waits for the turn, during which dialogs get no for an answer: these clients cannot give one.
func (j *job) enter() error {
	if j.release != nil {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(j.ctx, command.LoadLimit, fault.New(fault.Timeout, "the tab was busy for %s, so %s did not run", command.LoadLimit, j.path))
	defer cancel()
	for stuck := false; ; {
		release, err := j.Tab.Acquire(ctx)
		if err != nil {
			return err
		}
		open := j.Tab.OpenDialog()
		if open == nil || stuck {
			undo := j.Tab.AnswerDialogsWith(page.Answer{})
			j.release = func() { undo(); release() }
			return nil
		}
		release() // answering takes a turn of its own
		_, err = j.call.Steps.Run(ctx, j.Place, "dialog dismiss", nil)
		if stuck = err != nil; !stuck {
			j.call.Note("dismissed an open %s: %s", open.Type, open.Message)
		}
	}
}

func (j *job) leave() {
	if j.release != nil {
		j.release()
		j.release = nil
	}
}

// run runs a command of the table as a step, and decodes its data unless into is nil.
func (j *job) run(name string, args, into any) error {
	raw, err := json.Marshal(args)
	if err == nil {
		err = j.enter()
	}
	if err == nil {
		raw, err = j.call.Steps.Run(j.ctx, j.Place, name, raw)
	}
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(raw, into)
}

// The kinds of step for which the table has no command.
var (
	peeking = command.Spec{ReadOnly: true, Unlogged: true}
	reading = command.Spec{ReadOnly: true, Limit: command.LoadLimit}
	acting  = command.Spec{}
)

// own runs a step of the route's own, for which the guards have judged the route already.
func own[R any](j *job, spec command.Spec, run func(context.Context) (R, error)) (value R, err error) {
	if err := j.enter(); err != nil {
		return value, err
	}
	spec.Name, spec.Kind = j.path, guard.Housekeeping
	err = j.call.Steps.Do(j.ctx, j.Place, spec, func(ctx context.Context) (any, error) {
		value, err = run(ctx)
		return value, err
	})
	return value, err
}

// look is a step that asks the script of the job's frame.
func look[R any](j *job, spec command.Spec, ask func(context.Context, *page.Script) (R, error)) (R, error) {
	return own(j, spec, func(ctx context.Context) (R, error) {
		return page.InScope(ctx, j.Tab, 0, func(s *page.Script) (R, error) { return ask(ctx, s) })
	})
}

// actOn is a step that needs no pointer, and so works on an element that cannot be seen.
func (j *job) actOn(ref string, send func(context.Context, page.Node) error) (*command.Report, error) {
	return own(j, acting, func(ctx context.Context) (*command.Report, error) {
		outcome, err := j.Tab.ActOn(ctx, j.targetOf(ref), func(n page.Node) error { return send(ctx, n) })
		return &command.Report{Element: &outcome.Element, Effect: outcome.Effect}, err
	})
}

func (j *job) elapsed() int64 { return time.Since(j.started).Milliseconds() }

// pause lets others have the tab meanwhile.
func (j *job) pause(duration time.Duration) error {
	if duration == 0 {
		return nil
	}
	j.leave()
	return turn.Sleep(j.ctx, duration)
}
