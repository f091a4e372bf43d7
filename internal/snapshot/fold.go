package snapshot

import (
	"cmp"
	"slices"
	"strings"
)

// FoldRole is the role of a line that stands for the lines that a brief snapshot leaves out.
const FoldRole = "folded"

// How many controls make a fold worth the call that opens it.
const (
	fewAround = 3 // in navigation, footers and the like
	longRun   = 8 // in the main content
)

var (
	aroundRoles = []string{"navigation", "contentinfo", "banner", "complementary"}
	fieldRoles  = []string{"textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "switch", "listbox"}
	recordRoles = []string{"row", "listitem", "article"}
)

// place is where a line stood, before the containers around it were dropped.
type place struct {
	// around is the navigation, footer, header or sidebar that holds it.
	around *node
	// record is the row that holds it, if that has many siblings of its kind.
	record *node
}

// folder replaces runs of lines with folds.
type folder struct {
	places map[*node]place
	// verbs counts the buttons by their first word, since "Delete Oslo" and "Delete Bergen" are alike.
	verbs  map[string]int
	number func(refs []int) int
}

// folded is the interactive tree with its folds. number gives a fold its ref; without it, nothing is folded.
func folded(tree []*node, number func(refs []int) int) []*node {
	if number == nil {
		return prune(tree, keepInteractive)
	}
	f := folder{map[*node]place{}, map[string]int{}, number}
	f.survey(tree, place{})
	return f.fold(prune(tree, keepInteractive))
}

func (f folder) survey(nodes []*node, outer place) {
	records := 0
	for _, n := range nodes {
		if slices.Contains(recordRoles, n.Role) {
			records++
		}
	}
	for _, n := range nodes {
		at := outer
		switch {
		case n.Role == "main" || strings.HasSuffix(n.Role, "dialog"):
			at = place{}
		case at.around == nil && slices.Contains(aroundRoles, n.Role):
			at.around = n
		case records >= longRun && slices.Contains(recordRoles, n.Role):
			at.record = n
		case n.Role == "button":
			f.verbs[verbOf(n)]++
		}
		f.places[n] = at
		f.survey(n.children, at)
	}
}

func verbOf(n *node) string {
	verb, _, _ := strings.Cut(n.Name, " ")
	return cmp.Or(verb, n.Hint)
}

func (n *node) isField() bool {
	return n.Is(Control) && (slices.Contains(fieldRoles, n.Role) || n.Hint == "file")
}

// stays reports whether a line, or one below it, must be shown. afterField is true of what may send a form.
func (f folder) stays(n *node, afterField bool) bool {
	at := f.places[n]
	switch {
	case n.Is(OnScreen) || n.Is(Message) || n.isField() || n.Role == "progressbar":
		return true
	case strings.HasSuffix(n.Role, "dialog") || n.Role == "alert" || n.Role == "status":
		return true
	case n.Role == "iframe" && n.Hint != "":
		return true // it says what could not be seen
	case n.Role == "button" && afterField:
		return true
	case at.around != nil:
	case n.Has("selected") || n.Has("active") || n.Has("level=1") || n.Role == "tab":
		return true
	case n.Role == "button" && at.record == nil && f.verbs[verbOf(n)] < longRun/2:
		return true // one of a kind, such as "Load more"
	}
	return slices.ContainsFunc(n.children, func(child *node) bool { return f.stays(child, false) })
}

func (f folder) fold(nodes []*node) []*node {
	var out, run []*node
	endRun := func() {
		out, run = append(out, f.foldRun(run)...), nil
	}
	afterField := false
	for i, n := range nodes {
		// A heading or a label says what the field after it is for.
		leads := !n.Is(Control) && len(n.children) == 0 && i+1 < len(nodes) && nodes[i+1].isField()
		stays := leads || f.stays(n, afterField)
		afterField = n.isField() || (afterField && n.Role != "link" && n.Role != "heading")
		if stays || (len(run) > 0 && f.places[run[0]].around != f.places[n].around) {
			endRun()
		}
		if !stays {
			run = append(run, n)
			continue
		}
		n.children = f.fold(n.children)
		out = append(out, n)
	}
	endRun()
	return out
}

// foldRun folds lines that may all be left out. Long sections get a fold each, so that their headings are an outline.
func (f folder) foldRun(run []*node) []*node {
	if len(run) == 0 {
		return nil
	}
	if around := f.places[run[0]].around; around != nil {
		return f.foldIf(run, fewAround, around)
	}
	var out, short []*node
	for _, section := range sectionsOf(run) {
		if len(controlsOf(section)) < longRun {
			short = append(short, section...)
			continue
		}
		out, short = slices.Concat(out, f.foldIf(short, longRun, nil), f.foldIf(section, longRun, nil)), nil
	}
	return append(out, f.foldIf(short, longRun, nil)...)
}

// sectionsOf splits lines before each heading, down to the highest level that comes more than once.
func sectionsOf(run []*node) [][]*node {
	counts, deepest := map[string]int{}, ""
	for _, n := range run {
		if level := levelOf(n); level != "" {
			if counts[level]++; counts[level] > 1 && (deepest == "" || level < deepest) {
				deepest = level
			}
		}
	}
	var sections [][]*node
	start := 0
	for i, n := range run {
		if level := levelOf(n); i > 0 && level != "" && (deepest == "" || level <= deepest) {
			sections, start = append(sections, run[start:i]), i
		}
	}
	return append(sections, run[start:])
}

func levelOf(n *node) string {
	if n.Role != "heading" || len(n.States) == 0 {
		return ""
	}
	return n.States[0]
}

// each visits the nodes and all below them in document order.
func each(nodes []*node, visit func(*node)) {
	for _, n := range nodes {
		visit(n)
		each(n.children, visit)
	}
}

func controlsOf(nodes []*node) []*node {
	var controls []*node
	each(nodes, func(n *node) {
		if n.Is(Control) {
			controls = append(controls, n)
		}
	})
	return controls
}

// foldIf is one fold for the lines if they hold enough controls, and else the lines.
func (f folder) foldIf(run []*node, enough int, around *node) []*node {
	controls := controlsOf(run)
	if len(controls) < enough {
		return run
	}
	var refs []int
	var headings []*node
	each(run, func(n *node) {
		if n.Ref > 0 {
			refs = append(refs, n.Ref)
		}
		if n.Role == "heading" {
			headings = append(headings, n)
		}
	})
	line := Line{Role: FoldRole, Ref: f.number(refs), Text: f.count(controls)}
	outranks := func(other *node) bool { return other != run[0] && levelOf(other) <= levelOf(run[0]) }
	if around != nil {
		line.Name, line.Text = Shorten(around.Name, 60), line.Text+" in "+around.Role
	} else if run[0].Role == "heading" && !slices.ContainsFunc(headings, outranks) {
		line.Name, headings = Shorten(run[0].Name, 80), headings[1:]
	}
	if line.Hint = sample(controls); len(headings) > 1 {
		line.Hint = sample(headings)
	}
	return []*node{{Line: line}}
}

// count says how many controls there are, and of how many rows.
func (f folder) count(controls []*node) string {
	noun, records := controls[0].Role, map[*node]bool{}
	for _, n := range controls {
		if n.Role != noun || noun == "generic" {
			noun = "control"
		}
		records[f.places[n].record] = true
	}
	if len(records) > 1 && len(records) < len(controls) && !records[nil] {
		return Count(len(controls), noun) + " of " + Count(len(records), "row")
	}
	return Count(len(controls), noun)
}

// sample names the first lines and the last, by which a reader can tell whether the fold is worth opening.
func sample(nodes []*node) string {
	const first, width = 3, 28
	var names []string
	seen := map[string]bool{"": true}
	for _, n := range nodes {
		if name := Shorten(cmp.Or(n.rowWords(), n.Name, n.Text), width); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	if len(names) <= first+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:first], ", ") + " … " + names[len(names)-1]
}

// Unfold is the part of a page from the first to the last line of a fold, with the text that belongs to those two.
// gone counts the fold's lines that the page no longer has.
func Unfold(lines []Line, refs []int) (part []Line, gone int) {
	wanted := make(map[int]bool, len(refs))
	for _, ref := range refs {
		wanted[ref] = true
	}
	start, end := len(lines), 0
	for i, line := range lines {
		if wanted[line.Ref] {
			start, end = min(start, i), i+1
			delete(wanted, line.Ref)
		}
	}
	if end == 0 {
		return nil, len(wanted)
	}
	isText := func(l Line) bool { return !l.Is(Control) && l.Role != "heading" && l.Role != "iframe" }
	for start > 0 && lines[start].Role != "heading" && isText(lines[start-1]) {
		start--
	}
	for end < len(lines) && isText(lines[end]) {
		end++
	}
	return lines[start:end], len(wanted)
}
