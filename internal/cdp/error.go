package cdp

import (
	"errors"
	"slices"
	"strings"
)

// Error is Chrome's refusal of a call.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
	Data    string `json:"data"`
}

func (e *Error) Error() string { return strings.TrimSpace(e.Method + ": " + e.Message + " " + e.Data) }

// Reason is a class of refusal. Chrome gives them no codes, so this is the one place that reads its wording.
type Reason int

// The reasons that callers tell apart.
const (
	// DocumentGone means that the document, frame or session of the call has been replaced.
	DocumentGone Reason = iota
	// NotSerializable means that a script's value cannot be sent as JSON.
	NotSerializable
	// InvalidURL means that Chrome could not parse an address.
	InvalidURL
	// NothingDrawn means that the tab had no picture to give, as happens while it closes.
	NothingDrawn
	// UnknownMethod means that this browser does not have the call.
	UnknownMethod
)

var wording = [...][]string{
	DocumentGone: {
		"Cannot find context", "Could not find object", "Execution context was destroyed", "Inspected target navigated",
		"No frame for given id", "Frame with the given id was not found", "Session with given id not found",
		"Promise was collected", "Not attached to an active page", "Cannot find default execution context",
		"same JavaScript world", "Target closed",
	},
	NotSerializable: {"Object reference chain is too long", "couldn't be returned by value"},
	InvalidURL:      {"Cannot navigate to invalid URL"},
	NothingDrawn:    {"Unable to capture screenshot"},
	UnknownMethod:   {"' wasn't found"},
}

// Because reports whether err is a refusal by Chrome for that reason.
func Because(err error, reason Reason) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && slices.ContainsFunc(wording[reason], func(phrase string) bool {
		return strings.Contains(refusal.Message, phrase)
	})
}
