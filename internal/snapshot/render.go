package snapshot

import (
	"fmt"
	"slices"
	"strings"
)

// Options choose what a snapshot shows.
type Options struct {
	Interactive bool
	Compact     bool
	// Brief, with Interactive, says a row's words once, and folds if Fold is set.
	Brief bool
	// Fold gives the ref of a fold that holds these refs.
	Fold func(refs []int) int
	// All keeps what lies behind a modal layer.
	All      bool
	Viewport bool
	// Depth, if set, is the deepest level shown.
	Depth *int
	Grep  string
	Window
	// Command is the command line that the notes on what was left out build on.
	Command string
}

// Page is a walked page, frames included.
type Page struct {
	Title  string
	URL    string
	Status int
	// Screen of Screens is the part of the page that is scrolled into view.
	Screen, Screens int
	Lines           []Line
	// Modal names the layer that blocks the rest, if there is one.
	Modal string
	// Warnings are lines to print below the tree.
	Warnings []string
}

// Ref is what a ref stands for.
type Ref struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Row  string `json:"row,omitempty"`
}

// Rendering is a snapshot as text.
type Rendering struct {
	// Header is the line about the page itself. Tree is the rest, with the notes on what was left out.
	Header, Tree string
	// Shown are the lines that have refs, in order.
	Shown []Line
	// Next continues a snapshot that the budget cut short.
	Next *Window
}

type row struct {
	line  Line
	depth int
	text  string
	nth   int
}

// Render writes the page as a snapshot.
func Render(page Page, options Options) Rendering {
	var notes []string
	tree := grow(page.Lines)
	if !options.All {
		var left int
		if tree, left = without(tree, func(n *node) bool { return n.Is(Behind) }); left > 0 {
			where := "in parts that the page has made inert"
			if page.Modal != "" {
				where = "behind " + page.Modal
			}
			notes = append(notes, fmt.Sprintf("%s %s left out; --all shows them", Count(left, "control"), where))
		}
	}
	if options.Viewport {
		var left int
		if tree, left = without(tree, func(n *node) bool { return !n.Is(OnScreen) }); left > 0 {
			notes = append(notes, fmt.Sprintf("%s off screen left out; scroll, or drop --viewport", Count(left, "control")))
		}
	}
	rows := list(simplify(tree, options), options, len(page.Lines))
	if i := slices.IndexFunc(rows, func(r row) bool { return r.line.Role == FoldRole }); i >= 0 {
		notes = append(notes, "snapshot -i -s @"+RefName(rows[i].line.Ref)+" opens a fold; --grep TEXT searches them all")
	}
	if options.Depth != nil {
		before := len(rows)
		rows = slices.DeleteFunc(rows, func(r row) bool { return r.depth > *options.Depth })
		if len(rows) < before {
			notes = append(notes, fmt.Sprintf("%s below level %d left out; drop -d to see them", Count(before-len(rows), "line"), *options.Depth))
		}
	}
	if options.Grep != "" {
		before := len(rows)
		rows = grep(rows, options.Grep)
		notes = append(notes, fmt.Sprintf("%s left out by --grep", Count(before-len(rows), "line")))
	}
	return finish(page, rows, append(notes, page.Warnings...), options)
}

func finish(page Page, rows []row, notes []string, options Options) Rendering {
	out := Rendering{Header: page.Header()}
	rows = splitLong(rows, options.Budget)
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.text
	}
	fixed := out.Header + "\n" + strings.Join(notes, "\n")
	cut := options.cut(texts, screenStart(rows), Tokens(fixed), options.Command)
	out.Shown = slices.Grow(out.Shown, cut.end-cut.start)
	for _, r := range rows[cut.start:cut.end] {
		if r.line.Ref > 0 {
			out.Shown = append(out.Shown, r.line)
		}
	}
	texts = texts[cut.start:cut.end]
	switch {
	case len(rows) > 0:
	case options.Grep != "":
		texts = []string{"(no matching lines)"}
	case options.Interactive:
		texts = []string{"(no interactive elements)"}
	default:
		texts = []string{"(empty)"}
	}
	out.Tree, out.Next = strings.Join(slices.Concat(texts, notes, cut.notes), "\n"), cut.next
	return out
}

// Header is the line that says which page this is.
func (p Page) Header() string {
	header := "page " + Quote(Shorten(p.Title, 120)) + " " + Plain(Shorten(p.URL, 200))
	if p.Status > 0 {
		header += fmt.Sprintf(" (%d)", p.Status)
	}
	if p.Screens > 1 {
		header += fmt.Sprintf(" · screen %d of %d", p.Screen, p.Screens)
	}
	return header
}

