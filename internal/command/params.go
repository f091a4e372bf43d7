package command

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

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
	Help     string
}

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
		})
	}
	return params
}

func commaList(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' })
}

// Decode fills the argument struct, refusing unknown, missing and mistyped fields by name.
func (c *Command) Decode(raw json.RawMessage, into any) error {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return c.misuse(fault.BadArgument, "the arguments of %s must be a JSON object", c.Name)
	}
	for _, param := range c.Params() {
		if err := c.checkField(param, fields[param.Name]); err != nil {
			return err
		}
		delete(fields, param.Name)
	}
	if len(fields) > 0 {
		return c.misuse(fault.BadArgument, "%s has no field %q", c.Name, slices.Sorted(maps.Keys(fields))[0])
	}
	err := json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return c.misuse(fault.BadArgument, "field %q of %s must be of type %s, not %s", wrong.Field, c.Name, wrong.Type.Kind(), wrong.Value)
	}
	return err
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
