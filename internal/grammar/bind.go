package grammar

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
)

// stdinParam is the JSON name of a switch that fills the command's free text from standard input.
const stdinParam = "stdin"

func kind(param command.Param) reflect.Kind {
	if param.Type.Kind() == reflect.Pointer {
		return param.Type.Elem().Kind()
	}
	return param.Type.Kind()
}

func isSwitch(param command.Param) bool { return kind(param) == reflect.Bool }

func isFreeText(param command.Param) bool { return param.Rest && kind(param) == reflect.String }

func positional(params []command.Param) []command.Param {
	return slices.DeleteFunc(slices.Clone(params), func(param command.Param) bool { return param.Arg == "" })
}

// assign returns the parameter of each word, as far as there are parameters.
func assign(params []command.Param, words []string) []command.Param {
	open := positional(params)
	var slots []command.Param
	for i, word := range words {
		for len(open) > 1 && !open[0].Required && passesOver(open, word, len(words)-i) {
			open = open[1:]
		}
		if len(open) == 0 {
			break
		}
		if slots = append(slots, open[0]); !open[0].Rest {
			open = open[1:]
		}
	}
	return slots
}

// passesOver reports whether a word skips the first parameter, which is optional, for a later one.
func passesOver(open []command.Param, word string, wordsLeft int) bool {
	needed := 0
	for _, param := range open {
		if param.Required {
			needed++
		}
	}
	fits := func(param command.Param) bool {
		_, err := convert(param, word)
		return err == nil
	}
	return wordsLeft <= needed || !fits(open[0]) && slices.ContainsFunc(open[1:], fits)
}

// convert turns a word into a parameter's value. Its error says what the word must be.
func convert(param command.Param, word string) (any, error) {
	if len(param.Enum) > 0 {
		at := slices.IndexFunc(param.Enum, func(allowed string) bool { return strings.EqualFold(allowed, word) })
		if at < 0 {
			return nil, errors.New("one of " + strings.Join(param.Enum, ", "))
		}
		word = param.Enum[at]
	}
	switch kind(param) {
	case reflect.Bool:
		if on, err := config.Boolean(word); err == nil {
			return on, nil
		}
		return nil, errors.New("on or off")
	case reflect.Int, reflect.Int64:
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			return n, nil
		}
		return nil, errors.New("a whole number")
	case reflect.Float64:
		if n, err := strconv.ParseFloat(word, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, nil
		}
		return nil, errors.New("a number")
	case reflect.Map:
		var object map[string]string
		if json.Unmarshal([]byte(word), &object) != nil || object == nil {
			return nil, errors.New(`a JSON object of strings, such as '{"name":"value"}'`)
		}
		return object, nil
	default:
		return word, nil
	}
}

// set stores a word that was given under a label, which errors repeat.
func (p *parser) set(param command.Param, label, word string) {
	value, err := convert(param, word)
	switch {
	case err != nil && kind(param) == reflect.Map: // headers hold tokens
		p.fail(p.withHelp(fault.New(fault.BadArgument, "%s of %s must be %w", label, p.line.Command.Name, err)))
	case err != nil:
		failure := p.withHelp(fault.New(fault.BadArgument, "%s of %s must be %w, not %q", label, p.line.Command.Name, err, word))
		p.fail(suggest(failure, word, param.Enum, ""))
	case kind(param) == reflect.Slice:
		list, _ := p.fields[param.Name].([]any) // nil before the first entry
		p.fields[param.Name] = append(list, value)
	default:
		p.fields[param.Name] = value
	}
}

// bind turns the words that were read into the command's arguments.
func (p *parser) bind() {
	for _, flag := range p.floated {
		if param, own := flagged(p.params, "--"+flag.Name); own {
			p.set(param, "--"+flag.Name, flag.Value)
		} else {
			p.line.Notes = append(p.line.Notes, "--"+flag.Name+" ignored: "+p.line.Command.Name+" does not use it")
		}
	}
	open := slices.DeleteFunc(slices.Clone(p.params), func(param command.Param) bool { return p.fields[param.Name] != nil })
	slots := assign(open, p.positionals)
	if len(slots) < len(p.positionals) {
		p.fail(p.surplus(len(slots)))
	}
	for i, param := range slots {
		if isFreeText(param) {
			p.set(param, param.Arg, strings.Join(p.positionals[i:], " "))
			break
		}
		p.set(param, param.Arg, p.positionals[i])
	}
	p.bindStdin()
	for _, param := range p.params {
		needed := param.Required || (param.Unless != "" && p.fields[param.Unless] == nil)
		if needed && p.fields[param.Name] == nil && param.Name != p.line.Stdin {
			p.fail(p.withUsage(fault.New(fault.MissingArguments, "Missing arguments for: %s", p.line.Command.Name)))
		}
	}
	p.line.Args, _ = json.Marshal(p.fields) // convert gives only values that JSON has
}

func (p *parser) bindStdin() {
	wanted, isFlag := p.fields[stdinParam].(bool)
	at := slices.IndexFunc(p.params, isFreeText)
	if !isFlag || at < 0 {
		return
	}
	delete(p.fields, stdinParam)
	if text := p.params[at]; wanted && p.fields[text.Name] != nil {
		p.fail(p.withHelp(fault.New(fault.BadArgument, "%s got both --stdin and %s", p.line.Command.Name, text.Arg)))
	} else if wanted {
		p.line.Stdin = text.Name
	}
}
