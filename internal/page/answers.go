package page

import (
	"cmp"
	"slices"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

// missedAnswer is someone else's answer to a dialog that a caller was shown.
type missedAnswer struct {
	notice string
	told   bool
}

// failure names the dialog that is open by now, if one is, since the caller's next answer goes to that.
func (m *missedAnswer) failure(open *effect.Dialog) error {
	failure := fault.New(fault.TermsChanged, "%s, so this answer was not used", m.notice)
	if open != nil {
		failure.Message += "; now a " + open.String()
	}
	return failure.WithNext("respect that answer; skeg snapshot -i shows what came of it")
}

// ShowDialogTo comes before a reply. It notes that the caller knows of the open dialog, and returns, once,
// what has become of one that they knew of.
func (t *Tab) ShowDialogTo(caller string) (notice string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := &t.dialogs
	if missed := state.missed[caller]; missed != nil && !missed.told {
		notice, missed.told = missed.notice, true
	}
	if state.open != nil && caller != "" && !slices.Contains(state.shownTo, caller) {
		state.shownTo = append(state.shownTo, caller)
		delete(state.missed, caller)
	}
	return notice
}

// takeDialog returns the open dialog, or nil, which from now on counts as answered. It runs under the tab's lock.
func (t *Tab) takeDialog(answer Answer, caller, how string) *effect.Dialog {
	state := &t.dialogs
	dialog := state.open
	if state.open = nil; dialog == nil {
		return nil
	}
	for i, untold := range t.journal.dialogs {
		t.journal.dialogs[i].Answer = cmp.Or(untold.Answer, answer.word())
	}
	if state.missed == nil {
		state.missed = map[string]*missedAnswer{}
	}
	for _, other := range state.shownTo {
		if other == caller {
			continue
		}
		state.missed[other] = &missedAnswer{notice: "the " + dialog.Label() + " was " + answer.word() + " " + how}
		if caller == "" { // another caller's own report would take the notice
			t.journal.notify(state.missed[other].notice)
		}
	}
	return dialog
}

// AnswerForPerson answers the open dialog, which no screencast shows.
func (t *Tab) AnswerForPerson(answer Answer) {
	var dialog *effect.Dialog
	if t.update(func() { dialog = t.takeDialog(answer, "", "by a person in the viewer") }); dialog == nil {
		return
	}
	t.notePerson()
	t.tellOfAnswer(*dialog, answer, "viewer")
	cdp.Post(t.session, handleDialog, answer.to(*dialog))
}

// dialogClosed finds the dialog still open only if skeg has not answered it.
func (t *Tab) dialogClosed(e struct {
	Accepted bool `json:"result"`
}) {
	answer := Answer{Accept: e.Accepted}
	var dialog *effect.Dialog
	if t.update(func() { dialog = t.takeDialog(answer, "", "in the browser") }); dialog != nil && t.host.Attended {
		go func() { defer fault.Recover(nil); t.tellOfAnswer(*dialog, answer, "window") }()
	}
}

func (t *Tab) tellOfAnswer(dialog effect.Dialog, answer Answer, where string) {
	if dialog.Answer = answer.word(); t.host.PersonAnswered != nil {
		t.host.PersonAnswered(t, dialog, where)
	}
}
