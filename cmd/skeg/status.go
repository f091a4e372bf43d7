package main

import (
	"context"
	"strings"

	"skeg/internal/cli"
	"skeg/internal/command"
)

func statusCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "status", Topic: command.Manage, Summary: "Show the daemon and its browser, and start neither."},
		func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
			running, err := app.Daemon.Probe(ctx)
			if err != nil {
				return nil, err
			}
			if running == nil {
				return told(fields{"running": false, "base": app.Layout.Base}, "No daemon is running in %s", app.Layout.Base), nil
			}
			reply, err := app.Call(ctx, "status", nil, nil)
			return told(fields{"running": true, "base": app.Layout.Base, "daemon": running, "browser": reply.Data},
				"daemon: version %s, process %d, in %s", running.Version, running.PID, strings.TrimSpace(app.Layout.Base+"\n"+reply.Text)), err
		})
}
