package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// loadPatience says how long to wait for a new document, and then for the rest of it once it is parsed.
type loadPatience struct{ commit, rest time.Duration }

var (
	openLoad   = loadPatience{commit: time.Hour, rest: 8 * time.Second} // the command's own limit ends the first
	actionLoad = loadPatience{commit: 10 * time.Second, rest: 2 * time.Second}
)

// dataPatience is how long a loaded page may take to fetch the data that it will show.
const dataPatience = time.Second

// quickLoad is how long a page may load before skeg's script starts alongside it. A quicker one would only be held up.
const quickLoad = 50 * time.Millisecond

// Open loads an address that address.Complete has passed. A network error fails; an HTTP error does not.
func (t *Tab) Open(ctx context.Context, address string) (Effect, error) {
	return t.navigate(ctx, func() (bool, error) {
		commits := read(t, func() int { return t.main.commits })
		result, err := cdp.Call(ctx, t.session, cdppage.Navigate, cdppage.NavigateParams{URL: address})
		switch {
		case cdp.Because(err, cdp.InvalidURL):
			return false, fault.New(fault.BadURL, "%q is not an address", address)
		case err != nil:
			return false, err
		case result.IsDownload:
			_, err = t.waitUpTo(ctx, time.Second, func() bool { return len(t.journal.downloads) > 0 })
			return false, err
		case result.ErrorText == "net::ERR_ABORTED":
			return false, fault.New(fault.Navigation, "%s gave no page to show, or the current page refused to be left (%s)", address, result.ErrorText)
		}
		if result.LoaderID == "" { // only the fragment has changed
			return true, nil
		}
		// The page, or the error page of a failed load, is still to commit. A new tab's blank page may do so first.
		return true, t.waitFor(ctx, func() bool {
			return t.main.loader == string(result.LoaderID) || (t.main.commits != commits && t.main.url != "about:blank")
		})
	})
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) (Effect, error) {
	return t.navigate(ctx, func() (bool, error) { return true, cdp.Do(ctx, t.session, cdppage.Reload, cdppage.ReloadParams{}) })
}

// GoBy moves through the history: -1 is back and 1 is forward.
func (t *Tab) GoBy(ctx context.Context, delta int) (Effect, error) {
	history, err := cdp.Call(ctx, t.session, cdppage.GetNavigationHistory, cdp.None{})
	if err != nil {
		return Effect{}, err
	}
	index := int(history.CurrentIndex) + delta
	if index < 0 || index >= len(history.Entries) {
		which := "later"
		if delta < 0 {
			which = "earlier"
		}
		return Effect{}, fault.New(fault.NotApplied, "this tab's history has no %s page", which).WithNext("skeg open URL")
	}
	return t.navigate(ctx, func() (bool, error) {
		moves := read(t, func() int { return t.main.moves })
		err := cdp.Do(ctx, t.session, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID})
		if err == nil {
			// A page that comes back from the cache says that loading has stopped before it says that it is there.
			_, err = t.waitUpTo(ctx, 2*time.Second, func() bool { return t.main.moves != moves })
		}
		return true, err
	})
}

