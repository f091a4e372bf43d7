// Package selector parses the ways to name an element into steps that the in-page engine evaluates.
package selector

import (
	"strconv"
	"strings"
	"unicode"

	"skeg/internal/fault"
)

// MaxLength is the longest selector accepted, in bytes.
const MaxLength = 16 << 10

// Selector is a ref, a chain of steps, or steps below a ref.
type Selector struct {
	Source string
	Ref    int
	Steps  []Step
}

// Kind says how a step finds elements.
type Kind string

// The kinds of step. Label and Attribute have no syntax: the find command builds them.
const (
	CSS       Kind = "css"
	Text      Kind = "text"
	XPath     Kind = "xpath"
	Nth       Kind = "nth"
	Role      Kind = "role"
	Label     Kind = "label"
	Attribute Kind = "attribute"
)

// Step narrows the matches of the step before it.
type Step struct {
	Kind Kind `json:"kind"`
	// Source is the XPath, the role, or the attribute's name.
	Source string       `json:"source,omitempty"`
	Chains [][]Compound `json:"chains,omitempty"`
	Text   *string      `json:"text,omitempty"`
	Exact  bool         `json:"exact,omitempty"`
	Row    string       `json:"row,omitempty"`
	Index  int          `json:"index,omitempty"`
}

// Parse reads a selector: parts joined by >>, each a ref (first only), CSS, text=, xpath=, nth= or a locator.
func Parse(source string) (Selector, error) {
	parsed := Selector{Source: source}
	if len(source) > MaxLength {
		return parsed, fault.New(fault.TooLarge, "the selector has %d bytes; the limit is %d", len(source), MaxLength)
	}
	for i, part := range splitParts(source) {
		part = strings.TrimSpace(part)
		if ref, ok := ParseRef(part); ok && i == 0 {
			parsed.Ref = ref
			continue
		}
		step, problem := parseStep(part)
		if problem == "" && step.Kind == Nth && i == 0 {
			problem = "nth= needs a selector before it"
		}
		if problem != "" {
			return parsed, fault.New(fault.BadSelector, "Invalid selector %q: %s", source, problem)
		}
		parsed.Steps = append(parsed.Steps, step)
	}
	return parsed, nil
}

// ParseRef reads @e3, ref=e3, [ref=e3] or e3.
func ParseRef(word string) (int, bool) {
	if inner, ok := strings.CutPrefix(word, "[ref="); ok && strings.HasSuffix(inner, "]") {
		word = strings.TrimSuffix(inner, "]")
	}
	digits, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(word, "@"), "ref="), "e")
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), ok && err == nil && number > 0
}

// splitParts cuts at each >> outside quotes and brackets. Unquoted text is prose, so its apostrophes open nothing.
func splitParts(source string) []string {
	var parts []string
	for {
		rest := strings.TrimSpace(source)
		cut := -1
		if text, ok := strings.CutPrefix(rest, "text="); ok && !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") {
			if at := strings.Index(rest, " >> "); at >= 0 {
				cut = at + 1
			}
		} else {
			for at := range topLevel(rest) {
				if strings.HasPrefix(rest[at:], ">>") {
					cut = at
					break
				}
			}
		}
		if cut < 0 {
			return append(parts, rest)
		}
		parts, source = append(parts, rest[:cut]), rest[cut+2:]
	}
}

func parseStep(part string) (step Step, problem string) {
	engine, body, named := strings.Cut(part, "=")
	named = named && engine != "" && !strings.ContainsFunc(engine, func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune("-_:", r)
	})
	switch {
	case part == "":
		return step, "it has an empty part"
	case strings.HasPrefix(part, "@") || engine == "ref":
		return parseLocator(strings.TrimPrefix(part, "@"))
	case strings.HasPrefix(strings.TrimLeft(part, "("), "//") || strings.HasPrefix(part, ".."):
		return Step{Kind: XPath, Source: part}, ""
	case part[0] == '"' || part[0] == '\'':
		return parseText(part)
	case !named:
		return parseCSS(part)
	}
	switch body = strings.TrimSpace(body); engine {
	case "css":
		return parseCSS(body)
	case "text":
		return parseText(body)
	case "xpath":
		return Step{Kind: XPath, Source: body}, ""
	case "nth":
		index, err := strconv.Atoi(body)
		if err != nil {
			return step, "nth= takes a whole number, from 0, or -1 for the last"
		}
		return Step{Kind: Nth, Index: index}, ""
	}
	return step, "the " + engine + "= engine is not supported"
}

func parseText(body string) (Step, string) {
	if body == "" {
		return Step{}, "text= needs some text"
	}
	if len(body) > 2 && body[0] == '/' && strings.HasSuffix(strings.TrimRight(body, "ims"), "/") {
		return Step{}, `regular expressions in text= are not supported; quote the text to match it exactly`
	}
	if text, rest, ok := cutQuoted(body); ok && rest == "" {
		return Step{Kind: Text, Text: &text, Exact: true}, ""
	}
	return Step{Kind: Text, Text: &body}, ""
}

// Locator writes the selector that finds an element by what a snapshot shows of it, in any frame.
// Unlike a ref it outlasts the page: @button "Delete" in "Invoice for Birch".
func Locator(role, name, row string) string {
	locator := "@" + role + " " + quote(name)
	if row != "" {
		locator += " in " + quote(row)
	}
	return locator
}

func parseLocator(body string) (Step, string) {
	const form = `a ref looks like @e3, and a locator like @button "Save" or @button "Delete" in "Order 7"; for no name, write ""`
	role, rest, _ := strings.Cut(body, " ")
	name, rest, ok := cutQuoted(strings.TrimSpace(rest))
	if !ok || role == "" || strings.ContainsFunc(role, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return Step{}, form
	}
	step := Step{Kind: Role, Source: role, Text: &name, Exact: true}
	if row, found := strings.CutPrefix(rest, "in "); found {
		step.Row, rest, ok = cutQuoted(strings.TrimSpace(row))
	}
	if !ok || rest != "" {
		return Step{}, form
	}
	return step, ""
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// cutQuoted takes a string in single or double quotes off the front.
func cutQuoted(source string) (text, rest string, ok bool) {
	if source == "" || (source[0] != '"' && source[0] != '\'') {
		return "", source, false
	}
	var out strings.Builder
	for i := 1; i < len(source); i++ {
		if source[i] == source[0] {
			return out.String(), strings.TrimSpace(source[i+1:]), true
		}
		if source[i] == '\\' && i+1 < len(source) {
			i++
		}
		out.WriteByte(source[i])
	}
	return "", source, false
}
