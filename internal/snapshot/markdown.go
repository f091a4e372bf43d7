package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ReadOptions choose what Markdown holds.
type ReadOptions struct {
	// All keeps the navigation, banners and footers around the main content.
	All bool
	// Article keeps only the title and the running text.
	Article bool
	// Outline keeps only the headings, and Filter only the sections that mention a text.
	Outline bool
	Filter  string
	Window
	Command string
}

// Reading is a page as Markdown.
type Reading struct {
	Content string
	// Notes say what was left out.
	Notes []string
	Next  *Window
}

// Markdown writes the lines of a prose walk as Markdown.
func Markdown(lines []Line, options ReadOptions) Reading {
	var reading Reading
	tree := grow(lines)
	blocks := blocksOf(tree)
	var story []string
	if options.Article {
		story = article(tree)
	}
	if len(story) > 0 {
		if len(story) < len(blocks) {
			reading.Notes = []string{Count(len(blocks)-len(story), "block") + " judged not to be the article left out; read --all shows them"}
		}
		blocks = story
	} else if !options.All {
		if main := blocksOf(mainContent(tree)); len(main) > 0 && len(main) < len(blocks) {
			reading.Notes = []string{Count(len(blocks)-len(main), "block") + " around the main content left out; --all shows them"}
			blocks = main
		}
	}
	if options.Article && len(story) == 0 {
		reading.Notes = append(reading.Notes, "no article was found, so this is the main content")
	}
	if options.Filter != "" {
		blocks = sectionsWith(blocks, options.Filter)
	}
	if options.Outline {
		blocks = slices.DeleteFunc(blocks, func(block string) bool { return !isHeading(block) })
	}
	var texts []string
	for text := range strings.SplitSeq(Printable(strings.Join(blocks, "\n\n")), "\n") {
		if options.Budget > 0 {
			texts = append(texts, pieces(text, options.Budget/2)...)
		} else {
			texts = append(texts, text)
		}
	}
	cut := options.cut(texts, 0, Tokens(strings.Join(reading.Notes, "")), options.Command)
	reading.Content = strings.Join(texts[cut.start:cut.end], "\n")
	reading.Notes, reading.Next = append(reading.Notes, cut.notes...), cut.next
	return reading
}

// Verbatim is the lines for a text whose line ends must stay.
func Verbatim(text string) []Line {
	return []Line{{Role: "code", States: []string{"block"}}, {Depth: 1, Role: "text", Text: text}}
}

// mainContent is the page's main landmark with any dialog or alert, or else all but the page's frame.
func mainContent(tree []*node) []*node {
	var found []*node
	var search func(nodes []*node)
	search = func(nodes []*node) {
		for _, n := range nodes {
			if n.Role == "main" || n.Role == "alert" || strings.HasSuffix(n.Role, "dialog") {
				found = append(found, n)
			} else {
				search(n.children)
			}
		}
	}
	search(tree)
	if slices.ContainsFunc(found, func(n *node) bool { return n.Role == "main" }) {
		return found
	}
	return slices.DeleteFunc(slices.Clone(tree), func(n *node) bool {
		return n.Role == "navigation" || n.Role == "contentinfo" || n.Role == "search" || (n.Role == "banner" && !slices.ContainsFunc(blocksOf(n.children), isHeading))
	})
}

func isHeading(block string) bool { return strings.HasPrefix(block, "#") }

func sectionsWith(blocks []string, wanted string) []string {
	var kept []string
	for start := 0; start < len(blocks); {
		end := start + 1
		for end < len(blocks) && !isHeading(blocks[end]) {
			end++
		}
		if strings.Contains(strings.ToLower(strings.Join(blocks[start:end], " ")), strings.ToLower(wanted)) {
			kept = append(kept, blocks[start:end]...)
		}
		start = end
	}
	return kept
}

