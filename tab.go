package skeg

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/effect"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
)

// Tab is one named tab. A target is a ref from a snapshot, such as "e3", or a selector that matches one element.
// Actions wait up to 10 s until their target can be used.
type Tab struct {
	browser *Browser
	name    string
}

// Snapshot is a page's controls, with the headings and messages needed to use them.
type Snapshot struct {
	URL, Title string
	// Text is the tree, as skeg snapshot -i prints it.
	Text string
	// Elements are those with a ref, in the order of their refs.
	Elements []Element
}

// Element is something on a page. Its ref never comes to mean another.
type Element struct {
	Ref, Role, Name string
	// Row tells it from other controls of the same name.
	Row string
}

// Effect is what was observed after an action: facts, never a verdict.
type Effect struct {
	// Navigation is nil if the tab stayed where it was.
	Navigation *Navigation
	// Added, Changed and Removed are lines of the snapshot. A large change is cut, and String says so.
	Added, Changed, Removed []string
	// Outcome is "confirmed", "adjusted" or "sent" after an action with a goal, such as Fill or Select.
	Outcome string
	text    string
}

// Navigation is where a tab has gone.
type Navigation struct {
	URL, Title string
	// Status is the HTTP status, or 0 if there was no request.
	Status int
}

// String tells all that was observed, with dialogs, downloads, new tabs and failed requests, as the command line does.
func (e Effect) String() string { return e.text }

// Result is what a command gives: the text that the command line prints, and the data of its --json.
type Result struct {
	Text string
	Data json.RawMessage
	// Notes are warnings and side facts.
	Notes []string
}

type args map[string]any

// Open loads an address. A network error fails; an HTTP error does not, and the effect has its status.
func (t *Tab) Open(ctx context.Context, url string) (Effect, error) {
	return t.act(ctx, "open", args{"url": url})
}

// Snapshot looks at the page and its frames.
func (t *Tab) Snapshot(ctx context.Context) (Snapshot, error) {
	var got struct {
		URL, Title, Snapshot string
		Refs                 map[string]Element
	}
	_, err := t.call(ctx, "snapshot", args{"interactive": true}, &got)
	shot := Snapshot{URL: got.URL, Title: got.Title, Text: got.Snapshot}
	for ref, element := range got.Refs {
		element.Ref = ref
		shot.Elements = append(shot.Elements, element)
	}
	number := func(e Element) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(e.Ref, "e")) // the engine wrote it
		return n
	}
	slices.SortFunc(shot.Elements, func(a, b Element) int { return number(a) - number(b) })
	return shot, err
}

// Click presses the target with a real pointer.
func (t *Tab) Click(ctx context.Context, target string) (Effect, error) {
	return t.act(ctx, "click", args{"target": target})
}

// Fill replaces a field's text, and reads it back.
func (t *Tab) Fill(ctx context.Context, target, text string) (Effect, error) {
	return t.act(ctx, "fill", args{"target": target, "text": text})
}

// Select chooses options by value or label, in a native or a custom dropdown.
func (t *Tab) Select(ctx context.Context, target string, options ...string) (Effect, error) {
	return t.act(ctx, "select", args{"target": target, "values": options})
}

// Press presses a key or chord, such as "Enter" or "Control+a".
func (t *Tab) Press(ctx context.Context, key string) (Effect, error) {
	return t.act(ctx, "press", args{"key": key})
}

// Eval runs JavaScript in the page, and decodes its value into result as encoding/json does, unless that is nil.
func (t *Tab) Eval(ctx context.Context, script string, result any) error {
	var got struct{ Result json.RawMessage }
	if _, err := t.call(ctx, "eval", args{"script": script}, &got); err != nil || result == nil {
		return err
	}
	if err := json.Unmarshal(got.Result, result); err != nil {
		return public(ctx, fault.New(fault.BadArgument, "the script ran, but its value does not fit: %w", err).WithNext("pass a pointer to a matching type"))
	}
	return nil
}

// Run runs any other command of docs/commands.md that works on the browser, given as the words that
// would follow skeg: Run(ctx, "read", "--outline"). Put "--" before text that comes from elsewhere, so
// that it cannot be taken for a flag.
func (t *Tab) Run(ctx context.Context, words ...string) (Result, error) {
	bound, err := grammar.Bind(words)
	if err != nil {
		return Result{}, public(ctx, err)
	}
	reply, err := t.send(ctx, bound)
	return Result{reply.Text, reply.Data, reply.Notes}, err
}

func (t *Tab) act(ctx context.Context, name string, given args) (Effect, error) {
	var got struct {
		Effect  effect.Effect
		Outcome string
	}
	reply, err := t.call(ctx, name, given, &got)
	if err != nil {
		return Effect{}, err
	}
	seen := got.Effect
	effect := Effect{Added: seen.Added, Changed: seen.Changed, Removed: seen.Removed, Outcome: got.Outcome, text: strings.Join(append(reply.Notes, reply.Text), "\n")}
	if to := seen.Navigation; to != nil {
		effect.Navigation = &Navigation{to.URL, to.Title, to.Status}
	}
	return effect, nil
}

func (t *Tab) call(ctx context.Context, name string, given args, into any) (engine.Reply, error) {
	encoded, _ := json.Marshal(given) // strings and booleans always encode
	reply, err := t.send(ctx, engine.Request{Command: name, Args: encoded})
	if err != nil || into == nil {
		return reply, err
	}
	return reply, public(ctx, json.Unmarshal(reply.Data, into))
}

func (t *Tab) send(ctx context.Context, bound engine.Request) (engine.Reply, error) {
	if t.browser.closed.Load() {
		return engine.Reply{}, public(ctx, fault.New(fault.BrowserGone, "the browser has been closed").WithNext("launch or connect again"))
	}
	req := t.browser.base
	req.Guards = req.Guards.And(bound.Guards)
	req.Face, req.Tab, req.Command, req.Args, req.Timeout, req.Isolated = "go", cmp.Or(bound.Tab, t.name), bound.Command, bound.Args, bound.Timeout, bound.Isolated
	req.Dir, _ = os.Getwd() // in a directory that was removed, absolute paths still work
	reply, err := t.browser.caller.Call(ctx, req)
	return reply, public(ctx, err)
}
