package page

import (
	"slices"

	"skeg/internal/effect"
	"skeg/internal/snapshot"
)

// Budgets of an effect's changed lines, in tokens.
const (
	effectBudget  = 300
	earlierBudget = 120
)

// Effect is here for the verbs' signatures.
type Effect = effect.Effect

// journal collects a tab's events until they are reported, under the tab's lock.
type journal struct {
	moved, newDocument bool
	popups             []*Tab
	dialogs            []effect.Dialog
	prompts            []effect.Prompt
	downloads          []*download
	notices            []string
}

// keepLast bounds a list that nobody may come to read.
func keepLast[T any](list []T) []T {
	const limit = 5
	return list[max(0, len(list)-limit):]
}

// NotePopup records a tab that this one has opened.
func (t *Tab) NotePopup(popup *Tab) {
	t.update(func() {
		t.journal.popups, t.popups = keepLast(append(t.journal.popups, popup)), keepLast(append(t.popups, popup))
	})
}

// Notify adds a line to the tab's next report.
func (t *Tab) Notify(notice string) {
	t.update(func() { t.journal.notify(notice) })
}

func (j *journal) notify(notice string) {
	if !slices.Contains(j.notices, notice) {
		j.notices = keepLast(append(j.notices, notice))
	}
}

// news is what has been gathered for a report.
type news struct {
	effect.Events
	difference snapshot.Difference
}

// drainInto moves the journal's events into a report.
func (t *Tab) drainInto(n *news) {
	t.mu.Lock()
	j := t.journal
	t.journal = journal{}
	n.Requests = effect.FewRequests(append(n.Requests, t.work.TakeNews()...))
	if j.moved {
		whole := j.newDocument || (n.Navigation != nil && !n.Navigation.SameDocument)
		n.Navigation = &effect.Navigation{URL: t.main.url, SameDocument: !whole}
		if whole {
			n.Navigation.Status, n.Navigation.Error = t.work.Document(t.main.loader).Status, t.main.failure
		}
	}
	for _, download := range j.downloads {
		n.Downloads = keepLast(append(n.Downloads, download.Download))
	}
	t.mu.Unlock()
	for _, popup := range j.popups {
		if !popup.Closed() {
			n.NewTabs = keepLast(append(n.NewTabs, effect.NewTab{TabID: popup.ID, URL: popup.URL()}))
		}
	}
	if j.newDocument {
		n.difference = snapshot.Difference{}
	}
	n.Prompts = withPrompts(n.Prompts, j.prompts...)
	n.Dialogs, n.Notices = keepLast(append(n.Dialogs, j.dialogs...)), keepLast(append(n.Notices, j.notices...))
}

// takeUntold returns what has happened since the last report, or nil. Text that merely went away, and requests
// that went well, are not worth a later line. Controls that went are, unless the caller is about to see the page.
func (t *Tab) takeUntold(withGone bool) *effect.Events {
	earlier, late := t.untold.Events, t.untold.difference
	t.untold = news{}
	late.Removed = slices.DeleteFunc(late.Removed, func(old snapshot.Line) bool {
		return (!withGone || old.Ref <= 0 || !old.Is(snapshot.Control)) && !slices.ContainsFunc(late.Added, func(line snapshot.Line) bool { return effect.Continues(old, line) })
	})
	earlier.Changes = effect.Summarize(late, earlierBudget)
	earlier.Requests = slices.DeleteFunc(earlier.Requests, func(r effect.Request) bool { return !r.Failed() })
	if len(earlier.Lines()) == 0 {
		return nil
	}
	return &earlier
}
