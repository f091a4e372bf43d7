package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"skeg/internal/engine"
	"skeg/internal/fault"
)

// MaxParallel is how many rows may run at once.
const MaxParallel = 50

// Batch runs a flow once for each row of a table.
type Batch struct {
	Flow    *Flow
	Table   *Table
	Results *Results
	// Values are those of the variables that a row does not give, or leaves empty.
	Values   Values
	Parallel int
	// Retry lists the statuses of earlier results whose rows are run again.
	Retry []Status
	// Connect gives a worker its browser, and the way to let go of it.
	Connect func() (caller engine.Caller, release func(), err error)
	// Base is as for a Runner, but each row gets a tab name of its own.
	Base engine.Request
	// Say takes a line as each row ends, and Ask what a handoff wants of the person.
	Say, Ask func(line string)

	mu      sync.Mutex
	waiting []int
	results []Result
	// broken is why no more rows may start, and browserless why a worker could get no browser.
	broken, browserless error
}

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
}

// Run returns an error unless every row has passed.
func (b *Batch) Run(ctx context.Context) (Summary, error) {
	for i, key := range b.Results.keys(b.Table.Rows) {
		result := b.Results.earlier[key]
		if result.Status == "" || slices.Contains(b.Retry, result.Status) {
			b.waiting = append(b.waiting, i)
		}
		result.Row, result.Key = b.Table.Rows[i].Number, key
		b.results = append(b.results, result)
	}
	due := len(b.waiting)
	if kept := len(b.results) - due; kept > 0 {
		b.Say(fmt.Sprintf("%d of %d rows are in %s already, and are not run again", kept, len(b.results), b.Results.path))
	}
	var workers sync.WaitGroup
	for range min(b.Parallel, due) {
		workers.Go(func() { b.work(ctx) })
	}
	workers.Wait()
	// A worker may have given its row back after the others had left.
	if len(b.waiting) > 0 && len(b.waiting) < due {
		b.work(ctx)
	}
	summary := b.summary(due - len(b.waiting))
	if len(b.waiting) > 0 && ctx.Err() == nil {
		return summary, cmp.Or(b.broken, b.browserless)
	}
	return summary, cmp.Or(b.broken, summary.err())
}

func (b *Batch) take(ctx context.Context) (index int, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 || b.broken != nil || ctx.Err() != nil {
		return 0, false
	}
	index, b.waiting = b.waiting[0], b.waiting[1:]
	return index, true
}

// giveBack returns a row that has not begun, and notes why.
func (b *Batch) giveBack(index int, reason *error, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting, *reason = append([]int{index}, b.waiting...), err
}

func (b *Batch) work(ctx context.Context) {
	caller, release, err := b.Connect()
	if err != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.browserless = err
		return
	}
	defer release()
	for {
		index, ok := b.take(ctx)
		if !ok || !b.runRow(ctx, caller, index) {
			return
		}
	}
}

// runRow reports whether the worker can go on.
func (b *Batch) runRow(ctx context.Context, caller engine.Caller, index int) bool {
	row := b.Table.Rows[index]
	runner := Runner{
		Caller: caller, Base: b.Base, Ask: b.Ask,
		Screenshot: fmt.Sprintf("%s.row%d.png", strings.TrimSuffix(b.Results.path, filepath.Ext(b.Results.path)), row.Number),
	}
	runner.Base.Tab = fmt.Sprintf("row%d-%s", row.Number, strings.ToLower(rand.Text()[:4]))
	if err := runner.Start(ctx); err != nil {
		b.giveBack(index, &b.browserless, err)
		if ctx.Err() == nil {
			b.Say(fmt.Sprintf("row %d goes to another worker, if there is one: %s", row.Number, err))
		}
		return false
	}
	defer runner.closeTabs(ctx)
	result := Result{Row: row.Number, Key: b.results[index].Key, Status: Started, Time: time.Now()}
	if err := b.Results.append(result); err != nil {
		b.giveBack(index, &b.broken, err)
		return false
	}
	values := maps.Clone(b.Values)
	for name, value := range row.Values {
		if _, given := values[name]; value != "" || !given {
			values[name] = value
		}
	}
	outcome := runner.Run(ctx, b.Flow, values)
	result.Outcome, result.Status, result.Time = &outcome, Passed, time.Now()
	line := fmt.Sprintf("✓ row %d", row.Number)
	if failure := outcome.Failure; failure != nil {
		result.Status = map[bool]Status{true: Unfinished, false: Failed}[cutOff(failure.Reason)]
		line = fmt.Sprintf("✗ row %d %s at %s", row.Number, result.Status, failure.Err(b.Flow).Message)
	}
	err := b.Results.append(result)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.results[index], b.broken = result, cmp.Or(b.broken, err)
	b.Say(line)
	return true
}

func (b *Batch) summary(ran int) Summary {
	s := Summary{Results: b.Results.path, Rows: len(b.results), Ran: ran, Failed: []int{}, Unfinished: []int{}, NotStarted: []int{}}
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
