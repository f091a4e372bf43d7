package command

import (
	"context"
	"encoding/json"
	"time"

	"skeg/internal/guard"
)

// Series runs the steps of a command of scope InSteps. Each is guarded, limited and logged as a call is.
type Series interface {
	Next(ctx context.Context, step Step) (Result, error)
}

// Step is one call of a series. Timeout, if set, takes the place of the caller's.
type Step struct {
	*Bound
	Timeout time.Duration
}

// Args are the step's arguments.
func (s Step) Args() json.RawMessage {
	raw, _ := json.Marshal(s.Fields) // they have been decoded
	return raw
}

// next runs a command of the table as a step.
func (c *Call) next(ctx context.Context, name string, args Fields) (Result, error) {
	step, err := Find(name).Bind(json.RawMessage(compact(args)))
	if err != nil {
		return nil, err
	}
	return c.Series.Next(ctx, Step{Bound: step})
}

// peek is a step that looks at the page on behalf of a command which the guards have admitted.
func peek[V any](ctx context.Context, c *Call, name string, look func(context.Context, *Call) (V, error)) (value V, err error) {
	spec := Spec{Name: name, Kind: guard.Housekeeping, ReadOnly: true, Unlogged: true}
	step, err := helper(spec, func(ctx context.Context, c *Call, _ none) (_ none, err error) {
		value, err = look(ctx, c)
		return none{}, err
	}).Bind(nil)
	if err == nil {
		step.Needs.Command = "" // a policy that holds the command by name has done so already
		_, err = c.Series.Next(ctx, Step{Bound: step})
	}
	return value, err
}
