package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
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
