package page

import (
	"context"
	"slices"
	"time"

	"skeg/internal/effect"
	"skeg/internal/snapshot"
)

const sentOnSocket = effect.SentOnSocket

// report makes the effect from the last look at each frame.
func (a *action) report(ctx context.Context, seen []observed, changed bool) (Effect, error) {
	t := a.tab
	var fx Effect
	var difference snapshot.Difference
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
		difference.Join(t.withFrames(ctx, w.numbered(o.Difference)))
		if o.Focus != nil && fx.Focus == "" && (!a.quietTarget || o.Focus.ID != a.target.ID) {
			fx.Focus = element{*o.Focus, w}.Label()
		}
		if w.frame == t.main {
			fx.Scrolled = o.Scrolled
		}
		fx.Pending = append(fx.Pending, a.unfinished(w, seen[i])...)
		if o.StoppedBy != nil {
			fx.StoppedBy = element{*o.StoppedBy, w}.Label()
		}
		if o.Slipped {
			fx.Warnings = append(fx.Warnings, "the page redrew the element between press and release, so it got no click")
		}
		w.trimRefs(ctx)
	}
	for _, f := range read(t, a.reloadedFrames) {
		difference.Added = append(difference.Added, t.frameLines(ctx, f.id)...)
	}
	a.findPrompts(ctx)
	t.awaitOffspring(ctx)
	t.drainInto(&a.drained)
	fx.Events, fx.FileChooser = a.drained.Events, read(t, func() bool { return t.chooser != nil })
	fx.Changes = effect.Summarize(difference, effectBudget)
	t.mu.Lock()
	fx.Pending = append(t.work.Pending(a.requestMark, time.Now()), fx.Pending...)
	reads, sentFrames := t.work.Reads(), t.work.SentFrames()
	t.mu.Unlock()
	if sentFrames {
		fx.Traces = append(fx.Traces, effect.Trace{Kind: sentOnSocket})
	}
	if !changed && len(fx.Changes.Lines()) == 0 {
		a.accountForSilence(ctx, &fx, seen, reads)
	}
	return fx, nil
}

// unfinished is what the frame still shows of the action's work.
func (a *action) unfinished(w *world, o observed) (pending []string) {
	switch {
	case o.Working != "":
		pending = append(pending, "the page still shows "+snapshot.Plain(o.Working))
	case o.OnlyOff:
		pending = append(pending, a.target.Label()+" has been turned off, and no result has come")
	}
	if o.Restless != nil {
		pending = append(pending, element{*o.Restless, w}.Label()+" is still in motion")
	}
	return pending
}

// accountForSilence tells of the channels that have no snapshot line. Only if they are silent too has nothing changed.
func (a *action) accountForSilence(ctx context.Context, fx *Effect, seen []observed, reads []effect.Request) {
	for i, o := range seen {
		for _, found := range o.Traces {
			if (found.Kind == "shown" || found.Kind == "faded") && !a.hovering { // the pointer's coming has done that, and not the press
				continue
			}
			what := snapshot.Quote(found.Text)
			if found.Line != nil {
				what = element{*found.Line, a.worlds[i]}.Label()
			}
			fx.Traces = append(fx.Traces, effect.Trace{Kind: found.Kind, What: what})
		}
		if o.Blurred {
			fx.Focus = "the page itself"
		}
	}
	fx.Traces = append(fx.Traces, a.canvases.traces(ctx, a.target)...)
	fx.Requests = effect.FewRequests(append(fx.Requests, reads...))
	caused := slices.ContainsFunc(fx.Requests, func(r effect.Request) bool { return !r.Background })
	if fx.PageErrors = a.pageErrors(ctx); !caused && len(fx.Traces)+len(fx.Pending)+len(fx.Prompts) == 0 && fx.Focus+fx.StoppedBy == "" {
		fx.QuietMs = int(quietWatch.Milliseconds())
	}
}

// complete looks again when new content may hold listeners, frames or closed roots that the script could not see.
func (a *action) complete(ctx context.Context, w *world, seen observed) observed {
	isNew := func(line snapshot.Line) bool { return line.ID == 0 || w.knownRef(line.ID) == 0 }
	learned := false
	if slices.ContainsFunc(seen.Added, isNew) || seen.Suspects > 0 || len(seen.Traces) > 0 {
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
			if t.belongsToPDF(id) {
				d.Added[i].Hint = pdfHint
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
