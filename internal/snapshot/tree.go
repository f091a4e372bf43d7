package snapshot

import (
	"slices"
	"strings"
	"unicode"
)

type node struct {
	Line
	children []*node
	// rowSaid is true when a line above has the words of its row.
	rowSaid bool
}

// grow rebuilds the tree from lines with depths. A missing ancestor is simply skipped.
func grow(lines []Line) []*node {
	root := &node{Line: Line{Depth: -1}}
	nodes := make([]node, len(lines))
	path := []*node{root}
	for i, line := range lines {
		for len(path) > 1 && path[len(path)-1].Depth >= line.Depth {
			path = path[:len(path)-1]
		}
		nodes[i].Line = line
		parent := path[len(path)-1]
		parent.children = append(parent.children, &nodes[i])
		path = append(path, &nodes[i])
	}
	return root.children
}

// prune rebuilds a forest from the leaves up. keep says whether a node stays; if not, its children take its place.
func prune(nodes []*node, keep func(*node) bool) []*node {
	var kept []*node
	for _, n := range nodes {
		n.children = prune(n.children, keep)
		if keep(n) {
			kept = append(kept, n)
		} else {
			kept = append(kept, n.children...)
		}
	}
	return kept
}

func (n *node) isText() bool { return n.Role == "text" }

func (n *node) isBare() bool { return n.Name == "" && n.Ref == 0 && len(n.States) == 0 }

// absorbText moves a lone text child onto the node's own line.
func (n *node) absorbText() {
	if len(n.children) == 1 && n.children[0].isText() && n.Text == "" && !n.Is(Control) {
		n.Text, n.Flags, n.children = n.children[0].Text, n.Flags|n.children[0].Flags&(Message|OnScreen), nil
	}
}

// IsCell reports whether a role is that of a table's cell or header.
func IsCell(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// keepInFull drops the wrappers that say nothing: a list, an item around one link, or the lone comma or bar between two links.
func keepInFull(n *node) bool {
	if n.isText() {
		return strings.ContainsFunc(n.Text, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune("|·•,;.", r) })
	}
	n.absorbText()
	if !n.isBare() || n.Text != "" {
		return true
	}
	if n.Role == "paragraph" || n.Role == "list" {
		return false
	}
	if n.Role == "listitem" {
		return len(n.children) > 1
	}
	return len(n.children) > 1 || (IsCell(n.Role) != (len(n.children) == 1)) || n.Role == "progressbar"
}

func keepInCompact(n *node) bool { return !n.isBare() || n.Text != "" }

var contextRoles = []string{"dialog", "alertdialog", "iframe", "alert", "status", "tooltip", "menu", "radiogroup"}

// keepInteractive keeps controls, and the text and containers that an agent needs in order to use them.
func keepInteractive(n *node) bool {
	switch {
	case n.Is(Control):
		n.Name, n.Text = Shorten(n.Name, 160), Shorten(n.Text, 400)
		n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child.Role == "heading" && len(child.children) == 0 })
		return true
	case n.isText():
		n.Text = Shorten(n.Text, 400)
		return n.Is(Message)
	case n.Role == "heading":
		// A heading that is one link says nothing more than the link.
		echo := len(n.children) == 1 && n.children[0].Name == Shorten(n.Name, 160)
		n.Name = Shorten(n.Name, 160)
		return !echo
	case n.Role == "columnheader" && (n.Has("sort=ascending") || n.Has("sort=descending")):
		return true
	case slices.Contains(contextRoles, n.Role):
		n.absorbText()
		n.children = limitText(n.children)
		return len(n.children) > 0 || n.Text != "" || n.Hint != "" || n.Name != "" && n.Role == "iframe" || strings.HasSuffix(n.Role, "dialog")
	}
	return n.Has("scrollable") || n.Role == "progressbar" || (n.Role == "group" && n.Name != "" && len(n.children) > 0)
}

// limitText keeps the start of a dialog's message; a full snapshot has the rest.
func limitText(nodes []*node) []*node {
	const enough = 8
	texts := 0
	return slices.DeleteFunc(nodes, func(n *node) bool {
		if !n.isText() {
			return false
		}
		if texts++; texts == enough+1 {
			n.Text = "… (snapshot without -i shows the rest)"
		}
		return texts > enough+1
	})
}
