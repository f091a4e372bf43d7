package flow

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"skeg/internal/fault"
)

// Table is a CSV file whose header names variables of a flow.
type Table struct {
	// Columns are the names in the header, spelled as variables are.
	Columns []string
	Rows    []Row
}

// Row is one record. Number counts from 1, without the header and empty rows.
type Row struct {
	Number int
	Values Values
}

// LoadTable reads the rows for a flow.
func LoadTable(path string, flow *Flow) (*Table, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseTable(path, text, flow)
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findHeader goes by the flow's variables: the header is the early line, and the separator the one, that names most of them.
func findHeader(text string, variables []string) (skipped int, separator rune) {
	const early = 20
	best := 0
	lines := strings.SplitN(text, "\n", early+1)
	for i, line := range lines[:min(len(lines), early)] {
		for _, candidate := range ",;\t|" {
			cells, _ := newReader(line, candidate).Read() // a line that is no CSV is no header
			named := slices.DeleteFunc(cells, func(cell string) bool { return !slices.Contains(variables, Name(cell)) })
			if len(named) > best {
				best, skipped, separator = len(named), i, candidate
			}
		}
	}
	return skipped, separator
}

func parseTable(path, text string, flow *Flow) (*Table, error) {
	skipped, separator := findHeader(text, flow.Variables)
	if separator == 0 {
		return nil, fault.New(fault.FileError, "%s has no header that names a variable of %s", path, flow.Path).WithNext("%s", flow.listVariables())
	}
	// Empty lines stand in for those above the header, so that messages count lines as an editor does.
	reader := newReader(strings.Repeat("\n", skipped)+strings.SplitN(text, "\n", skipped+1)[skipped], separator)
	table := &Table{}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fault.New(fault.FileError, "%s: %w", path, err).WithNext("put a value that holds a quote in quotes, and double the one inside")
		}
		line, _ := reader.FieldPos(0)
		if problem := table.add(cells, flow.Variables); problem != "" {
			return nil, fault.New(fault.FileError, "%s:%d: %s", path, line, problem).WithNext("correct the line; a value that holds the separator needs quotes")
		}
	}
	if len(table.Rows) == 0 {
		return nil, fault.New(fault.FileError, "%s has no rows below its header", path).WithNext("add a row for each run")
	}
	if table.endsInTotal() {
		return nil, fault.New(fault.FileError, "the last row of %s looks like a total, and would be run like the others", path).
			WithNext("delete it or, if it is meant to run, move it up")
	}
	return table, nil
}

func (t *Table) endsInTotal() bool {
	last := t.Rows[len(t.Rows)-1]
	for _, column := range t.Columns {
		if first := last.Values[column]; first != "" {
			return last.Number > 1 && slices.Contains([]string{"total", "totals", "grand_total", "sum"}, Name(first))
		}
	}
	return false
}

func (t *Table) add(cells, variables []string) (problem string) {
	names := make([]string, len(cells))
	for i, cell := range cells {
		cells[i], names[i] = strings.TrimSpace(cell), Name(cell)
	}
	switch {
	case t.Columns == nil:
		for i, name := range names {
			if slices.Contains(variables, name) && slices.Index(names, name) != i {
				return "two columns are named " + name
			}
		}
		t.Columns = names
		return ""
	case strings.Join(cells, "") == "" || slices.Equal(names, t.Columns): // an empty row, or the header again
		return ""
	case strings.Join(cells[min(len(cells), len(t.Columns)):], "") != "":
		return "the row has more values than the header has columns"
	case strings.Join(t.Columns[min(len(cells), len(t.Columns)):], "") != "":
		return "the row has fewer values than the header has columns"
	}
	row := Row{len(t.Rows) + 1, Values{}}
	for i, cell := range cells[:min(len(cells), len(t.Columns))] {
		row.Values[t.Columns[i]] = cell
	}
	t.Rows = append(t.Rows, row)
	return ""
}
