package snapshot

import "slices"

// groupRows says the words of a row once, above its controls.
func groupRows(nodes []*node) []*node {
	var out []*node
	for i := 0; i < len(nodes); {
		end, words := rowEnd(nodes, i), nodes[i].Row
		members := nodes[i:end]
		for _, n := range members {
			n.children = groupRows(n.children)
		}
		// The link or heading that names the row has said them already.
		said := i > 0 && words != "" && nodes[i-1].Row == "" && nodes[i-1].Name == words && nodes[i-1].Role != FoldRole
		i = end
		if !said && len(members) == 1 {
			out = append(out, members...)
			continue
		}
		for _, n := range members {
			n.rowSaid = true
		}
		if said {
			out = append(out, members...)
		} else {
			out = append(out, &node{Line: Line{Role: "row", Text: Line{Row: words}.rowWords(), Flags: members[0].Flags & OnScreen}, children: members})
		}
	}
	return out
}

// rowEnd is the index after the last control that shares the row of the one at start.
func rowEnd(nodes []*node, start int) int {
	const gap = 2 // controls between them that need no row, such as the record's own link
	end := start + 1
	for i := end; nodes[start].Row != "" && i < len(nodes) && i <= end+gap; i++ {
		n := nodes[i]
		// A second control of the same name belongs to another record that reads alike.
		twin := slices.ContainsFunc(nodes[start:i], func(other *node) bool {
			return other.Row != "" && other.Role == n.Role && other.Name == n.Name && other.Hint == n.Hint
		})
		if twin || n.Role == "heading" || n.Role == FoldRole || (n.Row != "" && n.Row != nodes[start].Row) {
			break
		}
		if n.Row != "" {
			end = i + 1
		}
	}
	return end
}
