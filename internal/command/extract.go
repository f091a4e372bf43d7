package command

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

func extractCommand() *Command {
	return define(Spec{
		Name: "extract", Topic: See, Kind: guard.Get, Flow: Saved, ReadOnly: true, PageText: true,
		Summary: "Pull fields, or repeated rows of them, out of the page as JSON or CSV.",
		Details: "A link gives its address, an image its source, a control its value and anything else its text. " +
			"End a selector with @text or @NAME for the text or an attribute; an empty one is the row itself. " +
			"In CSV, a cell that a spreadsheet would run as a formula starts with an apostrophe.",
		Examples: []string{"extract title=h1", "extract --rows 'main li' name=a@text link=a --csv"},
	}, extract)
}

type extractArgs struct {
	Fields []string `json:"fields" arg:"NAME=SELECTOR…" jsonschema:"the fields, each as name=selector"`
	Rows   string   `json:"rows,omitempty" flag:"rows" jsonschema:"the selector of the repeated element; fields are then found inside each"`
	CSV    bool     `json:"csv,omitempty" flag:"csv" jsonschema:"print CSV"`
}

type extractResult struct {
	// Data is one object, or with rows an array of them.
	Data  json.RawMessage `json:"data"`
	Count int             `json:"count"`
	CSV   string          `json:"csv,omitempty"`
}

func (r extractResult) Text() string {
	if r.CSV != "" {
		return snapshot.Printable(strings.TrimSuffix(r.CSV, "\n"))
	}
	return indented(r.Data)
}

func extract(ctx context.Context, c *Call, args extractArgs) (extractResult, error) {
	names, fields, err := parseFields(args.Fields, args.Rows != "")
	if err != nil {
		return extractResult{}, err
	}
	var rows []selector.Step
	if args.Rows != "" {
		if rows, err = stepsOf(args.Rows); err != nil {
			return extractResult{}, err
		}
	}
	values, err := c.Tab.Extract(ctx, rows, fields)
	if err != nil {
		return extractResult{}, err
	}
	if len(values) == 0 {
		c.Note("nothing matches --rows %s", args.Rows)
	}
	for i, name := range names {
		if len(values) > 0 && !slices.ContainsFunc(values, func(row []*string) bool { return row[i] != nil }) {
			c.Note("the selector of %q matches nothing", name)
		}
	}
	objects := mapped(values, func(row []*string) string { return orderedObject(names, row) })
	result := extractResult{Data: json.RawMessage(strings.Join(objects, ",")), Count: len(values)}
	if args.Rows != "" {
		result.Data = slices.Concat([]byte("["), result.Data, []byte("]"))
	}
	if args.CSV {
		result.CSV = csvOf(names, values)
	}
	return result, nil
}

func parseFields(specs []string, inRows bool) (names []string, fields []page.Field, err error) {
	for _, spec := range specs {
		name, source, ok := strings.Cut(spec, "=")
		if !ok || name == "" || slices.Contains(names, name) {
			return nil, nil, fault.New(fault.BadArgument, "the field %q must be NAME=SELECTOR, with a name of its own", spec).WithNext("skeg extract --help")
		}
		var field page.Field
		at := strings.LastIndex(source, "@")
		if at >= 0 && !strings.HasSuffix(source[:at], "/") && !strings.ContainsFunc(source[at+1:], func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }) {
			source, field.Attribute = source[:at], source[at+1:]
		}
		if source != "" || !inRows {
			if field.Steps, err = stepsOf(source); err != nil {
				return nil, nil, err
			}
		}
		names, fields = append(names, name), append(fields, field)
	}
	if len(names) == 0 {
		err = fault.New(fault.MissingArguments, "extract needs at least one of its \"fields\"").WithNext("skeg extract --help")
	}
	return names, fields, err
}

func stepsOf(source string) ([]selector.Step, error) {
	parsed, err := selector.Parse(source)
	if err == nil && parsed.Ref != 0 {
		err = fault.New(fault.BadSelector, "extract takes selectors, not the ref %s", source).WithNext("skeg get text %s reads one element", source)
	}
	return parsed.Steps, err
}

// orderedObject keeps the fields in the caller's order, which a map would not.
func orderedObject(names []string, row []*string) string {
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = compact(name) + ":" + compact(row[i])
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

func csvOf(names []string, rows [][]*string) string {
	records := [][]string{mapped(names, asSpreadsheetText)}
	for _, row := range rows {
		records = append(records, mapped(row, func(cell *string) string { return asSpreadsheetText(*cmp.Or(cell, new(""))) }))
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(records) // a Builder never fails
	return out.String()
}

// formulaStart finds a sign that begins a formula after anything unseen, and an equals sign where another separator would begin a cell.
var formulaStart = sync.OnceValue(func() *regexp.Regexp {
	const unseen = `[\s\p{Z}\p{C}\p{M}"]*`
	return regexp.MustCompile(`^()(` + unseen + `[-=+@＝＋－＠])|([;\t\n])([ \p{Z}\p{Cf}\p{M}"]*[=＝])`)
})

// asSpreadsheetText keeps a page's text from being run as a formula. A negative number is no formula.
func asSpreadsheetText(cell string) string {
	cell = snapshot.Printable(cell)
	if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.HasPrefix(cell, "-") {
		return cell
	}
	return formulaStart().ReplaceAllString(cell, "${1}${3}'${2}${4}")
}
