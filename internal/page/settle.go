package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

const (
	// quietWatch is how long to keep looking when nothing has changed, because a page's timers cannot be seen.
	quietWatch = 400 * time.Millisecond
	// requestPatience is how long to wait for the site's own answers, and foreignPatience for another
	// site's, such as a tracker's, once the page has changed.
	requestPatience = 2500 * time.Millisecond
	foreignPatience = 300 * time.Millisecond
	// workPatience is how long to wait while the page says that it is loading.
	workPatience = 1500 * time.Millisecond
	// startPatience is how long a requested navigation may take to start.
	startPatience = 250 * time.Millisecond
)

// observed is one frame's account of an action.
type observed struct {
	snapshot.Difference
	suspicion
	// Sure is false when nothing differs, or only numbers that a ticker could have changed.
	Sure     bool           `json:"sure"`
	Working  bool           `json:"working"`
	Focus    *snapshot.Line `json:"focus"`
	Scrolled int            `json:"scrolled"`
	Stirs    int            `json:"stirs"`
	Slipped  bool           `json:"slipped"`
	// Answers is how many of the tab's answers had come before the calm frame.
	Answers int `json:"answers"`
	// Field is the target as it now reads, if that was asked for and it is still there.
	Field *field `json:"field"`
}

type lookOptions struct {
	Settle  bool     `json:"settle"`
	Unheard bool     `json:"unheard"`
	Whole   bool     `json:"whole"`
	Read    *reading `json:"read,omitzero"`
}

var errLeaving = fault.New(fault.Navigated, "the tab began to navigate while the command ran")

// isLeaving runs under the tab's lock.
func (a *action) isLeaving() bool {
	main := a.tab.main
	return main.navigating || main.commits != a.commits[main]
}

// whileStaying ends when the tab starts to navigate: calls into the old document hang while the server is awaited.
func (a *action) whileStaying(ctx context.Context) (context.Context, context.CancelFunc) {
	return a.tab.endWhen(ctx, func() error {
		if a.isLeaving() {
			return errLeaving
		}
		return nil
	})
}

// hasEvents runs under the tab's lock.
func (a *action) hasEvents() bool {
	j := a.tab.journal
	return j.moved || len(j.popups)+len(j.dialogs)+len(j.downloads) > 0 || a.tab.chooser != nil || len(a.reloadedFrames()) > 0
}

// reloadedFrames are the watched frames that show a new document. It runs under the tab's lock.
func (a *action) reloadedFrames() []*frame {
	var frames []*frame
	for f, commits := range a.commits {
		own := len(a.worlds) > 0 && f == a.worlds[0].frame
		asked := slices.ContainsFunc(a.tab.traffic.documents, func(r *request) bool { return r.number > a.requestMark && r.frame == f.id && r.sameSite })
		if f != a.tab.main && f.commits != commits && (own || asked) {
			frames = append(frames, f)
		}
	}
	return frames
}

// settle waits for what the action started, and for nothing else, and then reports.
func (a *action) settle(ctx context.Context) (Effect, error) {
	t := a.tab
	sentAt := time.Now()
	for {
		staying, cancel := a.whileStaying(ctx)
		fx, err := a.watch(staying, sentAt)
		cancel()
		if !errors.Is(err, errLeaving) && (err != nil || !read(t, a.isLeaving)) {
			return fx, err
		}
		left, pending, err := t.followNavigation(ctx, a.commits[t.main], a.requestMark, actionLoad)
		if err != nil {
			return Effect{}, err
		}
		if left || len(pending) > 0 {
			return t.arrival(ctx, pending)
		}
		// The navigation became a download or was given up, so the old page is still there.
	}
}

