package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/httpapi"
	"skeg/internal/trust"
)

type serveArgs struct {
	Port *int   `json:"port,omitempty" flag:"port" jsonschema:"the port, or 0 for a free one; by default API_PORT, or 3456"`
	Host string `json:"host,omitempty" flag:"host" jsonschema:"the address to listen on; any but loopback needs SKEG_TOKEN"`
}

func apiCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "api", Topic: command.Manage, Summary: "Serve the HTTP API for a browser that is already running.",
		Details: "That is the daemon's browser, or the one on CDP_PORT or --cdp. skeg start also starts one.",
	}, func(ctx context.Context, app *cli.App, args serveArgs) (command.Result, error) {
		launch := app.Settings.Launch
		if !browserHealth(ctx, app).Connected && launch.CDP == "" && !launch.AutoConnect && !debugPortAnswers(ctx, launch) {
			return nil, fault.New(fault.NoBrowser, "Chrome not running").
				WithNext("%s start, or set CDP_PORT to the debugging port of your own browser", app.Program)
		}
		return nil, serveAPI(ctx, app, args)
	})
}

// serveAPI takes the port first, so that a second server fails before it touches the browser.
func serveAPI(ctx context.Context, app *cli.App, args serveArgs) error {
	listener, err := trust.Listen(args.Host, *cmp.Or(args.Port, &app.Settings.APIPort), app.Settings.Token)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := ensureBrowser(ctx, app); err != nil {
		return err
	}
	server := &httpapi.Server{Caller: app.Caller, Base: app.Request("", nil), DaemonRuns: func(ctx context.Context) bool { return daemonRuns(ctx, app) }}
	server.Base.NavDelay, server.Base.DelayLoopback = app.Settings.NavDelay, app.Settings.DelayLoopback
	address := addressOf(listener)
	fmt.Fprintln(app.Stdout, "Serving the HTTP API on", address)
	app.Say("The reference is at %s/docs. Ctrl+C stops the API, and leaves the browser running.", address)
	return serveGuarded(ctx, app, listener, server)
}

func serveGuarded(ctx context.Context, app *cli.App, listener net.Listener, handler http.Handler) error {
	return httpapi.Serve(ctx, listener, trust.Guard(handler, trust.Policy{Token: app.Settings.Token, Origins: app.Settings.Origins}))
}

func addressOf(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.Equal(net.IPv4(127, 0, 0, 1)) {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + listener.Addr().String()
}

func startCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "start", Topic: command.Manage, Summary: "Start the browser, and serve the HTTP API until Ctrl+C.",
		Details: "It serves surfagent's routes, every command under /v1, and their reference at /docs. The browser outlives it.",
	}, func(ctx context.Context, app *cli.App, args serveArgs) (command.Result, error) {
		return nil, serveAPI(ctx, app, args)
	})
}