// navigate runs start, which says whether the tab is going to move, and waits for the new page.
func (t *Tab) navigate(ctx context.Context, start func() (moving bool, err error)) (Effect, error) {
	t.suspended = nil
	t.closePreview(ctx)
	t.unblock(ctx)
	defer t.update(func() { t.dialogs.leaving = false })
	if err := context.Cause(ctx); err != nil {
		return Effect{}, err // unblock was cut short, and a call is sent even when nobody waits for it
	}
	t.drainInto(&t.untold)
	t.untold.Navigation, t.untold.difference, t.untold.Requests = nil, snapshot.Difference{}, nil
	var commits, moves, mark int
	t.update(func() { commits, moves, mark, t.ordered = t.main.commits, t.main.moves, t.work.Count, true })
	defer t.update(func() { t.ordered = t.ordered && ctx.Err() != nil })
	t.holdPromptsOnLoad()
	defer t.releasePrompts(nil)
	t.countPermissions(ctx)
	moving, err := start()
	if err != nil {
		return Effect{}, err
	}
	var pending []string
	if moving {
		// A page that refuses to be left gives no event at all.
		_, err = t.waitUpTo(ctx, actionLoad.commit, func() bool { return t.main.navigating || t.main.moves != moves })
		if err == nil {
			_, pending, err = t.followNavigation(ctx, commits, mark, openLoad)
		}
	}
	if err != nil {
		return Effect{}, err
	}
	fx, err := t.arrival(ctx, news{}, pending, mark, false)
	if t.Crashed() {
		return Effect{}, read(t, t.crashFault)
	}
	if err == nil && fx.Navigation != nil && fx.Navigation.Error != "" {
		return fx, fault.New(fault.Navigation, "%s could not be loaded: %s", fx.Navigation.URL, fx.Navigation.Error)
	}
	fx.Earlier = t.takeUntold(false)
	return fx, err
}

// followNavigation waits for the tab to show a loaded document, through any redirects that pages make.
// left is false if the document is still the one counted by commits. pending says what is unfinished.
func (t *Tab) followNavigation(ctx context.Context, commits, requestMark int, patience loadPatience) (left bool, pending []string, err error) {
	main := t.main
	stalled := func() bool { return t.dialogs.open != nil || (t.crashed && !main.navigating) }
	limit := func(d time.Duration) time.Duration {
		if deadline, ok := ctx.Deadline(); ok && d < openLoad.commit {
			return min(d, time.Until(deadline)-quietWatch)
		}
		return d
	}
	const maxRedirects = 10
	for range maxRedirects {
		arrived, err := t.waitUpTo(ctx, limit(patience.commit), func() bool { return !main.navigating || stalled() })
		if err != nil || !arrived {
			return false, []string{"the tab is still waiting for the server; skeg wait --load load waits for it"}, err
		}
		current := read(t, func() int { return main.commits })
		if current == commits {
			return false, nil, nil
		}
		movedOn := func() bool { return main.navigating || main.commits != current }
		reached := func(s stage) func() bool { return func() bool { return main.stage >= s || stalled() || movedOn() } }
		warming := time.AfterFunc(quickLoad, func() { defer fault.Recover(nil); t.warmUp() })
		done, err := t.waitUpTo(ctx, limit(min(patience.commit, 20*time.Second)), reached(parsed))
		if done {
			done, err = t.waitUpTo(ctx, limit(patience.rest), reached(loaded))
		}
		warming.Stop()
		if err != nil || !done {
			return true, []string{"the page is still loading"}, err
		}
		_, err = t.waitUpTo(ctx, limit(dataPatience), func() bool {
			return !t.work.IsFetching(requestMark) || stalled() || movedOn()
		})
		if err != nil || !read(t, movedOn) {
			return true, nil, err
		}
	}
	return true, []string{"the page keeps redirecting"}, nil
}

// pageFacts is what the script says of its document.
type pageFacts struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Screen  int    `json:"screen"`
	Screens int    `json:"screens"`
}

// Title is the document's title. It answers while a dialog is open too.
func (t *Tab) Title(ctx context.Context) (string, error) {
	answering, cancel := t.endWhen(ctx, func() error {
		if t.main.navigating || t.crashed {
			return errLeaving
		}
		return t.dialogs.blocking()
	})
	defer cancel()
	if w, err := t.worldOf(answering, t.main); err == nil {
		if facts, err := ask[pageFacts](answering, w, "pageFacts", nil); err == nil {
			return facts.Title, nil
		}
	}
	info, err := cdp.Call(ctx, t.session, cdp.Method[cdp.None, struct {
		Target TargetInfo `json:"targetInfo"`
	}]("Target.getTargetInfo"), cdp.None{})
	return info.Target.Title, err
}

// Status is the HTTP status of the document, or 0.
func (t *Tab) Status() int {
	return read(t, func() int { return t.work.Document(t.main.loader).Status })
}
