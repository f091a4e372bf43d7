package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skeg/internal/agent/model"
	"skeg/internal/fault"
)

// action is one use of a tool.
type action struct {
	*run
	tool *tool
	// name and raw are the call as the history keeps it: valid, even if the model's was not.
	name    string
	raw     json.RawMessage
	invalid error
	// given is raw without the narration.
	given json.RawMessage
	title string
	// narration goes with the action, and unsaid is the part of it that is yet to be spoken.
	narration, unsaid string
	// sent is set once anything may have reached the page.
	sent   bool
	caveat string
	// picture goes to the model with the result.
	picture []byte
	// agreed is the yes that the next command is held to.
	agreed *agreement
}

func newAction(r *run, call model.Function, spoken string) *action {
	a := &action{run: r, name: call.Name, raw: json.RawMessage(cmp.Or(strings.TrimSpace(call.Arguments), "{}")), title: call.Name}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(a.raw, &fields); err != nil || fields == nil {
		a.invalid = fault.New(fault.BadArgument, "the arguments are not a JSON object: %s", clip(call.Arguments, 80))
		a.raw = json.RawMessage("{}")
	}
	_ = json.Unmarshal(fields["say"], &a.unsaid) // narration is optional
	a.narration = cmp.Or(spoken, a.unsaid)
	if spoken != "" {
		a.unsaid = ""
	}

	at := slices.IndexFunc(tools(), func(t *tool) bool { return t.Name == call.Name })
	if at < 0 {
		a.name, a.title = "unknown", fmt.Sprintf("use %q", clip(call.Name, 40))
		a.invalid = fault.New(fault.UnknownCommand, "there is no tool %q; use one of those offered, or reply in plain text", clip(call.Name, 40))
		return a
	}
	delete(fields, "say")
	a.tool = tools()[at]
	a.given, _ = json.Marshal(fields) // it has just been decoded
	return a
}

func (a *action) perform(ctx context.Context) (string, error) {
	if a.invalid != nil {
		return "", a.invalid
	}
	if a.numbered {
		a.numbered = false
		_, _ = a.call(ctx, "marks", args{Show: new(false)}) // if the page cannot be reached, the action will say so
	}
	return a.tool.run(ctx, a, a.given)
}

// aim names the action after its control, and returns the control.
func (a *action) aim(ctx context.Context, verb string, target ref) (control, error) {
	a.title = verb + " " + target.target()
	c, err := a.describe(ctx, target.target())
	if err == nil {
		a.title = verb + " " + c.String()
	}
	return c, err
}

// do starts the narration and runs a command beside it.
func (a *action) do(ctx context.Context, command string, with any) (string, error) {
	if err := a.person.Yield(ctx); err != nil {
		return "", err
	}
	sentences := model.Sentences{Emit: a.person.Say}
	sentences.Write(a.unsaid)
	sentences.Flush()
	a.unsaid = ""

	reply, err := a.callAsAgreed(ctx, command, with)
	a.sent = a.sent || err == nil || fault.From(err).Acted
	if err != nil {
		return "", err
	}
	a.caveat = caveatOf(reply.Data)
	return replyText(reply) + a.follow(ctx, reply.Data), nil
}

// follow moves to the tab that an action opened. A page that opens several gets none of them shown.
func (a *action) follow(ctx context.Context, data json.RawMessage) string {
	var result struct {
		Effect struct{ NewTabs []struct{ TabID string } }
	}
	if json.Unmarshal(data, &result) != nil || len(result.Effect.NewTabs) != 1 {
		return ""
	}
	id := result.Effect.NewTabs[0].TabID
	if _, err := a.call(ctx, "tab", args{Tab: id}); err != nil {
		return "\nStayed in this tab: " + fault.From(err).Message
	}
	return "\nSwitched to the new tab " + id + "."
}
