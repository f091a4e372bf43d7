package selector

import (
	"iter"
	"strings"
)

// Compound is the part of a CSS selector that describes one element. The engine follows the
// combinators itself, which is how they cross shadow roots.
type Compound struct {
	CSS        string   `json:"css"`
	Combinator string   `json:"combinator,omitempty"`
	HasText    []string `json:"hasText,omitempty"`
	Visible    bool     `json:"visible,omitempty"`
}

var refusedPseudos = []string{
	":text(", ":text-is(", ":text-matches(", ":nth-match(", ":right-of(", ":left-of(", ":above(", ":below(", ":near(", ":light(", ":contains(",
}

// topLevel yields the position of each byte that is not quoted, escaped or inside brackets.
func topLevel(source string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, quote := 0, byte(0)
		for i := 0; i < len(source); i++ {
			switch c := source[i]; {
			case c == '\\':
				i = escapeEnd(source, i)
			case quote != 0:
				if c == quote {
					quote = 0
				}
			case c == '"' || c == '\'':
				quote = c
			case c == '(' || c == '[':
				depth++
			case c == ')' || c == ']':
				depth--
			case depth == 0 && !yield(i):
				return
			}
		}
	}
}

// escapeEnd is the last byte of the escape that starts at i. A hex escape takes the space after it.
func escapeEnd(source string, i int) int {
	end := i + 1
	for end < len(source) && end <= i+6 && strings.IndexByte("0123456789abcdefABCDEF", source[end]) >= 0 {
		end++
	}
	if end == i+1 || (end < len(source) && source[end] == ' ') {
		return end
	}
	return end - 1
}

func parseCSS(source string) (Step, string) {
	step := Step{Kind: CSS}
	var chain []Compound
	combinator, start := "", 0
	// The comma added here ends the last chain.
	terminated := source + ","
	for at := range topLevel(terminated) {
		c := terminated[at]
		if !strings.ContainsRune(" \t\r\n>+~,", rune(c)) {
			continue
		}
		if word := terminated[start:at]; word != "" {
			compound, problem := parseCompound(word)
			if problem != "" {
				return step, problem
			}
			if len(chain) == 0 && combinator != "" {
				chain = append(chain, Compound{CSS: ":scope"})
			}
			compound.Combinator, combinator = combinator, ""
			chain = append(chain, compound)
		}
		start = at + 1
		switch {
		case c <= ' ':
		case combinator != "" || (c == ',' && len(chain) == 0):
			return step, "something is missing before " + describeByte(c, start == len(terminated))
		case c == ',':
			step.Chains, chain = append(step.Chains, chain), nil
		default:
			combinator = string(c)
		}
	}
	if start != len(terminated) {
		return step, "a quote or bracket is not closed"
	}
	return step, ""
}

func describeByte(c byte, atEnd bool) string {
	if atEnd {
		return "its end"
	}
	return `"` + string(c) + `"`
}

func parseCompound(source string) (Compound, string) {
	var compound Compound
	var cuts []int
	for at := range topLevel(source) {
		if strings.IndexByte(":.#", source[at]) >= 0 {
			cuts = append(cuts, at)
		}
	}
	start := 0
	for _, end := range append(cuts, len(source)) {
		piece := source[start:end]
		start = end
		for _, pseudo := range refusedPseudos {
			if strings.HasPrefix(piece, pseudo) {
				return compound, pseudo + ") is not supported; :has-text() and :visible are"
			}
		}
		if argument, ok := strings.CutPrefix(piece, ":has-text("); ok {
			text, rest, quoted := cutQuoted(strings.TrimSpace(argument))
			if !quoted || !strings.HasPrefix(rest, ")") {
				return compound, ":has-text() takes quoted text"
			}
			compound.HasText, piece = append(compound.HasText, text), rest[1:]
		} else if rest, ok := strings.CutPrefix(piece, ":visible"); ok && (rest == "" || rest[0] == '[') {
			compound.Visible, piece = true, rest
		}
		compound.CSS += piece
	}
	if compound.CSS == "" {
		compound.CSS = "*"
	}
	return compound, ""
}
