package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
)

// sessionName is the only session there is. Named tabs do what sessions do in other tools.
const sessionName = "main"

func sessionCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "session", Topic: command.Manage, Summary: "Print the name of the one session, main."},
		func(context.Context, *cli.App, struct{}) (command.Result, error) {
			return told(fields{"session": sessionName}, sessionName), nil
		})
}

func sessionListCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "session list", Topic: command.Manage, Summary: "List that session if the daemon is running."},
		func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
			running, err := app.Daemon.Probe(ctx)
			if err != nil {
				return nil, err
			}
			if running == nil {
				return told(fields{"sessions": []string{}}, "No active sessions"), nil
			}
			return told(fields{"sessions": []string{sessionName}}, "Active sessions:\n→ "+sessionName), nil
		})
}
