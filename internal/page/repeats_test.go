package page

import (
	"testing"

	"skeg/internal/snapshot"
)

func TestRepeatsTakeTheirPlacesAmongFreshLines(t *testing.T) {
	linesOf := func(names string) (lines []snapshot.Line) {
		for _, name := range names {
			lines = append(lines, snapshot.Line{Name: string(name)})
		}
		return lines
	}
	held := sentLines{lines: linesOf("abcd")}
	for want, c := range map[string]struct {
		fresh   string
		repeats []repeat
	}{
		"":       {},
		"XY":     {"XY", nil},
		"abcd":   {"", []repeat{{0, 0, 4}}},
		"XabYdZ": {"XYZ", []repeat{{1, 0, 2}, {4, 3, 1}}},
		"cda":    {"", []repeat{{0, 2, 2}, {2, 0, 1}}},
	} {
		got := ""
		for _, line := range held.around(linesOf(c.fresh), c.repeats) {
			got += line.Name
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
