// Package markdown turns Markdown into the HTML that a rich editor is given. HTML in the source stays text.
// It is no library, because those cost every command's start the compiling of their patterns.
package markdown

import (
	"html"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds nesting. What is deeper stays text.
const maxDepth = 20

// HTML renders headings, paragraphs, lists, quotes, fenced code, rules and tables, with emphasis, code, links and images in them.
func HTML(source string) string {
	return blocks(strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), "\n"), 0)
}

func blocks(lines []string, depth int) string {
	var out strings.Builder
	for len(lines) > 0 {
		rendered, taken := block(lines, depth)
		if taken == 0 {
			rendered, taken = paragraph(lines, depth)
		}
		out.WriteString(rendered)
		lines = lines[taken:]
	}
	return out.String()
}

func wrap(tag, inner string) string { return "<" + tag + ">" + inner + "</" + tag + ">" }

// leading counts the first lines that fit.
func leading(lines []string, fits func(string) bool) int {
	if at := slices.IndexFunc(lines, func(line string) bool { return !fits(line) }); at >= 0 {
		return at
	}
	return len(lines)
}

func runOf(text string, char byte) int { return len(text) - len(strings.TrimLeft(text, string(char))) }

func isRule(line string) bool {
	signs := strings.ReplaceAll(line, " ", "")
	return len(signs) >= 3 && strings.ContainsRune("-*_", rune(signs[0])) && runOf(signs, signs[0]) == len(signs)
}

func headingLevel(line string) int {
	if level := runOf(line, '#'); level <= 6 && strings.HasPrefix(line[level:], " ") {
		return level
	}
	return 0
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") || (strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"))
}

func startsBlock(line string, depth int) bool {
	line = strings.TrimSpace(line)
	tag, _ := marker(line)
	return line == "" || isRule(line) || headingLevel(line) > 0 || isFence(line) || (depth < maxDepth && (line[0] == '>' || tag != ""))
}

// block renders what starts at the first line, and takes no line if that is a paragraph.
func block(lines []string, depth int) (rendered string, taken int) {
	switch line := strings.TrimSpace(lines[0]); {
	case !startsBlock(line, depth):
		return table(lines)
	case line == "":
		return "", 1
	case isRule(line):
		return "<hr>", 1
	case headingLevel(line) > 0:
		return wrap("h"+strconv.Itoa(headingLevel(line)), inline(strings.TrimSpace(line[headingLevel(line):]), 0)), 1
	case isFence(line):
		fence := line[:runOf(line, line[0])]
		length := leading(lines[1:], func(l string) bool { return !strings.HasPrefix(strings.TrimSpace(l), fence) })
		return wrap("pre", html.EscapeString(strings.Join(outdented(lines[1:1+length], indentOf(lines[0])), "\n"))), min(length+2, len(lines))
	case line[0] == '>':
		var inner []string
		for _, l := range lines[:leading(lines, func(l string) bool { return strings.HasPrefix(strings.TrimSpace(l), ">") })] {
			inner = append(inner, strings.TrimPrefix(strings.TrimSpace(l)[1:], " "))
		}
		return wrap("blockquote", tight(blocks(inner, depth+1))), len(inner)
	}
	return list(lines, depth)
}

// tight drops the tags of a lone first paragraph, which some editors would make a block of its own.
func tight(rendered string) string {
	if rest, ok := strings.CutPrefix(rendered, "<p>"); ok && !strings.Contains(rest, "<p>") {
		return strings.Replace(rest, "</p>", "", 1)
	}
	return rendered
}

func paragraph(lines []string, depth int) (string, int) {
	taken := 1 + leading(lines[1:], func(line string) bool { return !startsBlock(line, depth) })
	var text strings.Builder
	for i, line := range lines[:taken] {
		words := strings.TrimSpace(line)
		switch slashes := len(words) - len(strings.TrimRight(words, `\`)); {
		case i == taken-1:
		case slashes%2 == 1:
			words = words[:len(words)-1] + "\n"
		case strings.HasSuffix(line, "  "):
			words += "\n"
		default:
			words += " "
		}
		text.WriteString(words)
	}
	return wrap("p", strings.ReplaceAll(inline(text.String(), 0), "\n", "<br>")), taken
}

// marker reads the start of a list item. The tag is empty for another line.
func marker(line string) (tag, rest string) {
	sign, rest, spaced := strings.Cut(strings.TrimSpace(line), " ")
	switch number := strings.TrimRight(sign, ".)"); {
	case !spaced || isRule(line):
	case sign == "-" || sign == "*" || sign == "+":
		return "ul", rest
	case len(number) == len(sign)-1 && number != "" && len(number) < 10 && strings.Trim(number, "0123456789") == "":
		return "ol", rest
	}
	return "", ""
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func outdented(lines []string, by int) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = line[min(by, indentOf(line)):]
	}
	return out
}

func list(lines []string, depth int) (string, int) {
	tag, first := marker(lines[0])
	margin, taken := indentOf(lines[0]), 0
	var items strings.Builder
	for kind := tag; kind == tag; kind, first = marker(lines[taken]) {
		rest := lines[taken+1:]
		rest = rest[:leading(rest, func(line string) bool { return strings.TrimSpace(line) == "" || indentOf(line) > margin })]
		items.WriteString(wrap("li", tight(blocks(append([]string{first}, rest...), depth+1))))
		if taken += 1 + len(rest); taken == len(lines) {
			break
		}
	}
	return wrap(tag, items.String()), taken
}

func table(lines []string) (string, int) {
	if len(lines) < 2 || !strings.Contains(lines[0], "|") || !strings.Contains(lines[1], "|") || !strings.Contains(lines[1], "-") || strings.Trim(lines[1], "|-: ") != "" {
		return "", 0
	}
	taken := leading(lines, func(line string) bool { return strings.Contains(line, "|") })
	var rows strings.Builder
	for i, line := range slices.Concat(lines[:1], lines[2:taken]) {
		tag, cells := "td", ""
		if i == 0 {
			tag = "th"
		}
		line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\n") // no line holds one
		for cell := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|") {
			cells += wrap(tag, inline(strings.ReplaceAll(strings.TrimSpace(cell), "\n", "|"), 0))
		}
		rows.WriteString(wrap("tr", cells))
	}
	return wrap("table", rows.String()), taken
}
