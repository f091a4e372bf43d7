// Package command defines each command once: its arguments, help, behaviour, result and text.
// Every face is made from this table.
package command

import (
	"context"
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
	// InSteps commands get neither, but a Series, whose steps share one turn of the tab.
	InSteps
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
	// Kind is one of guard.Kinds, or guard.Housekeeping. Also is a second kind that a policy must allow.
	Kind, Also string
	// ReadOnly commands change nothing in the page or on a server. Harmless ones do, but read-only mode allows them too.
	ReadOnly, Harmless bool
	// Blind commands show nothing of the page, and Retreats is for those that go to another in its history.
	// Both work in a tab that is at a refused address.
	Blind, Retreats bool
	// Starts is set for a command of scope OnDaemon that gets a browser by itself.
	Starts bool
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
	// Routine commands are mostly asked by faces for their own sake, so the viewer's timeline leaves them out.
	Routine bool
	Flow    InFlow
	Tool    Tool
	// Limit, if set, is the time limit when the request gives none. By default it is a little more than the wait for elements.
	Limit time.Duration
}

// InFlow says how flows treat a command. By default they save it if it changes something or its topic is Act.
type InFlow int

const (
	// Saved is for a command that changes nothing, and is a step all the same.
	Saved InFlow = 1 << iota
	// SavedWithArguments and SavedWithFile commands are a mere look unless they are given that.
	SavedWithArguments
	SavedWithFile
	// Begins marks where a flow starts.
	Begins
	// KeepsSelector is for a target that may be hidden or one of several, and so cannot be named by what it shows.
	KeepsSelector
	// NoTextCheck is for a command during which whatever text appears is incidental.
	NoTextCheck
	// MayAnswerBanner commands become optional steps when they made a cookie banner go.
	MayAnswerBanner
	// HandsOver commands take HandoffArgs, and need the person who runs the flow.
	HandsOver
	// TakesList commands have "values", which one variable can give as a list.
	TakesList
	// NeedsProof commands pass only if they were read back, or a check follows them.
	NeedsProof
)

// Has reports whether a trait is among these.
func (f InFlow) Has(trait InFlow) bool { return f&trait != 0 }

// Tool is how a command is offered to models.
type Tool struct {
	// Default tools are offered unasked. They are few, because a model pays for every definition on every turn.
	Default bool
	// Help takes the place of the command's own.
	Help string
	// Budgeted tools take Windowed, and get a budget when they are given none.
	Budgeted bool
	// Picture tools take "inline", and answer with an image.
	Picture bool
	// Nests is for the tool that takes BatchArgs, whose steps are other tools.
	Nests bool
}

// Result is what a command returns. It marshals to the JSON data, and Text is what a person or model reads.
type Result interface {
	Text() string
}

// Told is a result whose shape no schema describes, and which so needs no type of its own.
type Told struct {
	Value any
	Words string
}

// Text is the words.
func (t Told) Text() string { return t.Words }

// Fields is a small JSON object.
type Fields = map[string]any

// said is embedded in a result whose text is not made from its fields.
type said string

func (s said) Text() string { return string(s) }

// Command is a Spec with its types erased, so that all fit one table.
type Command struct {
	Spec
	Args   reflect.Type
	Result reflect.Type
	// Params is lazy because every CLI call would otherwise pay for all of them.
	Params func() []Param
	// run takes a pointer to an Args.
	run func(ctx context.Context, call *Call, args any) (Result, error)
	// results are what a function that returns the interface Result may give.
	results []reflect.Type
	// does is set for a Composite.
	does func(args any) []string
}

// Declare is a command's description and arguments, for a face that runs it by itself.
func Declare[A any](spec Spec) *Command {
	return &Command{Spec: spec, Args: reflect.TypeFor[A](), Params: sync.OnceValue(func() []Param { return ParamsOf(reflect.TypeFor[A]()) })}
}

func define[A any, R Result](spec Spec, run func(context.Context, *Call, A) (R, error)) *Command {
	c := Declare[A](spec)
	if c.Result = reflect.TypeFor[R](); spec.takesLook() {
		c.Params = sync.OnceValue(func() []Param { return append(ParamsOf(c.Args), lookParam()) })
	}
	c.run = func(ctx context.Context, call *Call, args any) (Result, error) {
		result, err := run(ctx, call, *args.(*A))
		if err != nil {
			return nil, err
		}
		return result, nil
	}
	return c
}

// giving declares the results of a command that has several, so that clients can type them.
func (c *Command) giving(results ...Result) *Command {
	for _, result := range results {
		c.results = append(c.results, reflect.TypeOf(result))
	}
	return c
}

// Results lists the structs that the command may answer with.
func (c *Command) Results() []reflect.Type {
	results := slices.Clone(c.results)
	if c.Result.Kind() == reflect.Struct {
		results = append(results, c.Result)
	}
	return results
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
