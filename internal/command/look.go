package command

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"skeg/internal/fault"
)

// lookField is an argument that no struct has: every command that can lead to a new page takes it.
const lookField = "look"

func (s Spec) takesLook() bool {
	return !s.Hidden && (s.Topic == Navigate || (s.Topic == Act && !s.ReadOnly))
}

func lookParam() Param {
	return Param{
		Name: lookField, Type: reflect.TypeFor[bool](), Flags: []string{lookField},
		Help: "add the brief snapshot if a new page has come", Tool: "add a new page's snapshot",
	}
}

// lookedResult is a result with the snapshot of the page that it led to.
type lookedResult struct {
	Result
	snapshot string
}

// Text leaves out what the snapshot says again: where the tab has gone, and the warnings about that page.
func (r lookedResult) Text() string {
	said := strings.Split(r.snapshot, "\n")
	if to := FactsOf(r.Result).Effect.Navigation; to != nil && strings.Contains(said[0], fmt.Sprintf(" %s (%d)", to.URL, to.Status)) {
		said = append(said, to.String(), to.URL, fmt.Sprintf("HTTP %d", to.Status))
	}
	lines := slices.DeleteFunc(strings.Split(r.Result.Text(), "\n"), func(line string) bool { return slices.Contains(said, strings.TrimSpace(line)) })
	return strings.Join(append(lines, r.snapshot), "\n")
}

// MarshalJSON adds one field to the result's own.
func (r lookedResult) MarshalJSON() ([]byte, error) {
	var fields map[string]json.RawMessage
	data, err := Marshal(r.Result)
	if err == nil {
		err = json.Unmarshal(data, &fields)
	}
	if err != nil {
		return nil, err
	}
	fields["snapshot"] = json.RawMessage(compact(r.snapshot))
	return Marshal(fields)
}

// With is the Spec by which to print a call with these arguments: a snapshot beside the result is page text.
func (s Spec) With(args json.RawMessage) Spec {
	var given struct{ Look bool }
	s.PageText = s.PageText || (json.Unmarshal(args, &given) == nil && given.Look)
	return s
}

// looking turns a call with --look into two steps, so that the guards judge the snapshot as one.
func (b *Bound) looking() (*Bound, error) {
	var wanted bool
	if given := b.Fields[lookField]; given == nil || !b.takesLook() {
		return b, nil
	} else if json.Unmarshal(given, &wanted) != nil {
		return b, b.misuse(fault.BadArgument, "field %q of %s must be of type bool", lookField, b.Name)
	} else if !wanted {
		return b, nil
	}
	action, both, spec := *b, *b, *b.Command
	action.Fields = maps.Clone(b.Fields)
	delete(action.Fields, lookField)
	both.Command, spec.Scope = &spec, InSteps
	spec.run = func(ctx context.Context, c *Call, _ any) (Result, error) {
		result, err := c.Series.Next(ctx, Step{Bound: &action})
		if err != nil || !cameToNewPage(result, b.Spec) {
			return result, err
		}
		seen, err := c.next(ctx, "snapshot", Fields{"brief": true, "budget": lookBudget})
		if err != nil { // the action has worked, and must not seem to have failed
			c.Note("no snapshot was taken: %s", fault.From(err).Message)
			return result, nil
		}
		return lookedResult{result, seen.Text()}, nil
	}
	return &both, nil
}

// lookBudget keeps an answer that nobody sized within what a model can take. What it cuts is counted.
const lookBudget = 4000

func cameToNewPage(result Result, spec Spec) bool {
	to := FactsOf(result).Effect.Navigation
	if clicked, ok := result.(clickResult); spec.Topic == Navigate || (ok && clicked.TabID != "") {
		return true
	}
	return to != nil && to.Error == ""
}
