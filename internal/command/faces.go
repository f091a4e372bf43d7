package command

import (
	"context"

	"skeg/internal/guard"
)

// helper defines a hidden command. Faces do all that they can with the public ones, where the user's guards apply by name.
func helper[A, R any](spec Spec, run func(context.Context, *Call, A) (R, error)) *Command {
	spec.Hidden = true
	return define(spec, func(ctx context.Context, c *Call, args A) (Told, error) {
		value, err := run(ctx, c, args)
		return Told{Value: value}, err
	})
}

// Health is the result of face-health.
type Health struct {
	Connected bool `json:"connected"`
	Tabs      int  `json:"tabs"`
}

// faceCommands look after tabs for the HTTP API and MCP.
func faceCommands() []*Command {
	return []*Command{
		helper(Spec{Name: "face-health", Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, Unlogged: true}, func(_ context.Context, c *Call, _ none) (Health, error) {
			if b := c.Manager.Running(); b != nil {
				return Health{true, len(b.Tabs())}, nil
			}
			return Health{}, nil
		}),
		helper(Spec{Name: "face-start", Kind: guard.Housekeeping, Scope: OnBrowser, ReadOnly: true, Unlogged: true}, func(ctx context.Context, c *Call, _ none) (none, error) {
			if len(c.Browser.Tabs()) > 0 {
				return none{}, nil
			}
			return none{}, c.Browser.KeepOpen(ctx)
		}),
		helper(Spec{Name: "face-leave", Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true}, func(ctx context.Context, c *Call, _ none) (none, error) {
			if b := c.Manager.Running(); b != nil {
				return none{}, b.Leave(ctx, c.Name)
			}
			return none{}, nil
		}),
	}
}
