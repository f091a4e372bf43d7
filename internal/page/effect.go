package page

import (
	"fmt"
	"slices"
	"strings"

	"skeg/internal/snapshot"
)

// Budgets of an effect's changed lines, in tokens.
const (
	effectBudget  = 300
	earlierBudget = 120
)

// Effect is what was observed after an action: facts, never a verdict.
type Effect struct {
	Events
	// Focus names the element that has gained the focus.
	Focus string `json:"focus,omitempty"`
	// Scrolled is how far the page has moved, in pixels.
	Scrolled  int  `json:"scrolled,omitempty"`
	TabClosed bool `json:"tabClosed,omitempty"`
	// FileChooser is set when the page asked for a file, which only upload answers.
	FileChooser bool `json:"fileChooser,omitempty"`
	// PageErrors are uncaught exceptions, looked up when nothing else changed.
	PageErrors []string `json:"pageErrors,omitempty"`
	// Pending is what had not finished when skeg stopped waiting.
	Pending []string `json:"pending,omitempty"`
	// Warnings tell of overlays, captchas and alerts on a new page.
	Warnings []string `json:"warnings,omitempty"`
	// QuietMs is how long skeg watched without seeing the page change.
	QuietMs int `json:"quietMs,omitempty"`
	// Earlier is what happened between the last report and this action.
	Earlier *Events `json:"earlier,omitempty"`
}

// Events are the things that can happen in a tab whether or not an action is running.
type Events struct {
	Navigation *Navigation `json:"navigation,omitempty"`
	NewTabs    []NewTab    `json:"newTabs,omitempty"`
	Dialogs    []Dialog    `json:"dialogs,omitempty"`
	Downloads  []Download  `json:"downloads,omitempty"`
	// Requests are those that failed, and those to the page's own site that were not a GET.
	Requests []Request `json:"requests,omitempty"`
	// Notices come from outside the page, as when a person has used the tab.
	Notices []string `json:"notices,omitempty"`
	snapshot.Changes
}

// Navigation is where a tab has gone.
type Navigation struct {
	URL          string `json:"url"`
	Title        string `json:"title"`
	Status       int    `json:"status,omitempty"`
	SameDocument bool   `json:"sameDocument,omitempty"`
	Error        string `json:"error,omitempty"`
}

// NewTab is a tab that the page has opened.
type NewTab struct {
	TabID string `json:"tabId"`
	URL   string `json:"url"`
}

// journal collects a tab's events until they are reported, under the tab's lock.
type journal struct {
	moved, newDocument bool
	popups             []*Tab
	dialogs            []Dialog
	downloads          []*Download
	requests           []Request
	notices            []string
}

// keepLast bounds a list that nobody may come to read.
func keepLast[T any](list []T) []T {
	const limit = 5
	return list[max(0, len(list)-limit):]
}

// NotePopup records a tab that this one has opened.
func (t *Tab) NotePopup(popup *Tab) {
	t.update(func() { t.journal.popups = keepLast(append(t.journal.popups, popup)) })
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
	Events
	difference snapshot.Difference
}

// drainInto moves the journal's events into a report.
func (t *Tab) drainInto(n *news) {
	t.mu.Lock()
	j := t.journal
	t.journal = journal{}
	if j.moved {
		whole := j.newDocument || (n.Navigation != nil && !n.Navigation.SameDocument)
		n.Navigation = &Navigation{URL: t.main.url, SameDocument: !whole}
		if whole {
			n.Navigation.Status, n.Navigation.Error = t.traffic.document(t.main.loader).Status, t.main.failure
		}
	}
	for _, download := range j.downloads {
		n.Downloads = keepLast(append(n.Downloads, *download))
	}
	t.mu.Unlock()
	for _, popup := range j.popups {
		if !popup.Closed() {
			n.NewTabs = keepLast(append(n.NewTabs, NewTab{popup.ID, popup.URL()}))
		}
	}
	if j.newDocument {
		n.difference = snapshot.Difference{}
	}
	n.Dialogs, n.Requests = keepLast(append(n.Dialogs, j.dialogs...)), keepLast(append(n.Requests, j.requests...))
	n.Notices = keepLast(append(n.Notices, j.notices...))
}

// takeUntold returns what has happened since the last report, or nil.
func (t *Tab) takeUntold() *Events {
	earlier := t.untold.Events
	earlier.Changes = t.untold.difference.Summarize(earlierBudget)
	t.untold = news{}
	// What merely went away, or went well, is not worth a later line.
	earlier.Removed, earlier.OmittedRemoved = nil, 0
	earlier.Requests = slices.DeleteFunc(earlier.Requests, func(r Request) bool { return r.Error == "" && r.Status < 400 })
	if len(earlier.Lines()) == 0 {
		return nil
	}
	return &earlier
}

// Lines writes the events for a person or a model.
func (e Events) Lines() []string {
	lines := slices.Clone(e.Notices)
	if e.Navigation != nil {
		lines = append(lines, e.Navigation.String())
	}
	for _, tab := range e.NewTabs {
		lines = append(lines, fmt.Sprintf("new tab: %s %s (skeg tab %[1]s goes there)", tab.TabID, snapshot.Plain(snapshot.Shorten(tab.URL, 200))))
	}
	for _, dialog := range e.Dialogs {
		lines = append(lines, dialog.String())
	}
	for _, download := range e.Downloads {
		lines = append(lines, download.String())
	}
	for _, request := range e.Requests {
		lines = append(lines, request.String())
	}
	return append(slices.Compact(lines), e.Changes.Lines()...)
}

// EarlierLines marks each line as having happened before the command. It allows a nil receiver.
func (e *Events) EarlierLines() []string {
	if e == nil {
		return nil
	}
	return prefixed("earlier, ", e.Lines())
}

func (n Navigation) String() string {
	address := snapshot.Plain(snapshot.Shorten(n.URL, 200))
	switch {
	case n.Error != "":
		return "navigation failed: " + address + " → " + n.Error
	case n.SameDocument:
		return "address: " + address
	case n.Title != "":
		address = snapshot.Quote(snapshot.Shorten(n.Title, 120)) + " " + address
	}
	if n.Status > 0 {
		address += fmt.Sprintf(" (%d)", n.Status)
	}
	return "navigated: " + address
}

// Lines writes the effect for a person or a model.
func (e Effect) Lines() []string {
	lines := slices.Concat(e.Earlier.EarlierLines(), e.Events.Lines())
	add := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(e.Focus != "", "focus: %s", e.Focus)
	add(e.Scrolled != 0, "the page scrolled by %d px", e.Scrolled)
	add(e.TabClosed, "the tab closed itself")
	add(e.FileChooser, "the page asked for a file; use skeg upload on this control")
	lines = slices.Concat(lines, prefixed("page error: ", e.PageErrors), prefixed("pending: ", e.Pending), e.Warnings)
	add(e.QuietMs > 0, "no change within %d ms", e.QuietMs)
	return lines
}

// Under writes the effect indented below a first line.
func (e Effect) Under(headline string) string {
	return strings.Join(append([]string{headline}, e.Lines()...), "\n  ")
}

func prefixed(prefix string, texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = prefix + text
	}
	return lines
}
