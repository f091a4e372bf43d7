//go:build apps && unix

package eval

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"skeg/e2e/apps/bed"
	"skeg/internal/demo"
	"skeg/internal/testkit"
)

// site is a real app or else the practice site, with a browser that is logged in to it.
type site struct {
	t           *testing.T
	name, start string
	skeg        *testkit.Skeg
	app         *bed.App
	demo        *demo.Server
}

func startSite(t *testing.T, name string) *site {
	s := &site{t: t, name: name, skeg: testkit.Plain(t)}
	if name == "demo" {
		return s
	}
	var err error
	s.app, err = bed.Start(t.Context(), name)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, s.app.Stop()) })
	if s.start = s.app.Start; s.app.Login != nil {
		s.skeg.OK("open", s.app.Login.URL)
		form := []string{"form", "--submit"}
		for _, field := range s.app.Login.Fields {
			form = append(form, fmt.Sprintf("input[name=%s]", field.Name), field.Value)
		}
		s.skeg.OK(form...)
	}
	return s
}

// begin opens the task's page in a new tab, clear of whatever the last task left. The practice site starts afresh too.
func (s *site) begin(task task) {
	if s.app == nil {
		server, err := demo.Serve(0)
		testkit.Must(s.t, err)
		s.t.Cleanup(server.Close)
		s.demo, s.start = server, server.URL
	}
	last := s.skeg
	s.skeg = last.NewTab()
	s.skeg.OK("open", "about:blank")
	last.Run("tab", "close") // the model may have closed it
	if s.skeg.OK("open", s.start+task.path); task.ready != "" {
		s.skeg.OK("wait", "--text", task.ready)
	}
}

func query(database, sql string) func(*site) string {
	return func(s *site) string {
		rows, err := s.app.Query(s.t.Context(), database, sql)
		testkit.Must(s.t, err)
		return rows
	}
}

func file(name string) func(*site) string {
	return func(s *site) string {
		content, _ := os.ReadFile(s.app.Path(name)) // the task may not have made it
		return string(content)
	}
}

func get(path string) func(*site) string {
	return func(s *site) string {
		body, _ := s.app.Request(s.t.Context(), http.MethodGet, path, nil) // the task may not have made it
		return string(body)
	}
}
