package main

import (
	"context"

	"skeg/internal/agent"
	"skeg/internal/cli"
	"skeg/internal/command"
)

type doArgs struct {
	Task string `json:"task" arg:"TASK…" jsonschema:"what to do, in plain words"`
}

func doCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "do", Attended: true, Topic: command.Converse, Summary: "Have a model carry out a task in the browser, and print its answer.",
		Details: "It needs a key for Mistral, OpenAI, Anthropic, Gemini or OpenRouter, such as MISTRAL_API_KEY, in the environment or in .env, " +
			"or else SKEG_MODEL_URL and SKEG_MODEL. Steps go to stderr. " +
			"Before it buys, sends or deletes it asks, and reads the answer from standard input; no answer means no.",
		Examples: []string{`do "search Wikipedia for tides and tell me what causes them"`},
	}, func(ctx context.Context, app *cli.App, args doArgs) (command.Result, error) {
		browsing, _, err := newAgent(app)
		if err != nil {
			return nil, err
		}
		outcome, err := browsing.Do(ctx, &console{app: app}, args.Task)
		return told(outcome, "%s", outcome.Answer), err
	})
}

// newAgent makes the agent of do, chat and voice. A missing model is an error only once one is needed.
func newAgent(app *cli.App) (*agent.Agent, agent.Setup, error) {
	base := app.Request("", nil)
	setup, err := agent.LoadSetup(base.Dir)
	if err != nil {
		return nil, setup, err
	}
	setup.Retrying, setup.Waiting = app.Warn, func(progress string) { app.Say("%s", progress) }
	browsing := &agent.Agent{Browser: app.Caller, Base: base, MaxSteps: setup.MaxSteps}
	browsing.Model, browsing.NoModel = setup.NewModel()
	return browsing, setup, nil
}
