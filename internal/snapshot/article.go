package snapshot

import (
	"slices"
	"strings"
)

// article is the title and the stretch of the main content that is densest in prose. It is empty if there is no prose.
func article(tree []*node) []string {
	var title []string
	each(tree, func(n *node) {
		if n.Role == "heading" && n.Has("level=1") && (title == nil || !isLinkOnly(n)) && (title == nil || strings.Contains(title[0], "](")) {
			title = block(n)
		}
	})
	body := withoutAsides(mainContent(tree))
	// Comments are often articles too, so one is taken alone only if it outweighs the rest.
	half := proseIn(blocksOf(body)) / 2
	declared := false
	each(body, func(n *node) {
		if n.Role == "article" && proseIn(blocksOf(n.children)) > half {
			body, declared = n.children, true
		}
	})
	blocks := densest(blocksOf(body), declared)
	if len(blocks) == 0 || (title != nil && slices.Contains(blocks, title[0])) {
		return blocks
	}
	return append(title, blocks...)
}

func isLinkOnly(n *node) bool { return len(n.children) == 1 && n.children[0].Role == "link" }

func withoutAsides(nodes []*node) []*node {
	var kept []*node
	for _, n := range nodes {
		if n.Role == "button" || n.Role == "search" || strings.HasSuffix(n.Role, "dialog") || (n.Role != "banner" && slices.Contains(aroundRoles, n.Role)) {
			continue
		}
		kept = append(kept, &node{Line: n.Line, children: withoutAsides(n.children)})
	}
	return kept
}

// weigh counts the bytes of a block's words outside its links, and inside them.
func weigh(block string) (plain, linked int) {
	for {
		before, after, found := strings.Cut(block, "](")
		if !found {
			return plain + len(block), linked
		}
		start := max(strings.LastIndexByte(before, '['), 0)
		plain, linked = plain+start, linked+len(before)-start
		_, block, _ = strings.Cut(after, ")")
	}
}

func proseIn(blocks []string) (sum int) {
	for _, block := range blocks {
		plain, _ := weigh(block)
		sum += plain
	}
	return sum
}

// densest is the run of blocks in which sentences most outweigh links and scraps, with the headings over it.
// In what the page declares to be one article, the run goes on both ways for as long as no link comes.
func densest(blocks []string, declared bool) []string {
	const scrap = 40 // bytes; a shorter block counts against its run
	var best, sum, start, from, to int
	for i, block := range blocks {
		if sum <= 0 {
			sum, start = 0, i
		}
		plain, linked := weigh(block)
		if !isHeading(block) {
			sum += max(plain-linked/2-scrap, -4*scrap)
		}
		if sum > best {
			best, from, to = sum, start, i+1
		}
	}
	linkless := func(i int) bool { return !strings.Contains(blocks[i], "](") }
	for from > 0 && (isHeading(blocks[from-1]) || declared && linkless(from-1)) {
		from--
	}
	// A closing list or a short last line scores badly, and is still the article's.
	for to > 0 && to < len(blocks) && (declared || !isHeading(blocks[to])) && linkless(to) {
		to++
	}
	for to > from && isHeading(blocks[to-1]) {
		to--
	}
	return blocks[from:to]
}
