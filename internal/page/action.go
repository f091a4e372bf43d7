package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Outcome is an action's target and effect.
type Outcome struct {
	// Element is zero for an action without a target.
	Element Element
	Effect  Effect
	// Read is empty for a verb with no goal. Remarks say how the page differs from the goal, or why that is unknown.
	Read    effect.ReadBack
	Remarks []string
}

// action is one pass through the pipeline: resolve, wait, act, settle, report.
// A verb does the first three, calling begin just before its input; act does the rest.
type action struct {
	tab    *Tab
	target element
	// standing is the target's.
	standing *Standing
	// worlds are watched for changes. The first is the target's.
	worlds []*world
	// sent is set once input may have reached the page.
	sent bool
	// evident is set when the verb has seen its own result, so that there is no need to watch for a late one.
	evident bool
	// typing is set for text, which a page often answers only after a pause.
	typing bool
	// hovering is set when the pointer's coming is the whole input.
	hovering bool
	// gaveFiles is set once the page has files, which it reads unseen before it answers.
	gaveFiles bool
	// canvases is nil unless one was on screen when the action began.
	canvases *canvasWatch
	// unheard is set when no script listens for the input, so that none can answer it in the next frame.
	unheard bool
	// quietTarget leaves the target's own line out of the effect, because the verb reports it.
	quietTarget bool
	// afterwards gets the target as it reads once the page has settled, compared with expect, or nil if it has gone.
	afterwards  func(ctx context.Context, f *field)
	expect      string
	startedAt   time.Time
	requestMark int
	// commits are the frames' document counts when the action began.
	commits map[*frame]int
	// drained outlasts a report that is dropped because the page has begun to leave meanwhile.
	drained news
}

// act runs a verb and reports what followed from it.
func (t *Tab) act(ctx context.Context, verb func(a *action) error) (_ Outcome, err error) {
	a := &action{tab: t}
	defer fault.Recover(func(bug *fault.Error) { a.finish(); bug.Acted, err = a.sent, bug })
	t.suspended = nil
	fx, err := a.conclude(ctx, verb(a))
	a.spendAgreement(ctx)
	outcome := Outcome{Element: a.target.public(), Effect: fx}
	outcome.Element.Standing = a.standing
	return outcome, err
}

// resumeAction goes on with the action that a dialog interrupted, once answer has closed the dialog.
func (t *Tab) resumeAction(ctx context.Context, answer func() error) (Effect, error) {
	a := t.suspended
	if t.suspended = nil; a == nil {
		a = &action{tab: t, worlds: t.surveyedWorlds()}
	}
	a.mark()
	a.sent, a.drained = true, news{}
	return a.conclude(ctx, answer())
}

func (a *action) conclude(ctx context.Context, err error) (Effect, error) {
	t := a.tab
	var fx Effect
	interrupted := func() bool {
		return a.sent && (fault.Is(err, fault.DialogOpen) || (t.Closed() && fault.Is(err, fault.TabGone)))
	}
	if err == nil || (a.sent && isReplaced(err)) {
		fx, err = a.settle(ctx)
	}
	if interrupted() {
		// Input that opens a dialog or closes the tab has worked, though the page can no longer say so.
		t.drainInto(&a.drained)
		fx, err = Effect{Events: a.drained.Events, TabClosed: t.Closed()}, nil
		t.suspended = a
	}
	a.finish()
	if err != nil {
		failure := fault.From(err)
		failure.Acted = a.sent
		return fx, failure
	}
	fx.Earlier = t.takeUntold(true)
	return fx, nil
}

func (a *action) finish() {
	if a.startedAt.IsZero() {
		return
	}
	a.tab.update(func() { a.tab.work.EndAction(); a.tab.watcher, a.tab.chooser = nil, nil })
	a.tab.interceptChoosers(false)
	a.tab.releasePrompts(a.worlds)
	if a.tab.suspended == nil {
		for _, w := range a.worlds {
			w.post("end", nil)
		}
	}
}

func (t *Tab) surveyedWorlds() []*world {
	t.mu.Lock()
	defer t.mu.Unlock()
	var worlds []*world
	for _, f := range t.frames {
		if f.world != nil && f.world.known.surveyed && !f.navigating {
			worlds = append(worlds, f.world)
		}
	}
	return worlds
}

// begin sets the point from which changes count as the action's. edits says that the target's own
// value is about to change. With a zero target, the action is aimed at the scope's frame.
func (a *action) begin(ctx context.Context, target element, edits bool) error {
	t := a.tab
	same := a.target.world == target.world && a.target.ID == target.ID
	if a.aimAt(target); !a.startedAt.IsZero() && (same || a.sent) {
		return nil // a second attempt at the same element
	}
	own := target.world
	main, err := t.worldOf(ctx, t.main)
	if own == nil && err == nil {
		own, err = t.scopeWorld(ctx)
	}
	if err != nil {
		return err
	}
	rowless := target.world != nil && !own.isSurveyed()
	for _, w := range []*world{own, main} {
		if err := w.survey(ctx); err != nil {
			return err
		}
	}
	if rowless { // rows come from the model, which did not exist when the target was found
		if found, err := t.matchIn(ctx, own, selector.Selector{}, target.ID, inquiry{}); err == nil && found.Count == 1 {
			if a.target.Row = found.Lines[0].Row; found.Lines[0].Role == "textbox" { // an editor is not named by its text
				a.target.Role, a.target.Name = "textbox", found.Lines[0].Name
			}
		}
	}
	return a.watchAll(ctx, own, func(ctx context.Context) (start, error) {
		return ask[start](ctx, own, "begin", beginning{byID{target.ID}, edits})
	})
}

