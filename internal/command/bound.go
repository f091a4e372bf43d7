package command

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"skeg/internal/address"
	"skeg/internal/guard"
)

// Bound is a command with its arguments. They are decoded once, so that the guards, the run and the log
// see the very same values, whatever keys the JSON repeats.
type Bound struct {
	*Command
	// Fields are the arguments as they came.
	Fields map[string]json.RawMessage
	Needs  Needs
	args   any
}

// Needs is what a call is about to do.
type Needs struct {
	guard.Action
	// Does are the commands that a Composite stands for.
	Does []guard.Action
	// Address is the one that it opens, completed.
	Address string
	// Paths are the local files that it names, as given.
	Paths []string
	// Acts is set if a person who watches should be shown its tab.
	Acts bool
}

// Bind reads a call's arguments. If it refuses them, what it returns is still fit for the log.
// An argument struct adds what its tags cannot say in a method needs(*Needs).
func (c *Command) Bind(raw json.RawMessage) (b *Bound, err error) {
	args := reflect.New(c.Args)
	b = &Bound{Command: c, args: args.Interface(), Needs: Needs{Action: c.action(), Acts: !c.ReadOnly || c.Topic == Act}}
	if b.Fields, err = c.decode(raw, b.args); err != nil {
		return b, err
	}
	n := &b.Needs
	for _, param := range c.Params() {
		if param.index != nil {
			n.addArgument(param, reflect.Indirect(args.Elem().FieldByIndex(param.index)))
		}
	}
	if c.does != nil {
		for _, name := range c.does(b.args) {
			action := Find(name).action()
			action.Command, action.Wraps = c.Name, name
			n.Does, n.Acts = append(n.Does, action), n.Acts || !action.Harmless
		}
	}
	if own, ok := b.args.(interface{ needs(*Needs) }); ok {
		own.needs(n)
	}
	if n.addKind(n.Address != "", guard.Navigate); n.Address != "" {
		n.Address, _ = address.Complete(n.Address) // the command refuses a bad one
	}
	scheme, _ := guard.SchemeOf(n.Address)
	n.addKind(scheme == "data", guard.Eval)
	n.Harmless = n.Harmless && !slices.Contains(n.Kinds, guard.Eval)
	return b.looking()
}

// Run runs the command.
func (b *Bound) Run(ctx context.Context, call *Call) (Result, error) { return b.run(ctx, call, b.args) }

// Types reports whether the call types this argument. A key such as Enter types nothing.
func (b *Bound) Types(param Param) bool {
	given := b.Fields[param.Name]
	var key string
	return (param.Is == IsTyped && given != nil && string(given) != `""`) ||
		(param.Is == IsKey && json.Unmarshal(given, &key) == nil && utf8.RuneCountInString(strings.TrimPrefix(key, "Shift+")) == 1)
}

func (s Spec) action() guard.Action {
	if s.Kind == guard.Housekeeping {
		return guard.Action{Command: s.Name, Harmless: true}
	}
	kinds := []string{s.Kind}
	if s.Also != "" {
		kinds = append(kinds, s.Also)
	}
	return guard.Action{Command: s.Name, Kinds: kinds, Harmless: s.ReadOnly || s.Harmless}
}

func (n *Needs) addArgument(param Param, value reflect.Value) {
	switch {
	case !value.IsValid() || value.IsZero():
	case param.Path != "" && value.Kind() == reflect.Slice:
		n.Paths = append(n.Paths, value.Interface().([]string)...)
	case param.Path != "":
		n.addPath(true, value.String())
	case param.Is == IsAddress:
		n.Address = value.String()
	case param.Is == IsScript:
		n.addKind(true, guard.Eval)
	}
}

func (n *Needs) addPath(when bool, path string) {
	if when && path != "" {
		n.Paths = append(n.Paths, path)
	}
}

func (n *Needs) addKind(when bool, kind string) {
	if when && !slices.Contains(n.Kinds, kind) {
		n.Kinds = append(n.Kinds, kind)
	}
}
