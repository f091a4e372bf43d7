package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/mcp"
	"skeg/internal/output"
	"skeg/internal/trust"
)

type mcpArgs struct {
	Tools string `json:"tools,omitempty" flag:"tools" jsonschema:"more tools than the default ones, separated by commas, or all"`
	Port  *int   `json:"port,omitempty" flag:"port" jsonschema:"serve streamable HTTP on this port, or 0 for a free one, in place of stdio"`
	Host  string `json:"host,omitempty" flag:"host" jsonschema:"with --port, the address to listen on; any but loopback needs SKEG_TOKEN"`
}

func mcpCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "mcp", Topic: command.Manage, Summary: "Serve the browser to an MCP client.",
		Details: "Each client gets a tab of its own, which is closed when it leaves. With --tabname, all use that tab, and it stays.",
	}, func(ctx context.Context, app *cli.App, args mcpArgs) (command.Result, error) {
		given := mcp.Config{Caller: app.Caller, Daemon: app.Daemon, Base: app.Request("", nil), Settings: app.Settings, Say: app.Say}
		server, err := mcp.New(given, strings.Split(args.Tools, ","))
		switch {
		case err != nil:
			return nil, err
		case args.Port != nil:
			return nil, serveMCP(ctx, app, server, args)
		case args.Host != "":
			return nil, fault.New(fault.BadArgument, "--host needs --port").WithNext("skeg mcp --help")
		}
		if output.IsTerminal(app.Stdin) {
			app.Say("Waiting for an MCP client on standard input. Put this command in the client's settings; Ctrl+C stops it.")
		}
		// A client that has died must not take this process with it before its tab is closed.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
		return nil, server.ServeStdio(ctx, app.Stdin, app.Stdout)
	})
}

func serveMCP(ctx context.Context, app *cli.App, server *mcp.Server, args mcpArgs) error {
	listener, err := trust.Listen(args.Host, *args.Port, app.Settings.Token)
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Fprintln(app.Stdout, "Serving MCP on", addressOf(listener)+"/mcp")
	return serveGuarded(ctx, app, listener, server.Handler())
}
