package main

import (
	"cmp"
	"context"
	"fmt"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
)

func healthCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "health", Topic: command.Manage, Summary: "Say whether the browser and the HTTP API are up, and fail if either is not.",
	}, func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
		// The lines are surfagent's, which scripts match. They name a port even when skeg uses a pipe.
		settings, result := app.Settings, fields{"browser": false, "api": false, "tabCount": 0}
		browser := fmt.Sprintf("Chrome CDP (port %d):", cmp.Or(settings.Launch.DebugPort, usualDebugPort))
		if !browserHealth(ctx, app).Connected && !debugPortAnswers(ctx, settings.Launch) {
			return told(result, "%s not running", browser), fault.New(fault.NoBrowser, "Chrome not running").WithNext("%s start", app.Program)
		}
		var health struct {
			Status   string
			TabCount int
		}
		up := fetch(ctx, fmt.Sprintf("http://127.0.0.1:%d/health", settings.APIPort), settings.Token, &health) && health.Status == "ok"
		if result["browser"], result["api"], result["tabCount"] = true, up, health.TabCount; !up {
			return told(result, "%s connected\nAPI (port %d): not running", browser, settings.APIPort),
				fault.New(fault.Daemon, "the HTTP API does not answer").WithNext("%s api", app.Program)
		}
		return told(result, "%s connected\nAPI (port %d): ok — %d tabs", browser, settings.APIPort, health.TabCount), nil
	})
}
