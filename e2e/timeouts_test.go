package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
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

// lateRelay stands for a busy browser: it passes a message with these words on only when the next one comes.
func lateRelay(t *testing.T, browser, words string) string {
	pass := func(ctx context.Context, from, to *websocket.Conn, late string) {
		defer func() { _ = to.CloseNow() }()
		from.SetReadLimit(-1)
		for held := [][]byte{}; ; {
			kind, message, err := from.Read(ctx)
			if err != nil {
				return
			}
			if held = append(held, message); late != "" && bytes.Contains(message, []byte(late)) {
				continue
			}
			for _, message := range held {
				_ = to.Write(ctx, kind, message) // the next read fails too
			}
			held = nil
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		near, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = near.CloseNow() }()
		if far, _, err := websocket.Dial(t.Context(), browser, nil); err == nil {
			go pass(t.Context(), far, near, "")
			pass(t.Context(), near, far, words)
		}
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "http:", "ws:", 1) + "/browser"
}

func TestANavigationThatBeginsAfterItsTimeoutIsStopped(t *testing.T) {
	t.Parallel()
	owner := testkit.Private(t, fmt.Sprint("SKEG_CDP_PORT=", ports.Free(t)))
	site := owner.Open("<h1>Here</h1>")
	site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := testkit.Private(t)
	s.OK("--cdp", lateRelay(t, owner.OK("get", "cdp-url"), "/never"), "open", site.URL)
	testkit.Lacks(t, s.Run("--timeout=500", "open", site.URL+"/never").Stderr, "scripts kept hanging")
	s.Want("Here", "get", "text", "h1")
}
