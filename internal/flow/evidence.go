package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/work"
)

const (
	// answerPatience is how long a write may take to be answered, unless the user has set a limit.
	answerPatience = 30 * time.Second
	// lateWrite is how long the last action may take to send anything, as an autosave does.
	lateWrite = 1500 * time.Millisecond
)

// evidence is what the steps of a run have sent, and how it was answered.
type evidence struct {
	flow  *Flow
	byTab map[string][]work.Errand
	// onSocket is set once a step has sent on a WebSocket, where nothing tells a write from a look-up.
	onSocket bool
}

func (e evidence) errands() (all []work.Errand) {
	for _, tab := range slices.Sorted(maps.Keys(e.byTab)) {
		all = append(all, e.byTab[tab]...)
	}
	slices.SortStableFunc(all, func(a, b work.Errand) int { return a.Step - b.Step })
	return all
}

// gather asks the browser. A tab that has closed keeps what was last known of it.
func (r *run) gather(ctx context.Context, args command.ErrandsArgs) error {
	raw, _ := json.Marshal(args) // numbers always encode
	reply, err := r.call(ctx, "__errands", raw)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Data, &r.byTab)
}

func (r *run) patience(step Step) time.Duration {
	return cmp.Or(step.timeout, r.Base.Timeout, max(r.Base.Wait, answerPatience))
}

// objection is the first thing that speaks against the run, and the step that caused it. err is nil if there is none.
// Only the steps before reached have been seen to pass, and so only those can have expected a refusal.
func (e evidence) objection(reached int) (step int, err *fault.Error) {
	for _, errand := range e.errands() {
		cause := e.flow.Steps[errand.Step]
		switch {
		case errand.Aside:
			continue
		case errand.Open:
			err = fault.New(fault.Timeout, "the server has not answered %s", errand.Request).WithNext("see on the site whether it took effect; --timeout MS allows longer")
		case cause.Optional:
			continue
		case errand.Dropped && cause.command.Kind == guard.Fill: // a look-up as one types
			continue
		case errand.Dropped:
			err = fault.New(fault.NotApplied, "the page gave up %s before its answer came", errand.Request).WithNext("see on the site whether it took effect")
		case !errand.Failed() || e.flow.expectsRefusal(errand.Step, reached):
			continue
		case errand.Writes() && errand.Status == http.StatusInternalServerError:
			err = turnedDown("the server failed, and may have done a part of the work first: %s", errand.Request)
		case errand.Writes():
			err = turnedDown("the server turned it down: %s", errand.Request)
		default:
			err = turnedDown("the page did not load: %s", errand.Request)
		}
		err.Acted = true
		return errand.Step, err
	}
	return 0, nil
}

func turnedDown(format string, args ...any) *fault.Error {
	err := fault.New(fault.NotApplied, format, args...).WithNext("if that is expected, put try before the step, and a wait --text for the refusal after it")
	err.Acted = true
	return err
}

// taken names the last write that the server may have acted on, or is "".
func (e evidence) taken() string {
	for _, errand := range slices.Backward(e.errands()) {
		if errand.MayBeTaken() && (!errand.Aside || e.flow.Steps[errand.Step].presses()) {
			return errand.Request.String()
		}
	}
	if e.onSocket {
		return "a message on a WebSocket"
	}
	return ""
}

// warnings name the failed writes that fail no step, because they may be a tracker's.
func (e evidence) warnings() (lines []string) {
	for _, errand := range e.errands() {
		if line := "not counted, as it went to another site or came with the page: " + errand.Request.String(); errand.Aside && errand.Failed() && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines[:min(len(lines), 3)]
}

func (s Step) waits() bool { return s.command.Kind == guard.Wait }

// presses reports whether the step gives input that could send something.
func (s Step) presses() bool { return !s.command.ReadOnly && !s.command.Harmless }

// expectsRefusal is for format 1, in which a wait for a text after a step says what the answer must be, whatever its status.
func (f *Flow) expectsRefusal(step, reached int) bool {
	for i := step + 1; f.version == 1 && i < reached && f.Steps[i].waits(); i++ {
		var wait struct{ Text, Target, State string }
		_ = json.Unmarshal(f.Steps[i].args, &wait) // they were bound to such fields
		byText := wait.Text != "" || strings.Contains(wait.Target, "text=") || strings.Contains(wait.Target, ":has-text(") || strings.HasPrefix(wait.Target, "@")
		if byText && !f.Steps[i].Optional && wait.State != "hidden" && wait.State != "detached" {
			return true
		}
	}
	return false
}
