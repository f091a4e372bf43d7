package command

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"skeg/internal/guard"
	"skeg/internal/page"
)

// Needs is what a call is about to do, as the user's guards must know it.
type Needs struct {
	guard.Action
	// Address is the one that it opens, completed.
	Address string
	// Paths are the local files that it names, as given.
	Paths []string
}

// kindsOf gives the kinds of action of a command by its name, else by its first word. The first is its own.
// A command that is not listed goes by what its Spec says.
func kindsOf(c *Command) []string {
	verb, _, _ := strings.Cut(c.Name, " ")
	for _, name := range []string{c.Name, verb} {
		switch name {
		case "tab new", "window", "tab close", "face-discard", "connect":
			return []string{guard.Navigate}
		case "click", "dblclick", "dismiss", "route-submit":
			return []string{guard.Click}
		case "mouse down", "mouse up", "route-dispatch":
			return []string{guard.Interact, guard.Click}
		case "fill", "type", "keyboard", "select", "check", "uncheck", "clipboard paste":
			return []string{guard.Fill}
		case "scroll", "scrollintoview", "mouse wheel":
			return []string{guard.Scroll}
		case "snapshot", "screenshot", "pdf", "diff", "marks", "route-map":
			return []string{guard.Snapshot}
		case "eval", "get cdp-url": // the address lets its holder run anything
			return []string{guard.Eval}
		case "upload":
			return []string{guard.Upload}
		case "download":
			return []string{guard.Download, guard.Click}
		case "wait", "route-holds":
			return []string{guard.Wait}
		case "clipboard read", "clipboard write":
			return []string{guard.State}
		case "tab", "frame", "dialog status", "handoff", "flow", "find":
			return nil
		}
	}
	switch {
	case c.Topic == Navigate:
		return []string{guard.Navigate}
	case c.Topic == State:
		return []string{guard.State}
	case c.Topic == Network:
		return []string{guard.Network}
	case c.Scope == OnDaemon || c.ForPeople || (c.ReadOnly && strings.HasPrefix(c.Name, "face-")):
		return nil
	case c.ReadOnly:
		return []string{guard.Get}
	}
	return []string{guard.Interact}
}

// Needs reads a call's arguments for the guards. It refuses arguments that the command would.
func (c *Command) Needs(raw json.RawMessage) (Needs, error) {
	// The guards must see the very values that the command will, whatever keys the JSON repeats.
	decoded := reflect.New(c.Args)
	if err := c.Decode(raw, decoded.Interface()); err != nil {
		return Needs{}, err
	}
	needs := Needs{Action: guard.Action{Command: c.Name, Kinds: kindsOf(c)}}
	// Reloading is left out, because it sends a form again.
	needs.Harmless = c.ReadOnly || len(needs.Kinds) == 0 || (needs.Kinds[0] == guard.Navigate && c.Name != "reload") ||
		slices.Contains([]string{"hover", "mouse move", "dialog dismiss"}, c.Name)
	for _, field := range reflect.VisibleFields(c.Args) {
		if field.Tag.Get("path") != "" {
			needs.addPaths(decoded.Elem().FieldByIndex(field.Index).Interface())
		}
	}
	needs.addArguments(decoded.Elem().Interface())
	if scheme, _ := guard.SchemeOf(needs.Address); scheme == "data" {
		needs.Kinds = append(needs.Kinds, guard.Eval)
	}
	needs.Harmless = needs.Harmless && !slices.Contains(needs.Kinds, guard.Eval)
	return needs, nil
}

func (n *Needs) addPaths(value any) {
	switch paths := value.(type) {
	case string:
		if paths != "" {
			n.Paths = append(n.Paths, paths)
		}
	case []string:
		n.Paths = append(n.Paths, paths...)
	}
}

func (n *Needs) addKind(when bool, kind string) {
	if when && !slices.Contains(n.Kinds, kind) {
		n.Kinds = append(n.Kinds, kind)
	}
}

func (n *Needs) addAddress(typed string) {
	if typed != "" {
		n.Address, _ = page.NormalizeURL(typed) // the command refuses a bad one
		n.addKind(true, guard.Navigate)
	}
}

// addArguments adds what depends on the arguments.
func (n *Needs) addArguments(decoded any) {
	switch args := decoded.(type) {
	case OpenArgs:
		n.addAddress(args.URL)
		n.addKind(args.Headers != nil, guard.Network)
	case newTabArgs:
		n.addAddress(args.URL)
	case ReadArgs:
		if !args.namesRef() {
			n.addAddress(args.URL)
		}
	case clickArgs:
		n.addKind(args.NewTab, guard.Navigate)
	case routeArgs:
		n.addKind(args.Body != nil, guard.Eval) // the answer may be a page or a script
	case Condition:
		n.addKind(args.Script != "", guard.Eval)
	case waitArgs:
		n.addKind(args.Script != "", guard.Eval)
		if n.addKind(args.Download, guard.Download); args.Download {
			n.addPaths(args.Target)
		}
	case screenshotArgs:
		if args.targetIsPath() {
			n.addPaths(args.Target)
		}
	case interface{ deed() string }:
		wrapped := Find(strings.Replace(args.deed(), "text", "get text", 1))
		n.Wraps, n.Kinds, n.Harmless = wrapped.Name, kindsOf(wrapped), wrapped.ReadOnly || wrapped.Name == "hover"
	}
}

func (d Deed) deed() string { return cmp.Or(d.Action, "click") }

// Names lists the commands by the names that a policy may use.
func Names() (names []string) {
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}
