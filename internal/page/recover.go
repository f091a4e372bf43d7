package page

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/inpage"
)

// answerPatience is how long a page may take over an empty script before skeg asks why.
const answerPatience = time.Second

// afterTimers is a probe that is answered only once the page's quick timers have had their turn.
const afterTimers = "new Promise((done) => setTimeout(done, 150))"

// recoveryLimit leaves room for every step of Recover on a busy machine.
const recoveryLimit = 10 * time.Second

// Recover leaves the tab usable after a command has run out of time or been cancelled, and says what that took.
// It goes on when ctx has ended.
func (t *Tab) Recover(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recoveryLimit)
	defer cancel()
	return t.recoverIn(ctx, t.Sessions())
}

func (t *Tab) recoverIn(ctx context.Context, sessions []*cdp.Session) []string {
	if read(t, func() bool { return t.crashed || t.dialogs.open != nil && !t.main.navigating }) || t.Closed() {
		return nil
	}
	var notes []string
	if read(t, func() bool { return t.main.navigating || t.ordered }) {
		// The old page answers nothing while a navigation waits for its server.
		if err := cdp.Do(ctx, t.session, cdppage.StopLoading, cdp.None{}); cdp.Because(err, cdp.DocumentGone) {
			return t.finishCommit(ctx)
		}
		t.update(func() { t.main.navigating, t.ordered = false, false })
		notes = append(notes, "the server had not answered, so skeg stopped loading; the tab still shows "+t.URL())
	}
	for _, session := range sessions {
		if !isLooping(ctx, session, "0") {
			continue
		}
		_ = cdp.Do(ctx, session, runtime.TerminateExecution, cdp.None{}) // likewise
		// A loop in a timer comes back at once.
		if !isLooping(ctx, session, afterTimers) {
			notes = append(notes, "a script in the page was not yielding, so skeg stopped it")
			continue
		}
		t.forbidScripts(ctx, session)
		notes = append(notes, "the page's scripts kept hanging, so they are off until the tab loads another page")
	}
	if len(notes) == 0 && read(t, func() bool { return t.main.navigating }) {
		return t.recoverIn(ctx, sessions) // the page has begun one of its own meanwhile
	}
	return notes
}

// finishCommit is for a tab whose next document waits for a process that the old one holds up.
// Chrome refuses nearly every call in that state, so a tab that stays in it is closed, and opened again when next used.
func (t *Tab) finishCommit(ctx context.Context) []string {
	for range 3 {
		if done, err := t.waitUpTo(ctx, 2*answerPatience, func() bool { return !t.main.navigating }); done || err != nil {
			return nil
		}
		cdp.Post(t.session, runtime.TerminateExecution, cdp.None{})
	}
	cdp.Post(t.session, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.TargetID)})
	_ = t.waitFor(ctx, func() bool { return false }) // it ends with the tab
	return []string{"the old page would not make way for the new one, so skeg closed the tab"}
}

// forbidScripts is the last resort against a loop that comes back.
func (t *Tab) forbidScripts(ctx context.Context, session *cdp.Session) {
	t.update(func() { t.scriptsOff = append(t.scriptsOff, session) })
	setScripts(session, false)
	_ = cdp.Do(ctx, session, runtime.TerminateExecution, cdp.None{}) // nothing is left to try
	t.clearTimers(ctx, session)
}

// allowScripts undoes forbidScripts, and reports whether the main frame's were off. It runs under the tab's lock.
func (t *Tab) allowScripts() (wereOff bool) {
	for _, session := range t.scriptsOff {
		setScripts(session, true)
	}
	wereOff, t.scriptsOff = slices.Contains(t.scriptsOff, t.session), nil
	return wereOff
}

func setScripts(session *cdp.Session, on bool) {
	cdp.Post(session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on})
}

// isLooping tells a script that will not yield from a renderer that is only slow, which it would harm to interrupt.
// Chrome answers Performance.getMetrics even in the middle of a script, so a looping page answers that and nothing else.
func isLooping(ctx context.Context, session *cdp.Session, probe string) bool {
	if !unanswered(ctx, session, probe) {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, 2*answerPatience)
	defer cancel()
	return cdp.Do(limited, session, cdp.Method[cdp.None, cdp.None]("Performance.getMetrics"), cdp.None{}) == nil && unanswered(ctx, session, probe)
}

func unanswered(ctx context.Context, session *cdp.Session, probe string) bool {
	limited, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	err := cdp.Do(limited, session, runtime.Evaluate, runtime.EvaluateParams{Expression: probe, AwaitPromise: new(true), ReturnByValue: new(true)})
	return err != nil && limited.Err() != nil && ctx.Err() == nil
}

// unblock comes before a navigation. On a looping page, one to the same site would never load and would wedge the tab.
func (t *Tab) unblock(ctx context.Context) {
	t.outlastDialogs(ctx)
	if t.URL() == "about:blank" && !t.Crashed() && read(t, func() bool { return t.main.commits == 0 }) {
		// A new tab that navigates before its renderer has taken the set-up calls reports nothing of that page.
		_ = cdp.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // a failure shows in the navigation
		return
	}
	for _, note := range t.recoverIn(ctx, []*cdp.Session{t.session}) {
		t.Notify(note)
	}
	// A loop or a dialog that begins while the next document commits can no longer be ended.
	if read(t, func() bool { return t.dialogs.insistent && !t.crashed }) {
		t.clearTimers(ctx, t.session)
	}
	// Once a navigation has begun, the switch may reach the next document only after its first scripts were skipped.
	if read(t, t.allowScripts) && isLooping(ctx, t.session, afterTimers) {
		t.forbidScripts(ctx, t.session)
	}
}

// outlastDialogs dismisses the open dialog and all that follow it, and returns once the page is free of them.
func (t *Tab) outlastDialogs(ctx context.Context) {
	var dialog *effect.Dialog
	t.update(func() {
		t.dialogs.leaving, t.dialogs.insistent = true, false
		if dialog, t.dialogs.open = t.dialogs.open, nil; dialog != nil {
			t.journal.dialogs, t.dialogs.lastAt = nil, time.Now()
		}
	})
	if dialog != nil {
		_ = cdp.Do(ctx, t.session, handleDialog, dialogReply{}) // the person may have just closed it
		t.Notify(effect.Dialog{Type: dialog.Type, Message: dialog.Message, Answer: "dismissed, to leave the page"}.String())
	}
	shownWithin := func(span time.Duration) bool {
		return read(t, func() bool { return !t.crashed && time.Since(t.dialogs.lastAt) < span })
	}
	for waiting := shownWithin(recoveryLimit); waiting; {
		waiting = unanswered(ctx, t.session, afterTimers) && shownWithin(2*answerPatience)
	}
}

// clearTimers cancels the timers of the session's frames. Turning scripts off is not enough:
// they are on again for a moment while the next document commits.
func (t *Tab) clearTimers(ctx context.Context, session *cdp.Session) {
	frames := read(t, func() []*frame {
		return slices.DeleteFunc(slices.Collect(maps.Values(t.frames)), func(f *frame) bool { return f.session != session })
	})
	for _, f := range frames {
		_, _ = t.runIsolated(ctx, f, inpage.ClearTimers) // if it was needed, the navigation runs out of time and Recover has its turn
	}
}
