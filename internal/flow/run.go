package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/secret"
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
	// Repair, if set, is asked whether a step whose target is missing may be run as proposed.
	Repair func(old, mended Step) bool
}

// Outcome is what came of one run.
type Outcome struct {
	// Steps counts those that were run to their end.
	Steps   int      `json:"steps"`
	Outputs []Output `json:"outputs,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Warnings name what was not held against the run: failed writes, and values that the page changed.
	Warnings []string `json:"warnings,omitempty"`
	// used has the variables that steps were given, and whether they were private.
	used map[string]bool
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
	// Taken names a write of the run that the server may have acted on.
	Taken string `json:"taken,omitempty"`
	// Proposal is the line as it would be for the nearest control.
	Proposal string `json:"proposal,omitempty"`
}

// Err gives the failure as the error of a command.
func (f *Failure) Err(flow *Flow) *fault.Error {
	err := *f.Reason
	err.Message = fmt.Sprintf("%s:%d: %s\n  %s", flow.Path, f.Line, f.Step, f.Reason.Message)
	if f.Taken != "" {
		err.Message += "\n  the site may have taken: " + f.Taken
	}
	if f.Proposal != "" {
		err.Message += "\n  for the nearest control: " + f.Proposal
		err.Next = "if that is the one, put that line into the flow, or run it once with --repair"
	}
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
	evidence
	Outcome
	// stopped is the step whose form the browser did not send, if stoppedBy names a field.
	stopped   int
	stoppedBy string
}

// Start opens the tab, so that a browser that cannot be had is told apart from a step that fails.
func (r Runner) Start(ctx context.Context) error {
	req := r.Base
	req.Face, req.Command = "flow", "tab list"
	_, err := r.Caller.Call(ctx, req)
	return err
}

// Run replays the flow in a tab that Start has opened, up to the first step that fails.
func (r Runner) Run(ctx context.Context, flow *Flow, values Values) Outcome {
	state := &run{Runner: r, values: values, evidence: evidence{flow: flow}, Outcome: Outcome{used: map[string]bool{}}}
	state.findOwnTab(ctx)
	if state.Failure = state.replay(ctx); state.Failure != nil {
		state.Failure.Taken = state.taken()
		state.Failure.Screenshot = state.picture(ctx, state.Failure.Reason)
	}
	state.Warnings = append(state.Warnings, state.warnings()...)
	return state.Outcome
}

func (r *run) replay(ctx context.Context) *Failure {
	steps := r.flow.Steps
	failure := func(at int, err error) *Failure {
		return &Failure{Line: steps[at].Line, Step: steps[at].Text, Reason: fault.From(err)}
	}
	if err := r.gather(ctx, command.ErrandsArgs{Forget: true}); err != nil {
		return failure(0, err)
	}
	cause := 0 // what is sent while a step waits or looks is still the last action's
	for i, step := range steps {
		if !step.command.ReadOnly {
			cause = i
		}
		started, mark := time.Now(), "✓"
		reply, proposal, err := r.attempt(ctx, i, &step)
		if err != nil && cutOff(err) {
			return failure(i, err)
		}
		fails, last := err != nil && !step.Optional, i+1 == len(steps)
		// Checks run at once, since a message may not stay. Anything else waits for the answers.
		settles, look, reached := fails || last || !steps[i+1].waits(), command.ErrandsArgs{Step: cause}, i+1
		if settles {
			look.Patience = r.patience(steps[cause])
		}
		if fails {
			reached = i
		}
		if (last || fails) && steps[cause].presses() && (cause < i || !fails || fault.From(err).Acted) {
			look.Linger = lateWrite
		}
		if err := r.gather(ctx, look); err != nil {
			return failure(i, err)
		}
		if settles && r.stoppedBy != "" && !r.flow.expectsRefusal(r.stopped, reached) {
			return failure(r.stopped, turnedDown("the form was not sent: the browser finds %s invalid", r.stoppedBy))
		}
		if at, objection := r.objection(reached); settles && objection != nil && (!fails || at < i) {
			return failure(at, objection)
		}
		switch {
		case fails:
			stop := failure(i, err)
			stop.Proposal = proposal
			return stop
		case err != nil:
			mark = "–"
		case step.command.Topic == command.See:
			r.Outputs = append(r.Outputs, Output{step.Line, reply.Text})
		}
		if r.Steps++; r.Progress != nil {
			r.Progress(fmt.Sprintf("%s %d/%d %s (%d ms)", mark, i+1, len(steps), step.Text, time.Since(started).Milliseconds()))
		}
	}
	return nil
}

// attempt runs a step. If its target is missing, it runs the repaired step instead, or gives that line as a proposal.
func (r *run) attempt(ctx context.Context, index int, step *Step) (reply engine.Reply, proposal string, err error) {
	if reply, err = r.do(ctx, index, *step); step.Optional || !fault.Is(err, fault.NotFound) || fault.From(err).Acted {
		return reply, "", err
	}
	mended, ok := r.propose(ctx, *step)
	if !ok {
		return reply, "", err
	} else if r.Repair == nil || !r.Repair(*step, mended) {
		return reply, mended.Text, err
	}
	*step = mended
	reply, err = r.do(ctx, index, mended)
	return reply, "", err
}

// call never lets the engine replace a lost tab: the rest of a flow makes no sense without its beginning.
func (r Runner) call(ctx context.Context, name string, args json.RawMessage) (engine.Reply, error) {
	req := r.Base
	req.Face, req.Command, req.Args, req.Continues = "flow", name, args, true
	return r.Caller.Call(ctx, req)
}

func (r *run) do(ctx context.Context, index int, step Step) (engine.Reply, error) {
	var names []string
	args, err := step.expand(func(name string) (string, error) {
		names = append(names, name)
		return r.valueOf(name)
	})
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
	} else if step.command.Flow.Has(command.TakesList) && len(names) > 0 {
		call = runner.withList
	}
	reply, err := call(ctx, step.command.Name, args)
	if err != nil {
		return reply, err
	}
	var written struct{ Target string }
	_ = json.Unmarshal(step.args, &written) // not every step has one
	for _, name := range names {
		typed := !strings.Contains(Name(written.Target), name) || !strings.Contains(written.Target, "${")
		r.used[name] = r.used[name] || (reply.Private && typed) || secret.HasPrivateForm(r.values[name])
	}
	type entry struct{ TruncatedAt int }
	var result struct {
		entry
		Fields  []entry
		TabID   string
		Effect  effect.Effect
		Outcome effect.ReadBack
	}
	_ = json.Unmarshal(reply.Data, &result) // not every result has these
	r.tabs.meet(append(result.Effect.Opened(), result.TabID)...)
	r.onSocket = r.onSocket || slices.Contains(result.Effect.Traces, effect.Trace{Kind: effect.SentOnSocket})
	if result.Effect.StoppedBy != "" && !step.Optional {
		r.stopped, r.stoppedBy = index, result.Effect.StoppedBy
	}
	cut := slices.ContainsFunc(append(result.Fields, result.entry), func(e entry) bool { return e.TruncatedAt > 0 })
	if cut && r.flow.version > 1 && !step.Optional {
		failure := fault.New(fault.NotApplied, "a value is longer than its field allows, and was cut").WithNext("shorten it, or put try before the step")
		failure.Acted = true
		return reply, failure
	} else if result.Outcome == effect.Adjusted && step.command.Kind == guard.Fill {
		r.Warnings = append(r.Warnings, fmt.Sprintf("line %d: the page did not keep a value as it was given", step.Line))
	}
	checked := index+1 < len(r.flow.Steps) && r.flow.Steps[index+1].waits()
	if r.flow.version > 1 && step.command.Flow.Has(command.NeedsProof) && result.Outcome == effect.Sent && !checked {
		failure := fault.New(fault.NotApplied, "nothing shows that it worked: %s", strings.TrimPrefix(reply.Text, "✓ ")).WithNext("put a wait for its result after the step, or try before it")
		failure.Acted = true
		return reply, failure
	}
	return reply, nil
}

// withList takes a value for a list only if no option has the whole of it as its name.
func (r Runner) withList(ctx context.Context, name string, raw json.RawMessage) (engine.Reply, error) {
	var args map[string]any
	_ = json.Unmarshal(raw, &args) // they have just been encoded
	values, _ := args["values"].([]any)
	var list []string
	for _, value := range values {
		list = append(list, splitList(fmt.Sprint(value))...)
	}
	if len(list) <= len(values) {
		return r.call(ctx, name, raw)
	}
	brief := r
	brief.Base.Timeout, brief.Base.Wait = 0, optionalWait
	reply, err := brief.call(ctx, name, raw)
	if fault.Is(err, fault.NotFound) {
		reply, err = r.call(ctx, name, raw)
	}
	if !fault.Is(err, fault.NoOption) {
		return reply, err
	}
	args["values"] = list
	raw, _ = json.Marshal(args) // it has just been decoded
	return r.call(ctx, name, raw)
}

// splitList cuts at the first kind of separator that the cell has, so that "Oslo, Norway; Rome" is two.
func splitList(cell string) (list []string) {
	for _, separator := range []string{"\n", "|", ";", ","} {
		if !strings.Contains(cell, separator) {
			continue
		}
		for item := range strings.SplitSeq(cell, separator) {
			if item = strings.TrimSpace(item); item != "" {
				list = append(list, item)
			}
		}
		return list
	}
	return []string{cell}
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

// borrowTabs has the name's tabs closed when release is called, or by the daemon if this process dies first.
func (r Runner) borrowTabs(ctx context.Context) (release func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var holding sync.WaitGroup
	// Tabs that cannot be closed have gone with their browser.
	holding.Go(func() { _, _ = r.call(ctx, "__hold", nil) })
	return func() {
		limited, stop := context.WithTimeout(ctx, tidyLimit)
		defer stop()
		_, _ = r.call(limited, "__release", nil)
		cancel()
		holding.Wait()
	}
}

// Text gives the values that the run fetched, a line each.
func (o Outcome) Text() string {
	return command.EachLine(o.Outputs, func(output Output) string { return output.Value })
}
