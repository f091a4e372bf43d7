package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/grammar"
)

var (
	fenced = regexp.MustCompile("(?ms)^```(\\w*)([^\n]*)\n(.*?)^```")
	inline = regexp.MustCompile("`([^`]+)`")
	// invoked finds skeg where a shell would run it.
	invoked = regexp.MustCompile(`(?m)(?:^(?:\w+=\S+ )*|^\$ |\| |<\(|-- )(?:skeg|surfagent) ([^|\n]*)`)
	// standsIn is a complaint about a word such as PORT, which the reader replaces.
	standsIn = regexp.MustCompile(`"(?:[A-Z]+|…)"$`)
)

// TestDocsCommandsBind checks every skeg line of the docs against the command table, those that cannot run unattended too.
func TestDocsCommandsBind(t *testing.T) {
	commands := cli.New(locals()).Commands()
	usages := map[string]bool{}
	for _, c := range commands {
		usages["skeg "+grammar.Usage(c)] = true
	}
	checked := 0
	for _, pattern := range []string{"*.md", "docs/*.md", "internal/cli/skill/*.md"} {
		paths, _ := filepath.Glob(filepath.Join("..", "..", pattern)) // the count below shows that some were found
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			check := func(code string, whole bool) {
				for _, found := range invoked.FindAllStringSubmatch(code, -1) {
					checked++
					if err := bindLine(commands, found[1], whole); err != nil {
						t.Errorf("%s: skeg %s: %v", filepath.Base(path), found[1], err)
					}
				}
			}
			for _, block := range fenced.FindAllStringSubmatch(string(text), -1) {
				if holdsFile := block[2] != ""; !holdsFile && block[1] != "go" {
					check(block[3], true)
				}
			}
			for _, span := range inline.FindAllStringSubmatch(fenced.ReplaceAllString(string(text), ""), -1) {
				if code := strings.NewReplacer("\n", " ", `\|`, "|").Replace(span[1]); !usages[code] && !strings.HasPrefix(code, "skeg [") {
					check(code, false)
				}
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d lines were found", checked)
	}
}

// bindLine lets a line that is not whole, as in a sentence, leave arguments out.
func bindLine(commands []*command.Command, typed string, whole bool) error {
	words, err := grammar.Split(strings.TrimSuffix(typed, ")"))
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(words, func(w string) bool { return slices.Contains([]string{"<", ">", "#", "&", "&&"}, w) }); at >= 0 {
		words = words[:at]
	}
	line, err := grammar.Parse(commands, words)
	if err == nil {
		_, err = config.Load(line.Flags, func(string) string { return "" })
	}
	if err != nil && !whole && (fault.Is(err, fault.MissingArguments) || standsIn.MatchString(err.Error()) || words[0] == "COMMAND") {
		return nil
	}
	return err
}

func TestAWrongLineDoesNotBind(t *testing.T) {
	commands := cli.New(locals()).Commands()
	for _, typed := range []string{"snapshot --interactiv", "snapshots", "get nothing", "view --port many", "open --timeout soon"} {
		if bindLine(commands, typed, false) == nil {
			t.Errorf("%q was accepted", typed)
		}
	}
	if bindLine(commands, "fill @e1", true) == nil {
		t.Error("a block's line may not leave an argument out")
	}
}

func TestComingFromListsWhatIsLeftOut(t *testing.T) {
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", "coming-from.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(text), "| Left out | Instead |")
	table, _, _ = strings.Cut(table, "\n\n")
	leftOut := regexp.MustCompile(`(?m)\| [^|]*\|$`).ReplaceAllString(table, "")
	for _, omission := range grammar.Omissions {
		for _, name := range omission.Names {
			// A family is written as `state list`, `show`.
			if words := strings.Fields(strings.TrimSuffix(name, "…")); !strings.Contains(leftOut, words[len(words)-1]+"`") {
				t.Errorf("%s is left out, and the table does not say so", name)
			}
		}
	}
	for _, c := range cli.New(locals()).Commands() {
		if strings.Contains(leftOut, "`"+c.Name+"`") {
			t.Errorf("the table says that %s is left out", c.Name)
		}
	}
}
