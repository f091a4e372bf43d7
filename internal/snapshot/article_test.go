package snapshot

import (
	"slices"
	"strings"
	"testing"
)

func TestArticle(t *testing.T) {
	const sentence = "The tide turns twice a day, and the harbour master posts the times each morning."
	prose := []Line{{Role: "paragraph"}, {Depth: 1, Role: "text", Text: sentence}}
	link := []Line{{Role: "paragraph"}, {Depth: 1, Role: "link", Name: "Share", URL: "/share", Flags: Control}}
	aside := []Line{{Role: "complementary"}, {Depth: 1, Role: "text", Text: "Buy now. " + sentence}}
	for name, test := range map[string]struct {
		lines      []Line
		want, note string
	}{
		"links and asides go": {slices.Concat(heading(1, "Tides"), link, link, prose, aside, prose, link), "# Tides\n\n" + sentence + "\n\n" + sentence, "4 blocks"},
		"a declared article keeps its short parts": {
			[]Line{
				{Role: "article"}, {Depth: 1, Role: "paragraph"}, {Depth: 2, Role: "text", Text: "Note."}, {Depth: 1, Role: "paragraph"}, {Depth: 2, Role: "text", Text: sentence},
				{Depth: 1, Role: "heading", States: []string{"level=2"}}, {Depth: 2, Role: "text", Text: "Area"},
				{Depth: 1, Role: "paragraph"}, {Depth: 2, Role: "text", Text: "10"}, {Depth: 2, Role: "superscript"}, {Depth: 3, Role: "text", Text: "2"},
			}, "Note.\n\n" + sentence + "\n\n## Area\n\n10^2", "",
		},
		"no prose is said": {link, "[Share](/share)", "no article"},
	} {
		got := Markdown(test.lines, ReadOptions{Article: true})
		if got.Content != test.want || !strings.Contains(strings.Join(got.Notes, "\n"), test.note) {
			t.Errorf("%s: got %q with %q", name, got.Content, got.Notes)
		}
	}
}

func TestARowSaysEachThingOnce(t *testing.T) {
	for row, want := range map[string]string{"ann · ann": " (row: ann)", "Edit": "", "Edit · Oslo": " (row: Oslo)", "Oslo · €2": " (row: Oslo · €2)"} {
		if got := inRow("button", "Edit", row).Label(); got != `button "Edit"`+want {
			t.Errorf("%q gives %s", row, got)
		}
	}
}
