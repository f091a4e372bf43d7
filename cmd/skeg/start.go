package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
)

func startCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "start", Topic: command.Manage, Summary: "Start the browser, and serve the HTTP API until Ctrl+C.",
		Details: "It serves surfagent's routes, every command under /v1, and their reference at /docs. The browser outlives it.",
	}, func(ctx context.Context, app *cli.App, args serveArgs) (command.Result, error) {
		return nil, serveAPI(ctx, app, args)
	})
}
