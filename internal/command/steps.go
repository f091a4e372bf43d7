package command

import (
	"context"
	"encoding/json"

	"skeg/internal/page"
)

// Place is a tab, and perhaps the id of a frame in it.
type Place struct {
	Tab   *page.Tab
	Frame string
}

// Steps runs the parts of a command that has taken its tab's turn by itself. Each is guarded, limited and logged as a call is.
type Steps interface {
	// Run runs a command of the table, and gives its data.
	Run(ctx context.Context, at Place, name string, args json.RawMessage) (json.RawMessage, error)
	// Do runs a function in the same way. The log keeps the facts of its value, if that is a Result.
	Do(ctx context.Context, at Place, spec Spec, run func(context.Context) (any, error)) error
}

// Composite defines a command outside the table that does the work of some in it. The guards judge it as each
// that does names, before its first step, so that it is refused or held whole.
func Composite[A any](spec Spec, does func(A) []string, run func(context.Context, *Call, A) (any, error)) *Command {
	c := helper(spec, run)
	c.does = func(args any) []string { return does(*args.(*A)) }
	return c
}

// Part is a step that the log shows with this call's arguments.
func (b *Bound) Part(spec Spec, run func(context.Context) (any, error)) *Bound {
	part := &Command{Spec: spec, Params: b.Params, run: func(ctx context.Context, _ *Call, _ any) (Result, error) {
		value, err := run(ctx)
		if result, ok := value.(Result); ok {
			return result, err
		}
		return Told{}, err
	}}
	return &Bound{Command: part, Fields: b.Fields, Needs: Needs{Action: spec.action(), Acts: !spec.ReadOnly}}
}
