package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

const (
	// optionalWait is how long a step that may fail waits for its target.
	optionalWait = 1500 * time.Millisecond
	// tidyLimit bounds what is done after a run, which an interruption must not prevent.
	tidyLimit = 10 * time.Second
)

// Runner replays flows in one tab name.
type Runner struct {
	Caller engine.Caller
	// Base holds what every request has: the tab name, the directory, limits, guards and launch settings.
	Base engine.Request
	// Screenshot is where the page is pictured if a step fails.
	Screenshot string
	// Progress, if set, takes a line as each step ends. Ask takes what a handoff wants of the person.
	Progress, Ask func(line string)
}

// Outcome is what came of one run.
type Outcome struct {
	// Steps counts those that were run to their end.
	Steps   int      `json:"steps"`
	Outputs []Output `json:"outputs,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

// Output is the value that a step fetched.
type Output struct {
	Line  int    `json:"line"`
	Value string `json:"value"`
}

// Failure is the step at which a run stopped.
type Failure struct {
	Line       int          `json:"line"`
	Step       string       `json:"step"`
	Reason     *fault.Error `json:"reason"`
	Screenshot string       `json:"screenshot,omitempty"`
}

// Err gives the failure as the error of a command.
func (f *Failure) Err(flow *Flow) *fault.Error {
	err := *f.Reason
	err.Message = fmt.Sprintf("%s:%d: %s\n  %s", flow.Path, f.Line, f.Step, f.Reason.Message)
	if f.Screenshot != "" {
		err.Message += "\n  screenshot: " + f.Screenshot
	}
	return &err
}

// cutOff reports whether the run lost its tab or was interrupted, so that nobody knows how its last step ended.
func cutOff(err error) bool {
	return slices.Contains([]fault.Code{fault.BrowserGone, fault.TabGone, fault.Daemon, fault.Canceled}, fault.From(err).Code)
}

// run is one replay.
type run struct {
	Runner
	values Values
	tabs   tabList
}

// Start opens the tab, so that a browser that cannot be had is told apart from a step that fails.
func (r Runner) Start(ctx context.Context) error {
	req := r.Base
	req.Face, req.Command = "flow", "tab list"
	_, err := r.Caller.Call(ctx, req)
	return err
}

// Run replays the flow in a tab that Start has opened, up to the first step that fails.
func (r Runner) Run(ctx context.Context, flow *Flow, values Values) (outcome Outcome) {
	state := &run{Runner: r, values: values}
	state.findOwnTab(ctx)
	for i, step := range flow.Steps {
		checked := i+1 < len(flow.Steps) && flow.Steps[i+1].command.Kind == guard.Wait
		started, mark := time.Now(), "✓"
		reply, err := state.do(ctx, step, checked)
		switch {
		case err != nil && (!step.Optional || cutOff(err)):
			outcome.Failure = &Failure{step.Line, step.Text, fault.From(err), state.picture(ctx, err)}
			return outcome
		case err != nil:
			mark = "–"
		case step.command.Topic == command.See:
			outcome.Outputs = append(outcome.Outputs, Output{step.Line, reply.Text})
		}
		outcome.Steps++
		if r.Progress != nil {
			r.Progress(fmt.Sprintf("%s %d/%d %s (%d ms)", mark, i+1, len(flow.Steps), step.Text, time.Since(started).Milliseconds()))
		}
	}
	return outcome
}

// call never lets the engine replace a lost tab: the rest of a flow makes no sense without its beginning.
func (r Runner) call(ctx context.Context, name string, args json.RawMessage) (engine.Reply, error) {
	req := r.Base
	req.Face, req.Command, req.Args, req.Continues = "flow", name, args, true
	return r.Caller.Call(ctx, req)
}

func (r *run) do(ctx context.Context, step Step, checked bool) (engine.Reply, error) {
	args, err := step.expand(r.valueOf)
	if err != nil {
		return engine.Reply{}, err
	}
	runner := r.Runner
	if runner.Base.Timeout = cmp.Or(step.timeout, r.Base.Timeout); step.Optional {
		runner.Base.Wait = optionalWait
	}
	call := runner.call
	if step.command.Flow.Has(command.HandsOver) {
		call = runner.handOver
	}
	reply, err := call(ctx, step.command.Name, args)
	if err != nil {
		return reply, err
	}
	var result struct {
		TabID  string
		Effect effect.Effect
	}
	_ = json.Unmarshal(reply.Data, &result) // not every result has these
	r.tabs.meet(append(result.Effect.Opened(), result.TabID)...)
	if line := refusal(result.Effect.Events); line != "" && !checked {
		failure := fault.New(fault.NotApplied, "the server turned it down: %s", line).
			WithNext("if that is expected, put a wait after the step, or try before it")
		failure.Acted = true
		return reply, failure
	}
	return reply, nil
}

// handOver tells the person what to do and, if they cannot see the browser, where.
func (r Runner) handOver(ctx context.Context, name string, raw json.RawMessage) (engine.Reply, error) {
	var args command.HandoffArgs
	_ = json.Unmarshal(raw, &args) // it was bound to this very struct
	r.Ask("Over to you: " + args.Message)
	reply, err := r.call(ctx, name, raw)
	link := command.Unseen(reply.Data)
	if link == "" {
		return reply, err
	}
	r.Ask("  at " + link)
	args.Wait = true
	raw, _ = json.Marshal(args) // strings and a bool always encode
	return r.call(ctx, name, raw)
}

func (r *run) findOwnTab(ctx context.Context) {
	var list struct {
		Tabs []struct {
			TabID  string
			Active bool
		}
	}
	reply, _ := r.call(ctx, "tab list", nil) // the first step reports a tab that has gone
	_ = json.Unmarshal(reply.Data, &list)
	for _, tab := range list.Tabs {
		if tab.Active {
			r.tabs.meet(tab.TabID)
		}
	}
}

func (r *run) valueOf(name string) (string, error) {
	number, isTab := tabNumber(name)
	if !isTab {
		return r.values[name], nil
	}
	if number > len(r.tabs) {
		return "", fault.New(fault.TabNotFound, "Tab not found: the flow has had %d so far, so there is no %s", len(r.tabs), name)
	}
	return r.tabs[number-1], nil
}

// picture returns the screenshot's path, or "" if none could be taken.
func (r *run) picture(ctx context.Context, cause error) string {
	if cutOff(cause) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, tidyLimit)
	defer cancel()
	args, _ := json.Marshal(map[string]string{"path": r.Screenshot}) // strings always encode
	r.Base.Timeout = 0
	if _, err := r.call(ctx, "screenshot", args); err != nil {
		return ""
	}
	return r.Screenshot
}

// closeTabs closes the tabs of the runner's name.
func (r Runner) closeTabs(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	for {
		// It fails once the name has no tab left, and for the browser's last.
		if _, err := r.call(ctx, "tab close", nil); err != nil {
			return
		}
	}
}

// Text gives the values that the run fetched, a line each.
func (o Outcome) Text() string {
	return command.EachLine(o.Outputs, func(output Output) string { return output.Value })
}
