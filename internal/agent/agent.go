// Package agent carries out what a person asks in words: at once where the request is a reflex,
// and otherwise by letting a model take one browser action at a time.
package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"

	"skeg/internal/agent/model"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/secret"
)

const (
	// DefaultMaxSteps is how many actions one request may take.
	DefaultMaxSteps = 60
	// MaxRequest is the longest request, in bytes.
	MaxRequest = 20_000
	maxRepeats = 3
)

// Person is whoever the agent works for, at a keyboard or a microphone.
type Person interface {
	// Say tells them one sentence, without waiting until it is heard.
	Say(sentence string)
	// Ask puts a question, aloud if they listen, and waits for their next words.
	Ask(ctx context.Context, question string) (string, error)
	// Show reports a step that has ended.
	Show(step Step)
	// Yield waits while they are speaking, so that no action starts over their words.
	Yield(ctx context.Context) error
}

// Step is one action and what came of it.
type Step struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
	// Title says it in a few words, such as `click button "Save"`.
	Title  string `json:"title"`
	Result string `json:"result"`
	// Caveat says why a step that ran may not have done what was wanted.
	Caveat string `json:"caveat,omitempty"`
	// Failure is empty if the step worked.
	Failure fault.Code `json:"failure,omitempty"`
}

// Outcome is what came of one request. It is filled as far as the request got.
type Outcome struct {
	Answer string       `json:"answer"`
	Steps  []Step       `json:"steps"`
	Tokens model.Tokens `json:"tokens"`
}

// Agent holds one conversation, and serves one request at a time.
type Agent struct {
	Browser engine.Caller
	// Base is what every call to the browser starts from: the tab and the launch settings.
	Base engine.Request
	// Model may be nil, and NoModel then says why. Reflexes still work.
	Model    *model.Client
	NoModel  error
	MaxSteps int

	// secrets mask the person's own words. What comes from the browser is masked already.
	secrets *secret.Vault
	history history
	glances glances
	// numbered is set while "show numbers" has marks on the page.
	numbered bool
	// drawn are those marks.
	drawn []int
}

// declined ends a request whose action the person did not agree to.
type declined struct{ title, reply string }

func (d *declined) Error() string { return "did not " + d.title + ", because that needs a yes" }

// Note tells the model something with the next request, such as that its answer was not heard.
// It may be called while a request runs.
func (a *Agent) Note(text string) { a.history.note(text) }

// Hear handles one line of a conversation: a reflex if it is one, and otherwise a task for the model.
func (a *Agent) Hear(ctx context.Context, person Person, line string) (Outcome, error) {
	outcome, err := a.turn(ctx, person, line, func(r *run) error {
		if handled, err := r.react(ctx, line); handled {
			return err
		}
		return r.think(ctx)
	})
	refusal, ok := errors.AsType[*declined](err)
	switch {
	case !ok:
		return outcome, err
	case refusal.reply == "" || isNo(refusal.reply):
		outcome.Answer = "Okay, I left it."
		person.Say(outcome.Answer)
		return outcome, nil
	}
	return a.Hear(ctx, person, refusal.reply) // neither yes nor no, so a new request
}

// Do has the model carry out one task.
func (a *Agent) Do(ctx context.Context, person Person, task string) (Outcome, error) {
	return a.turn(ctx, person, task, func(r *run) error { return r.think(ctx) })
}

// run is one request being carried out.
type run struct {
	*Agent
	person  Person
	outcome Outcome
	glance  glance
}

