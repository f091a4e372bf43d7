package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
)

// answerPatience is how long a page may take over an empty script before skeg asks why.
const answerPatience = time.Second

// Recover leaves the tab usable after a command has run out of time or been cancelled, and says what that took.
func (t *Tab) Recover(ctx context.Context) []string {
	return t.recoverIn(ctx, t.Sessions())
}

func (t *Tab) recoverIn(ctx context.Context, sessions []*cdp.Session) []string {
	if read(t, func() bool { return t.dialogs.open != nil || t.crashed }) || t.Closed() {
		return nil
	}
	var notes []string
	if read(t, func() bool { return t.main.navigating }) {
		// The old page answers nothing while a navigation waits for its server.
		_ = cdp.Do(ctx, t.session, cdppage.StopLoading, cdp.None{}) // the probe below finds out whether it helped
		t.update(func() { t.main.navigating = false })
		notes = append(notes, "the server had not answered, so skeg stopped loading; the tab still shows "+t.URL())
	}
	for _, session := range sessions {
		if !isLooping(ctx, session, "0") {
			continue
		}
		_ = cdp.Do(ctx, session, runtime.TerminateExecution, cdp.None{}) // likewise
		// A loop in a timer comes back at once.
		if !isLooping(ctx, session, "new Promise((done) => setTimeout(done, 150))") {
			notes = append(notes, "a script in the page was not yielding, so skeg stopped it")
			continue
		}
		t.update(func() { t.scriptsOff = true })
		setScripts(session, false)
		_ = cdp.Do(ctx, session, runtime.TerminateExecution, cdp.None{}) // nothing is left to try
		notes = append(notes, "the page's scripts kept hanging, so they are off until the tab loads another page")
	}
	return notes
}

func setScripts(session *cdp.Session, on bool) {
	cdp.Post(session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on})
}

// isLooping tells a script that will not yield from a renderer that is only slow, which it would harm to interrupt.
// Chrome answers Performance.getMetrics even in the middle of a script, so a looping page answers that and nothing else.
func isLooping(ctx context.Context, session *cdp.Session, probe string) bool {
	unanswered := func() bool {
		limited, cancel := context.WithTimeout(ctx, answerPatience)
		defer cancel()
		err := cdp.Do(limited, session, runtime.Evaluate, runtime.EvaluateParams{Expression: probe, AwaitPromise: new(true), ReturnByValue: new(true)})
		return err != nil && limited.Err() != nil && ctx.Err() == nil
	}
	if !unanswered() {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, 2*answerPatience)
	defer cancel()
	return cdp.Do(limited, session, cdp.Method[cdp.None, cdp.None]("Performance.getMetrics"), cdp.None{}) == nil && unanswered()
}

// unblock comes before a navigation. On a looping page, one to the same site would never load and would wedge the tab.
func (t *Tab) unblock(ctx context.Context) {
	if dialog := t.OpenDialog(); dialog != nil {
		t.update(func() { t.dialogs.open, t.journal.dialogs = nil, nil })
		_ = cdp.Do(ctx, t.session, handleDialog, dialogReply{}) // the person may have just closed it
		t.Notify(Dialog{Type: dialog.Type, Message: dialog.Message, Answer: "dismissed, to leave the page"}.String())
	}
	if t.URL() == "about:blank" && !t.Crashed() && read(t, func() bool { return t.main.commits == 0 }) {
		// A new tab that navigates before its renderer has taken the set-up calls reports nothing of that page.
		_ = cdp.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // a failure shows in the navigation
		return
	}
	for _, note := range t.recoverIn(ctx, []*cdp.Session{t.session}) {
		t.Notify(note)
	}
}

// allowScripts undoes Recover's last resort, once the hanging document is being replaced. It runs under the tab's lock.
func (t *Tab) allowScripts() {
	if t.scriptsOff {
		for _, session := range t.sessions {
			setScripts(session, true)
		}
	}
	t.scriptsOff = false
}
