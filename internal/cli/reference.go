package cli

import (
	"cmp"
	"fmt"
	"strings"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/fault"
	"skeg/internal/grammar"
)

func tableRow(out *strings.Builder, cells ...string) {
	for _, cell := range cells {
		out.WriteString("| " + strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell) + " ")
	}
	out.WriteString("|\n")
}

func tableHead(out *strings.Builder, titles ...string) {
	out.WriteString("\n")
	tableRow(out, titles...)
	out.WriteString(strings.Repeat("|---", len(titles)) + "|\n")
}

func codeList(words ...string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

// CommandReference describes every command, in Markdown.
func CommandReference(commands []*command.Command) string {
	var out strings.Builder
	out.WriteString(`# Commands

A line is ` + "`skeg [flags] <command> [arguments]`" + `. Global flags may stand anywhere on it, and a command's own flags
anywhere after its name. After ` + "`--`" + `, no word is a flag. An argument that ends in … takes the remaining words.
A selector is a ref (` + "`@e3`), CSS, `text=…` or `xpath=…`" + `. Relative paths start in the caller's directory.
`)
	order, members := topics(commands)
	for _, topic := range order {
		fmt.Fprintf(&out, "\n## %s\n", topic)
		for _, c := range members[topic] {
			describe(&out, c)
		}
	}
	out.WriteString("\n## Left out\n\nThese commands and flags of agent-browser fail with the code `unsupported`.\n")
	tableHead(&out, "Command or flag", "Why", "Instead")
	for _, o := range grammar.Omissions {
		tableRow(&out, codeList(o.Names...), o.Why, o.Instead)
	}
	return out.String()
}

func describe(out *strings.Builder, c *command.Command) {
	fmt.Fprintf(out, "\n### %s\n\n`skeg %s`\n\n%s\n", c.Name, grammar.Usage(c), strings.TrimSpace(c.Summary+" "+c.Details))
	if len(c.Aliases) > 0 {
		fmt.Fprintf(out, "\nAlso spelled %s.\n", codeList(c.Aliases...))
	}
	if rows := grammar.ParamRows(c); len(rows) > 0 {
		tableHead(out, "Argument", "Meaning")
		for _, r := range rows {
			tableRow(out, codeList(r.Term), r.Text)
		}
	}
	if len(c.Examples) > 0 {
		language := "sh"
		if c.Attended {
			language = "text"
		}
		fmt.Fprintf(out, "\n```%s\nskeg %s\n```\n", language, strings.Join(c.Examples, "\nskeg "))
	}
}

// SettingsReference describes every setting and skeg's files, in Markdown.
func SettingsReference() string {
	var out strings.Builder
	out.WriteString(`# Settings

A flag beats a variable, and a variable beats the default. Each ` + "`SKEG_`" + ` variable can also be spelled with
` + "`AGENT_BROWSER_`" + `. A switch takes a value as in ` + "`--json=false`" + `.

Settings of the browser itself count only when it starts. If one differs from the running browser's, skeg
warns and goes on; ` + "`skeg kill`" + ` ends that browser.
`)
	tableHead(&out, "Flag", "Variable", "Default", "Meaning")
	for _, s := range config.Table() {
		var flag, variables string
		if s.Flag != "" {
			flag = codeList(flagTerm(s))
		}
		if s.Env != "" {
			variables = codeList(append(s.Variables()[:1], s.Aliases...)...)
		}
		tableRow(&out, flag, variables, cmp.Or(s.Default, s.Otherwise), s.Help)
	}
	out.WriteString(`
## .env

The agent and voice read a file named ` + "`.env`" + ` in the working directory, after the environment. It can set only names
that end in ` + codeList(config.DotEnvSuffixes...) + `, and never an executable, an address or a guard.

## Files

The base directory is ` + "`SKEG_SOCKET_DIR`, or else `~/.agent-browser`. Without that variable,\n" +
		"`$XDG_RUNTIME_DIR/agent-browser`" + ` gets a link to the daemon's files, and a profile that is found only there is copied to the base once.
A browser that would have a window, and finds no display, runs headless in whichever of the two profiles was used last.
`)
	layout := config.Layout{}
	tableHead(&out, "Path", "Holds")
	for _, r := range [][2]string{
		{layout.Socket(), "The daemon's socket, in a directory that only the user can enter."},
		{layout.PID(), "The daemon's process id, for other programs. skeg itself does not trust it."},
		{layout.Log(), "What the daemon printed. The log of the one before ends in `.old`."},
		{layout.Stream(), "The stream's port, while it is on."},
		{layout.Profile(true), "The browser's profile, with its logins."},
		{layout.Profile(false), "The profile of the headless browser."},
		{layout.Downloads(), "Downloads."},
		{layout.Browsers(), "What `skeg install` fetched."},
	} {
		tableRow(&out, codeList(r[0]), r[1])
	}
	return out.String()
}

// ErrorReference describes every error code, in Markdown.
func ErrorReference() string {
	var out strings.Builder
	fmt.Fprintf(&out, `# Errors

A command exits with 0 on success and 1 on any failure. A failure prints its cause, its code and a next step on
stderr. With %[1]s--json%[1]s it prints one line on stdout:

%[1]s%[1]s%[1]sjson
{"success":false,"data":null,"error":"…","code":"covered","next":"…"}
%[1]s%[1]s%[1]s

| Field | Meaning |
|---|---|
| %[1]serror%[1]s | The cause, for people and models. Its wording may change. |
| %[1]scode%[1]s | One of the codes below, for programs. A code never changes. |
| %[1]snext%[1]s | What to do about it. |
| %[1]sacted%[1]s | Present if input may have reached the page, so that repeating the command could act twice. |
| %[1]snotes%[1]s | Warnings, and what else the call did. A success can have them too. |
| %[1]stype%[1]s | The code again, for the three usage errors at the top of the table. |

A request to the daemon may be up to %[2]d MB.

## Codes
`, "`", daemon.MaxRequest>>20)
	tableHead(&out, "Code", "HTTP", "Meaning", "Usual next step")
	for _, info := range fault.Catalog {
		tableRow(&out, codeList(string(info.Code)), fmt.Sprint(info.Status), info.Meaning, info.Next)
	}
	return out.String()
}
