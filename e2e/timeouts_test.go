package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// The limits cut a name's first command off before its tab exists, while that is set up, and in the load.
func TestATimeoutAtAnyMomentLeavesTheTabUsable(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open("<h1>Here</h1>")
	site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.Eval("localStorage.jar = 'shared'")
	for _, line := range [][]string{
		{"--timeout=1", "--isolated", "open"}, {"--timeout=1", "--isolated", "read"}, {"--timeout=1", "--isolated", "tab", "new"},
		{"--timeout=30", "open"}, {"--timeout=300", "tab", "new"},
	} {
		name := s.NewTab()
		name.Fails(fault.Timeout, append(line, site.URL+"/never")...)
		name.OK("snapshot")
		name.OK("open", site.URL)
		// A tab that an isolated name had left half made would be taken for a spare one.
		name.Want(fmt.Sprint(line[1] == "--isolated"), "eval", "localStorage.jar === undefined")
		if line[len(line)-1] == "new" {
			name.OK("tab", "close")
		}
	}
}
