package browser

import (
	"slices"
	"strings"
	"testing"

	"skeg/internal/fault"
)

// A hundred real tabs take too long to open for every run. This browser has no connection, so the refusal cannot have used one.
func TestATabPastTheLimitIsRefused(t *testing.T) {
	full := &Browser{tabs: slices.Repeat([]*tab{{}}, MaxTabs)}
	if _, err := full.OpenTab(t.Context(), Opening{}); !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), "100 tabs are open") {
		t.Errorf("got %v", err)
	}
}
