package command

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// Param is one field of a command's argument struct, read from its tags:
//
//	json:"name[,omitempty]"  its name in JSON; required unless omitempty
//	arg:"NAME"               positional on the CLI, in field order. "NAME…" takes the remaining words:
//	                         one each for a slice, else joined by spaces as free text
//	flag:"long[,s]"          a CLI flag, with other spellings; a single letter takes one dash
//	unless:"other"           required after all, unless that other field is given
//	enum:"a,b"               the allowed values
//	path:"read|write"        a local file, relative to the caller's directory
//	is:"…"                   what its value is, as Is lists
//	tool:"-|…"               models are not offered it, or get this help
//	jsonschema:"…"           its help
//
// A field is a string, bool, int or float64, a pointer to one, a []string or a map[string]string
// (JSON on the CLI). A field with neither arg nor flag exists in JSON alone.
type Param struct {
	Name     string
	Type     reflect.Type
	Required bool
	Unless   string
	Arg      string
	Rest     bool
	Flags    []string
	Enum     []string
	Path     string
	Is       Is
	Help     string
	Tool     string
	index    []int
}

// Is tells guards, the log and flows what an argument holds.
type Is string

const (
	// IsTyped is text that goes into a field, and IsKey a key that may. The log masks them if the field is private.
	IsTyped Is = "typed"
	IsKey   Is = "key"
	// IsPairs is a list of targets, each with its value. The log keeps only the targets.
	IsPairs Is = "pairs"
	// IsPrivate is never logged.
	IsPrivate Is = "private"
	// IsAddress is opened, and IsScript is run. The guards judge that too.
	IsAddress Is = "address"
	IsScript  Is = "script"
	// IsSelector and IsTab may hold a ref or an id, which a flow replaces by something that lasts.
	IsSelector Is = "selector"
	IsTab      Is = "tab"
)

// ParamsOf reads the parameters of an argument struct, those of embedded structs included.
func ParamsOf(args reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		arg, rest := strings.CutSuffix(field.Tag.Get("arg"), "…")
		params = append(params, Param{
			Name: name, Type: field.Type, Required: options == "", Arg: arg, Rest: rest,
			Flags: commaList(field.Tag.Get("flag")), Enum: commaList(field.Tag.Get("enum")),
			Unless: field.Tag.Get("unless"), Path: field.Tag.Get("path"), Help: field.Tag.Get("jsonschema"),
			Is: Is(field.Tag.Get("is")), Tool: field.Tag.Get("tool"), index: field.Index,
		})
	}
	return params
}

func commaList(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' })
}

// Decode fills the argument struct, refusing unknown, missing and mistyped fields by name.
func (c *Command) Decode(raw json.RawMessage, into any) error {
	_, err := c.decode(raw, into)
	return err
}

// decode also gives the fields as they came, even if it refuses them.
func (c *Command) decode(raw json.RawMessage, into any) (fields map[string]json.RawMessage, err error) {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	if err := json.Unmarshal(raw, &fields); err != nil {
		return nil, c.misuse(fault.BadArgument, "the arguments of %s must be a JSON object", c.Name)
	}
	// An unknown field comes first, since it is often the missing one under another name.
	if err := UnknownField(c.Name, c.Params(), fields); err != nil {
		return fields, err.WithNext("skeg %s --help", c.Name)
	}
	for _, param := range c.Params() {
		if err := c.checkField(param, fields[param.Name]); err != nil {
			return fields, err
		}
	}
	err = json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field, wanted := config.WrongField(wrong)
		err = c.misuse(fault.BadArgument, "field %q of %s must be %s, not %s", field, c.Name, wanted, wrong.Value)
	}
	return fields, err
}

// UnknownField is nil if every field is among the parameters. Otherwise it names the one that is likely meant, or all.
func UnknownField(command string, params []Param, fields map[string]json.RawMessage) *fault.Error {
	var names, absent, needed []string
	for _, param := range params {
		if names = append(names, param.Name); fields[param.Name] == nil {
			if absent = append(absent, param.Name); param.Required || (param.Unless != "" && fields[param.Unless] == nil) {
				needed = append(needed, param.Name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(names, name) {
			continue
		}
		meant := fault.Nearest(name, absent)
		if meant == "" && len(needed) == 1 {
			meant = needed[0]
		}
		switch {
		case meant != "":
			return fault.New(fault.BadArgument, "%s has no field %q; did you mean %q?", command, name, meant)
		case len(names) == 0:
			return fault.New(fault.BadArgument, "%s has no field %q, and takes none", command, name)
		}
		return fault.New(fault.BadArgument, "%s has no field %q; it has %s", command, name, strings.Join(names, ", "))
	}
	return nil
}

func (c *Command) checkField(param Param, value json.RawMessage) error {
	if value == nil || string(value) == "null" {
		if param.Required {
			return c.misuse(fault.MissingArguments, "%s needs the field %q", c.Name, param.Name)
		}
		return nil
	}
	var word string
	if len(param.Enum) > 0 && (json.Unmarshal(value, &word) != nil || !slices.Contains(param.Enum, word)) {
		return c.misuse(fault.BadArgument, "%q of %s must be one of %s, not %s", param.Name, c.Name, strings.Join(param.Enum, ", "), value)
	}
	if param.HoldsNull(value) {
		return c.misuse(fault.BadArgument, "field %q of %s must hold strings, not null", param.Name, c.Name)
	}
	return nil
}

// HoldsNull finds a null among strings, which would be decoded as an empty one.
func (p Param) HoldsNull(value json.RawMessage) bool {
	switch p.Type {
	case reflect.TypeFor[[]string]():
		var items []*string
		return json.Unmarshal(value, &items) == nil && slices.Contains(items, nil)
	case reflect.TypeFor[map[string]string]():
		var items map[string]*string
		return json.Unmarshal(value, &items) == nil && slices.Contains(slices.Collect(maps.Values(items)), nil)
	}
	return false
}

func (c *Command) misuse(code fault.Code, format string, args ...any) error {
	return fault.New(code, format, args...).WithNext("skeg %s --help", c.Name)
}

// CountSet is how many of some alternatives were given.
func CountSet(given ...bool) int {
	return len(slices.DeleteFunc(given, func(set bool) bool { return !set }))
}
