// Package fault holds skeg's one error type: a stable code, the cause and a next step.
package fault

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Error is a failure that the caller can act on.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Next says what to do about it. Commands in it are written as on the CLI.
	Next string `json:"next,omitempty"`
	// Acted is set when input may have reached the page, so a blind retry could act twice.
	Acted bool `json:"acted,omitempty"`
	// Notes tell what else the call did, such as restarting the browser.
	Notes []string `json:"notes,omitempty"`
	// Data is what the call has to show all the same.
	Data json.RawMessage `json:"data,omitempty"`
	// Quotes is the effect that the message ends with, as data, by which the log finds what is private in it.
	Quotes any `json:"-"`
	cause  error
}

// New makes an error whose next step is the code's usual one. The format may wrap a cause with %w.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Next: code.Info().Next, cause: errors.Unwrap(err)}
}

// WithNext replaces the next step.
func (e *Error) WithNext(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// From returns a copy of the coded error inside err. An error without a code is a bug, and gets Internal.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		clone := *coded
		return &clone
	}
	return New(Internal, "%w", err)
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}
