package testkit

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Pages maps paths to HTML. In it, {{URL}} and {{OTHER}} stand for the site's two origins.
type Pages map[string]string

// prelude gives each page note(text), which reports to the test. Reports keep their order.
const prelude = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
function note(text) {
  const send = () => fetch('/__note', {method: 'POST', body: String(text), keepalive: true});
  note.last = note.last ? note.last.then(send, send) : send();
}
</script>`

// Site is a web server on loopback that records what it is asked and told.
type Site struct {
	// URL is http://127.0.0.1:PORT. Other is the same server as http://localhost:PORT, which a browser takes for another site.
	URL, Other string

	t       testing.TB
	mux     *http.ServeMux
	changed chan struct{}

	mu       sync.Mutex
	notes    []string
	requests []*http.Request
}

// Serve serves pages until the test ends.
func Serve(t testing.TB, pages Pages) *Site {
	s := &Site{t: t, mux: http.NewServeMux(), changed: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		// Close would wait for a handler that a page keeps waiting.
		_ = server.Config.Close()
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	for path, html := range pages {
		s.Page(path, html)
	}
	return s
}

// Page adds a page at exactly this path.
func (s *Site) Page(path, html string) {
	if strings.HasSuffix(path, "/") {
		path += "{$}"
	}
	body := prelude + strings.NewReplacer("{{URL}}", s.URL, "{{OTHER}}", s.Other).Replace(html)
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, body) // the browser may have moved on
	})
}

// Handle adds a handler, with a pattern of http.ServeMux.
func (s *Site) Handle(pattern string, handler http.HandlerFunc) { s.mux.Handle(pattern, handler) }

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/__note" {
		s.record(func() { s.requests = append(s.requests, r.Clone(r.Context())) })
		s.mux.ServeHTTP(w, r)
	} else if text, err := io.ReadAll(r.Body); err == nil {
		s.record(func() { s.notes = append(s.notes, string(text)) })
	}
}

func (s *Site) record(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await waits until holds, which runs under the lock, is true.
func (s *Site) await(holds func() bool) bool {
	limit := time.After(Patience)
	for {
		s.mu.Lock()
		held, changed := holds(), s.changed
		s.mu.Unlock()
		if held {
			return true
		}
		select {
		case <-changed:
		case <-limit:
			return false
		}
	}
}

// Notes returns what pages have reported so far, except what Saw has taken.
func (s *Site) Notes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notes)
}

// Saw waits until pages have reported each of these notes, and takes them off the list.
func (s *Site) Saw(notes ...string) {
	s.t.Helper()
	for _, note := range notes {
		if !s.await(func() bool {
			at := slices.Index(s.notes, note)
			if at >= 0 {
				s.notes = slices.Delete(s.notes, at, at+1)
			}
			return at >= 0
		}) {
			s.t.Fatalf("no page reported %q, only %q", note, s.Notes())
		}
	}
}

// Requests returns the requests for a path so far, without their bodies.
func (s *Site) Requests(path string) []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r *http.Request) bool { return r.URL.Path != path })
}

// Requested waits until a path has been asked for, and returns the latest such request.
func (s *Site) Requested(path string) *http.Request {
	s.t.Helper()
	if !s.await(func() bool {
		return slices.ContainsFunc(s.requests, func(r *http.Request) bool { return r.URL.Path == path })
	}) {
		s.t.Fatalf("nothing asked for %s", path)
	}
	requests := s.Requests(path)
	return requests[len(requests)-1]
}
