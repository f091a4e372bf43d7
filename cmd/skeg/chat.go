package main

import (
	"context"
	"errors"
	"io"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/output"
	"skeg/internal/voice"
)

func chatCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "chat", Topic: command.Converse, Summary: "Browse by typing requests, one a line.",
		Details: `Simple ones, such as "scroll down", "go back" and "click Sign in", need no model and no key. ` +
			"At a terminal a new line interrupts the last. From a pipe the lines run in turn, and the status is 1 if any failed.",
		Examples: []string{"chat"},
	}, func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
		if output.IsTerminal(app.Stdin) && !app.Settings.JSON {
			return nil, chatLive(ctx, app)
		}
		return nil, chatInTurn(ctx, app)
	})
}

// chatLive is a voice conversation without the sound.
func chatLive(ctx context.Context, app *cli.App) error {
	browsing, _, err := newAgent(app)
	if err != nil {
		return err
	}
	app.Say(`Type a request, such as "go to example.com" or "help". A new line interrupts, and Ctrl+D quits.`)
	conversation := voice.Start(voice.Parts{Agent: browsing, Show: func(event voice.Event) {
		if event.Kind != voice.State && event.Kind != voice.Heard {
			printEvent(app, event)
		}
	}})
	defer conversation.Close()
	person := &console{app: app}
	for {
		line, err := person.next(ctx)
		if err != nil {
			return nil // Ctrl+C and Ctrl+D are the ways out
		}
		conversation.Type(line)
	}
}

func chatInTurn(ctx context.Context, app *cli.App) error {
	browsing, _, err := newAgent(app)
	if err != nil {
		return err
	}
	var status error
	person := &console{app: app}
	for {
		person.said = nil
		line, err := person.next(ctx)
		if errors.Is(err, io.EOF) {
			return status
		} else if err != nil {
			return fault.New(fault.Canceled, "interrupted")
		}
		outcome, err := browsing.Hear(ctx, person, line)
		printed := app.Report(command.Spec{}, told(outcome, "%s", outcome.Answer), err)
		if err == nil && printed != nil {
			return printed
		} else if err != nil {
			if status = cli.ErrReported; !errors.Is(printed, cli.ErrReported) {
				app.PrintError(err)
			}
		}
	}
}
