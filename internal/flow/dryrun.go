package flow

import (
	"fmt"
	"slices"
	"strings"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/secret"
	"skeg/internal/snapshot"
)

type plannedRow struct {
	Row    int    `json:"row"`
	Runs   bool   `json:"runs"`
	Status Status `json:"status,omitempty"`
	Values Values `json:"values"`
}

// DryRun says which rows would run, and with what. fromEnvironment tells the variables that are kept off the command line.
func (b *Batch) DryRun(fromEnvironment func(variable string) bool) (command.Result, error) {
	if err := b.plan(); err != nil {
		return nil, err
	}
	var private []string
	for _, result := range b.results {
		private = append(private, without(result.Private, private)...)
	}
	var rows []plannedRow
	lines := []string{b.Table.describeColumns()}
	for i, row := range b.Table.Rows {
		_, runs := slices.BinarySearch(b.waiting, i)
		planned, values := plannedRow{row.Number, runs, b.results[i].Status, Values{}}, b.valuesOf(row)
		line := fmt.Sprintf("row %d:", row.Number)
		if !runs {
			line = fmt.Sprintf("row %d (%s, so not run):", row.Number, planned.Status)
		}
		for _, name := range b.Flow.Variables {
			value := values[name]
			if secret.IsPrivateName(name) || secret.HasPrivateForm(value) || slices.Contains(private, name) || (row.Values[name] == "" && fromEnvironment(name)) {
				value = actionlog.Mask
			}
			planned.Values[name] = value
			line += " " + name + "=" + snapshot.Quote(value)
		}
		rows, lines = append(rows, planned), append(lines, line)
	}
	lines = append(lines, fmt.Sprintf("%d of %d rows would run; nothing was done", len(b.waiting), len(rows)))
	return command.Told{Value: command.Fields{"columns": b.Table.InUse, "ignoredColumns": b.Table.Ignored, "rows": rows}, Words: strings.Join(lines, "\n")}, nil
}
