// Package effect holds what followed from an action, as data, and the one way of writing it for a reader.
package effect

import "slices"

// Effect is what was observed after an action: facts, never a verdict.
type Effect struct {
	Events
	// Focus names the element that has gained the focus.
	Focus string `json:"focus,omitempty"`
	// Scrolled is how far the page has moved, in pixels.
	Scrolled  int  `json:"scrolled,omitempty"`
	TabClosed bool `json:"tabClosed,omitempty"`
	// Traces are the changes that no snapshot line shows.
	Traces []Trace `json:"traces,omitempty"`
	// FileChooser is set when the page asked for a file, which only upload answers.
	FileChooser bool `json:"fileChooser,omitempty"`
	// StoppedBy names the field for whose sake the browser's own validation did not send a form.
	StoppedBy string `json:"stoppedBy,omitempty"`
	// PageErrors are uncaught exceptions, looked up when nothing else changed.
	PageErrors []string `json:"pageErrors,omitempty"`
	// Pending is what had not finished when skeg stopped waiting.
	Pending []string `json:"pending,omitempty"`
	// Warnings tell of overlays, captchas, messages and field errors on a new page.
	Warnings []string `json:"warnings,omitempty"`
	// QuietMs is how long skeg watched and saw nothing at all.
	QuietMs int `json:"quietMs,omitempty"`
	// Earlier is what happened between the last report and this action.
	Earlier *Events `json:"earlier,omitempty"`
}

// Events are the things that can happen in a tab whether or not an action is running.
type Events struct {
	Navigation *Navigation `json:"navigation,omitempty"`
	NewTabs    []NewTab    `json:"newTabs,omitempty"`
	Dialogs    []Dialog    `json:"dialogs,omitempty"`
	Prompts    []Prompt    `json:"prompts,omitempty"`
	Downloads  []Download  `json:"downloads,omitempty"`
	// Requests are those that failed, and those to the page's own site that were not a GET. Where the page shows nothing, the others too.
	Requests []Request `json:"requests,omitempty"`
	// Notices come from outside the page, as when a person has used the tab.
	Notices []string `json:"notices,omitempty"`
	Changes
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

// Request is one exchange with a server, as an effect reports it. The query is left out: it may hold secrets.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	// Background is set for one that no action caused, such as a poll. Its failure is told once.
	Background bool `json:"background,omitempty"`
	// Omitted counts the requests next to this one that did not fit the list.
	Omitted int `json:"omitted,omitempty"`
}

// Failed reports whether the server refused it or the connection broke.
func (r Request) Failed() bool { return r.Error != "" || r.Status >= 400 }

// FewRequests bounds a list. Those that went well are the first to go, and a neighbour keeps their count.
func FewRequests(requests []Request) []Request {
	const limit = 5
	for len(requests) > limit {
		at := max(0, slices.IndexFunc(requests, func(r Request) bool { return !r.Failed() }))
		omitted := 1 + requests[at].Omitted
		requests = slices.Delete(requests, at, at+1)
		requests[min(at, len(requests)-1)].Omitted += omitted
	}
	return requests
}

// Trace is a change in a few words, such as "moved" and the element that has.
type Trace struct {
	Kind string `json:"kind"`
	What string `json:"what,omitempty"`
}

// SentOnSocket is the kind of trace that a socket frame leaves.
const SentOnSocket = "sent on a WebSocket"

// ReadBack is how a verb with a goal has ended. The fourth way is the error not_applied.
type ReadBack string

const (
	// Confirmed says that the page was read afterwards, and holds the goal.
	Confirmed ReadBack = "confirmed"
	// Adjusted says that the page took it, and formatted or cut it.
	Adjusted ReadBack = "adjusted"
	// Sent says that the input arrived, and that the page keeps nothing that could be read.
	Sent ReadBack = "sent"
)

// Dialog is an alert, confirm, prompt or beforeunload.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	// Answer is accepted or dismissed, or empty while the dialog is open.
	Answer string `json:"answer,omitempty"`
	// Proposal is a prompt's default text.
	Proposal string `json:"-"`
}

// The states of a download.
const (
	Downloading = "downloading"
	Downloaded  = "complete"
	Abandoned   = "failed"
)

// Download is a file that a page has sent.
type Download struct {
	Name  string `json:"name"`
	State string `json:"state"`
	// Path is where the file is, once complete.
	Path string `json:"path,omitempty"`
	// Banned is set when a guard stops every download.
	Banned bool `json:"banned,omitempty"`
}
