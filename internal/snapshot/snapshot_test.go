package snapshot

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func hostileText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n- button ", `"`, `\`, "[ref=e9]", "re\x00f=e9", "\x1b[2J", "\u009b", "\r", "\u2028"}))
	return rapid.Map(rapid.SliceOfN(piece, 1, 4), func(parts []string) string { return strings.Join(parts, "") })
}

func TestPageTextCannotForgeALineOrARef(t *testing.T) {
	shape := regexp.MustCompile(`^- button( "(\\.|[^"\\])*")? \[ref=e1\]`)
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string) string { return hostileText().Draw(t, label) }
		line := Line{Role: "button", Ref: 1, Flags: Control, Name: text("name"), Text: text("value"), Hint: text("hint"), Row: text("row"), URL: text("url")}
		tree := Render(Page{Lines: []Line{line}}, Options{Interactive: rapid.Bool().Draw(t, "interactive")}).Tree
		drives := strings.ContainsFunc(tree, func(r rune) bool { return (unicode.IsControl(r) && r != '\t') || r == '\u2028' })
		if !shape.MatchString(tree) || strings.Count(tree, "ref=") != 1 || drives {
			t.Fatalf("%q", tree)
		}
	})
}

func TestPiecesKeepTheBudgetAndAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := make([]Line, rapid.IntRange(1, 50).Draw(t, "lines"))
		screen := rapid.IntRange(0, len(lines)-1).Draw(t, "screen")
		for i := range lines {
			lines[i] = Line{Role: "link", Ref: i + 1, Flags: Control, Name: strings.Repeat("word 語 ", rapid.IntRange(1, 90).Draw(t, "length"))}
		}
		lines[screen].Flags |= OnScreen
		window := &Window{Budget: rapid.IntRange(MinBudget, 2000).Draw(t, "budget")}
		var refs []int
		for window != nil {
			piece := Render(Page{Title: "A page", Lines: lines}, Options{Window: *window, Command: "skeg snapshot"})
			if cost := Tokens(piece.Header + "\n" + piece.Tree); cost > window.Budget {
				t.Fatalf("a piece costs %d", cost)
			}
			for _, line := range piece.Shown {
				refs = append(refs, line.Ref)
			}
			if len(refs) > 0 && !slices.Contains(refs, screen+1) {
				t.Fatal("the first piece lacks what is on screen")
			}
			window = piece.Next
		}
		if slices.Sort(refs); len(refs) != len(lines) || len(slices.Compact(refs)) != len(lines) {
			t.Fatalf("the pieces hold the refs %v", refs)
		}
	})
}

func TestWrappersGoAndColumnsStay(t *testing.T) {
	lines := []Line{
		{Role: "list"}, {Depth: 1, Role: "listitem"}, {Depth: 2, Role: "link", Name: "Home", Ref: 1, Flags: Control},
		{Depth: 1, Role: "text", Text: "|"}, {Depth: 1, Role: "listitem"}, {Depth: 2, Role: "text", Text: "Plain"},
		{Role: "row"}, {Depth: 1, Role: "cell"}, {Depth: 1, Role: "cell", Name: "7", Ref: 2},
	}
	const want = "- link \"Home\" [ref=e1]\n- listitem: Plain\n- row:\n  - cell\n  - cell \"7\" [ref=e2]"
	if got := Render(Page{Lines: lines}, Options{}).Tree; got != want {
		t.Errorf("got\n%s", got)
	}
}
