//go:build apps && unix

package eval

import (
	"slices"
	"strings"

	"skeg/internal/voice/standin"
)

// move is a tool's use, on the control whose line matches the pattern if there is one.
type move struct {
	tool, pattern string
	pairs         []any
}

func click(pattern string) move          { return move{"click", pattern, nil} }
func fill(pattern, text string) move     { return move{"type", pattern, []any{"text", text}} }
func choose(pattern, text string) move   { return move{"select", pattern, []any{"option", text}} }
func tick(pattern string) move           { return move{"check", pattern, []any{"on", true}} }
func use(tool string, pairs ...any) move { return move{tool, "", pairs} }
func enter(pattern, text string) move {
	return move{"type", pattern, []any{"text", text, "submit", true}}
}

// solver is a model that knows the solution, and still gets refs and facts only from what skeg shows it.
func solver(task task) func(standin.Prompt) standin.Move {
	left, seen, searches := task.solution, "", 0
	return func(p standin.Prompt) standin.Move {
		if len(p.Results) > 0 {
			p.Page += "\n" + p.Results[len(p.Results)-1]
		}
		if seen += p.Page; len(left) == 0 {
			if strings.Contains(seen, task.fact) {
				return standin.Answer("Done. " + task.fact)
			}
			return standin.Answer("I could not find it.")
		}
		next := left[0]
		if next.pattern != "" {
			ref := refOf(p.Page, next.pattern)
			if ref == "" {
				searches++
				return search(next.pattern, searches)
			}
			next.pairs = append([]any{"ref", ref}, next.pairs...)
		}
		left, searches = left[1:], 0
		return standin.Use(next.tool, next.pairs...)
	}
}

// refOf finds the first line with all of the pattern's parts, which " & " separates.
func refOf(page, pattern string) string {
	for line := range strings.Lines(page) {
		lacks := func(part string) bool { return !strings.Contains(line, part) }
		if refs := (standin.Prompt{Page: line}).Refs(""); refs != nil && !slices.ContainsFunc(strings.Split(pattern, " & "), lacks) {
			return refs[0]
		}
	}
	return ""
}

// search looks beyond the screen and waits, by turns.
func search(pattern string, try int) standin.Move {
	_, name, _ := strings.Cut(pattern, `"`)
	if name, _, _ = strings.Cut(name, `"`); try%2 == 1 {
		return standin.Use("find", "text", name)
	}
	return standin.Use("wait")
}
