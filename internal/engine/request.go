// Package engine runs commands: one Call that owns the tab's queue, the deadline, guards and recovery.
package engine

import (
	"context"
	"encoding/json"
	"time"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/page"
)

// DefaultTab is the name of the tab that callers get when they name none.
const DefaultTab = "ZEROTABPAGE"

// Caller is the engine inside the daemon, and a socket client outside it. Every error that it
// returns is a *fault.Error, and cancelling the context stops the command.
type Caller interface {
	Call(ctx context.Context, req Request) (Reply, error)
}

// Request is one command for one tab.
type Request struct {
	// Command is a name in the command table, and Args the JSON of its argument struct.
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args,omitempty"`
	// Tab is the caller's tab name.
	Tab string `json:"tab,omitempty"`
	// TabID, if set, names an open tab by its id, and no name is bound to it. Frame is the id of a frame in it to work in.
	TabID string `json:"tabId,omitempty"`
	Frame string `json:"frame,omitempty"`
	// Isolated gives the name a throw-away cookie jar when it first gets a tab.
	Isolated bool `json:"isolated,omitempty"`
	// Continues fails the call if the name has lost its tab, which would otherwise be opened again.
	Continues bool `json:"continues,omitempty"`
	// Face says who calls: cli, http, mcp, go, client, agent, viewer or flow.
	Face string `json:"face,omitempty"`
	// Dir is where relative paths start.
	Dir string `json:"dir,omitempty"`
	// Timeout is this call's limit. Wait is the user's default for how long elements and conditions
	// are waited for, which does not shorten a page load.
	Timeout time.Duration `json:"timeout,omitempty"`
	Wait    time.Duration `json:"wait,omitempty"`
	// NavDelay is the least gap between two opens of one host. DelayLoopback says that the user has set it, so nothing is exempt.
	NavDelay      time.Duration `json:"navDelay,omitempty"`
	DelayLoopback bool          `json:"delayLoopback,omitempty"`
	// Launch is used if this call has to start the browser.
	Launch config.Launch `json:"launch,omitzero"`
	// Guards narrow what the call may do. They can lift none that is already in force.
	Guards config.Guards `json:"guards,omitzero"`
	// Agreed, if set, are the terms to which a person has said yes. The call fails unless they still hold.
	Agreed *Terms `json:"agreed,omitempty"`
	// confirmed is set once a person has confirmed the call, to the address that its tab had when it was held.
	confirmed *string
	// hasTurn is set for a step of a call that holds the tab, and part for such a step that is no command of the table.
	hasTurn bool
	part    *command.Bound
	// kept is set for a step of a series.
	kept *keptTurn
	// TextOnly leaves Data out of the reply, which saves encoding a large result twice.
	TextOnly bool `json:"textOnly,omitempty"`
}

// What a caller needs to ask a person about an action.
type (
	// Description is the result of describe.
	Description = page.Description
	// Terms are what a person agrees to.
	Terms = page.Terms
)

// Reply is a command's result, as fields and as text.
type Reply struct {
	Data json.RawMessage `json:"data,omitempty"`
	Text string          `json:"text,omitempty"`
	// Notes are warnings and side facts, kept apart so that a value can be piped.
	Notes []string `json:"notes,omitempty"`
	// Private is set when the command has typed into a password field or the like.
	Private bool `json:"-"`
	// result is for the command that this one is a step of.
	result command.Result
}
