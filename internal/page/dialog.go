package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

// Answer is a reply to a dialog. Without Text, an accepted prompt gives its default.
type Answer struct {
	Accept bool
	Text   *string
}

const (
	// stormSize is how many dialogs in a row count as a script that will never stop showing them.
	stormSize = 20
	// hopelessStorm is how many more may follow before skeg ends the page's process. V8 can take
	// thousands of rounds of a loop that only shows dialogs to notice that it should stop.
	hopelessStorm = 40
	// personsGrace is how long after a command a dialog still counts as the agent's doing.
	personsGrace = 2 * time.Second
)

// dialogState is guarded by its tab's lock.
type dialogState struct {
	open *effect.Dialog
	// shownTo are the callers who know of the open dialog, and missed is what each has yet to learn of one that another has answered.
	shownTo []string
	missed  map[string]*missedAnswer
	// standing answers every dialog until the tab leaves standingSite. passing does so for one command.
	standing, passing *Answer
	standingSite      string
	streak            int
	lastAt            time.Time
	// unstopped counts the dialogs since a script was told to stop, for as long as it has not.
	unstopped int
	// leaving dismisses the dialogs of a page that a command is navigating away from.
	leaving bool
	// insistent is set if a dialog came even then.
	insistent bool
}

func (d *dialogState) blocking() error {
	if d.open == nil {
		return nil
	}
	return fault.New(fault.DialogOpen, "the page is waiting for an answer to its %s", d.open.Label())
}

func (d *dialogState) arriveAt(url string) {
	if d.open, d.leaving, d.unstopped, d.lastAt = nil, false, 0, (time.Time{}); address.Site(url) != d.standingSite {
		d.standing = nil
	}
}

func (t *Tab) watchDialogs() {
	cdp.On(t.session, "Page.javascriptDialogOpening", func(e struct {
		Type     string `json:"type"`
		Message  string `json:"message"`
		Proposal string `json:"defaultPrompt"`
	}) {
		t.update(func() { t.dialogOpened(effect.Dialog{Type: e.Type, Message: e.Message, Proposal: e.Proposal}) })
	})
	cdp.On(t.session, "Page.javascriptDialogClosed", t.dialogClosed)
}

func (t *Tab) dialogOpened(dialog effect.Dialog) {
	state := &t.dialogs
	if time.Since(state.lastAt) > time.Second {
		state.streak = 0
	}
	state.streak, state.lastAt = state.streak+1, time.Now()
	state.insistent = state.insistent || state.leaving && dialog.Type != "beforeunload"
	var answer *Answer
	switch {
	case t.person.present(), t.host.Attended && !t.busy && time.Since(t.idleFrom) > personsGrace: // a person's own click: theirs to answer
	case dialog.Type == "alert" || dialog.Type == "beforeunload":
		answer = &Answer{Accept: state.standing == nil || state.standing.Accept || dialog.Type == "alert"}
	case state.standing != nil:
		answer = state.standing
	case state.leaving:
		answer = &Answer{}
	default:
		answer = state.passing
	}
	if answer == nil {
		state.open, state.shownTo = &dialog, nil
	} else {
		t.weatherStorm()
		dialog.Answer = answer.word()
		cdp.Post(t.session, handleDialog, answer.to(dialog))
	}
	t.journal.dialogs = keepLast(append(t.journal.dialogs, dialog))
}

// weatherStorm stops a script that shows dialogs without end. It runs under the tab's lock, for each that skeg answers.
func (t *Tab) weatherStorm() {
	switch state := &t.dialogs; {
	case state.unstopped == hopelessStorm:
		state.unstopped++
		t.endedFor = "its page showed dialogs in a row without end, so skeg ended it"
		cdp.Post(t.session, cdppage.Crash, cdp.None{})
	case state.unstopped > 0:
		state.unstopped++
	case state.streak%stormSize == 0:
		state.unstopped = 1
		stopped := cdp.Send(t.session, runtime.TerminateExecution, cdp.None{})
		alive, cancel := context.WithCancel(context.Background())
		stopWatching := cdp.On(t.session, "Inspector.targetCrashed", func(struct{}) { cancel() })
		go func() {
			defer fault.Recover(nil)
			defer cancel()
			defer stopWatching()
			_, err := stopped.Wait(alive)
			t.update(func() {
				if state.unstopped = 0; err == nil {
					t.journal.notify(stormStopped)
				}
			})
		}()
	}
}

const stormStopped = "the page kept showing dialogs in a row, so skeg stopped its script"

// dialogReply is local because an empty promptText must be sent.
type dialogReply struct {
	Accept bool   `json:"accept"`
	Text   string `json:"promptText"`
}

var handleDialog = cdp.Method[dialogReply, cdp.None](cdppage.CommandHandleJavaScriptDialog)

func (a Answer) to(dialog effect.Dialog) dialogReply {
	if a.Text != nil {
		return dialogReply{a.Accept, *a.Text}
	}
	return dialogReply{a.Accept, dialog.Proposal}
}

func (a Answer) word() string {
	if a.Accept {
		return "accepted"
	}
	return "dismissed"
}

// OpenDialog is the dialog that blocks the page, or nil.
func (t *Tab) OpenDialog() *effect.Dialog {
	return read(t, func() *effect.Dialog { return t.dialogs.open })
}

// AnswerDialogsWith answers confirm and prompt dialogs until undo is called, for callers that have no way to.
func (t *Tab) AnswerDialogsWith(answer Answer) (undo func()) {
	t.update(func() { t.dialogs.passing = &answer })
	return func() { t.update(func() { t.dialogs.passing = nil }) }
}

// AnswerDialog answers the open dialog and reports what followed. With none open it returns nil,
// and the answer stands for the dialogs to come on this site. It fails, once, if someone else has answered the one that the caller was shown.
func (t *Tab) AnswerDialog(ctx context.Context, caller string, answer Answer) (*effect.Dialog, Effect, error) {
	if !answer.Accept && t.closePreview(ctx) {
		return &effect.Dialog{Type: effect.PrintPrompt, Answer: answer.word()}, Effect{}, nil
	}
	var dialog *effect.Dialog
	var missed *missedAnswer
	t.update(func() {
		if missed = t.dialogs.missed[caller]; missed != nil {
			delete(t.dialogs.missed, caller)
			return
		}
		if dialog = t.takeDialog(answer, caller, "by another caller"); dialog == nil {
			t.dialogs.standing, t.dialogs.standingSite = &answer, address.Site(t.main.url)
		}
		t.journal.dialogs = nil
	})
	if missed != nil {
		return nil, Effect{}, missed.failure(t.OpenDialog())
	}
	if dialog == nil {
		return nil, Effect{}, nil
	}
	reply := cdp.Send(t.session, handleDialog, answer.to(*dialog))
	// The command that the dialog interrupted gives up the tab at once, if it has not yet.
	release, err := t.Acquire(ctx)
	if err != nil {
		return nil, Effect{}, err
	}
	defer release()
	ctx, cancel := t.WhileResponsive(ctx)
	defer cancel()
	fx, err := t.resumeAction(ctx, func() error {
		_, err := reply.Wait(ctx)
		return err
	})
	return &effect.Dialog{Type: dialog.Type, Message: dialog.Message, Answer: answer.word()}, fx, err
}

// TakeDialogs returns the dialogs that no report has told of, which then count as told.
func (t *Tab) TakeDialogs() (dialogs []effect.Dialog) {
	t.update(func() { dialogs, t.journal.dialogs = t.journal.dialogs, nil })
	return dialogs
}
