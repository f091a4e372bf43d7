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
	// InUse are those that name a variable, and Ignored the others as they are written.
	InUse, Ignored []string
	Rows           []Row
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

// findHeader goes by the flow's variables: the header is the early record, and the separator the one, that names most of them.
// Of two that name as many, a title has fewer cells.
func findHeader(text string, variables []string) (skipped int, separator rune) {
	const early = 20
	best, bestFilled := 0, 0
	for i := 0; i < early && text != ""; i++ {
		for _, candidate := range ",;\t|" {
			cells, err := newReader(text, candidate).Read()
			if err != nil || strings.HasPrefix(text, "\n") { // a line that is no CSV is no header
				continue
			}
			named := len(slices.DeleteFunc(slices.Clone(variables), func(name string) bool {
				return !slices.ContainsFunc(cells, func(cell string) bool { return Name(cell) == name })
			}))
			if named > best || (named == best && named > 0 && filled(cells) > bestFilled) {
				best, bestFilled, skipped, separator = named, filled(cells), i, candidate
			}
		}
		_, text, _ = strings.Cut(text, "\n")
	}
	return skipped, separator
}

func filled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" }))
}

// nearlyNames reports whether a column was probably meant for the variable.
func nearlyNames(column, variable string) bool {
	name := Name(column)
	words, wanted := strings.Split(name, "_"), strings.Split(variable, "_")
	return len(without(wanted, words)) == 0 || len(without(words, wanted)) == 0 || fault.Nearest(variable, []string{name}) != "" || fault.Nearest(name, []string{variable}) != ""
}

// CheckColumns refuses an ignored column that nearly names a variable which has none. explicit says whether the user has given that a value.
func (t *Table) CheckColumns(flow *Flow, explicit func(variable string) bool) error {
	for _, variable := range without(flow.Variables, t.InUse) {
		for _, column := range t.Ignored {
			if nearlyNames(column, variable) && !explicit(variable) {
				return fault.New(fault.FileError, "the column %q nearly names the variable %s, and would be ignored", column, variable).
					WithNext("name the column %s, or give --var %[1]s=VALUE if it is not meant for that", variable)
			}
		}
	}
	return nil
}

func (t *Table) describeColumns() string {
	text := "columns in use: " + strings.Join(t.InUse, ", ")
	if len(t.Ignored) > 0 {
		text += "; ignored: " + strings.Join(t.Ignored, ", ")
	}
	return text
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
			} else if slices.Contains(variables, name) {
				t.InUse = append(t.InUse, name)
			} else if name != "" {
				t.Ignored = append(t.Ignored, strings.Join(strings.Fields(cells[i]), " "))
			}
		}
		t.Columns = names
		return ""
	case strings.Join(cells, "") == "" || slices.Equal(names, t.Columns): // an empty row, or the header again
		return ""
	case len(t.Rows) == 0 && filled(t.Columns) == 1 && filled(cells) > 1:
		return "the line above has one cell and this has several, so that may be a title and this the header; delete the title, or name every column"
	case t.namesItsColumns(names):
		return "this looks like a header, and would be run as a row"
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

func (t *Table) namesItsColumns(names []string) bool {
	return len(without(t.InUse, names)) == 0 && len(t.Rows) == 0
}
