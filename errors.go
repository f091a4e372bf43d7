package skeg

import (
	"context"

	"skeg/internal/fault"
)

// Code names a kind of failure, and never changes. Test for one with errors.Is(err, skeg.ErrCovered).
// docs/errors.md lists them all; one without a constant here is written Code("not_editable").
type Code string

func (c Code) Error() string { return string(c) }

// The codes that programs most often act on.
const (
	ErrNotFound   Code = "not_found"
	ErrAmbiguous  Code = "ambiguous"
	ErrStaleRef   Code = "stale_ref"
	ErrNotVisible Code = "not_visible"
	ErrCovered    Code = "covered"
	ErrDisabled   Code = "disabled"
	ErrNavigation Code = "navigation_failed"
	ErrDialogOpen Code = "dialog_open"
	ErrTimeout    Code = "timeout"
	ErrNoBrowser  Code = "no_browser"
)

// Error is a failure with its cause and a next step.
type Error struct {
	Code    Code
	Message string
	// Next says what to do about it, in the words of the command line.
	Next string
	// Acted is set when input may have reached the page, so that a blind retry could act twice.
	Acted bool
	// ended is the context's error, if that is what stopped the command.
	ended error
}

func (e *Error) Error() string { return "skeg: " + e.Message + " (" + string(e.Code) + ")" }

// Unwrap gives the code and, if the context ended the command, the context's error.
func (e *Error) Unwrap() []error {
	if e.ended != nil {
		return []error{e.Code, e.ended}
	}
	return []error{e.Code}
}

func public(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	failure := fault.From(err)
	e := &Error{Code(failure.Code), failure.Message, failure.Next, failure.Acted, ctx.Err()}
	if e.ended == context.DeadlineExceeded { //nolint:errorlint // a context's Err is never wrapped
		e.Code, e.Message, e.Next = ErrTimeout, "the context's deadline passed", "allow longer"
	}
	return e
}
