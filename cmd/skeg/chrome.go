package main

import (
	"cmp"
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
)

const usualDebugPort = 9222

func chromeCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "chrome", Topic: command.Manage, Summary: "Start the browser with a debugging port, and return.",
		Details: "The port is CDP_PORT, or 9222. Any program on this machine can drive the browser through it.",
	}, func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
		launch := &app.Settings.Launch
		launch.DebugPort = cmp.Or(launch.DebugPort, usualDebugPort)
		if err := ensureBrowser(ctx, app); err != nil {
			return nil, err
		}
		if !debugPortAnswers(ctx, *launch) {
			return told(fields{}, "✓ Chrome is already running, without a debugging port"), nil
		}
		return told(fields{"port": launch.DebugPort}, "✓ Chrome is running, with its debugging port on %d", launch.DebugPort), nil
	})
}
