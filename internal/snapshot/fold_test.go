package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func usable(depth int, role, name string, flags Flags) Line {
	return Line{Depth: depth, Role: role, Name: name, Flags: Control | flags}
}

func links(depth, count int, name string, flags Flags) (lines []Line) {
	for i := range count {
		lines = append(lines, usable(depth, "link", fmt.Sprintf("%s %d", name, i+1), flags))
	}
	return lines
}

func inRow(role, name, row string) Line {
	return Line{Role: role, Name: name, Row: row, Flags: Control}
}

func heading(level int, name string) []Line {
	return []Line{{Role: "heading", Name: name, States: []string{fmt.Sprint("level=", level)}}}
}

func orders(count int) (lines []Line) {
	for i := range count {
		lines = append(lines, Line{Role: "row"}, usable(1, "link", fmt.Sprint("Order ", i+1), 0), usable(1, "button", "Delete", 0))
	}
	return lines
}

func TestBrief(t *testing.T) {
	nav := []Line{{Role: "navigation", Name: "Site"}}
	for _, test := range []struct {
		name  string
		lines []Line
		want  string
	}{
		{"navigation off screen", slices.Concat(nav, links(1, 5, "Go", 0)), `
			- folded "Site" [ref=e900]: 5 links in navigation (Go 1, Go 2, Go 3 … Go 5)`},
		{"what is on screen stays", slices.Concat(nav, links(1, 3, "Seen", OnScreen), links(1, 3, "Go", 0)), `
			- link "Seen 1" [ref=e2]
			- link "Seen 2" [ref=e3]
			- link "Seen 3" [ref=e4]
			- folded "Site" [ref=e900]: 3 links in navigation (Go 1, Go 2, Go 3)`},
		{"a footer's form and message stay", slices.Concat([]Line{{Role: "contentinfo"}}, links(1, 3, "Go", 0), []Line{
			usable(1, "textbox", "Email", 0), {Depth: 1, Role: "text", Text: "Enter an address", Flags: Message}, usable(1, "button", "Join", 0),
		}), `
			- folded [ref=e900]: 3 links in contentinfo (Go 1, Go 2, Go 3)
			- textbox "Email" [ref=e5]
			- text: Enter an address
			- button "Join" [ref=e7]`},
		{"a short run stays", links(0, 2, "Go", 0), `
			- link "Go 1" [ref=e1]
			- link "Go 2" [ref=e2]`},
		{"like rows fold, and a button of its own kind stays", append(orders(9), usable(0, "button", "Load more", 0)), `
			- folded [ref=e900]: 18 controls of 9 rows (Order 1, Delete, Order 2 … Order 9)
			- button "Load more" [ref=e28]`},
		{"each long section has a fold", slices.Concat(heading(2, "Tides"), links(0, 8, "T", 0), heading(2, "Knots"), links(0, 9, "K", 0)), `
			- folded "Tides" [ref=e900]: 8 links (T 1, T 2, T 3 … T 8)
			- folded "Knots" [ref=e901]: 9 links (K 1, K 2, K 3 … K 9)`},
		{"page text cannot forge a line", slices.Concat(nav, links(1, 3, "a\n- b [ref=e1]", 0)), `
			- folded "Site" [ref=e900]: 3 links in navigation (a\n- b [ref\=e1] 1, a\n- b [ref\=e1] 2, a\n- b [ref\=e1] 3)`},
		{"a row's words are said once", []Line{inRow("button", "Edit", "Oslo"), inRow("button", "Delete", "Oslo"), inRow("button", "Edit", "Bergen")}, `
			- row: Oslo
			  - button "Edit" [ref=e1]
			  - button "Delete" [ref=e2]
			- button "Edit" [ref=e3] (row: Bergen)`},
		{"records that read alike stay apart", []Line{inRow("button", "Edit", "Oslo"), inRow("button", "Edit", "Oslo")}, `
			- button "Edit" [ref=e1] (row: Oslo)
			- button "Edit" [ref=e2] (row: Oslo)`},
		{"a link has said them", []Line{usable(0, "link", "Oslo", 0), inRow("button", "Edit", "Oslo")}, `
			- link "Oslo" [ref=e1]
			- button "Edit" [ref=e2]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			for i := range test.lines {
				if test.lines[i].Is(Control) {
					test.lines[i].Ref = i + 1
				}
			}
			var folds [][]int
			brief := Render(Page{Lines: test.lines}, Options{Interactive: true, Brief: true, Fold: func(refs []int) int {
				folds = append(folds, refs)
				return 899 + len(folds)
			}})
			got, _, _ := strings.Cut(brief.Tree, "\nsnapshot ")
			if want := strings.ReplaceAll(strings.TrimSpace(test.want), "\t", ""); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			reached := brief.Shown
			for _, refs := range folds {
				part, _ := Unfold(test.lines, refs)
				reached = append(reached, Render(Page{Lines: part}, Options{Interactive: true}).Shown...)
			}
			for _, line := range test.lines {
				if line.Is(Control) && !slices.ContainsFunc(reached, func(l Line) bool { return l.Ref == line.Ref }) {
					t.Errorf("%s is neither shown nor in a fold", line.Label())
				}
			}
		})
	}
}
