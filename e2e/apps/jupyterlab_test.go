//go:build apps && unix

package apps

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"skeg/internal/testkit"
)

const (
	loadCell = "import csv\nrows = list(csv.DictReader(open(\"cargo.csv\")))\nfor r in rows:\n    r[\"tons\"] = int(r[\"tons\"])\nprint(len(rows), \"rows\")"
	sumCell  = `sum(r["tons"] for r in rows)`
)

var focusedField = regexp.MustCompile(`focus: (textbox \[ref=e\d+\])`)

var jupyterLabJobs = []job{
	{"upload a CSV", func(a *agent) {
		cargo := "port,tons\n"
		for n := range 200 {
			cargo += fmt.Sprintf("p%d,%d\n", n, 3*n)
		}
		a.do("open", a.app.Start)
		a.do("wait", `@button "Terminal"`)
		a.click(`button "No"`).says("gone: alert")
		testkit.Lacks(a.t, a.last, "came and went")
		a.allowing("not confirmed").on("upload", the(`button "Upload Files"`), a.s.Write("cargo.csv", cargo)).brings("PUT /api/contents/cargo.csv → 201")
		a.judge(cargo, a.file("files/cargo.csv"))
	}},
	{"write, run and correct cells", func(a *agent) {
		a.do("wait", `@tab "cargo.csv…"`)
		a.click(`tab "Launcher`)
		a.click(`button "Python 3`, "(row: Notebook)")
		a.do("wait", "--text", "| Idle")
		a.on("fill", the("textbox ["), loadCell)
		a.do("press", "Shift+Enter")
		second := a.focusedField()
		a.shows("200 rows")
		a.on("fill", second, strings.Replace(sumCell, "tons", "ton", 1))
		a.do("press", "Shift+Enter").shows("KeyError")
		a.look().on("fill", the("textbox [", `r[\"ton\"]`), sumCell)
		a.do("press", "Shift+Enter").shows("59700")
	}},
	{"rename and save", func(a *agent) {
		a.click(`button "Save and create checkpoint`)
		a.on("fill", the(`textbox "File name"`), "tons.ipynb").says(`: "tons.ipynb"`)
		a.click(`button "Rename and Save"`).brings("PATCH /api/contents/Untitled.ipynb → 200")
		a.judge("archive/2025.txt cargo.csv keep.txt scratch.txt scratch2.txt tons.ipynb", a.servedFiles)
		a.judge(fmt.Sprintf("%s → 200 rows\n\n%s → 59700\n", loadCell, sumCell), a.cellsOf("files/tons.ipynb"))
	}},
	{"drag a file to a folder", func(a *agent) {
		a.look()
		// The file leaves the list, so only the request can tell where it has gone.
		a.allowing("not confirmed").on("drag", the(`generic "scratch.txt"`), a.ref(the(`button "archive"`)))
		a.brings("PATCH /api/contents/scratch.txt → 200")
		testkit.Lacks(a.t, a.last, "came and went", "in motion")
		a.judge("archive/2025.txt archive/scratch.txt cargo.csv keep.txt scratch2.txt tons.ipynb", a.servedFiles)
	}},
	{"run a terminal command exactly once", func(a *agent) {
		a.click(`button "New Launcher"`)
		a.click(`button "Terminal"`).brings("POST /api/terminals → 200")
		terminal := the(`textbox "Terminal input"`)
		a.allowing("not confirmed").on("type", terminal, "echo moored >> log.txt").says("sent, not confirmed", "sent on a WebSocket")
		a.do("press", "Enter").says("sent on a WebSocket")
		// The shell takes lines in turn, so once the second has run, no copy of the first is still to come.
		a.allowing("not confirmed").on("type", terminal, "cp log.txt end.txt\n")
		testkit.Eventually(a.t, "the shell has run both", func() bool { return strings.HasSuffix(a.file("end.txt")(), "\n") })
		a.judge("moored\n", a.file("log.txt"))
	}},
	{"read the terminal's output", func(a *agent) {
		// The terminal is drawn, and exposes its screen only with this setting.
		settings := a.app.Path("home/.jupyter/lab/user-settings/@jupyterlab/terminal-extension")
		testkit.Must(a.t, os.MkdirAll(settings, 0o700))
		testkit.Must(a.t, os.WriteFile(settings+"/plugin.jupyterlab-settings", []byte(`{"screenReaderMode": true}`), 0o600))
		a.do("open", a.app.Start+"&reset")
		a.do("wait", `@button "Terminal"`)
		a.look().click(`button "Terminal"`)
		a.allowing("not confirmed").on("type", the(`textbox "Terminal input"`), "echo $((6*7)) crates\n")
		testkit.Eventually(a.t, "read gives the answer", func() bool { return strings.Contains(a.do("read", "--all").last, "\n42 crates") })
	}},
}

// focusedField is the field that the last action has moved the focus to.
func (a *agent) focusedField() control {
	a.t.Helper()
	found := focusedField.FindStringSubmatch(a.last)
	if found == nil {
		a.t.Fatal("skeg should have said where the focus is")
	}
	return the(found[1])
}

func (a *agent) servedFiles() string {
	var names []string
	testkit.Must(a.t, fs.WalkDir(os.DirFS(a.app.Path("files")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, ".ipynb_checkpoints") {
			names = append(names, name)
		}
		return err
	}))
	return strings.Join(names, " ")
}

// cellsOf gives each cell that has output, as "source → output".
func (a *agent) cellsOf(name string) func() string {
	return func() (cells string) {
		var notebook struct {
			Cells []struct {
				Source  []string
				Outputs []struct {
					Text []string
					Data map[string][]string
				}
			}
		}
		a.decode(a.file(name)(), &notebook)
		for _, cell := range notebook.Cells {
			for _, out := range cell.Outputs {
				cells += strings.Join(cell.Source, "") + " → " + strings.Join(append(out.Text, out.Data["text/plain"]...), "") + "\n"
			}
		}
		return cells
	}
}
