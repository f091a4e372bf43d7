package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
)

const usualDebugPort = 9222

type chromeResult struct {
	// Port is absent if the browser was already running without one.
	Port int `json:"port,omitempty"`
}

func (r chromeResult) Text() string {
	if r.Port == 0 {
		return "✓ Chrome is already running, without a debugging port"
	}
	return fmt.Sprintf("✓ Chrome is running, with its debugging port on %d", r.Port)
}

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
			return chromeResult{}, nil
		}
		return chromeResult{launch.DebugPort}, nil
	})
}

// debugPortAnswers tries only a port that the user has named.
func debugPortAnswers(ctx context.Context, launch config.Launch) bool {
	if launch.DebugPort == 0 {
		return false
	}
	address := net.JoinHostPort(cmp.Or(launch.DebugHost, "127.0.0.1"), strconv.Itoa(launch.DebugPort))
	return fetch(ctx, "http://"+address+"/json/version", "", func(*http.Response) bool { return true })
}

// fetch reports whether a GET is answered with 200 and a reply that passes the test.
func fetch(ctx context.Context, address, token string, passes func(*http.Response) bool) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return false
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := (&http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	return reply.StatusCode == http.StatusOK && passes(reply)
}
