package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
)

func killCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "kill", Topic: command.Manage, Summary: "End the daemon and its browser. For people: it closes every agent's tabs.",
		Details: "It returns when the browser has saved its profile, so logins are kept. A browser that skeg attached to stays open.",
	}, kill)
}

// kill prints its words on stderr, where scripts expect them.
func kill(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
	killed, err := app.Daemon.Kill(ctx)
	if err != nil {
		return nil, err
	}
	if !killed {
		app.Say("No running daemons found")
		return told(fields{"killed": 0}, ""), nil
	}
	app.Say("✓ Killed 1 daemon process(es)")
	return told(fields{"killed": 1}, ""), nil
}

type closeArgs struct {
	All bool `json:"all,omitempty" flag:"all" jsonschema:"do what kill does"`
}

func closeCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "close", Aliases: []string{"quit", "exit"}, Topic: command.Manage,
		Summary: "Refused, because other agents share the browser. See tab close and kill.",
	}, func(ctx context.Context, app *cli.App, args closeArgs) (command.Result, error) {
		if args.All {
			return kill(ctx, app, struct{}{})
		}
		return nil, fault.New(fault.Refused, "Cannot close browser via CLI. Other agents share it: tab close ends one tab, and kill ends them all").
			WithNext("leave it running, or skeg tab close")
	})
}
