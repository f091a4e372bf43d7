package command

import "testing"

func TestACellStaysText(t *testing.T) {
	for cell, want := range map[string]string{
		"=1": "'=1", "\u202e=2": "'=2", "\x01@a": "'@a", "\u200b =3": "'\u200b =3", "a;=4": "a;'=4", "-5.5": "-5.5", "a=b": "a=b", "a; -b": "a; -b",
	} {
		if got := asSpreadsheetText(cell); got != want {
			t.Errorf("%q gives %q, want %q", cell, got, want)
		}
	}
}
