package effect

import (
	"strings"
	"testing"

	"skeg/internal/snapshot"
)

func TestThen(t *testing.T) {
	type lines = []snapshot.Line
	step := func(removed, added lines) Effect {
		return Effect{Events: Events{Changes: Summarize(snapshot.Difference{Removed: removed, Added: added}, 300)}}
	}
	text := func(words string) lines { return lines{{Role: "text", Text: words}} }
	failed := step(nil, text("Oops"))
	failed.Requests = []Request{{Method: "POST", URL: "/check", Status: 500}}
	for want, steps := range map[string][2]Effect{
		"changed: text: Total 9":             {step(text("Total 1"), text("Total 5")), step(text("Total 5"), text("Total 9"))},
		"new: text: Total 9":                 {step(nil, text("Total 5")), step(text("Total 5"), text("Total 9"))},
		"":                                   {step(nil, text("Too short")), step(text("Too short"), nil)},
		"new: text: One|new: text: Two":      {step(nil, text("One")), step(nil, text("Two"))},
		"new: text: Seen":                    {step(nil, text("Seen")), {QuietMs: 400}},
		"navigated: /done|POST /check → 500": {failed, {Events: Events{Navigation: &Navigation{URL: "/done"}}}},
	} {
		if got := strings.Join(steps[0].Then(steps[1]).Lines(), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
