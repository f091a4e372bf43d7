package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/daemon"
)

type statusResult struct {
	Running bool             `json:"running"`
	Base    string           `json:"base"`
	Daemon  *daemon.Identity `json:"daemon,omitempty"`
	// Browser is the result of the daemon's own status command.
	Browser     json.RawMessage `json:"browser,omitempty"`
	browserText string
}

func (r statusResult) Text() string {
	if !r.Running {
		return "No daemon is running in " + r.Base
	}
	return strings.TrimSpace(fmt.Sprintf("daemon: version %s, process %d, in %s\n%s", r.Daemon.Version, r.Daemon.PID, r.Base, r.browserText))
}

func statusCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "status", Topic: command.Manage, Summary: "Show the daemon and its browser, and start neither."},
		func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
			running, err := app.Daemon.Probe(ctx)
			if err != nil {
				return nil, err
			}
			result := statusResult{Running: running != nil, Base: app.Layout.Base, Daemon: running}
			if running == nil {
				return result, nil
			}
			reply, err := app.Call(ctx, "status", nil, nil)
			result.Browser, result.browserText = reply.Data, reply.Text
			return result, err
		})
}
