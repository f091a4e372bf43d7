package main

import (
	"cmp"
	"encoding"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

// api is what both clients offer, in no language's words.
type api struct {
	methods []method
	// records are in an order in which each follows those that it uses, unless it holds itself.
	records []record
	codes   []string
	names   map[reflect.Type]string
}

type method struct {
	*command.Command
	// positional are the arguments that have a place on the command line, and named the others.
	positional, named []field
	result            string
}

type record struct {
	name   string
	fields []field
}

type field struct {
	name, help string
	shape      shape
	optional   bool
}

type kind int

const (
	anything kind = iota
	text
	truth
	whole
	number
	choice
	list
	dictionary
	nullable
	named
)

// shape is a JSON type. A list, a dictionary and a nullable have an item, a choice has values, and a named one a record.
type shape struct {
	kind   kind
	item   *shape
	values []string
	record string
}

func describe(commands []*command.Command) *api {
	a := &api{names: map[reflect.Type]string{}}
	for _, info := range fault.Catalog {
		a.codes = append(a.codes, string(info.Code))
	}
	a.shapeOf(reflect.TypeFor[effect.Effect]()) // so that effects have the plain names
	for _, c := range commands {
		m := method{Command: c, result: pascal(c.Name) + "Data"}
		for _, param := range c.Params() {
			given := field{param.Name, param.Help, a.shapeOf(param.Type).among(param.Enum), !param.Required}
			if given.shape.kind == nullable {
				given.shape = *given.shape.item
			}
			// A required argument cannot follow an optional one.
			if param.Arg != "" && (given.optional || !slices.ContainsFunc(m.positional, isOptional)) {
				m.positional = append(m.positional, given)
			} else {
				m.named = append(m.named, given)
			}
		}
		fields := a.resultOf(c)
		if slices.ContainsFunc(m.named, func(f field) bool { return f.name == "look" }) {
			fields = append(fields, field{"snapshot", "with look, that of a new page", shape{kind: text}, true})
		}
		a.records, a.methods = append(a.records, record{m.result, fields}), append(a.methods, m)
	}
	return a
}

func isOptional(f field) bool { return f.optional }

func (s shape) among(values []string) shape {
	if len(values) == 0 {
		return s
	}
	return shape{kind: choice, values: values}
}

// resultOf joins the command's results. A field that one of them lacks is optional.
func (a *api) resultOf(c *command.Command) (all []field) {
	count := map[string]int{}
	for _, result := range c.Results() {
		for _, f := range a.fieldsOf(result) {
			if !f.optional {
				count[f.name]++
			}
			if !slices.ContainsFunc(all, func(other field) bool { return other.name == f.name }) {
				all = append(all, f)
			}
		}
	}
	for i, f := range all {
		all[i].optional = count[f.name] < len(c.Results())
	}
	return all
}

// fieldsOf follows encoding/json: an embedded struct's fields are the outer one's, unless that has its own of the name.
func (a *api) fieldsOf(t reflect.Type) (fields []field) {
	var embedded []field
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		isPointer, inner := f.Type.Kind() == reflect.Pointer, f.Type
		if isPointer {
			inner = inner.Elem()
		}
		switch {
		case f.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			for _, promoted := range a.fieldsOf(inner) {
				promoted.optional = promoted.optional || isPointer
				embedded = append(embedded, promoted)
			}
		case name == "-" || !f.IsExported():
		case options != "": // omitempty or omitzero, so it is never null
			fields = append(fields, field{name, f.Tag.Get("jsonschema"), a.shapeOf(inner).among(enumOf(f)), true})
		default:
			fields = append(fields, field{cmp.Or(name, f.Name), f.Tag.Get("jsonschema"), a.shapeOf(f.Type).among(enumOf(f)), false})
		}
	}
	for _, promoted := range embedded {
		if !slices.ContainsFunc(fields, func(own field) bool { return own.name == promoted.name }) {
			fields = append(fields, promoted)
		}
	}
	return fields
}

func enumOf(f reflect.StructField) []string {
	return strings.Fields(strings.ReplaceAll(f.Tag.Get("enum"), ",", " "))
}

func (a *api) shapeOf(t reflect.Type) shape {
	switch {
	case t.Kind() == reflect.Pointer:
		return shape{kind: nullable, item: new(a.shapeOf(t.Elem()))}
	case t == reflect.TypeFor[effect.ReadBack]():
		return shape{kind: choice, values: []string{string(effect.Confirmed), string(effect.Adjusted), string(effect.Sent)}}
	case t == reflect.TypeFor[[]byte](), t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t.Kind() == reflect.String:
		return shape{kind: text}
	case t.Implements(reflect.TypeFor[json.Marshaler]()), t.Kind() == reflect.Interface:
		return shape{kind: anything}
	}
	switch t.Kind() {
	case reflect.Bool:
		return shape{kind: truth}
	case reflect.Float32, reflect.Float64:
		return shape{kind: number}
	case reflect.Slice, reflect.Array:
		return shape{kind: list, item: new(a.shapeOf(t.Elem()))}
	case reflect.Map:
		return shape{kind: dictionary, item: new(a.shapeOf(t.Elem()))}
	case reflect.Struct:
		return shape{kind: named, record: a.recordOf(t)}
	}
	return shape{kind: whole}
}

// recordOf names a struct as Go does, with its package in front if the name is taken.
func (a *api) recordOf(t reflect.Type) string {
	if a.names[t] != "" {
		return a.names[t]
	}
	name := pascal(cmp.Or(t.Name(), "Item"))
	for taken := append(slices.Collect(maps.Values(a.names)), reserved...); slices.Contains(taken, name); {
		name = pascal(path.Base(cmp.Or(t.PkgPath(), "inner"))) + name
	}
	a.names[t] = name
	fields := a.fieldsOf(t)
	a.records = append(a.records, record{name, fields})
	return name
}

// reserved are the names that the clients' own code uses.
var reserved = []string{"Tab", "Reply", "Commands", "Record", "Promise", "Error", "Any", "Literal", "Mapping", "Sequence"}

func pascal(name string) string {
	return regexp.MustCompile(`(^|[ _-]).`).ReplaceAllStringFunc(name, func(start string) string { return strings.ToUpper(start[len(start)-1:]) })
}

func quoted(values []string, separator string) string {
	return joined(values, separator, strconv.Quote)
}

func joined[T any](items []T, separator string, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}
