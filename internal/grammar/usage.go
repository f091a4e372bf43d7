package grammar

import (
	"reflect"
	"strings"

	"skeg/internal/command"
)

// Row is a term and its explanation.
type Row struct{ Term, Text string }

// Usage is a command's name with its arguments and flags.
func Usage(c *command.Command) string {
	words := []string{Signature(c)}
	for _, param := range c.Params() {
		if param.Arg == "" && len(param.Flags) > 0 {
			words = append(words, bracket(param, strings.TrimSpace(dashed(param.Flags[0])+" "+placeholder(param))))
		}
	}
	return strings.Join(words, " ")
}

// Signature is Usage without the flags.
func Signature(c *command.Command) string {
	words := []string{c.Name}
	for _, param := range positional(c.Params()) {
		words = append(words, bracket(param, argName(param)))
	}
	return strings.Join(words, " ")
}

func argName(param command.Param) string {
	if param.Rest {
		return param.Arg + "…"
	}
	return param.Arg
}

func bracket(param command.Param, text string) string {
	if param.Required {
		return text
	}
	return "[" + text + "]"
}

// placeholder stands for the value of a flag.
func placeholder(param command.Param) string {
	switch {
	case isSwitch(param):
		return ""
	case len(param.Enum) > 0:
		return strings.Join(param.Enum, "|")
	case param.Path != "":
		return "PATH"
	case kind(param) == reflect.Map:
		return "JSON"
	case kind(param) == reflect.String || kind(param) == reflect.Slice:
		return strings.ToUpper(param.Name)
	}
	return "N"
}

// ParamRows explains the parameters that the CLI can set.
func ParamRows(c *command.Command) []Row {
	var rows []Row
	for _, param := range c.Params() {
		var terms []string
		text := param.Help
		if param.Arg != "" {
			terms = append(terms, argName(param))
			if len(param.Enum) > 0 {
				text = strings.TrimSpace(text + " (" + strings.Join(param.Enum, ", ") + ")")
			}
		}
		for _, flag := range param.Flags {
			terms = append(terms, dashed(flag))
		}
		if term := strings.Join(terms, ", "); len(param.Flags) > 0 {
			rows = append(rows, Row{strings.TrimSpace(term + " " + placeholder(param)), text})
		} else if term != "" {
			rows = append(rows, Row{term, text})
		}
	}
	return rows
}