func blocksOf(nodes []*node) []string {
	var blocks []string
	var run strings.Builder
	endRun := func() {
		if text := strings.Join(strings.Fields(run.String()), " "); text != "" {
			if strings.IndexByte("#>", text[0]) >= 0 {
				text = `\` + text
			}
			blocks = append(blocks, text)
		}
		run.Reset()
	}
	for _, n := range nodes {
		if text, ok := inline(n); ok {
			run.WriteString(text)
			continue
		}
		endRun()
		blocks = append(blocks, block(n)...)
	}
	endRun()
	return blocks
}

var emphasis = map[string]string{"strong": "**", "emphasis": "*", "deletion": "~~"}

// inline writes a node that stands within a line of text.
func inline(n *node) (string, bool) {
	switch {
	case n.isText():
		return n.Text, true
	case n.Role == "link":
		text := cmp.Or(oneLine(n.children), n.Name)
		if text == "" || n.URL == "" || strings.HasPrefix(n.URL, "javascript:") {
			return spaced(n, text), true
		}
		return spaced(n, "["+bracketSafe(text)+"]("+linkSafe(n.URL)+")"), true
	case n.Role == "img" && n.URL != "":
		return "![" + bracketSafe(n.Name) + "](" + linkSafe(n.URL) + ")", true
	case n.Role == "img":
		return " " + n.Name + " ", true
	case n.Role == "code" && !n.Has("block"):
		text := rawText(n.children)
		fence := fenceFor(text, 1)
		if len(fence) > 1 {
			text = " " + text + " "
		}
		return fence + text + fence, true
	case n.Role == "superscript":
		// Without a mark, 10² would read as 102. A footnote's link and an ordinal's letters need none.
		text := oneLine(n.children)
		if strings.IndexAny(text, "0123456789-−+") == 0 {
			text = "^" + text
		}
		return spaced(n, text), true
	case emphasis[n.Role] != "":
		blocks := blocksOf(n.children)
		if len(blocks) > 1 {
			return "", false
		}
		if len(blocks) == 1 {
			return spaced(n, emphasis[n.Role]+blocks[0]+emphasis[n.Role]), true
		}
		return rawText(n.children), true
	case n.Is(Control) && n.Role != "listbox":
		return " " + control(n) + " ", true
	}
	return "", false
}

func control(n *node) string {
	switch {
	case n.Role == "checkbox" || n.Role == "radio" || n.Role == "switch":
		if n.Has("checked") {
			return "[x] " + oneLine(n.children)
		}
		return "[ ] " + oneLine(n.children)
	case n.Text != "":
		return "[" + n.Text + "]"
	case n.Role == "button":
		return cmp.Or(oneLine(n.children), n.Name)
	}
	return oneLine(n.children)
}

// spaced keeps the spaces at the edges of a node's text outside its markup, where Markdown wants them.
func spaced(n *node, markup string) string {
	raw := rawText(n.children)
	if strings.HasPrefix(raw, " ") {
		markup = " " + markup
	}
	if strings.HasSuffix(raw, " ") {
		markup += " "
	}
	return markup
}

func bracketSafe(text string) string {
	if strings.Count(text, "[") == strings.Count(text, "]") {
		return text
	}
	return strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
}

func linkSafe(address string) string {
	return strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(address)
}

func oneLine(nodes []*node) string {
	blocks := blocksOf(nodes)
	for i, text := range blocks {
		blocks[i] = strings.TrimLeft(text, "# ")
	}
	return strings.Join(strings.Fields(strings.Join(blocks, " ")), " ")
}

func rawText(nodes []*node) string {
	var out strings.Builder
	for _, n := range nodes {
		out.WriteString(n.Text + rawText(n.children))
	}
	return out.String()
}

// fenceFor is a run of backticks longer than any in the text.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func block(n *node) []string {
	switch n.Role {
	case "separator":
		return []string{"---"}
	case "heading":
		if text := cmp.Or(oneLine(n.children), n.Name); text != "" {
			return []string{strings.Repeat("#", min(n.number("level", 2), 6)) + " " + text}
		}
	case "code":
		text := strings.Trim(rawText(n.children), "\n")
		fence := fenceFor(text, 3)
		return []string{fence + n.Hint + "\n" + text + "\n" + fence}
	case "blockquote":
		return nonEmpty(indent(strings.Join(blocksOf(n.children), "\n\n"), "> ", "> "))
	case "list":
		return nonEmpty(listText(n))
	case "table", "grid", "treegrid":
		return table(n)
	}
	return blocksOf(n.children)
}

func nonEmpty(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

// number reads a state such as level=2.
func (n *node) number(name string, otherwise int) int {
	for _, state := range n.States {
		if digits, ok := strings.CutPrefix(state, name+"="); ok {
			if number, err := strconv.Atoi(digits); err == nil {
				return max(number, 0)
			}
		}
	}
	return otherwise
}

func indent(text, first, rest string) string {
	if text == "" {
		return ""
	}
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

func listText(list *node) string {
	var items []string
	number := list.number("start", -1)
	for _, item := range list.children {
		marker := "- "
		if number >= 0 {
			marker = fmt.Sprintf("%d. ", number)
		}
		if text := strings.Join(blocksOf([]*node{item}), "\n"); text != "" {
			items = append(items, indent(text, marker, strings.Repeat(" ", len(marker))))
			if number >= 0 {
				number++
			}
		}
	}
	return strings.Join(items, "\n")
}
