package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/output"
)

type batchArgs struct {
	Commands []string `json:"commands,omitempty" arg:"COMMAND…" jsonschema:"one command line each, in quotes"`
	Bail     bool     `json:"bail,omitempty" flag:"bail" jsonschema:"stop at the first failure"`
}

// batchEntry is one element of the array that batch prints with --json.
type batchEntry struct {
	Command []string        `json:"command"`
	Success bool            `json:"success"`
	Result  json.RawMessage `json:"result"`
	output.Outcome
}

// Batch is the command that runs several others.
func Batch() *Local {
	return Define(command.Spec{
		Name: "batch", Topic: command.Manage, Summary: "Run several commands in order.",
		Details: "With no COMMAND it reads standard input: a JSON array of argument arrays, or one command a line. " +
			"It goes on after a failure unless --bail is given, and exits with 1 if any command failed. " +
			"With --json it prints an array of {command, success, result, error}.",
		Examples: []string{`batch --bail "open localhost:4000" "snapshot -i"`},
	}, runBatch)
}

func runBatch(ctx context.Context, app *App, args batchArgs) (command.Result, error) {
	lines, err := app.batchLines(ctx, args.Commands)
	if err != nil {
		return nil, err
	}
	var failed error
	entries := []batchEntry{}
	for _, words := range lines {
		spec, reply, err := app.batchStep(ctx, words)
		entry := batchEntry{Command: words, Success: err == nil}
		switch {
		case app.Settings.JSON && err == nil:
			entry.Result, entry.Outcome = app.Success(spec, reply)
		case app.Settings.JSON:
			entry.Outcome = app.Failure(err)
		case err != nil:
			app.PrintError(err)
		default:
			if err := app.Print(spec, reply); err != nil {
				return nil, err
			}
		}
		if entries = append(entries, entry); err != nil {
			if failed = ErrReported; args.Bail || ctx.Err() != nil {
				break
			}
		}
	}
	if !app.Settings.JSON {
		return nil, failed
	}
	data, _ := command.Marshal(entries) // it holds words, and JSON that the engine wrote
	return nil, cmp.Or(output.Write(app.Stdout, string(data)+"\n"), failed)
}

// batchLines splits everything first, so that a stray quote stops the batch before it has done anything.
func (a *App) batchLines(ctx context.Context, commands []string) ([][]string, error) {
	var lines [][]string
	if len(commands) == 0 && !output.IsTerminal(a.Stdin) {
		text, err := a.Input(ctx)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(strings.TrimSpace(text), "[") {
			return jsonLines(text)
		}
		commands = strings.Split(text, "\n")
	}
	for _, line := range commands {
		words, err := grammar.Split(line)
		if err != nil {
			return nil, fault.New(fault.BadArgument, "%q: %w", line, err).WithNext("%s", fault.From(err).Next)
		}
		if len(words) > 0 {
			lines = append(lines, words)
		}
	}
	if len(lines) == 0 {
		return nil, fault.New(fault.MissingArguments, "Missing arguments for: batch\nUsage: skeg batch COMMAND… [--bail]").WithNext("skeg batch --help")
	}
	return lines, nil
}

// jsonLines also takes numbers as words, as in ["wait", 500].
func jsonLines(text string) ([][]string, error) {
	var raw [][]json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return nil, fault.New(fault.BadArgument, "standard input is not a JSON array of argument arrays: %w", err).
			WithNext(`write it as [["open","example.com"],["snapshot","-i"]]`)
	}
	lines := make([][]string, len(raw))
	for i, values := range raw {
		for _, value := range values {
			lines[i] = append(lines[i], grammar.ValueWords(value)...)
		}
	}
	return lines, nil
}

// batchStep runs one line, whose flags add to those of the batch.
func (a *App) batchStep(ctx context.Context, words []string) (command.Spec, engine.Reply, error) {
	line, err := grammar.Parse(a.Commands(), words)
	if err == nil {
		err = line.Plain()
	}
	if err != nil {
		return command.Spec{}, engine.Reply{}, err
	}
	if a.local(line.Command) != nil {
		return command.Spec{}, engine.Reply{}, fault.New(fault.Refused, "%s cannot run inside a batch", line.Command.Name).WithNext("run it by itself")
	}
	settings, err := config.Load(slices.Concat(a.flags, line.Flags), a.Getenv)
	if err != nil {
		return command.Spec{}, engine.Reply{}, err
	}
	a.Note(line.Notes...)
	reply, err := a.send(ctx, settings, line)
	return line.Command.With(line.Args), reply, err
}
