package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/grammar"
)

// topics groups the commands that help lists.
func topics(commands []*command.Command) (order []command.Topic, members map[command.Topic][]*command.Command) {
	members = map[command.Topic][]*command.Command{}
	for _, c := range commands {
		if topic := cmp.Or(c.Topic, command.Manage); !c.Hidden {
			members[topic] = append(members[topic], c)
		}
	}
	return slices.DeleteFunc(slices.Clone(command.Topics), func(topic command.Topic) bool { return members[topic] == nil }), members
}

func commandRows(commands []*command.Command) []grammar.Row {
	var rows []grammar.Row
	for _, c := range commands {
		rows = append(rows, grammar.Row{Term: grammar.Signature(c), Text: c.Summary})
	}
	return rows
}

func section(out *strings.Builder, title string, rows []grammar.Row) {
	if len(rows) == 0 {
		return
	}
	const widest = 30
	width := 0
	for _, r := range rows {
		if n := len([]rune(r.Term)); n <= widest {
			width = max(width, n)
		}
	}
	fmt.Fprintf(out, "\n%s:\n", title)
	for _, r := range rows {
		out.WriteString(strings.TrimRight(fmt.Sprintf("  %-*s  %s", width, r.Term, r.Text), " ") + "\n")
	}
}

func (a *App) help(line grammar.Line) string {
	var out strings.Builder
	switch c := line.Command; {
	case c != nil:
		fmt.Fprintf(&out, "Usage: skeg %s\n\n%s\n", grammar.Usage(c), strings.TrimSpace(c.Summary+"\n\n"+c.Details))
		if len(c.Aliases) > 0 {
			fmt.Fprintf(&out, "\nAlso spelled: %s\n", strings.Join(c.Aliases, ", "))
		}
		section(&out, "Arguments", grammar.ParamRows(c))
		var examples []grammar.Row
		for _, example := range c.Examples {
			examples = append(examples, grammar.Row{Term: "skeg " + example})
		}
		section(&out, "Examples", examples)
		section(&out, "Related", commandRows(a.below(c.Name)))
	case line.Group != "":
		fmt.Fprintf(&out, "Usage: skeg %s <%s>\n", line.Group, strings.Join(grammar.NextWords(a.Commands(), line.Group), "|"))
		section(&out, "Commands", commandRows(a.below(line.Group)))
	default:
		a.overview(&out)
	}
	return a.Named(out.String())
}

// below lists the commands whose names go on from these words.
func (a *App) below(start string) []*command.Command {
	return slices.DeleteFunc(a.Commands(), func(c *command.Command) bool {
		return c.Name == start || len(grammar.NextWords([]*command.Command{c}, start)) == 0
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
	var flags, variables []grammar.Row
	for _, setting := range config.Table() {
		if setting.Flag != "" {
			flags = append(flags, grammar.Row{Term: flagTerm(setting), Text: setting.Help})
		} else {
			variables = append(variables, grammar.Row{Term: setting.Variables()[0], Text: setting.Help})
		}
	}
	flags = append(flags, grammar.Row{Term: "--help, -h", Text: "Show help, for a command if one is named."}, grammar.Row{Term: "--version, -V", Text: "Show the version."})
	section(out, "Flags, anywhere on the line (most have a variable, such as SKEG_TABNAME)", flags)
	section(out, "Variables", variables)
	out.WriteString("\nA selector is a ref (@e3), CSS, text=… or xpath=…. After --, no word is a flag.\n")
}

func flagTerm(setting config.Setting) string {
	return strings.TrimSpace("--" + setting.Flag + " " + setting.Value)
}
