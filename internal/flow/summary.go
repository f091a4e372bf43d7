package flow

import (
	"fmt"
	"strconv"
	"strings"

	"skeg/internal/fault"
)

// Summary lists the rows of a table by how they stand, whichever run brought them there.
type Summary struct {
	Results string `json:"results"`
	Rows    int    `json:"rows"`
	// Ran counts the rows that this run has started.
	Ran        int   `json:"ran"`
	Passed     int   `json:"passed"`
	Failed     []int `json:"failed"`
	Unfinished []int `json:"unfinished"`
	NotStarted []int `json:"notStarted"`
	// Columns give variables their values, and Ignored do not.
	Columns []string `json:"columns"`
	Ignored []string `json:"ignoredColumns,omitempty"`
}

func (b *Batch) summary(ran int) Summary {
	s := Summary{Results: b.Results.path, Rows: len(b.results), Ran: ran, Failed: []int{}, Unfinished: []int{}, NotStarted: []int{}}
	s.Columns, s.Ignored = b.Table.InUse, b.Table.Ignored
	for _, result := range b.results {
		switch result.Status {
		case Passed:
			s.Passed++
		case Failed:
			s.Failed = append(s.Failed, result.Row)
		case "":
			s.NotStarted = append(s.NotStarted, result.Row)
		default:
			s.Unfinished = append(s.Unfinished, result.Row)
		}
	}
	return s
}

func (s Summary) err() error {
	if s.Passed == s.Rows {
		return nil
	}
	var next []string
	if len(s.NotStarted) > 0 {
		next = append(next, "the same command runs the rows that were not started")
	}
	if len(s.Failed) > 0 {
		next = append(next, "--retry failed runs the failed rows again")
	}
	if len(s.Unfinished) > 0 {
		next = append(next, "see on the site whether the unfinished rows took effect, and if not, add --retry unfinished")
	}
	return fault.New(fault.Unfinished, "%d of %d rows have not passed", s.Rows-s.Passed, s.Rows).WithNext("%s", strings.Join(next, "; "))
}

// Text gives the counts, and names the rows that need attention.
func (s Summary) Text() string {
	text := fmt.Sprintf("%d of %d rows passed; results are in %s", s.Passed, s.Rows, s.Results)
	if s.Passed == s.Rows {
		return "✓ " + text
	}
	return text + listRows("failed", s.Failed) + listRows("started and not finished", s.Unfinished) + listRows("not started", s.NotStarted)
}

func listRows(label string, rows []int) string {
	const most = 20
	if len(rows) == 0 {
		return ""
	}
	var numbers []string
	for _, row := range rows[:min(len(rows), most)] {
		numbers = append(numbers, strconv.Itoa(row))
	}
	if len(rows) > most {
		numbers = append(numbers, fmt.Sprintf("and %d more", len(rows)-most))
	}
	return "\n  " + label + ": row " + strings.Join(numbers, ", ")
}
