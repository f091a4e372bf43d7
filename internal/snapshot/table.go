package snapshot

import (
	"slices"
	"strings"
)

// maxSpan is more columns than a real table spans, and keeps a hostile one small.
const maxSpan = 64

// table writes a Markdown table. Spanned and empty cells stay as blanks, so that no column shifts.
func table(n *node) []string {
	var grid [][]string
	var caption []*node
	// How many more rows each column's last cell reaches into.
	reach := map[int]int{}
	width := 0
	for _, r := range n.children {
		if r.Role != "row" {
			caption = append(caption, r)
			continue
		}
		var cells []string
		for _, cell := range r.children {
			if !IsCell(cell.Role) {
				continue
			}
			for reach[len(cells)] > 0 {
				cells = append(cells, "")
			}
			text := strings.ReplaceAll(oneLine(cell.children), "|", `\|`)
			for range min(max(cell.number("columns", 1), 1), maxSpan) {
				reach[len(cells)] = cell.number("rows", 1)
				cells, text = append(cells, text), ""
			}
		}
		for column := range reach {
			reach[column]--
		}
		grid, width = append(grid, cells), max(width, len(cells))
	}
	if width == 0 {
		return blocksOf(n.children)
	}
	grid = slices.Insert(grid, 1, slices.Repeat([]string{"---"}, width))
	lines := make([]string, len(grid))
	for i, cells := range grid {
		lines[i] = "| " + strings.Join(append(cells, make([]string, width-len(cells))...), " | ") + " |"
	}
	return append(blocksOf(caption), strings.Join(lines, "\n"))
}