// without drops the unwanted nodes, unless something wanted is below them, and counts the controls dropped.
func without(tree []*node, unwanted func(*node) bool) ([]*node, int) {
	controls := 0
	tree = prune(tree, func(n *node) bool {
		keep := !unwanted(n) || (len(n.children) > 0 && !n.Is(Behind))
		if !keep && n.Is(Control) {
			controls++
		}
		return keep
	})
	return tree, controls
}

func simplify(tree []*node, options Options) []*node {
	if options.Brief {
		return groupRows(folded(tree, options.Fold))
	}
	if options.Interactive {
		return prune(tree, keepInteractive)
	}
	tree = prune(tree, keepInFull)
	if options.Compact {
		tree = prune(tree, keepInCompact)
	}
	return tree
}

// maxIndent keeps the text of a very deep page in proportion to its size.
const maxIndent = 40

func list(tree []*node, options Options, room int) []row {
	type twin struct{ role, name string }
	rows := make([]row, 0, room)
	seen := map[twin]int{}
	var add func(nodes []*node, depth int)
	add = func(nodes []*node, depth int) {
		for _, n := range nodes {
			s := style{rows: (options.Interactive || options.Grep != "") && !n.rowSaid, quoted: options.Interactive}
			// Pages repeat many links. Those that lead to different places get their rows.
			if key := (twin{n.Role, n.Name}); n.Ref > 0 && n.Is(Control) && !options.Brief && n.Role != "link" {
				s.nth = seen[key]
				seen[key]++
			}
			text := strings.Repeat("  ", min(depth, maxIndent)) + "- " + n.format(s)
			if len(n.children) > 0 && n.Text == "" && !options.Interactive {
				text += ":"
			}
			rows = append(rows, row{n.Line, depth, text, s.nth})
			add(n.children, depth+1)
		}
	}
	add(tree, 0)
	return rows
}

// grep keeps each matching row with its ancestors, its neighbours and the first rows below it.
func grep(rows []row, wanted string) []row {
	wanted = strings.ToLower(Plain(wanted))
	keep := make([]bool, len(rows))
	var path []int
	for i, r := range rows {
		path = append(path[:r.depth], i)
		// skeg's own numbers match only when they are asked for whole.
		words := strings.Replace(strings.Replace(r.text, fmt.Sprintf(" [ref=%s]", RefName(r.line.Ref)), "", 1), fmt.Sprintf(" [nth=%d]", r.nth), "", 1)
		isRef := r.line.Ref > 0 && strings.TrimPrefix(strings.Trim(wanted, "@[]"), `ref\=`) == RefName(r.line.Ref)
		if !isRef && !strings.Contains(strings.ToLower(words), wanted) {
			continue
		}
		for _, ancestor := range path {
			keep[ancestor] = true
		}
		if i > 0 && rows[i-1].depth == r.depth {
			keep[i-1] = true
		}
		inRecord := r.depth > 0 && slices.Contains([]string{"row", "listitem", "article"}, rows[path[r.depth-1]].line.Role)
		for j := i + 1; j < len(rows) && j <= i+8 && rows[j].depth >= r.depth; j++ {
			if j > i+1 && !inRecord && rows[j].depth == r.depth {
				break
			}
			keep[j] = true
		}
	}
	var kept []row
	for i, r := range rows {
		if keep[i] {
			kept = append(kept, r)
		}
	}
	return kept
}

// screenStart is where the longest run of on-screen rows begins. A sticky header makes a shorter one.
func screenStart(rows []row) int {
	const slack = 200 // bytes of off-screen rows that do not end a run
	var best, bestSize, start, size, gap int
	for i, r := range rows {
		if !r.line.Is(OnScreen) || (i+1 < len(rows) && rows[i+1].depth > r.depth) {
			if !r.line.Is(OnScreen) {
				gap += len(r.text)
			}
			continue
		}
		if gap > slack {
			start, size = i, 0
		}
		if size, gap = size+1, 0; size > bestSize {
			best, bestSize = start, size
		}
	}
	return best
}

// splitLong breaks the rows that no budget-sized piece could hold.
func splitLong(rows []row, budget int) []row {
	if budget == 0 {
		return rows
	}
	var split []row
	for _, r := range rows {
		for i, piece := range pieces(r.text, budget/2) {
			if i > 0 {
				r.line.Ref = 0
				piece = strings.Repeat("  ", min(r.depth, maxIndent)) + "- text: " + piece
			}
			split = append(split, row{r.line, r.depth, piece, r.nth})
		}
	}
	return split
}
