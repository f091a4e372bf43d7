package page

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNarrowedEditsMakeTheWholeOne(t *testing.T) {
	phrase := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "tide", "på", "🌊", " ", " ", ", ", "\n"})), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		head, old, tail := phrase.Draw(t, "head"), phrase.Draw(t, "old"), phrase.Draw(t, "tail")
		text, whole := head+old+tail, edit{span{len(head), len(head + old)}, phrase.Draw(t, "new")}
		got := text
		for _, e := range narrowed(text, whole) {
			got = e.apply(got)
		}
		if want := whole.apply(text); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		excerpt(got, differing(text, got)) // it must stay within the text
	})
}
