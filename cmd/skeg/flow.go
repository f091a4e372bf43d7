package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"skeg/internal/actionlog"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/flow"
	"skeg/internal/grammar"
	"skeg/internal/snapshot"
)

type flowSaveArgs struct {
	File  string   `json:"file" arg:"FILE" jsonschema:"the file to write"`
	Force bool     `json:"force,omitempty" flag:"force" jsonschema:"replace the file if there is one"`
	Vars  []string `json:"vars,omitempty" flag:"var" jsonschema:"NAME=VALUE: save the variable NAME wherever VALUE was typed or chosen; repeat it for more"`
}

func flowSaveCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "flow save", Topic: command.Flows, Summary: "Write what was done in this tab, by any face, as a flow that can be replayed.",
		Details: "It reaches back to skeg flow start, or else to when the tab was opened. Refs become locators, passwords become " +
			"variables, and effects become checks. Commands that failed or only looked are left out.",
	}, func(_ context.Context, app *cli.App, args flowSaveArgs) (command.Result, error) {
		if _, err := os.Lstat(args.File); err == nil && !args.Force {
			return nil, fault.New(fault.FileError, "%s exists already, and may hold your edits", args.File).WithNext("choose another name, or add --force")
		}
		log, err := actionlog.Read(actionlog.Path(app.Layout))
		if err != nil {
			return nil, err
		}
		history, whole := flow.History(log, cmp.Or(app.Request("", nil).Tab, engine.DefaultTab))
		draft, err := flow.Write(history, args.Vars...)
		if err != nil {
			return nil, err
		}
		if err := atomic.WriteFile(args.File, strings.NewReader(draft.Text)); err != nil {
			return nil, fault.New(fault.FileError, "%s could not be written: %w", args.File, err)
		}
		if !whole {
			app.Note("the action log has lost some records of this time, so steps may be missing")
		}
		for _, warning := range draft.Warnings {
			app.Note(warning)
		}
		run := grammar.Join([]string{"skeg", "flow", "run", args.File})
		for _, name := range draft.Variables {
			run += " --var " + name + "=…"
		}
		return told(fields{"path": args.File, "steps": draft.Steps, "checks": draft.Checks, "variables": append([]string{}, draft.Variables...)},
			"✓ Saved %s and %s to %s\n  next: %s", snapshot.Count(draft.Steps, "step"), snapshot.Count(draft.Checks, "check"), args.File, run), nil
	})
}

type flowRunArgs struct {
	File     string   `json:"file" arg:"FILE" jsonschema:"the flow"`
	Vars     []string `json:"vars,omitempty" flag:"var" jsonschema:"NAME=VALUE; repeat it for more. SKEG_VAR_NAME keeps a password off the command line"`
	Data     string   `json:"data,omitempty" flag:"data" jsonschema:"a CSV file whose header names variables: the flow runs once for each row"`
	Parallel *int     `json:"parallel,omitempty" flag:"parallel" jsonschema:"how many rows run at once, in tabs or in grid sessions; by default 1"`
	Results  string   `json:"results,omitempty" flag:"results" jsonschema:"the file that takes each row's result, and says where to resume; by default beside the CSV"`
	Retry    []string `json:"retry,omitempty" flag:"retry" jsonschema:"run the rows again that are failed, or unfinished; repeat it for both"`
	DryRun   bool     `json:"dryRun,omitempty" flag:"dry-run" jsonschema:"show which rows would run, and with what values"`
	Repair   bool     `json:"repair,omitempty" flag:"repair" jsonschema:"when a target is not found, offer the nearest control, and write the lines that you accept to a copy of the flow"`
}

func flowRunCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "flow run", Topic: command.Flows, PageText: true, Summary: "Replay a flow without a model, once or for each row of a CSV file.",
		Details: "It stops at the first step that fails, with the line, the reason and a screenshot. With --data, running it again " +
			"resumes: no row that was started is repeated unless --retry says so.",
	}, runFlow)
}

func runFlow(ctx context.Context, app *cli.App, args flowRunArgs) (command.Result, error) {
	parsed, err := flow.Load(args.File)
	if err != nil {
		return nil, err
	}
	if args.Data != "" && args.Repair {
		return nil, fault.New(fault.BadArgument, "--repair is for a single run").WithNext("give one row's values with --var, in place of --data")
	} else if args.Data != "" {
		return runRows(ctx, app, parsed, args)
	}
	if args.Parallel != nil || args.Results != "" || args.Retry != nil || args.DryRun {
		return nil, fault.New(fault.MissingArguments, "--parallel, --results, --retry and --dry-run go with --data").WithNext("add --data rows.csv")
	}
	values, err := parsed.Resolve(args.Vars, app.Getenv, nil)
	if err != nil {
		return nil, err
	}
	runner := flow.Runner{
		Caller: app.Caller, Base: app.Request("", nil), Screenshot: withoutExtension(args.File) + ".failed.png",
		Progress: func(line string) { app.Say("%s", snapshot.Printable(line)) },
		Ask:      func(request string) { askPerson(app, request) },
	}
	if args.Repair {
		runner.Repair = repairer(ctx, app, parsed)
	}
	if err := runner.Start(ctx); err != nil {
		return nil, err
	}
	outcome := runner.Run(ctx, parsed, values)
	app.Note(outcome.Warnings...)
	switch {
	case outcome.Failure != nil && len(outcome.Outputs) == 0 && !app.Settings.JSON:
		return nil, outcome.Failure.Err(parsed)
	case outcome.Failure != nil:
		return outcome, outcome.Failure.Err(parsed)
	case len(outcome.Outputs) == 0:
		return told(outcome, "✓ Ran %s", snapshot.Count(outcome.Steps, "step")), nil
	}
	return outcome, nil
}

