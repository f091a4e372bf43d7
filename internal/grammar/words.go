package grammar

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// Bind turns the words of a command line, without the program's name, into a request for a command
// of the table. It reads no variables, and leaves Face, Dir and the navigation delay to the caller.
func Bind(words []string) (engine.Request, error) {
	line, err := Parse(command.All(), words)
	if err != nil {
		return engine.Request{}, err
	}
	if err := line.Plain(); err != nil {
		return engine.Request{}, err
	}
	settings, err := config.Load(line.Flags, func(string) string { return "" })
	return Request(settings, line.Command.Name, line.Args), err
}

// Plain refuses a line that makes sense only in a shell.
func (l Line) Plain() error {
	switch {
	case l.Help || l.Version || l.Stdin != "":
		return fault.New(fault.BadArgument, "--help, --version and --stdin work only when the command is run by itself")
	case l.Command == nil:
		return fault.New(fault.MissingArguments, "the line names no command")
	}
	return nil
}

// Words is the inverse of Bind, for a request's command, arguments, tab and time limit.
// It fails if no command line would give those arguments.
func Words(req engine.Request) ([]string, error) { return words(command.All(), req) }

func words(commands []*command.Command, req engine.Request) ([]string, error) {
	c, _ := lookup(commands, req.Command)
	if c == nil {
		return nil, fault.New(fault.UnknownCommand, "Unknown command: %s", req.Command)
	}
	want := reflect.New(c.Args).Interface()
	if err := c.Decode(req.Args, want); err != nil {
		return nil, err
	}
	var line []string
	if req.Tab != "" {
		line = append(line, "--tabname", req.Tab)
	}
	if req.Isolated {
		line = append(line, "--isolated")
	}
	if req.Timeout > 0 {
		line = append(line, "--timeout", strconv.FormatInt(req.Timeout.Milliseconds(), 10))
	}
	line = append(line, strings.Fields(c.Name)...)
	canonical, _ := json.Marshal(want) // it has just been decoded
	flags, positionals := argumentWords(c.Params(), canonical)
	for _, candidate := range [][]string{slices.Concat(line, positionals, flags), slices.Concat(line, flags, []string{"--"}, positionals)} {
		back, err := Parse(commands, candidate)
		got := reflect.New(c.Args).Interface()
		if err != nil || back.Plain() != nil || back.Command != c || c.Decode(back.Args, got) != nil {
			continue
		}
		if again, _ := json.Marshal(got); bytes.Equal(again, canonical) { // it has just been decoded
			return candidate, nil
		}
	}
	return nil, fault.New(fault.BadArgument, "no command line gives %s these arguments", c.Name)
}

func argumentWords(params []command.Param, args json.RawMessage) (flags, positionals []string) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(args, &fields) // args is a marshalled struct
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, param := range params {
		for _, word := range ValueWords(fields[param.Name]) {
			switch {
			case param.Arg != "":
				positionals = append(positionals, word)
			case len(param.Flags) == 0:
			case !isSwitch(param):
				flags = append(flags, dashed(param.Flags[0]), word)
			case word == "true":
				flags = append(flags, dashed(param.Flags[0]))
			default:
				flags = append(flags, dashed(param.Flags[0])+"="+word)
			}
		}
	}
	return flags, positionals
}

// ValueWords gives the words that stand for a JSON value.
func ValueWords(value json.RawMessage) []string {
	var word string
	var list []string
	switch {
	case value == nil:
		return nil
	case json.Unmarshal(value, &word) == nil:
		return []string{word}
	case json.Unmarshal(value, &list) == nil:
		return list
	}
	return []string{string(value)}
}

// Split cuts a line into words by a shell's rules for quotes. It expands nothing, and "#" starts no comment.
func Split(line string) ([]string, error) {
	words, err := shellquote.Split(strings.TrimSpace(line))
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the line cannot be split into words: %w", err).WithNext("close every quote")
	}
	return words, nil
}

// Join is the inverse of Split. Its result can be pasted into a shell.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || word[0] == '=' || strings.Trim(word, plainCharacters) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-"

// Request is the request for a command under these settings. It leaves Face, Dir and the navigation delay to the caller.
func Request(settings config.Settings, name string, args json.RawMessage) engine.Request {
	return engine.Request{
		Command: name, Args: args, Tab: cmp.Or(settings.Tab, settings.Session), Isolated: settings.Isolated,
		Timeout: settings.Timeout, Wait: settings.Wait, Launch: settings.Launch, Guards: settings.Guards,
	}
}
