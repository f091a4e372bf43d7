package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"skeg/internal/agent"
	"skeg/internal/cli"
	"skeg/internal/command"
)

type doArgs struct {
	Task string `json:"task" arg:"TASK…" jsonschema:"what to do, in plain words"`
}

type doResult struct{ agent.Outcome }

func (r doResult) Text() string { return r.Answer }

func doCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "do", Topic: command.Converse, Summary: "Have a model carry out a task in the browser, and print its answer.",
		Details: "It needs MISTRAL_API_KEY, in the environment or in .env, or else SKEG_MODEL_URL and SKEG_MODEL. Steps go to stderr. " +
			"Before it buys, sends or deletes it asks, and reads the answer from standard input; no answer means no.",
		Examples: []string{`do "search Wikipedia for tides and tell me what causes them"`},
	}, func(ctx context.Context, app *cli.App, args doArgs) (command.Result, error) {
		browsing, _, err := newAgent(app, func(reason string) { app.Say("⚠ %s", reason) })
		if err != nil {
			return nil, err
		}
		outcome, err := browsing.Do(ctx, &console{app: app}, args.Task)
		if err != nil {
			return nil, app.FailPartly(outcome, err)
		}
		return doResult{outcome}, nil
	})
}

// newAgent makes the agent of do, chat and voice. A missing model is an error only once one is needed.
func newAgent(app *cli.App, retrying func(reason string)) (*agent.Agent, agent.Setup, error) {
	base := app.Request("", nil)
	setup, err := agent.LoadSetup(base.Dir)
	if err != nil {
		return nil, setup, err
	}
	setup.Retrying = retrying
	browsing := &agent.Agent{Browser: app.Caller, Base: base, MaxSteps: setup.MaxSteps}
	browsing.Model, browsing.NoModel = setup.NewModel()
	return browsing, setup, nil
}

// console is the person behind standard input, who is asked one thing at a time.
type console struct {
	app   *cli.App
	lines <-chan string
	// said is held back until a step shows that it was narration, because the answer goes to stdout.
	said []string
}

func (c *console) Say(sentence string) { c.said = append(c.said, sentence) }

func (c *console) narrate() {
	if len(c.said) > 0 {
		c.app.Say("%s", strings.Join(c.said, " "))
	}
	c.said = nil
}

func (c *console) Show(step agent.Step) {
	c.narrate()
	c.app.Say("%s", stepLine(step.Title, step.Result, step.Failure != ""))
}

func stepLine(title, result string, failed bool) string {
	if !failed {
		return "✓ " + title
	}
	cause, _, _ := strings.Cut(strings.TrimPrefix(result, "Failed: "), "\n")
	return "✗ " + title + ": " + cause
}

func (c *console) Ask(ctx context.Context, question string) (string, error) {
	c.narrate()
	fmt.Fprintln(c.app.Stderr, question, "(yes or no)") // with --json too, since it waits for an answer
	return c.next(ctx)
}

func (*console) Yield(ctx context.Context) error { return ctx.Err() }

// next returns the next line that is not blank, or io.EOF.
func (c *console) next(ctx context.Context) (string, error) {
	if c.lines == nil {
		c.lines = readLines(c.app.Stdin)
	}
	select {
	case line, open := <-c.lines:
		if !open {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// readLines reads in a goroutine that lasts as long as the process, because a read cannot be interrupted.
func readLines(input io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReader(input)
		for err := error(nil); err == nil; {
			var line string
			line, err = reader.ReadString('\n')
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line != "" {
				lines <- line
			}
		}
	}()
	return lines
}
