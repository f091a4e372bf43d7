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
