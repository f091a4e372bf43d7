package fault

import "strings"

// Nearest returns the candidate that word is most likely a slip for, or "" if none is close.
func Nearest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	best, bestCost := "", max(1, len(typed)/3)+1
	for _, candidate := range candidates {
		name := []rune(strings.ToLower(candidate))
		cost := bestCost
		if gap := len(typed) - len(name); max(gap, -gap) < bestCost {
			cost = edits(typed, name)
		}
		if cost < bestCost && cost < len(name) {
			best, bestCost = candidate, cost
		}
	}
	if best != "" || len(typed) < 3 {
		return best
	}
	for _, candidate := range candidates {
		if strings.HasPrefix(strings.ToLower(candidate), string(typed)) {
			return candidate
		}
	}
	return ""
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, last, row = last, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := last[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
