package flow

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// propose gives the step as it would be for the control that is nearest to the one it lacks. ok is false if none is near.
func (r *run) propose(ctx context.Context, step Step) (mended Step, ok bool) {
	var fields map[string]any
	_ = json.Unmarshal(step.args, &fields) // they have been bound
	target, _ := fields["target"].(string)
	parsed, err := selector.Parse(target)
	if err != nil || len(parsed.Steps) != 1 || parsed.Steps[0].Kind != selector.Role {
		return step, false
	}
	var page struct{ Refs map[string]snapshot.Ref }
	reply, err := r.call(ctx, "snapshot", json.RawMessage(`{"interactive":true,"all":true}`))
	if err != nil || json.Unmarshal(reply.Data, &page) != nil {
		return step, false
	}
	wanted := parsed.Steps[0]
	role, name, found := nearest(wanted.Source, *wanted.Text, slices.Collect(maps.Values(page.Refs)))
	if !found {
		return step, false
	}
	// The row stays, because another row is another record.
	fields["target"] = selector.Locator(role, escape(name), wanted.Row)
	args, _ := command.Marshal(fields) // it has just been decoded
	words, err := commandLine(engine.Request{Command: step.command.Name, Args: args, Timeout: step.timeout})
	step.args, step.Text = args, grammar.Join(words)
	return step, err == nil
}

// nearest prefers the same name in another role, then a slip of the name, then the most words in common, then the role's only control.
func nearest(role, name string, controls []snapshot.Ref) (nearRole, nearName string, found bool) {
	words := strings.Split(Name(name), "_")
	best, tied := 0, false
	for _, control := range controls {
		score := 0
		switch {
		case strings.Contains(name, "${") || (control.Role == role && control.Name == name): // it is the row that is missing
			return "", "", false
		case control.Name == "":
		case Name(control.Name) == Name(name):
			score = 1000
		case control.Role != role:
		case fault.Nearest(name, []string{control.Name}) != "":
			score = 100
		default:
			score = 1 + len(words) - len(without(words, strings.Split(Name(control.Name), "_")))
		}
		if score > best {
			best, tied, nearRole, nearName = score, false, control.Role, control.Name
		} else if score == best && (control.Role != nearRole || control.Name != nearName) {
			tied = true
		}
	}
	return nearRole, nearName, best > 0 && !tied
}

// With is the flow's text with these steps in the place of their lines.
func (f *Flow) With(mended []Step) string {
	lines := strings.Split(f.text, "\n")
	for _, step := range mended {
		old := lines[step.Line-1]
		lines[step.Line-1] = old[:len(old)-len(strings.TrimLeft(old, " \t"))] + step.Text
	}
	return strings.Join(lines, "\n")
}