func (a *Agent) turn(ctx context.Context, person Person, request string, work func(*run) error) (Outcome, error) {
	r := &run{Agent: a, person: person, outcome: Outcome{Steps: []Step{}}}
	switch {
	case strings.TrimSpace(request) == "":
		return r.outcome, fault.New(fault.MissingArguments, "the task is empty").WithNext(`say what to do, as in skeg do "find the opening hours"`)
	case len(request) > MaxRequest:
		return r.outcome, fault.New(fault.TooLarge, "the request has %d bytes, and the limit is %d", len(request), MaxRequest)
	}
	if a.history.fence == "" {
		a.history.fence, a.secrets = "page-"+strings.ToLower(rand.Text()[:8]), secret.Open(secret.Path())
	}
	if err := a.secrets.Refresh(); err != nil {
		return r.outcome, err
	}
	if masker := a.secrets.Masker(); masker != nil {
		request = masker.Text(request)
	}
	r.glance = a.glances.turnOver()
	defer a.glances.turnOver()
	a.history.begin(request)
	err := work(r)
	switch {
	case err == nil:
		a.history.end(r.outcome.Answer)
	case ctx.Err() != nil:
		a.history.end("(The person interrupted me here.)")
		err = fault.New(fault.Canceled, "interrupted")
	default:
		a.history.end("(I stopped here without finishing.)")
	}
	return r.outcome, err
}

// think is the loop: look, let the model pick one action, take it, until the model answers.
func (r *run) think(ctx context.Context) error {
	if r.Model == nil {
		return r.NoModel
	}
	limit := r.MaxSteps
	if limit <= 0 {
		limit = DefaultMaxSteps
	}
	repeats := map[string]int{}
	for page := r.glance.page; ; page = "" {
		if page == "" {
			var err error
			if page, err = r.look(ctx); err != nil {
				return err
			}
		}
		reply, err := r.Model.Complete(ctx, r.history.messages(page), offered(), r.person.Say)
		if err != nil {
			return err
		}
		r.outcome.Tokens.Add(reply.Tokens)
		if len(reply.Calls) == 0 {
			r.outcome.Answer = reply.Text
			return nil
		}
		if len(r.outcome.Steps) >= limit {
			return fault.New(fault.Unfinished, "stopped at the limit of %d steps, before the task was done", limit).
				WithNext("split the task, or raise SKEG_MAX_STEPS")
		}
		step, err := r.take(ctx, reply)
		if err != nil {
			return err
		}
		situation := withoutRefs(step.Title+"\n"+page) + targetLine(page, step.Args)
		if repeats[situation]++; repeats[situation] == maxRepeats {
			return fault.New(fault.Unfinished, "stopped, because it was repeating itself: %s, %d times on the same page", step.Title, maxRepeats)
		}
	}
}

// take runs the reply's first call and records it. A failure that the model can work around is
// only the step's result; the error is for one that ends the request.
func (r *run) take(ctx context.Context, reply model.Reply) (Step, error) {
	act := newAction(r, reply.Calls[0], reply.Text)
	result, err := act.perform(ctx)
	step := Step{Tool: act.name, Args: act.raw, Title: act.title, Result: result, Caveat: act.caveat}
	refusal, refused := errors.AsType[*declined](err)
	switch {
	case refused:
		step.Result, step.Failure = "Not done: the person did not agree.", fault.Refused
		err = fault.New(fault.Refused, "%w", refusal).WithNext("answer yes when asked")
	case err != nil && ctx.Err() != nil:
		if !act.sent {
			return step, err // nothing happened, so there is nothing to record
		}
		step.Result, step.Failure = "Interrupted after it had started, so it may be partly or wholly done.", fault.Canceled
	case err != nil:
		step.Result, step.Failure = describeFailure(fault.From(err)), fault.From(err).Code
	}
	r.outcome.Steps = append(r.outcome.Steps, step)
	r.person.Show(step)
	r.history.add(step, act, reply)
	if refused || ctx.Err() != nil || hopeless(err) {
		return step, errors.Join(err, ctx.Err())
	}
	return step, nil
}

// hopeless reports a failure that no other action would get around.
func hopeless(err error) bool {
	return fault.Is(err, fault.NoBrowser) || fault.Is(err, fault.ProfileInUse) || fault.Is(err, fault.Daemon)
}

func describeFailure(failure *fault.Error) string {
	text := "Failed: " + failure.Message
	if failure.Acted {
		text += "\nInput had already been sent, so look before repeating it."
	}
	return strings.Join(append([]string{text}, failure.Notes...), "\n")
}
