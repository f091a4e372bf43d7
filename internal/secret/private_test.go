package secret

import "testing"

func TestPrivateForms(t *testing.T) {
	for text, want := range map[string]bool{
		"4242 4242 4242 4242": true, "4242 4242 4242 4243": false, "GB82 WEST 1234 5698 7654 32": true, "GB83 WEST 1234 5698 7654 32": false, "1767007000000": false,
	} {
		if HasPrivateForm(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
