package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
)

// answerPatience is how long a page may take over an empty script before it counts as stuck.
const answerPatience = 700 * time.Millisecond

// Recover leaves the tab usable after a command has run out of time or been cancelled, and says what that took.
func (t *Tab) Recover(ctx context.Context) []string {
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
	for _, session := range t.Sessions() {
		if answers(ctx, session) {
			continue
		}
		cdp.Post(session, runtime.TerminateExecution, cdp.None{})
		// A loop in a timer comes back at once, so the second answer tells.
		if answers(ctx, session) && outlastsTimers(ctx, session) {
			notes = append(notes, "a script in the page was not yielding, so skeg stopped it")
			continue
		}
		setScripts(session, false)
		cdp.Post(session, runtime.TerminateExecution, cdp.None{})
		t.update(func() { t.scriptsOff = true })
		notes = append(notes, "the page's scripts kept hanging, so they are off until the next open, reload, back or forward")
	}
	return notes
}

func setScripts(session *cdp.Session, on bool) {
	cdp.Post(session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on})
}

func answers(ctx context.Context, session *cdp.Session) bool { return evaluates(ctx, session, "0") }

func outlastsTimers(ctx context.Context, session *cdp.Session) bool {
	return evaluates(ctx, session, "new Promise((done) => setTimeout(done, 150))")
}

func evaluates(ctx context.Context, session *cdp.Session, probe string) bool {
	limited, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	_ = cdp.Do(limited, session, runtime.Evaluate, runtime.EvaluateParams{Expression: probe, AwaitPromise: new(true), ReturnByValue: new(true)}) // a refusal is an answer too
	return limited.Err() == nil
}

// unblock comes before a navigation. On a looping page, one to the same site would never load and would wedge the tab.
func (t *Tab) unblock(ctx context.Context) {
	if dialog := t.OpenDialog(); dialog != nil {
		t.update(func() { t.dialogs.open, t.journal.dialogs = nil, nil })
		_ = cdp.Do(ctx, t.session, handleDialog, dialogReply{}) // the person may have just closed it
		t.Notify(Dialog{Type: dialog.Type, Message: dialog.Message, Answer: "dismissed, to leave the page"}.String())
	}
	if !t.Crashed() && (read(t, func() bool { return t.main.navigating }) || !answers(ctx, t.session)) {
		t.Recover(ctx)
	}
}

// allowScripts undoes Recover's last resort, once the hanging document has gone. It runs under the tab's lock.
func (t *Tab) allowScripts() {
	if t.scriptsOff {
		for _, session := range t.sessions {
			setScripts(session, true)
		}
	}
	t.scriptsOff = false
}
