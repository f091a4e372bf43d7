package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/fault"
	"skeg/internal/guard"
)

const (
	maxSteps       = 100
	maxStepTimeout = time.Hour
)

// batchCommand is for programs. The command line has a batch of its own, which hides this one.
func batchCommand() *Command {
	return define(Spec{
		Name: "batch", Topic: Manage, Kind: guard.Housekeeping, Scope: InSteps, PageText: true,
		Summary: "Run several commands in one turn of the tab, up to the first that fails.",
		Details: "Each step has its own outcome, time limit and record in the log, and the guards judge it as what it does.",
		Tool:    Tool{Default: true, Nests: true, Help: "Run several of these tools in order, up to the first that fails."},
	}, batch)
}

// BatchArgs are the arguments of batch.
type BatchArgs struct {
	Steps []BatchStep `json:"steps" is:"private"`
}

// BatchStep is one command with its arguments.
type BatchStep struct {
	Command string   `json:"command" jsonschema:"such as click"`
	Args    StepArgs `json:"args,omitempty"`
	Timeout int64    `json:"timeout,omitempty" jsonschema:"in milliseconds"`
}

// StepArgs are whatever the step's command takes.
type StepArgs map[string]json.RawMessage

// Schema leaves the fields open.
func (*StepArgs) Schema() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

// UnmarshalJSON refuses a field beside the arguments, which would otherwise be dropped unseen.
func (s *BatchStep) UnmarshalJSON(raw []byte) error {
	type plain BatchStep
	decoder := json.NewDecoder(strings.NewReader(string(raw)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*plain)(s)); err != nil {
		return fault.New(fault.BadArgument, "a step of batch cannot be read: %s", strings.TrimPrefix(err.Error(), "json: ")).
			WithNext(`write each step as {"command": "click", "args": {"target": "@e3"}}`)
	}
	return nil
}

type (
	batchResult struct {
		Steps []stepOutcome `json:"steps"`
	}
	stepOutcome struct {
		Command string          `json:"command"`
		Success bool            `json:"success"`
		Data    json.RawMessage `json:"data,omitempty"`
		Words   string          `json:"text,omitempty"`
		Error   string          `json:"error,omitempty"`
		Code    fault.Code      `json:"code,omitempty"`
	}
)

func (r batchResult) Text() string {
	var lines []string
	for i, step := range r.Steps {
		if step.Success {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(step.Words, "\n", "\n  ")))
		}
	}
	return strings.Join(lines, "\n")
}

func (s BatchStep) bind() (Step, error) {
	found := Find(strings.NewReplacer("_", " ", "/", " ").Replace(s.Command))
	switch {
	case found == nil || found.Hidden || found.ForPeople:
		failure := fault.New(fault.UnknownCommand, "Unknown command: %s", s.Command)
		if near := fault.Nearest(s.Command, mapped(Offered(), func(c *Command) string { return c.Name })); near != "" {
			failure.Next = "did you mean " + near + "?"
		}
		return Step{}, failure
	case found.Tool.Nests:
		return Step{}, fault.New(fault.BadArgument, "a batch cannot hold another").WithNext("put its steps in this one")
	case s.Timeout < 0 || s.Timeout > maxStepTimeout.Milliseconds():
		return Step{}, fault.New(fault.BadArgument, `"timeout" must be from 0 to %d milliseconds`, maxStepTimeout.Milliseconds())
	}
	bound, err := found.Bind(json.RawMessage(compact(s.Args)))
	return Step{bound, time.Duration(s.Timeout) * time.Millisecond}, err
}

// AtStep says which step of a batch has kept all of it from running.
func AtStep(index int, err error) error {
	failure := *fault.From(err)
	failure.Message = fmt.Sprintf("nothing was run, because of step %d: %s", index+1, failure.Message)
	return &failure
}

func batch(ctx context.Context, c *Call, args BatchArgs) (result batchResult, err error) {
	if len(args.Steps) == 0 || len(args.Steps) > maxSteps {
		return result, fault.New(fault.BadArgument, "batch takes from 1 to %d steps, not %d", maxSteps, len(args.Steps)).
			WithNext(`give "steps": [{"command": "click", "args": {"target": "@e3"}}]`)
	}
	steps := make([]Step, len(args.Steps))
	for i, given := range args.Steps {
		if steps[i], err = given.bind(); err != nil {
			return result, AtStep(i, err)
		}
	}
	acted := false
	for _, step := range steps {
		answer, err := c.Series.Next(ctx, step)
		var data []byte
		if err == nil {
			acted = acted || step.Needs.Acts
			data, err = Marshal(answer)
		}
		if err != nil {
			return result, result.stoppedBy(*fault.From(err), step.Name, len(steps), acted)
		}
		result.Steps = append(result.Steps, stepOutcome{Command: step.Name, Success: true, Data: data, Words: answer.Text()})
	}
	return result, nil
}

// stoppedBy is the failure of the step after those that are done.
func (r batchResult) stoppedBy(failure fault.Error, name string, total int, acted bool) error {
	done := len(r.Steps)
	r.Steps = append(r.Steps, stepOutcome{Command: name, Data: failure.Data, Error: failure.Message, Code: failure.Code})
	failure.Message = fmt.Sprintf("step %d of %d (%s) failed: %s", done+1, total, name, failure.Message)
	if done+1 < total {
		failure.Message += "\nThe steps after it were not run."
	}
	if done > 0 {
		failure.Message += "\nThese are done, so do not send them again:\n" + r.Text()
		failure.Next = cmp.Or(failure.Next, "go on from that step")
	}
	failure.Data, failure.Acted = json.RawMessage(compact(r)), failure.Acted || acted
	return &failure
}
