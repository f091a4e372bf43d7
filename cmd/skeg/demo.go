package main

import (
	"context"
	"fmt"
	"os"

	"skeg/internal/chrome"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/demo"
	"skeg/internal/fault"
)

type demoArgs struct {
	Serve bool `json:"serve,omitempty" flag:"serve" jsonschema:"only serve the site, until Ctrl+C"`
	Port  *int `json:"port,omitempty" flag:"port" jsonschema:"the site's port, or 0 for a free one; by default 4000, or a free one if that is taken"`
}

func demoCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "demo", Attended: true, Topic: command.Manage, Summary: "Take a short tour of a practice site, or serve the site to try commands on.",
		Details: "The tour prints each command with its real output. It has a browser and a profile of its own, and " +
			"removes them at the end. The site is part of this program and needs no network.",
		Examples: []string{"demo", "demo --serve"},
	}, runDemo)
}

func runDemo(ctx context.Context, app *cli.App, args demoArgs) (command.Result, error) {
	if app.Settings.JSON {
		return nil, fault.New(fault.BadArgument, "demo prints text for people, and has no JSON").WithNext("skeg demo --json=false")
	}
	site, err := serveDemo(app, args.Port)
	if err != nil {
		return nil, err
	}
	defer site.Close()
	fmt.Fprintln(app.Stdout, "Serving the practice site on", site.URL)
	if args.Serve {
		app.Say("Try this in another terminal: skeg open %s\nCtrl+C stops the site.", site.URL)
		<-ctx.Done()
		return nil, nil
	}

	// The tour's own directory has no browser that skeg installed, so the choice is made here.
	launch := app.Settings.Launch
	browser, err := chrome.Find(launch, app.Layout)
	if err != nil {
		return nil, err
	}
	launch.ExecutablePath = browser.Path
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := demo.Tour(ctx, site, program, launch, app.Stdout); err != nil {
		return nil, err
	}
	fmt.Fprintln(app.Stdout, "\nYour turn: skeg demo --serve keeps the site running, and skeg --help lists the commands.")
	return nil, nil
}

func serveDemo(app *cli.App, port *int) (*demo.Server, error) {
	if port != nil {
		return demo.Serve(*port)
	}
	if site, err := demo.Serve(demo.DefaultPort); err == nil {
		return site, nil
	}
	app.Say("Port %d is taken, so the site gets another.", demo.DefaultPort)
	return demo.Serve(0)
}
