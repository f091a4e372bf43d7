package command

import (
	"context"
	"time"

	"skeg/internal/guard"
)

// replayCommands serve the runner of flows.
func replayCommands() []*Command {
	spec := func(name, summary string) Spec {
		return Spec{Name: name, Topic: Flows, Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, Hidden: true, Unlogged: true, Summary: summary}
	}
	return []*Command{
		define(spec("__errands", "List the writes and page loads of this name's tabs."), listErrands),
		define(spec("__hold", "Wait until the caller cancels or dies, and then close this name's tabs."), holdTabs),
		define(Spec{
			Name: "__release", Topic: Flows, Kind: guard.Housekeeping, Scope: OnBrowser, ReadOnly: true, Hidden: true, Summary: "Close this name's tabs.",
		}, releaseTabs),
	}
}

// ErrandsArgs are as for page.Tab.Errands.
type ErrandsArgs struct {
	Forget   bool          `json:"forget,omitempty"`
	Step     int           `json:"step,omitempty"`
	Linger   time.Duration `json:"linger,omitempty"`
	Patience time.Duration `json:"patience,omitempty"`
}

func listErrands(ctx context.Context, c *Call, args ErrandsArgs) (Told, error) {
	byTab := Fields{}
	if b := c.Manager.Running(); b != nil {
		for _, t := range b.TabsOf(c.Name) {
			if args.Forget {
				t.ForgetErrands()
			}
			linger := args.Linger
			if t != b.Current(c.Name) {
				linger = 0
			}
			byTab[t.ID] = t.Errands(ctx, args.Step, linger, args.Patience)
		}
	}
	return Told{Value: byTab}, ctx.Err()
}

func releaseTabs(ctx context.Context, c *Call, _ none) (Told, error) {
	const limit = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	if b := c.Manager.Running(); b != nil {
		return Told{}, b.ReleaseAll(ctx, c.Name)
	}
	return Told{}, nil
}

func holdTabs(ctx context.Context, c *Call, _ none) (Told, error) {
	<-ctx.Done()
	return releaseTabs(ctx, c, none{})
}
