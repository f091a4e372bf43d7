package fault

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"click", "close", "snapshot", "screenshot", "is", "ArrowDown"}
	for word, want := range map[string]string{
		"clik": "click", "clcik": "click", "CLICK": "click", "snapshto": "snapshot", "snap": "snapshot",
		"arowdown": "ArrowDown", "banana": "", "x": "", "": "",
	} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
