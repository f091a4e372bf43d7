package command

import (
	"slices"
	"testing"

	"skeg/internal/guard"
)

func TestEveryCommandDeclaresItsKind(t *testing.T) {
	for _, c := range All() {
		if c.Kind != guard.Housekeeping && !slices.Contains(guard.Kinds, c.Kind) {
			t.Errorf("%s has the kind %q; give its Spec one of guard.Kinds, or guard.Housekeeping", c.Name, c.Kind)
		}
		if c.Also != "" && !slices.Contains(guard.Kinds, c.Also) {
			t.Errorf("%s has the second kind %q", c.Name, c.Also)
		}
	}
}

// A tag that is misspelt or forgotten would leave a password in the log.
func TestArgumentsSayWhatTheyHold(t *testing.T) {
	known := []Is{"", IsTyped, IsKey, IsPairs, IsPrivate, IsAddress, IsScript, IsSelector, IsTab}
	byName := map[string]Is{"password": IsPrivate, "headers": IsPrivate, "target": IsSelector, "selector": IsSelector, "script": IsScript}
	for _, c := range Offered() {
		for _, param := range c.Params() {
			want, obvious := byName[param.Name]
			if c.Kind == guard.Fill && param.Rest && param.Type.String() != "[]string" {
				want, obvious = IsTyped, true
			}
			if !slices.Contains(known, param.Is) || (obvious && param.Is != want) {
				t.Errorf("%q of %s is tagged is:%q, want %q", param.Name, c.Name, param.Is, want)
			}
		}
	}
}
