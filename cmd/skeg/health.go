package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
)

type healthResult struct {
	Browser            bool `json:"browser"`
	API                bool `json:"api"`
	Tabs               int  `json:"tabCount"`
	debugPort, apiPort int
}

// Text has surfagent's lines, which scripts match. They name a port even when skeg uses a pipe.
func (r healthResult) Text() string {
	switch browser := fmt.Sprintf("Chrome CDP (port %d): ", r.debugPort); {
	case !r.Browser:
		return browser + "not running"
	case !r.API:
		return fmt.Sprintf("%sconnected\nAPI (port %d): not running", browser, r.apiPort)
	default:
		return fmt.Sprintf("%sconnected\nAPI (port %d): ok — %d tabs", browser, r.apiPort, r.Tabs)
	}
}

func healthCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "health", Topic: command.Manage, Summary: "Say whether the browser and the HTTP API are up, and fail if either is not.",
	}, func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
		settings := app.Settings
		result := healthResult{debugPort: cmp.Or(settings.Launch.DebugPort, usualDebugPort), apiPort: settings.APIPort}
		if result.Browser = browserHealth(ctx, app).Connected || debugPortAnswers(ctx, settings.Launch); !result.Browser {
			return result, fault.New(fault.NoBrowser, "Chrome not running").WithNext("%s start", app.Program)
		}
		result.API = fetch(ctx, fmt.Sprintf("http://127.0.0.1:%d/health", settings.APIPort), settings.Token, func(reply *http.Response) bool {
			var health struct {
				Status   string
				TabCount int
			}
			err := json.NewDecoder(reply.Body).Decode(&health)
			result.Tabs = health.TabCount
			return err == nil && health.Status == "ok"
		})
		if !result.API {
			return result, fault.New(fault.Daemon, "the HTTP API does not answer").WithNext("%s api", app.Program)
		}
		return result, nil
	})
}