func (a *action) watch(ctx context.Context, sentAt time.Time) (Effect, error) {
	t := a.tab
	answersBefore := read(t, func() int { return t.traffic.answers })
	options := lookOptions{Settle: true, Unheard: a.unheard}
	for {
		digested := read(t, func() int { return t.traffic.answers })
		seen, err := a.look(ctx, options)
		if err != nil {
			return Effect{}, err
		}
		if len(seen) > 0 {
			digested = max(digested, seen[0].Answers)
		}
		t.mu.Lock()
		pending, events, answers := t.traffic.pendingSince(a.requestMark), a.hasEvents(), t.traffic.answers
		answered, fetched := answers > digested, answers != answersBefore
		requested := startPatience - time.Since(t.main.requested)
		t.mu.Unlock()

		changed := a.evident || events || slices.ContainsFunc(seen, func(o observed) bool {
			return o.Sure || o.Focus != nil || o.Scrolled != 0 || (fetched && len(o.Added) > 0)
		})
		left := patience(seen, pending, changed) - time.Since(sentAt)
		if deadline, ok := ctx.Deadline(); ok {
			left = min(left, time.Until(deadline)-quietWatch)
		}
		left = max(left, requested)
		switch {
		case answered && (left > 0 || time.Since(sentAt) < requestPatience): // the page has had no calm frame since
			options = lookOptions{Settle: true}
		case left > 0:
			options = lookOptions{Settle: true}
			err = a.waitForMore(ctx, seen, answers, left)
		case !changed && !options.Whole:
			options = lookOptions{Whole: true} // before saying that nothing changed, look at everything
		default:
			return a.report(ctx, seen, pending, changed)
		}
		if err != nil {
			return Effect{}, err
		}
	}
}

// patience is how long after the input it is worth waiting, given what has been seen.
func patience(seen []observed, pending []*request, changed bool) time.Duration {
	switch {
	case slices.ContainsFunc(pending, func(r *request) bool { return r.sameSite || !changed }):
		return requestPatience
	case slices.ContainsFunc(seen, func(o observed) bool { return o.Working }):
		return workPatience
	case !changed:
		return quietWatch
	case len(pending) > 0:
		return foreignPatience
	}
	return 0
}

func (a *action) look(ctx context.Context, options lookOptions) ([]observed, error) {
	look := func(worlds []*world, options lookOptions) ([]observed, error) {
		return each(ctx, worlds, func(ctx context.Context, w *world) (observed, error) {
			options := options
			if a.afterwards != nil && w == a.target.world {
				options.Read = &reading{byID{a.target.ID}, a.expect}
			}
			seen, err := ask[observed](ctx, w, "effect", options)
			if errors.Is(err, errReplaced) {
				return observed{}, nil // its frame's new document is reported by itself
			}
			return seen, err
		})
	}
	if !options.Settle || len(a.worlds) < 2 {
		return look(a.worlds, options)
	}
	// The others follow the target's frame, so that its messages to them have arrived.
	own, err := look(a.worlds[:1], options)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, bystanderPatience)
	defer cancel()
	others, _ := each(limited, a.worlds[1:], func(limited context.Context, w *world) (observed, error) {
		if !w.isSurveyed() {
			return observed{}, nil
		}
		seen, err := ask[observed](limited, w, "effect", lookOptions{})
		w.ignoreIfSilent(ctx, err)
		return seen, err
	})
	return append(own, others...), context.Cause(ctx)
}

// waitForMore returns at the next change in a watched frame or in the tab, or after the time given.
func (a *action) waitForMore(ctx context.Context, seen []observed, answers int, limit time.Duration) error {
	t := a.tab
	waiting, cancel := context.WithCancel(ctx)
	var group sync.WaitGroup
	for i, w := range a.worlds {
		group.Go(func() {
			defer fault.Recover(nil)
			changed, _ := ask[bool](waiting, w, "changeAfter", struct { // a frame that has gone has no change to wait for
				Stirs int `json:"stirs"`
				millis
			}{seen[i].Stirs, millis{limit.Milliseconds()}})
			if changed {
				cancel()
			}
		})
	}
	hadEvents := read(t, a.hasEvents)
	_, _ = t.waitUpTo(waiting, limit, func() bool { return t.traffic.answers != answers || a.hasEvents() != hadEvents }) // ended below
	cancel()
	group.Wait()
	if t.Closed() {
		return t.session.Err()
	}
	return context.Cause(ctx)
}