// repairer asks on the terminal, and keeps a copy of the flow with the lines that were accepted.
func repairer(ctx context.Context, app *cli.App, parsed *flow.Flow) func(old, mended flow.Step) bool {
	path, answers := withoutExtension(parsed.Path)+".repaired.flow", bufio.NewScanner(app.Stdin)
	var accepted []flow.Step
	return func(old, mended flow.Step) bool {
		askPerson(app, fmt.Sprintf("Line %d finds nothing: %s\nRun this instead, and write it to %s? [y/N]\n  %s", old.Line, old.Text, path, mended.Text))
		agreed := make(chan bool, 1)
		go func() { agreed <- answers.Scan() && slices.Contains([]string{"y", "yes"}, flow.Name(answers.Text())) }()
		select {
		case <-ctx.Done():
			return false
		case yes := <-agreed:
			if !yes {
				return false
			}
		}
		accepted = append(accepted, mended)
		if err := atomic.WriteFile(path, strings.NewReader(parsed.With(accepted))); err != nil {
			app.Note(path + " could not be written: " + err.Error())
			return false
		}
		app.Note(fmt.Sprintf("line %d is repaired in %s", old.Line, path))
		return true
	}
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func runRows(ctx context.Context, app *cli.App, parsed *flow.Flow, args flowRunArgs) (command.Result, error) {
	batch := &flow.Batch{
		Flow: parsed, Parallel: *cmp.Or(args.Parallel, new(1)), Base: app.Request("", nil),
		Connect: func() (engine.Caller, func(), error) { return connectWorker(app) },
		Ask:     func(request string) { askPerson(app, request) },
		Say:     func(line string) { app.Say("%s", snapshot.Printable(line)) },
	}
	if batch.Parallel < 1 || batch.Parallel > flow.MaxParallel {
		return nil, fault.New(fault.BadArgument, "--parallel is from 1 to %d, not %d", flow.MaxParallel, batch.Parallel).WithNext("skeg flow run --help")
	}
	for word := range strings.FieldsFuncSeq(strings.Join(args.Retry, ","), func(r rune) bool { return r == ',' }) {
		status := flow.Status(strings.ToLower(word))
		if status != flow.Failed && status != flow.Unfinished {
			return nil, fault.New(fault.BadArgument, "--retry takes failed or unfinished, not %q", word).WithNext("to run every row again, give another --results")
		}
		batch.Retry = append(batch.Retry, status)
	}
	var err error
	if batch.Table, err = flow.LoadTable(args.Data, parsed); err != nil {
		return nil, err
	}
	fromEnvironment := func(name string) bool { return app.Getenv(flow.EnvironmentName(name)) != "" }
	if err = batch.Table.CheckColumns(parsed, func(name string) bool {
		return fromEnvironment(name) || slices.ContainsFunc(args.Vars, func(pair string) bool { return flow.Name(strings.Split(pair, "=")[0]) == name })
	}); err != nil {
		return nil, err
	}
	if batch.Values, err = parsed.Resolve(args.Vars, app.Getenv, batch.Table.Columns); err != nil {
		return nil, err
	}
	path := cmp.Or(args.Results, withoutExtension(args.Data)+"."+withoutExtension(filepath.Base(args.File))+".jsonl")
	if args.DryRun {
		if batch.Results, err = flow.PeekResults(path, batch.Table); err != nil {
			return nil, err
		}
		return batch.DryRun(fromEnvironment)
	}
	if batch.Results, err = flow.OpenResults(path, batch.Table); err != nil {
		return nil, err
	}
	defer batch.Results.Close()
	return batch.Run(ctx)
}

// connectWorker gives a worker the daemon's browser or, on a grid, an engine and so a session of its own.
func connectWorker(app *cli.App) (engine.Caller, func(), error) {
	if app.Settings.Launch.Grid == "" {
		return app.Caller, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "skeg-worker")
	if err != nil {
		return nil, nil, fault.New(fault.FileError, "a worker needs a temporary directory: %w", err)
	}
	settings := app.Settings
	settings.StreamPort = 0 // that port is the daemon's
	own, err := openEngine(config.Layout{Base: dir, Lasting: app.Layout.Data()}, settings)
	if err != nil {
		_ = os.Remove(dir) // it is empty
		return nil, nil, err
	}
	return own, func() {
		_ = own.Close()       // a session that cannot be released is ended by the grid's own timeout
		_ = os.RemoveAll(dir) // it holds only the names of tabs
	}, nil
}
