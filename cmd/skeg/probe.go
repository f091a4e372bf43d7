package main

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strconv"
	"time"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
)

// ensureBrowser starts the browser, or attaches to one, unless the daemon has it already.
func ensureBrowser(ctx context.Context, app *cli.App) error {
	reply, err := app.Caller.Call(ctx, app.Request("face-start", nil))
	for _, note := range reply.Notes {
		app.Warn(note)
	}
	return err
}

func daemonRuns(ctx context.Context, app *cli.App) bool {
	running, _ := app.Daemon.Probe(ctx) // one that cannot be reached is of no use either
	return running != nil
}

// browserHealth starts nothing.
func browserHealth(ctx context.Context, app *cli.App) (health command.Health) {
	if daemonRuns(ctx, app) {
		_, _ = app.Call(ctx, "face-health", nil, &health) // a daemon that fails is not healthy
	}
	return health
}

// debugPortAnswers tries only a port that the user has named.
func debugPortAnswers(ctx context.Context, launch config.Launch) bool {
	if launch.DebugPort == 0 {
		return false
	}
	address := net.JoinHostPort(cmp.Or(launch.DebugHost, "127.0.0.1"), strconv.Itoa(launch.DebugPort))
	return fetch(ctx, "http://"+address+"/json/version", "", nil)
}

// fetch reports whether a GET is answered with 200, and decodes the JSON unless into is nil.
func fetch(ctx context.Context, address, token string, into any) bool {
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
	return reply.StatusCode == http.StatusOK && (into == nil || json.NewDecoder(reply.Body).Decode(into) == nil)
}
