package effect

import (
	"fmt"
	"slices"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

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
	for _, prompt := range e.Prompts {
		lines = append(lines, prompt.String())
	}
	for _, download := range e.Downloads {
		lines = append(lines, download.String())
	}
	omitted := 0
	for _, request := range e.Requests {
		lines, omitted = append(lines, request.String()), omitted+request.Omitted
	}
	if omitted > 0 {
		lines = append(lines, "and "+snapshot.Count(omitted, "more request")+"; skeg network requests lists them")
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
	for _, trace := range e.Traces {
		lines = append(lines, strings.TrimSuffix(trace.Kind+": "+trace.What, ": "))
	}
	add(e.StoppedBy != "", "not sent: the browser finds %s invalid", e.StoppedBy)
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

// Explain writes the effect below a failure's message: what the page did in answer to the input often says why.
func (e Effect) Explain(failure *fault.Error) *fault.Error {
	failure.Message, failure.Quotes, failure.Acted = e.Under(failure.Message), e, true
	return failure
}

func prefixed(prefix string, texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = prefix + text
	}
	return lines
}

func (r Request) String() string {
	text := r.Method + " " + snapshot.Plain(snapshot.Shorten(r.URL, 100))
	if r.Background {
		text = "in the background: " + text
	}
	if r.Status > 0 {
		text += fmt.Sprintf(" → %d", r.Status)
	}
	if r.Error != "" {
		text += " → " + r.Error
	}
	return text
}

// Label names the dialog in a sentence.
func (d Dialog) Label() string {
	if d.Message == "" {
		return d.Type + " dialog"
	}
	return d.Type + " dialog " + snapshot.Quote(snapshot.Shorten(d.Message, 300))
}

func (d Dialog) String() string {
	if d.Answer == "" {
		return d.Label() + " is open; answer with skeg dialog accept or skeg dialog dismiss"
	}
	return d.Label() + ": " + d.Answer
}

// DownloadBan is why a banned download was stopped.
const DownloadBan = "a guard has turned downloads off for this browser"

func (d Download) String() string {
	text := "download: " + snapshot.Quote(d.Name)
	switch {
	case d.Banned:
		return text + " was stopped: " + DownloadBan
	case d.State == Downloaded:
		return text + " saved to " + snapshot.Plain(d.Path)
	case d.State == Abandoned:
		return text + " failed"
	}
	return text + " has started; skeg wait --download PATH waits for it"
}

// Lines writes the changes for a person or a model.
func (c Changes) Lines() []string {
	var lines []string
	for _, text := range c.Passed {
		lines = append(lines, "came and went: "+text)
	}
	for i := 0; len(c.Added)+len(c.Changed) > 0; i++ {
		if len(c.Changed) == 0 || (len(c.Added) > 0 && (i >= len(c.Items) || c.Items[i].New)) {
			lines, c.Added = append(lines, "new: "+c.Added[0]), c.Added[1:]
		} else {
			lines, c.Changed = append(lines, "changed: "+c.Changed[0]), c.Changed[1:]
		}
	}
	for _, text := range c.Removed {
		lines = append(lines, "gone: "+text)
	}
	if c.OmittedRemoved > 0 {
		lines = append(lines, "gone: "+snapshot.Count(c.OmittedRemoved, "more line"))
	}
	if len(c.Order) > 0 {
		lines = append(lines, "order now: "+strings.Join(c.Order, " | "))
	}
	if c.Omitted > 0 {
		lines = append(lines, "and "+snapshot.Count(c.Omitted, "more new line")+"; skeg snapshot shows them")
	}
	return lines
}