func (a *action) aimAt(target element) {
	if a.target = target; target.world != nil {
		target.world.number(&a.target.Line) // now, because the action may take its document away
	}
}

// beginning is the argument of the script's begin, and start its answer.
type (
	beginning struct {
		byID
		Edits bool `json:"edits"`
	}
	start struct {
		Late     lateChanges     `json:"late"`
		Canvases []snapshot.Line `json:"canvases"`
		Standing *Standing       `json:"standing"`
	}
)

// watchAll begins the action in every frame that has been walked.
func (a *action) watchAll(ctx context.Context, own *world, beginOwn func(context.Context) (start, error)) error {
	t := a.tab
	a.worlds = append([]*world{own}, slices.DeleteFunc(t.surveyedWorlds(), func(w *world) bool { return w == own })...)
	t.drainInto(&t.untold)
	started, err := each(ctx, a.worlds, func(ctx context.Context, w *world) (start, error) {
		if w == own {
			return beginOwn(ctx)
		}
		return ask[start](ctx, w, "begin", beginning{})
	})
	if err != nil {
		return err
	}
	if !a.sent {
		a.standing = started[0].Standing
	}
	if s := a.standing; s != nil && own.frame != t.main && !s.Unsure { // a locator looks in the main frame first
		for _, w := range a.worlds[1:] {
			if w.frame == t.main {
				s.Unsure, _ = ask[bool](ctx, w, "locatorFinds", s) // a page that cannot say has gone
			}
		}
	}
	var canvases []element
	for i, w := range a.worlds {
		t.untold.difference.Join(w.takeLate(started[i].Late))
		for _, line := range started[i].Canvases {
			canvases = append(canvases, element{line, w})
		}
	}
	if len(canvases) > 0 && !a.evident {
		a.canvases = t.watchCanvases(ctx, canvases)
	}
	a.mark()
	return a.clearPrompts(ctx)
}

func (a *action) mark() {
	t := a.tab
	t.update(func() {
		a.startedAt, a.requestMark, a.commits = time.Now(), t.work.BeginAction(), map[*frame]int{}
		for _, f := range t.frames {
			a.commits[f] = f.commits
		}
		if len(a.worlds) > 0 {
			t.watcher = a.worlds[0]
		}
	})
	t.interceptChoosers(true)
}

// bystanderPatience is how long a frame that is not the target's may take to answer.
const bystanderPatience = time.Second

// each asks all the worlds at once. Only the first must answer: a busy advert holds nothing up.
func each[R any](ctx context.Context, worlds []*world, call func(context.Context, *world) (R, error)) ([]R, error) {
	results := make([]R, len(worlds))
	if len(worlds) == 0 {
		return results, nil
	}
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	for i, w := range worlds[1:] {
		group.Go(func() {
			defer fault.Recover(nil)
			var err error
			results[i+1], err = call(others, w)
			w.ignoreIfSilent(ctx, err)
		})
	}
	var err error
	results[0], err = call(ctx, worlds[0])
	defer time.AfterFunc(bystanderPatience, cancel).Stop()
	group.Wait()
	return results, err
}

// ignoreIfSilent keeps a frame that has run out of its time from costing later actions too, until it is next walked.
func (w *world) ignoreIfSilent(command context.Context, err error) {
	if command.Err() == nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)) {
		w.tab.update(func() { w.known.surveyed = false })
	}
}

// lateChanges are those since the last report. Ago is set if they may answer the last action.
type lateChanges struct {
	snapshot.Difference
	Ago *float64 `json:"ago"`
}

func (w *world) takeLate(late lateChanges) snapshot.Difference {
	if late.Ago != nil {
		w.tab.update(func() { w.tab.work.CameLate(time.Now().Add(-time.Duration(*late.Ago) * time.Millisecond)) })
	}
	return w.numbered(late.Difference)
}

// numbered gives the lines of a difference their refs. A removed line keeps the one it had, to pair it with its successor.
func (w *world) numbered(d snapshot.Difference) snapshot.Difference {
	w.numberAll(d.Added)
	for i, line := range d.Added {
		d.Added[i].FormerRef = w.knownRef(line.FormerID)
	}
	for i, line := range d.Removed {
		if d.Removed[i].Ref = w.knownRef(line.ID); line.ID > 0 && d.Removed[i].Ref == 0 {
			d.Removed[i].Ref = -1
		}
	}
	return d
}
