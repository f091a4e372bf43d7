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

// sessionName is the only session there is. Named tabs do what sessions do in other tools.
const sessionName = "main"

type sessionResult struct {
	Session string `json:"session"`
}

func (r sessionResult) Text() string { return r.Session }

func sessionCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "session", Topic: command.Manage, Summary: "Print the name of the one session, main."},
		func(context.Context, *cli.App, struct{}) (command.Result, error) {
			return sessionResult{sessionName}, nil
		})
}

type sessionList struct {
	Sessions []string `json:"sessions"`
}

func (r sessionList) Text() string {
	if len(r.Sessions) == 0 {
		return "No active sessions"
	}
	return "Active sessions:\n→ " + sessionName
}

func sessionListCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "session list", Topic: command.Manage, Summary: "List that session if the daemon is running."},
		func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
			running, err := app.Daemon.Probe(ctx)
			if err != nil {
				return nil, err
			}
			if running == nil {
				return sessionList{[]string{}}, nil
			}
			return sessionList{[]string{sessionName}}, nil
		})
}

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
			if running == nil || command.Find("status") == nil {
				return result, nil
			}
			reply, err := app.Caller.Call(ctx, app.Request("status", nil))
			result.Browser, result.browserText = reply.Data, reply.Text
			for _, note := range reply.Notes {
				app.Note(note)
			}
			return result, err
		})
}
