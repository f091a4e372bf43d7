package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/grammar"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func TestReferenceIsCurrent(t *testing.T) {
	const banner = "<!-- Made from the code by `go generate ./cmd/skeg`. Do not edit. -->\n"
	for name, want := range map[string]string{
		"commands.md": cli.CommandReference(cli.New(locals()).Commands()),
		"settings.md": cli.SettingsReference(),
		"errors.md":   cli.ErrorReference(),
	} {
		path := filepath.Join("..", "..", "docs", name)
		if *update {
			if err := os.WriteFile(path, []byte(banner+want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != banner+want {
			t.Errorf("docs/%s is out of date: run go generate ./cmd/skeg", name)
		}
	}
}

func TestEveryCommandCanBeTyped(t *testing.T) {
	commands := cli.New(locals()).Commands()
	for _, c := range commands {
		if c.Hidden {
			continue
		}
		if c.Summary == "" {
			t.Errorf("%s has no summary", c.Name)
		}
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			if line, err := grammar.Parse(commands, append(strings.Fields(name), "--help")); err != nil || line.Command != c {
				t.Errorf("%q does not lead to %s: %v", name, c.Name, err)
			}
		}
	}
}

func TestNextStepsNameRealCommands(t *testing.T) {
	commands := cli.New(locals()).Commands()
	mention := regexp.MustCompile(`skeg ([a-z][a-z-]*)`)
	for _, info := range fault.Catalog {
		for _, found := range mention.FindAllStringSubmatch(info.Next, -1) {
			if !slices.ContainsFunc(commands, func(c *command.Command) bool { return strings.Fields(c.Name)[0] == found[1] }) {
				t.Errorf("the next step of %s names %q, which is no command", info.Code, found[0])
			}
		}
	}
}
