package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"skeg/internal/chrome"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/output"
)

type installArgs struct {
	WithDeps bool `json:"withDeps,omitempty" flag:"with-deps,d" jsonschema:"first install the Linux libraries that it needs, with sudo"`
}

func installCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "install", Topic: command.Manage, Summary: "Download Chrome for Testing. It is not needed where a browser is installed.",
		Details: "That copy is used with --bundled, and wherever Google Chrome is absent. An interrupted download leaves nothing behind.",
	}, func(ctx context.Context, app *cli.App, args installArgs) (command.Result, error) {
		if args.WithDeps {
			if err := installLibraries(ctx, app); err != nil {
				return nil, err
			}
		}
		bar := progressBar{app: app, redraw: output.IsTerminal(app.Stderr) && !app.Settings.JSON, shown: -1}
		release, err := chrome.Install(ctx, app.Layout, app.Settings.InstallURL, bar.show)
		if bar.redraw && bar.shown >= 0 {
			fmt.Fprintln(app.Stderr)
		}
		if err != nil {
			return nil, err
		}
		if release.Trouble != nil {
			app.Warn(release.Trouble.Error())
		}
		if !release.Downloaded {
			return told(release, "✓ Chrome for Testing %s is already installed\n  %s", release.Version, release.Path), nil
		}
		return told(release, "✓ Installed Chrome for Testing %s\n  %s", release.Version, release.Path), nil
	})
}

func installLibraries(ctx context.Context, app *cli.App) error {
	commands, err := chrome.LibraryCommands()
	for _, words := range commands {
		app.Say("Running: %s", grammar.Join(words))
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = app.Stdin, app.Stderr, app.Stderr
		if err := cmd.Run(); err != nil {
			return fault.New(fault.NoBrowser, "cannot install the browser's libraries: %w", err).WithNext("run this yourself: %s", grammar.Join(words))
		}
	}
	return err
}

// progressBar redraws one line on a terminal, and elsewhere prints a line for each quarter.
type progressBar struct {
	app    *cli.App
	redraw bool
	shown  int64
}

func (b *progressBar) show(version string, done, total int64) {
	const width, megabyte = 24, 1 << 20
	line, step := fmt.Sprintf("Downloading Chrome for Testing %s  %d MB", version, done/megabyte), done/megabyte
	if !b.redraw {
		step /= 50
	}
	if total > 0 {
		filled := int(width * done / total)
		line += fmt.Sprintf("  [%s%s] %d%%", strings.Repeat("█", filled), strings.Repeat("·", width-filled), 100*done/total)
		if step = 100 * done / total; !b.redraw {
			step /= 25
		}
	}
	switch {
	case step == b.shown:
	case b.redraw:
		fmt.Fprint(b.app.Stderr, "\r"+line)
	default:
		b.app.Say("%s", line)
	}
	b.shown = step
}
