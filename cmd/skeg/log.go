package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"skeg/internal/actionlog"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
	"skeg/internal/viewer"
)

type logArgs struct {
	Last   *int `json:"last,omitempty" flag:"last,n" jsonschema:"how many commands to show; by default 30, and 0 for all"`
	Failed bool `json:"failed,omitempty" flag:"failed" jsonschema:"only the commands that failed"`
}

type logResult struct {
	Records []actionlog.Record `json:"records"`
	Path    string             `json:"path"`
}

func (r logResult) Text() string {
	if len(r.Records) == 0 {
		return "No such commands are in " + r.Path
	}
	var lines []string
	for _, record := range r.Records {
		who := strings.Join(strings.Fields(record.Face+" "+record.Tab+" "+record.TabID), " ")
		what := strings.TrimSpace(record.Command + " " + viewer.Arguments(record))
		lines = append(lines, fmt.Sprintf("%s  %s  %s  (%.0f ms)", record.Time.Local().Format(time.DateTime), snapshot.Plain(who), snapshot.Printable(what), record.Ms))
		for _, note := range record.Recoveries {
			lines = append(lines, "    ⚠ "+snapshot.Plain(note))
		}
		for _, line := range record.Printed {
			lines = append(lines, "    "+line)
		}
		if failure := record.Error; failure != nil {
			lines = append(lines, fmt.Sprintf("    ✗ %s (%s)", strings.ReplaceAll(snapshot.Printable(failure.Message), "\n", "\n    "), failure.Code))
		}
	}
	return strings.Join(lines, "\n")
}

func logCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "log", Topic: command.Debug, PageText: true, Summary: "Show who did what in which tab, and the effect.",
		Details:  "It shows every tab, or the one that --tabname names. It needs no daemon. Passwords and secrets are masked.",
		Examples: []string{"log", "log --failed --last 5"},
	}, func(ctx context.Context, app *cli.App, args logArgs) (command.Result, error) {
		last := *cmp.Or(args.Last, new(30))
		if last < 0 {
			return nil, fault.New(fault.BadArgument, "--last must not be negative").WithNext("skeg log --last %d", -last)
		}
		path := actionlog.Path(app.Layout)
		records, err := actionlog.Read(path)
		if err != nil {
			return nil, err
		}
		if cutOff := actionlog.CutOff(app.Layout.Unfinished()); cutOff != nil && !daemonRuns(ctx, app) {
			records = append(records, cutOff...) // the next daemon logs them
		}
		tab := cmp.Or(app.Settings.Tab, app.Settings.Session)
		records = slices.DeleteFunc(records, func(r actionlog.Record) bool {
			named := tab == "" || r.Tab == tab || (tab == "default" && r.Tab == engine.DefaultTab) // as the viewer calls it
			return !named || (args.Failed && r.Error == nil)
		})
		if last > 0 {
			records = records[max(0, len(records)-last):]
		}
		for i, r := range records {
			records[i].Printed, records[i].Effect = r.Lines(), actionlog.Effect{}
		}
		return logResult{append([]actionlog.Record{}, records...), path}, nil
	})
}
