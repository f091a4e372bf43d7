//go:build apps && unix

package eval

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"skeg/internal/agent/model"
)

func printReport(out io.Writer, attempts []attempt) {
	if attempts == nil {
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(site, task, verdict string, steps int, tokens model.Tokens, took time.Duration, problem string) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%.1f s\t%.200s\n", site, task, verdict, steps,
			tokens.Input, tokens.Cached, tokens.Output, took.Seconds(), strings.Join(strings.Fields(problem), " "))
	}
	fmt.Fprintln(table, "\nsite\ttask\tdone\tsteps\ttokens in\tcached\tout\ttime\t")
	var total attempt
	successes := 0
	for _, a := range attempts {
		verdict := "no"
		if a.problem == "" {
			verdict = "yes"
			successes++
		}
		row(a.site, a.task, verdict, len(a.Steps), a.Tokens, a.took, a.problem)
		total.Tokens.Add(a.Tokens)
		total.Steps, total.took = append(total.Steps, a.Steps...), total.took+a.took
	}
	row("all", "", fmt.Sprintf("%d of %d", successes, len(attempts)), len(total.Steps), total.Tokens, total.took, "")
	_ = table.Flush() // there is nowhere else to say so
}
