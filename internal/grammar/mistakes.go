package grammar

import (
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
)

func suggest(err *fault.Error, word string, candidates []string, prefix string) *fault.Error {
	if near := fault.Nearest(word, candidates); near != "" {
		return err.WithNext("did you mean %s%s?", prefix, near)
	}
	return err
}

// spellings lists the names and aliases of the commands that help shows.
func spellings(commands []*command.Command) []string {
	var names []string
	for _, c := range commands {
		if !c.Hidden {
			names = append(append(names, c.Name), c.Aliases...)
		}
	}
	return names
}

// NextWords lists the words that can follow the start of a name.
func NextWords(commands []*command.Command, start string) []string {
	var words []string
	for _, name := range spellings(commands) {
		rest, ok := strings.CutPrefix(name, strings.TrimPrefix(start+" ", " "))
		if word, _, _ := strings.Cut(rest, " "); ok && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func (p *parser) unknownCommand(word string) error {
	err := fault.New(fault.UnknownCommand, "Unknown command: %s", word)
	for _, name := range spellings(p.commands) {
		if strings.HasSuffix(name, " "+word) {
			return err.WithNext("did you mean skeg %s?", name)
		}
	}
	return suggest(err, word, NextWords(p.commands, ""), "skeg ")
}

// incomplete is the error for words that only begin a name, followed by a stray word or by none.
func (p *parser) incomplete(start, stray string) error {
	options := NextWords(p.commands, start)
	if stray == "" {
		return fault.New(fault.MissingArguments, "Missing arguments for: %s\nUsage: skeg %s <%s>", start, start, strings.Join(options, "|")).
			WithNext("skeg %s --help", start)
	}
	err := fault.New(fault.UnknownSubcommand, "Unknown subcommand: %s\nValid options: %s", stray, strings.Join(options, ", "))
	return suggest(err.WithNext("skeg %s --help", start), stray, options, "skeg "+start+" ")
}

// surplus is the error for the word at this position, which no parameter takes.
func (p *parser) surplus(at int) error {
	c, word := p.line.Command, p.positionals[at]
	for _, name := range append([]string{c.Name}, c.Aliases...) {
		if len(NextWords(p.commands, name)) > 0 && !strings.HasPrefix(word, "-") {
			return p.incomplete(name, p.positionals[0])
		}
	}
	if strings.HasPrefix(word, "-") {
		return p.unknownFlag(word)
	}
	return fault.New(fault.BadArgument, "%s does not take the argument %q\nUsage: skeg %s", c.Name, word, Usage(c)).
		WithNext("put quotes around an argument that has spaces")
}

func (p *parser) unknownFlag(word string) error {
	spelling, _, _ := strings.Cut(word, "=")
	if err := unsupported(spelling); err != nil {
		return err
	}
	err := p.withHelp(fault.New(fault.BadArgument, "Unknown flag: %s", spelling))
	if len(positional(p.params)) > 0 {
		err = err.WithNext("%s; put -- before an argument that starts with a dash", err.Next)
	} else if p.line.Command == nil {
		err = err.WithNext("%s; a command's own flags go after its name", err.Next)
	}
	return suggest(err, strings.TrimLeft(spelling, "-"), p.flagNames(), "--")
}

func (p *parser) withHelp(err *fault.Error) *fault.Error {
	if p.line.Command == nil {
		return err
	}
	return err.WithNext("skeg %s --help", p.line.Command.Name)
}

func (p *parser) withUsage(err *fault.Error) *fault.Error {
	if p.line.Command != nil {
		err.Message += "\nUsage: skeg " + Usage(p.line.Command)
	}
	return p.withHelp(err)
}

// flagNames lists the long flags of the command and the global ones.
func (p *parser) flagNames() []string {
	var known []string
	for _, param := range p.params {
		known = append(known, param.Flags...)
	}
	for _, setting := range config.Table() {
		known = append(known, setting.Flag)
	}
	return slices.DeleteFunc(append(known, "help", "version"), func(flag string) bool { return len(flag) < 2 })
}
