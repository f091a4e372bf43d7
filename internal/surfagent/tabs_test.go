package surfagent

import (
	"testing"

	"skeg/internal/fault"
)

func TestTabRulesInOrder(t *testing.T) {
	tabs := []openTab{
		{ID: "A", URL: "http://mail.example/1", Title: "Inbox (7)", frames: map[string]string{"F": "http://pay.example/shop", "G": "http://mail.example/own"}},
		{ID: "B", URL: "http://shop.example/", Name: "mail", names: []string{"t2", ""}},
	}
	for pattern, want := range map[string]string{"1": "B", "7": "A", "B": "B", "mail": "B", "MAIL": "A", "shop": "B", "pay.": "AF", "t2": "B", "own": "", "1x": "", "+1": ""} {
		found, err := matchTab(tabs, pattern)
		if found.Tab+found.Frame != want || (want == "") != fault.Is(err, fault.TabNotFound) {
			t.Errorf("%q leads to %q (%v), want %q", pattern, found.Tab+found.Frame, err, want)
		}
	}
}
