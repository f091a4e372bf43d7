// Package grammar turns the words of a command line into a request and back, for the CLI, flows and the Go API.
package grammar

import (
	"encoding/json"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
)

// Line is a command line, bound to a command.
type Line struct {
	// Command is nil if the line names none. Group then holds the words that begin some names, if any.
	Command *command.Command
	Group   string
	Args    json.RawMessage
	Flags   []config.Flag
	// Stdin names the parameter that is still to be read from standard input.
	Stdin         string
	Help, Version bool
	Notes         []string
}

// floating flags belong to one command, but were global in the tools that skeg replaces.
// The value says whether the flag takes one.
var floating = map[string]bool{"--full": false, "-f": false, "--headers": true}

// parser reads one line. It notes the first error and goes on, so that --json and --help count wherever they stand.
type parser struct {
	commands []*command.Command
	words    []string
	next     int
	line     Line
	err      error
	floated  []config.Flag

	params      []command.Param
	fields      map[string]any
	positionals []string
}

// Parse binds words to one of the commands. After an error the line still has its global flags.
func Parse(commands []*command.Command, words []string) (Line, error) {
	p := read(commands, words)
	if p.line.Command != nil && p.err == nil {
		p.bind()
	}
	if p.line.Version || p.line.Help && (p.line.Command != nil || p.line.Group != "") {
		return p.line, nil
	}
	return p.line, p.err
}

// read sorts words into the command, its flags and its positional arguments.
func read(commands []*command.Command, words []string) *parser {
	p := &parser{commands: commands, words: words, fields: map[string]any{}}
	literal := p.findCommand()
	if p.line.Command != nil {
		p.params = p.line.Command.Params()
	}
	p.readArguments(literal)
	return p
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// findCommand takes the longest name, and the flags before and inside it. It reports whether "--" was among them.
func (p *parser) findCommand() (literal bool) {
	var name, stray string
	var matched *parser
	for p.next < len(p.words) {
		word := p.words[p.next]
		p.next++
		if word == "--" && name == "" && !literal {
			literal = true
			continue
		}
		if !literal && isFlag(word) {
			if p.globalFlag(word, name == "") || p.floatingFlag(word) {
				continue
			}
			if name == "" {
				p.fail(p.unknownFlag(word))
				continue
			}
			p.next--
			break
		}
		longer := strings.TrimPrefix(name+" "+word, " ")
		found, begins := lookup(p.commands, longer)
		if found == nil {
			if err := unsupported(longer); err != nil && !begins {
				p.fail(err)
				return literal
			}
		}
		if word == "" || found == nil && !begins {
			stray = word
			if name == "" {
				p.fail(p.unknownCommand(word))
			}
			break
		}
		if name = longer; found != nil {
			p.line.Command = found
			matched = new(*p)
			if !begins {
				break
			}
		}
	}
	if matched != nil {
		*p = *matched // what followed is read again, now that the command's own flags are known
	} else if p.line.Group = name; name != "" {
		p.fail(p.incomplete(name, stray))
	}
	return literal
}

// lookup returns the command with this name or alias, and whether the words begin a longer one.
func lookup(commands []*command.Command, words string) (found *command.Command, begins bool) {
	prefix := words + " "
	for _, c := range commands {
		if found == nil && (c.Name == words || slices.Contains(c.Aliases, words)) {
			found = c
		}
		begins = begins || strings.HasPrefix(c.Name, prefix) ||
			slices.ContainsFunc(c.Aliases, func(alias string) bool { return strings.HasPrefix(alias, prefix) })
	}
	return found, begins
}

// isFlag tells "-i" and "--name=x" from "-5", "- milk" and "--".
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	letter := func(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
	if len(word) == 2 {
		return word[0] == '-' && letter(word[1])
	}
	name, long := strings.CutPrefix(name, "--")
	return long && name != "" && letter(name[0]) && !strings.ContainsAny(name, " \t\r\n")
}

func (p *parser) readArguments(literal bool) {
	inText := false
	for p.next < len(p.words) {
		word := p.words[p.next]
		p.next++
		switch {
		case word == "--" && !literal:
			literal = true
		case literal || !isFlag(word):
			p.positionals = append(p.positionals, word)
		case p.ownFlag(word) || p.globalFlag(word, false):
		case inText || p.startsOrContinuesText(word):
			inText = true
			p.positionals = append(p.positionals, word)
		case !p.floatingFlag(word):
			p.fail(p.unknownFlag(word))
		}
	}
}

// startsOrContinuesText reports whether an unknown flag is really free text. A short one may be its first word.
func (p *parser) startsOrContinuesText(word string) bool {
	words := p.positionals
	if len(word) == 2 {
		words = append(slices.Clip(words), word)
	}
	slots := assign(p.params, words)
	return len(slots) > 0 && len(slots) == len(words) && isFreeText(slots[len(slots)-1])
}

// value returns what follows "=" in a flag, or else takes the next word.
func (p *parser) value(word string) string {
	if _, value, attached := strings.Cut(word, "="); attached {
		return value
	}
	if p.next == len(p.words) {
		p.fail(p.withUsage(fault.New(fault.MissingArguments, "Missing arguments for: %s", word)))
		return ""
	}
	p.next++
	return p.words[p.next-1]
}

// switchValue is like value for a flag that needs none. It takes a following true or false only if greedy.
func (p *parser) switchValue(word string, greedy bool) string {
	followed := greedy && p.next < len(p.words) && (strings.EqualFold(p.words[p.next], "true") || strings.EqualFold(p.words[p.next], "false"))
	if followed || strings.Contains(word, "=") {
		return p.value(word)
	}
	return "true"
}

func (p *parser) globalFlag(word string, beforeCommand bool) bool {
	spelling, _, _ := strings.Cut(word, "=")
	setting, known := config.FindFlag(strings.TrimPrefix(spelling, "--"))
	var value string
	switch {
	case word == "--help" || word == "-h":
		p.line.Help = true
		return true
	case word == "--version" || word == "-V":
		p.line.Version = true
		return true
	case !known:
		return false
	case setting.Value == "" || setting.Value == config.OptionalBool:
		value = p.switchValue(word, beforeCommand || setting.Value != "")
	default:
		value = p.value(word)
	}
	p.line.Flags = append(p.line.Flags, config.Flag{Name: setting.Flag, Value: value})
	return true
}

func (p *parser) floatingFlag(word string) bool {
	spelling, _, _ := strings.Cut(word, "=")
	takesValue, known := floating[spelling]
	switch {
	case takesValue:
		p.floated = append(p.floated, config.Flag{Name: "headers", Value: p.value(word)})
	case known:
		p.floated = append(p.floated, config.Flag{Name: "full", Value: p.switchValue(word, false)})
	}
	return known
}

func (p *parser) ownFlag(word string) bool {
	spelling, _, _ := strings.Cut(word, "=")
	param, known := flagged(p.params, spelling)
	switch {
	case !known:
	case isSwitch(param):
		p.set(param, spelling, p.switchValue(word, false))
	default:
		p.set(param, spelling, p.value(word))
	}
	return known
}

func flagged(params []command.Param, spelling string) (command.Param, bool) {
	for _, param := range params {
		if slices.ContainsFunc(param.Flags, func(flag string) bool { return dashed(flag) == spelling }) {
			return param, true
		}
	}
	return command.Param{}, false
}

func dashed(flag string) string {
	if len(flag) == 1 {
		return "-" + flag
	}
	return "--" + flag
}
