package command

import (
	"fmt"
	"time"

	"skeg/internal/browser"
	"skeg/internal/config"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/secret"
	"skeg/internal/selector"
)

// Call is what a running command works with.
type Call struct {
	Manager *browser.Manager
	// Browser is nil for a command of scope OnDaemon, and Tab also for one of scope OnBrowser.
	Browser *browser.Browser
	Tab     *page.Tab
	// Frame is the id of the frame that the request names, if any.
	Frame string
	Steps Steps
	// Series is set for a command of scope InSteps.
	Series Series
	// Claim holds the caller's tab name.
	browser.Claim
	// Caller tells callers apart as far as can be done: by face and tab name. It is empty for a route's step.
	Caller string
	// Launch is for a command that starts the browser itself.
	Launch config.Launch
	// Dir is where relative paths start.
	Dir string
	// Wait is how long elements and conditions are waited for.
	Wait time.Duration
	// Screens is nil outside the daemon.
	Screens Screens
	// Guards have already admitted the call.
	Guards        guard.Reach
	Secrets       *secret.Vault
	Confirmations Confirmations
	// Notes go to the caller beside the result.
	Notes []string
	// Recoveries are those notes that the log keeps.
	Recoveries []string
}

// Recovered notes what skeg had to do to give the caller a working tab.
func (c *Call) Recovered(notes []string) {
	c.Notes, c.Recoveries = append(c.Notes, notes...), append(c.Recoveries, notes...)
}

// Note adds a remark that is no part of the result.
func (c *Call) Note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

func (c *Call) target(source string) (page.Target, error) {
	parsed, err := selector.Parse(source)
	return page.Target{Selector: parsed, Wait: c.Wait}, err
}

// optionalTarget is nil for an empty selector.
func (c *Call) optionalTarget(source string) (*page.Target, error) {
	if source == "" {
		return nil, nil
	}
	target, err := c.target(source)
	return &target, err
}

// Targeted is the argument of a command that works on one element.
type Targeted struct {
	Target string `json:"target" arg:"SELECTOR" is:"selector" jsonschema:"a ref such as @e3, or a selector"`
}

func (t Targeted) source() string { return t.Target }

// none is the argument struct of a command that takes nothing.
type none struct{}
