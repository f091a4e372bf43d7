//go:build apps && unix

package apps

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"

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

// query gives a line for each row, with | between its columns.
func (a *agent) query(database, sql string) func() string {
	const script = `import sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(*row, sep="|")`
	return func() string {
		cmd := exec.CommandContext(a.t.Context(), "python3", "-c", script, a.app.Path(database), sql)
		cmd.Stderr = os.Stderr
		rows, err := cmd.Output()
		testkit.Must(a.t, err)
		return strings.TrimSpace(string(rows))
	}
}
