package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/grammar"
)

// runners are the methods of testkit.Skeg that run a command line, with the number of arguments before its words.
var runners = map[string]int{"OK": 0, "Run": 0, "JSON": 0, "Want": 1, "Data": 1, "Fails": 1, "Command": 1}

// TestEveryCommandIsRunByATest reads the tests that use the real binary. They are spread over packages that
// run as separate processes, so it goes by their source: a command's name must be written out there.
func TestEveryCommandIsRunByATest(t *testing.T) {
	commands := cli.New(locals()).Commands()
	run := map[*command.Command]bool{}
	err := filepath.WalkDir(filepath.Join("..", ".."), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".tools") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || !slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return strings.Contains(i.Path.Value, "testkit") }) {
			return err
		}
		for node := range ast.Preorder(file) {
			for _, words := range append(scriptIn(node), wordsIn(node)) {
				line, _ := grammar.Parse(commands, words) // arguments that are not written out may not fit
				run[line.Command] = run[line.Command] || !line.Help
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range commands {
		if !c.Hidden && !run[c] {
			t.Errorf("no test runs skeg %s", c.Name)
		}
	}
}

// scriptIn gives the commands that must succeed in a scenario's script.
func scriptIn(node ast.Node) (lines [][]string) {
	if literal, ok := node.(*ast.BasicLit); ok {
		for line := range strings.Lines(literal.Value) {
			if typed, ok := strings.CutPrefix(strings.Trim(line, "\t\n`"), "$ "); ok {
				words, _ := grammar.Split(typed) // the scenario itself fails on a line that does not split
				lines = append(lines, words)
			}
		}
	}
	return lines
}

// wordsIn gives the command line in a call of a runner, or in a list of strings.
func wordsIn(node ast.Node) (words []string) {
	var values []ast.Expr
	switch node := node.(type) {
	case *ast.CompositeLit:
		values = node.Elts
	case *ast.CallExpr:
		if method, ok := node.Fun.(*ast.SelectorExpr); ok {
			receiver, _ := method.X.(*ast.Ident)
			if before, runs := runners[method.Sel.Name]; runs && len(node.Args) > before && (receiver == nil || receiver.Name != "t") {
				values = node.Args[before:]
			}
		}
	}
	for _, value := range values {
		word := "1"
		if literal, ok := value.(*ast.BasicLit); ok {
			word, _ = strconv.Unquote(literal.Value) // a number is no command
		}
		words = append(words, word)
	}
	return words
}
