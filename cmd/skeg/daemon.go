package main

import (
	"context"
	"os"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/viewer"
)

// openEngine makes what the daemon serves.
func openEngine(layout config.Layout, settings config.Settings) (daemon.Engine, error) {
	e := engine.New(layout)
	e.KeepGuards()
	e.KeepWork(layout)
	return viewer.Attach(e, layout, settings.StreamPort)
}

type daemonArgs struct {
	Base    string `json:"base" arg:"BASE" jsonschema:"the directory of the daemon's files"`
	Lasting string `json:"lasting,omitempty" arg:"LASTING" jsonschema:"the directory of the profiles, if it is another"`
	Runtime string `json:"runtime,omitempty" arg:"RUNTIME" jsonschema:"the directory where agent-browser-session may have profiles"`
}

func daemonCommand() *cli.Local {
	spec := command.Spec{Name: "daemon", Hidden: true, Summary: "Be the daemon. The first command that needs a browser runs this."}
	return cli.Define(spec, func(ctx context.Context, app *cli.App, args daemonArgs) (command.Result, error) {
		// The starter reads one line and leaves. A later write to its pipe would end this process.
		os.Stdout = os.Stderr
		layout := config.Layout{Base: args.Base, Lasting: args.Lasting, Runtime: args.Runtime}
		server := daemon.Server{
			Layout: layout, IdleTimeout: app.Settings.IdleTimeout, Ready: app.Stdout,
			Open: func() (daemon.Engine, error) { return openEngine(layout, app.Settings) },
		}
		app.Settings.JSON = false // a failure belongs in the log
		return nil, server.Serve(ctx)
	})
}
