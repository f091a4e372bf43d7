// Package command defines each command once: its arguments, help, behaviour, result and text.
// Every face is made from this table.
package command

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"time"

	"skeg/internal/page"
)

// Topic groups commands in help and in the reference.
type Topic string

// The topics, in the order in which help lists them.
const (
	Navigate Topic = "Navigate"
	See      Topic = "See"
	Act      Topic = "Act"
	Wait     Topic = "Wait"
	Tabs     Topic = "Tabs, frames and dialogs"
	State    Topic = "Cookies and storage"
	Network  Topic = "Network and emulation"
	People   Topic = "Watch and hand over"
	Flows    Topic = "Flows"
	Debug    Topic = "Debug"
	Converse Topic = "Browse by conversation"
	Manage   Topic = "Manage"
)

// Topics lists the topics in order.
var Topics = []Topic{Navigate, See, Act, Wait, Tabs, State, Network, People, Flows, Debug, Converse, Manage}

// Scope says what a command needs before it can run.
type Scope int

const (
	// OnPage commands wait their turn in the tab's queue, and fail while a dialog blocks the page.
	OnPage Scope = iota
	// OnTab commands wait their turn too, but work while a dialog is open.
	OnTab
	// BesideTab commands get the tab without waiting for its queue.
	BesideTab
	// OnBrowser commands get no tab.
	OnBrowser
	// OnDaemon commands get neither, and start no browser.
	OnDaemon
)

// Spec is what faces know about a command.
type Spec struct {
	// Name is the words typed on the CLI, such as "get text".
	Name    string
	Aliases []string
	Topic   Topic
	// Summary is one sentence; Details is the rest of the command's help.
	Summary string
	Details string
	// Examples are CLI lines without the program's name. A test runs them on the practice site, in the order of help.
	Examples []string
	// Attended commands need a person or a paid key, so their examples are only parsed.
	Attended bool
	Scope    Scope
	// ReadOnly commands change nothing in the page or on a server.
	ReadOnly bool
	// Leaves is set for a command that opens an address, so that a lost page need not be brought back first.
	Leaves bool
	// PageText commands print text that the page controls.
	PageText bool
	// ForPeople commands exist on the CLI alone.
	ForPeople bool
	// Hidden commands serve one face, and no help or schema lists them.
	Hidden bool
	// Unlogged commands only look around for a face, on its way to a command that is logged.
	Unlogged bool
	// Limit, if set, is the time limit when the request gives none. By default it is a little more than the wait for elements.
	Limit time.Duration
}

// Result is what a command returns. It marshals to the JSON data, and Text is what a person or model reads.
type Result interface {
	Text() string
}

// Command is a Spec with its types erased, so that all fit one table.
type Command struct {
	Spec
	Args   reflect.Type
	Result reflect.Type
	// Params is lazy because every CLI call would otherwise pay for all of them.
	Params func() []Param
	Run    func(ctx context.Context, call *Call, args json.RawMessage) (Result, error)
}

func define[A any, R Result](spec Spec, run func(context.Context, *Call, A) (R, error)) *Command {
	c := &Command{Spec: spec, Args: reflect.TypeFor[A](), Result: reflect.TypeFor[R]()}
	c.Params = sync.OnceValue(func() []Param { return ParamsOf(c.Args) })
	c.Run = func(ctx context.Context, call *Call, raw json.RawMessage) (Result, error) {
		var args A
		if err := c.Decode(raw, &args); err != nil {
			return nil, err
		}
		result, err := run(ctx, call, args)
		if err != nil {
			return nil, err
		}
		return result, nil
	}
	return c
}

// Find returns the command with this name or alias, or nil.
func Find(name string) *Command {
	for _, c := range All() {
		if c.Name == name || slices.Contains(c.Aliases, name) {
			return c
		}
	}
	return nil
}

// defineOn is define for a command whose arguments embed Targeted.
func defineOn[A interface{ source() string }, R Result](spec Spec, run func(context.Context, *Call, page.Target, A) (R, error)) *Command {
	return define(spec, func(ctx context.Context, call *Call, args A) (result R, err error) {
		target, err := call.target(args.source())
		if err != nil {
			return result, err
		}
		return run(ctx, call, target, args)
	})
}
