package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
)

// row is a term and its explanation.
type row struct{ term, text string }

// Usage is a command's name with its arguments and flags.
func Usage(c *command.Command) string {
	words := []string{signature(c)}
	for _, param := range c.Params() {
		if param.Arg == "" && len(param.Flags) > 0 {
			words = append(words, bracket(param, strings.TrimSpace(dashed(param.Flags[0])+" "+placeholder(param))))
		}
	}
	return strings.Join(words, " ")
}

// signature is Usage without the flags.
func signature(c *command.Command) string {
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

// paramRows explains the parameters that the CLI can set.
func paramRows(c *command.Command) []row {
	var rows []row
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
			rows = append(rows, row{strings.TrimSpace(term + " " + placeholder(param)), text})
		} else if term != "" {
			rows = append(rows, row{term, text})
		}
	}
	return rows
}

// topics groups the commands that help lists. A topic that command.Topics lacks comes last.
func topics(commands []*command.Command) (order []command.Topic, members map[command.Topic][]*command.Command) {
	order, members = slices.Clone(command.Topics), map[command.Topic][]*command.Command{}
	for _, c := range commands {
		if topic := cmp.Or(c.Topic, command.Manage); !c.Hidden {
			if members[topic] = append(members[topic], c); !slices.Contains(order, topic) {
				order = append(order, topic)
			}
		}
	}
	return slices.DeleteFunc(order, func(topic command.Topic) bool { return members[topic] == nil }), members
}

func commandRows(commands []*command.Command) []row {
	var rows []row
	for _, c := range commands {
		rows = append(rows, row{signature(c), c.Summary})
	}
	return rows
}

func section(out *strings.Builder, title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	const widest = 30
	width := 0
	for _, r := range rows {
		if n := len([]rune(r.term)); n <= widest {
			width = max(width, n)
		}
	}
	fmt.Fprintf(out, "\n%s:\n", title)
	for _, r := range rows {
		out.WriteString(strings.TrimRight(fmt.Sprintf("  %-*s  %s", width, r.term, r.text), " ") + "\n")
	}
}

func (a *App) help(line Line) string {
	var out strings.Builder
	switch c := line.Command; {
	case c != nil:
		fmt.Fprintf(&out, "Usage: skeg %s\n\n%s\n", Usage(c), strings.TrimSpace(c.Summary+"\n\n"+c.Details))
		if len(c.Aliases) > 0 {
			fmt.Fprintf(&out, "\nAlso spelled: %s\n", strings.Join(c.Aliases, ", "))
		}
		section(&out, "Arguments", paramRows(c))
		var examples []row
		for _, example := range c.Examples {
			examples = append(examples, row{term: "skeg " + example})
		}
		section(&out, "Examples", examples)
		section(&out, "Related", commandRows(a.below(c.Name)))
	case line.Group != "":
		fmt.Fprintf(&out, "Usage: skeg %s <%s>\n", line.Group, strings.Join(nextWords(a.Commands(), line.Group), "|"))
		section(&out, "Commands", commandRows(a.below(line.Group)))
	default:
		a.overview(&out)
	}
	return a.named(out.String())
}

// below lists the commands whose names go on from these words.
func (a *App) below(start string) []*command.Command {
	return slices.DeleteFunc(a.Commands(), func(c *command.Command) bool {
		return c.Name == start || len(nextWords([]*command.Command{c}, start)) == 0
	})
}

func (a *App) overview(out *strings.Builder) {
	out.WriteString(`skeg gives agents a real, logged-in browser.

Usage: skeg [flags] <command> [arguments]

  skeg open example.com
  skeg snapshot -i        the page's controls, each with a ref
  skeg click @e2          act on a ref, and read what changed
`)
	order, members := topics(a.Commands())
	for _, topic := range order {
		section(out, string(topic), commandRows(members[topic]))
	}
	var flags, variables []row
	for _, setting := range config.Table() {
		if setting.Flag != "" {
			flags = append(flags, row{flagTerm(setting), setting.Help})
		} else {
			variables = append(variables, row{setting.Variables()[0], setting.Help})
		}
	}
	flags = append(flags, row{"--help, -h", "Show help, for a command if one is named."}, row{"--version, -V", "Show the version."})
	section(out, "Flags, anywhere on the line (most have a variable, such as SKEG_TABNAME)", flags)
	section(out, "Variables", variables)
	out.WriteString("\nA selector is a ref (@e3), CSS, text=… or xpath=…. After --, no word is a flag.\n")
}

func flagTerm(setting config.Setting) string {
	return strings.TrimSpace("--" + setting.Flag + " " + setting.Value)
}