func (a *action) report(ctx context.Context, seen []observed, pending []*request, changed bool) (Effect, error) {
	t := a.tab
	var fx Effect
	var happened news
	if a.afterwards != nil {
		f := seen[0].Field
		if a.target.world != a.worlds[0] { // a second attempt has found it in another document
			f, _ = a.target.field(ctx, a.expect) // nil if the page has moved on
		}
		a.afterwards(ctx, f)
	}
	for i, w := range a.worlds {
		o := a.complete(ctx, w, seen[i])
		if a.quietTarget && i == 0 {
			o.Difference = withoutValueChange(o.Difference, a.target.ID)
		}
		happened.difference.Join(t.withFrames(ctx, w.numbered(o.Difference)))
		if o.Focus != nil && fx.Focus == "" && (!a.quietTarget || o.Focus.ID != a.target.ID) {
			fx.Focus = element{*o.Focus, w}.Label()
		}
		if w.frame == t.main {
			fx.Scrolled = o.Scrolled
		}
		if o.Slipped {
			fx.Warnings = append(fx.Warnings, "the page redrew the element between press and release, so it got no click")
		}
		w.trimRefs(ctx)
	}
	for _, f := range read(t, a.reloadedFrames) {
		happened.difference.Added = append(happened.difference.Added, t.frameLines(ctx, f.id)...)
	}
	t.awaitOffspring(ctx)
	t.drainInto(&happened)
	fx.Events, fx.FileChooser = happened.Events, read(t, func() bool { return t.chooser != nil })
	fx.Changes = effect.Summarize(happened.difference, effectBudget)
	for _, r := range pending[:min(len(pending), 3)] {
		fx.Pending = append(fx.Pending, read(t, func() effect.Request { return r.Request }).String())
	}
	if !changed && len(fx.Changes.Lines()) == 0 {
		fx.QuietMs, fx.PageErrors = int(quietWatch.Milliseconds()), a.pageErrors(ctx)
	}
	return fx, nil
}

// complete looks again when new content may hold listeners, frames or closed roots that the script could not see.
func (a *action) complete(ctx context.Context, w *world, seen observed) observed {
	isNew := func(line snapshot.Line) bool { return line.ID == 0 || w.knownRef(line.ID) == 0 }
	learned := false
	if slices.ContainsFunc(seen.Added, isNew) || seen.Suspects > 0 {
		learned, _ = w.learn(ctx, seen.Suspects) // without it the effect is still true, only less exact
	}
	for learned {
		again, err := ask[observed](ctx, w, "effect", lookOptions{})
		if err != nil {
			return seen
		}
		seen = again
		learned, _ = w.learnClosedRoots(ctx, seen.Suspects)
	}
	return seen
}

// withFrames adds the content of the frames that a difference shows for the first time.
func (t *Tab) withFrames(ctx context.Context, d snapshot.Difference) snapshot.Difference {
	for i := len(d.Added) - 1; i >= 0; i-- {
		if id := d.Added[i].Frame; id != "" && !t.staysEmpty(d.Added[i]) {
			d.Added[i].States = nil
			if kind := captchaKind(t.FrameURLs()[id]); kind != "" {
				d.Added[i].Hint = captchaWarning(kind)
				continue
			}
			d.Added = slices.Insert(d.Added, i+1, t.frameLines(ctx, id)...)
		}
	}
	return d
}

// withoutValueChange drops the target's line if only its value or checkedness differs.
func withoutValueChange(d snapshot.Difference, id int) snapshot.Difference {
	isTarget := func(line snapshot.Line) bool { return line.ID == id }
	now, was := slices.IndexFunc(d.Added, isTarget), slices.IndexFunc(d.Removed, isTarget)
	if now < 0 || was < 0 {
		return d
	}
	other := func(line snapshot.Line) []string {
		return append(slices.DeleteFunc(slices.Clone(line.States), func(state string) bool { return state == "checked" }), line.Name)
	}
	if slices.Equal(other(d.Added[now]), other(d.Removed[was])) {
		d.Added, d.Removed = slices.Delete(d.Added, now, now+1), slices.Delete(d.Removed, was, was+1)
	}
	return d
}

// awaitOffspring gives new tabs a moment to get their address, and small downloads one to finish.
func (t *Tab) awaitOffspring(ctx context.Context) {
	const moment = time.Second
	// These waits only improve the report, so their errors change nothing.
	for _, popup := range read(t, func() []*Tab { return t.journal.popups }) {
		_, _ = popup.waitUpTo(ctx, moment, func() bool { return popup.main.commits > 0 })
	}
	_, _ = t.waitUpTo(ctx, moment, func() bool {
		return !slices.ContainsFunc(t.journal.downloads, func(d *download) bool { return d.State == effect.Downloading })
	})
}
