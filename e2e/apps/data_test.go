//go:build apps && unix

package apps

import (
	"encoding/json"
	"net/http"
	"os"

	"skeg/internal/testkit"
)

// These read the app's own data, past skeg and the browser.

func (a *agent) get(path string) string {
	a.t.Helper()
	body, err := a.app.Request(a.t.Context(), http.MethodGet, path, nil)
	if err != nil {
		return err.Error()
	}
	return string(body)
}

func (a *agent) decode(text string, into any) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		a.t.Fatalf("%v in %s", err, text)
	}
}

// textOf is a file's text, or else why it has none.
func textOf(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(content)
}

func (a *agent) file(name string) func() string {
	return func() string { return textOf(a.app.Path(name)) }
}

func (a *agent) query(database, sql string) func() string {
	return func() string {
		rows, err := a.app.Query(a.t.Context(), database, sql)
		testkit.Must(a.t, err)
		return rows
	}
}
