package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/engine"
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

// plan finds the rows that are due.
func (b *Batch) plan() (err error) {
	if b.results, err = b.match(); err != nil {
		return err
	}
	for i, result := range b.results {
		if result.Status == "" || slices.Contains(b.Retry, result.Status) {
			b.waiting = append(b.waiting, i)
		}
	}
	return nil
}

// valuesOf gives the row's own values, and the batch's where it has none.
func (b *Batch) valuesOf(row Row) Values {
	values := maps.Clone(b.Values)
	for name, value := range row.Values {
		if _, given := values[name]; value != "" || !given {
			values[name] = value
		}
	}
	return values
}

// Run gives no summary if it did not begin, and an error unless every row has passed.
func (b *Batch) Run(ctx context.Context) (command.Result, error) {
	if err := b.plan(); err != nil {
		return nil, err
	}
	b.Say(b.Table.describeColumns())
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
	defer runner.borrowTabs(ctx)()
	if err := runner.Start(ctx); err != nil {
		b.giveBack(index, &b.browserless, err)
		if ctx.Err() == nil {
			b.Say(fmt.Sprintf("row %d goes to another worker, if there is one: %s", row.Number, err))
		}
		return false
	}
	result := Result{Row: row.Number, Key: b.results[index].Key, Status: Started, Time: time.Now()}
	if err := b.Results.append(result); err != nil {
		b.giveBack(index, &b.broken, err)
		return false
	}
	outcome := runner.Run(ctx, b.Flow, b.valuesOf(row))
	b.sign(&result, row, outcome.used)
	result.Outcome, result.Status, result.Time = &outcome, Passed, time.Now()
	line := fmt.Sprintf("✓ row %d", row.Number)
	if failure := outcome.Failure; failure != nil {
		result.Status = Failed
		if cutOff(failure.Reason) || failure.Taken != "" {
			result.Status = Unfinished
		}
		line = fmt.Sprintf("✗ row %d %s at %s", row.Number, result.Status, failure.Err(b.Flow).Message)
	}
	for _, warning := range outcome.Warnings {
		line += "\n  ⚠ " + warning
	}
	err := b.Results.append(result)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.results[index], b.broken = result, cmp.Or(b.broken, err)
	b.Say(line)
	return true
}
