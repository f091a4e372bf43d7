package effect

import (
	"strings"
	"testing"

	"skeg/internal/snapshot"
)

func TestMessagesOutrankOtherChanges(t *testing.T) {
	d := snapshot.Difference{Removed: []snapshot.Line{{Role: "checkbox", Name: "News", Ref: 900, States: []string{"checked"}}}}
	for i := range 200 {
		d.Added = append(d.Added, snapshot.Line{Role: "link", Name: "Another", Ref: i + 1, Flags: snapshot.Control})
	}
	d.Added = append(d.Added, snapshot.Line{Role: "checkbox", Name: "News", Ref: 900}, snapshot.Line{Role: "alert"}, snapshot.Line{Role: "text", Depth: 1, Text: "Sold out"})
	text := strings.Join(Summarize(d, 300).Lines(), "\n")
	for _, want := range []string{"new: alert: Sold out", `changed: checkbox "News" [ref=e900] (was checked)`, "more new lines"} {
		if !strings.Contains(text, want) || snapshot.Tokens(text) > 330 {
			t.Errorf("%d tokens, wanting %q:\n%s", snapshot.Tokens(text), want, text)
		}
	}
}

func TestSummarize(t *testing.T) {
	type lines = []snapshot.Line
	button := func(name, row string, ref, former int) snapshot.Line {
		return snapshot.Line{Role: "button", Name: name, Row: row, Ref: ref, FormerRef: former, Flags: snapshot.Control}
	}
	texts := func(words string) (all lines) {
		for word := range strings.FieldsSeq(words) {
			all = append(all, snapshot.Line{Role: "text", Text: word})
		}
		return all
	}
	for _, c := range []struct {
		name string
		d    snapshot.Difference
		want string
	}{
		{
			"a renamed control keeps its ref", snapshot.Difference{Removed: lines{button("Play", "", 1, 0)}, Added: lines{button("Pause", "", 1, 0)}},
			`changed: button "Pause" [ref=e1] (was "Play")`,
		},
		{
			"a node that stands for another record names its former ref",
			snapshot.Difference{Removed: lines{button("Delete", "Alder", 1, 0)}, Added: lines{button("Delete", "Birch", 7, 1)}},
			`changed: button "Delete" [ref=e7] (row: Birch) (was e1)`,
		},
		{
			"and its former name", snapshot.Difference{Removed: lines{button("Order 7", "", 1, 0)}, Added: lines{button("Order 8", "", 7, 1)}},
			`changed: button "Order 8" [ref=e7] (was e1, "Order 7")`,
		},
		{
			"a twin is not paired by its name", snapshot.Difference{Removed: lines{button("Delete", "Alder", 1, 0)}, Added: lines{button("Delete", "Birch", 7, 0)}},
			`new: button "Delete" [ref=e7] (row: Birch); gone: button "Delete" (row: Alder)`,
		},
		{
			"new and changed lines stay in the page's order",
			snapshot.Difference{Removed: texts("1件"), Added: texts("上 2件 下")}, "new: text: 上; changed: text: 2件; new: text: 下",
		},
		{
			"rows that moved go by their labels",
			snapshot.Difference{Moved: lines{button("Edit", "Birch", 3, 0), button("Delete", "Birch", 4, 0), button("Edit", "Alder", 1, 0)}}, "order now: Birch | Alder",
		},
		{"lines that read alike show no order", snapshot.Difference{Moved: lines{button("Edit", "", 2, 0), button("Edit", "", 1, 0)}}, ""},
		{"a long order is cut, and says so", snapshot.Difference{Moved: texts("j i h g f e d c b a")}, "order now: j | i | h | g | f | e | d | c | …"},
		{"a label cannot pass for a ref", snapshot.Difference{Moved: texts("[ref=e1] b")}, `order now: [ref\=e1] | b`},
	} {
		if got := strings.Join(Summarize(c.d, 300).Lines(), "; "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}
