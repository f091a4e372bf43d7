package released

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// recordedSite is where the pages were when the files were written.
const recordedSite = "http://127.0.0.1:4713"

// place copies a stored file into a directory, with this site's address in it.
func place(t *testing.T, name, site string, dir ...string) string {
	t.Helper()
	path := filepath.Join(filepath.Join(dir...), name)
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(t, os.WriteFile(path, []byte(strings.ReplaceAll(read(t, "testdata", name), recordedSite, site)), 0o600))
	return path
}

func serve(t *testing.T) *testkit.Site {
	return testkit.Serve(t, testkit.Pages{"/": read(t, "testdata", "index.html"), "/done.html": read(t, "testdata", "done.html")})
}

func TestAReleasedLogIsShownAndSaved(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t, "TZ=UTC")
	place(t, "actions.jsonl", recordedSite, s.Layout.Data(), "log")
	s.Want(strings.TrimSuffix(read(t, "testdata", "log.txt"), "\n"), "log")

	var shown struct{ Records []any }
	s.Data(&shown, "log")
	stored := strings.Split(strings.TrimSpace(read(t, "testdata", "actions.jsonl")), "\n")
	if len(shown.Records) != len(stored) {
		t.Fatalf("%d records of %d are shown", len(shown.Records), len(stored))
	}
	for i, line := range stored {
		var was object
		testkit.Must(t, json.Unmarshal([]byte(line), &was))
		delete(was, "v")
		for key, value := range was {
			if want, got := encoded(t, value), encoded(t, at(shown.Records[i])[key]); got != want {
				t.Errorf("%s of record %d is %s, want %s", key, i+1, got, want)
			}
		}
	}

	s.OK("flow", "save", "again.flow")
	_, got, _ := strings.Cut(read(t, s.Path("again.flow")), "\n")
	if _, want, _ := strings.Cut(read(t, "testdata", "order.flow"), "\nvar "); !strings.HasPrefix(got, "var "+want) {
		t.Errorf("the log gives the flow\n%s\nwant\n%s", got, want)
	}
}

func encoded(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	testkit.Must(t, err)
	return string(data)
}

func TestAReleasedFlowRunsAndItsResultsResume(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), serve(t)
	for _, name := range []string{"order.flow", "rows.order.jsonl"} {
		place(t, name, site.URL, s.Dir)
	}
	s.Write("rows.csv", read(t, "testdata", "rows.csv")+"third-one\n")
	s.OK("flow", "run", "order.flow", "--data", "rows.csv")
	added, kept := strings.CutPrefix(read(t, s.Path("rows.order.jsonl")), read(t, "testdata", "rows.order.jsonl"))
	if !kept {
		t.Error("the earlier results were rewritten")
	}
	testkit.Contains(t, added, `"row":3`, `"status":"passed"`, `"steps":9`, `"value":"Thank you"`)
	testkit.Lacks(t, added, `"row":1`, `"row":2`)
}

func TestReleasedStateAndSecretsAreUsed(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), serve(t)
	place(t, "secrets.json", site.URL, s.Home, ".config", "skeg")
	s.Want("shop for "+site.URL+" (file)", "secret", "list")
	s.OK("state", "load", place(t, "state.json", site.URL, s.Dir))
	s.OK("open", site.URL+"/")
	s.OK("fill", "[type=password]", "--secret", "shop")
	if got := s.Eval(`[document.cookie, localStorage.choice, document.querySelector('[type=password]').value === 'practice-' + 'value'].join()`); got != "visitor=guest,kept,true" {
		t.Errorf("the page has %s", got)
	}
}

func TestReleasedSettingsStillGuard(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	place(t, "settings.json", recordedSite, s.Home, ".config", "skeg")
	for line, why := range map[string]string{
		"open " + serve(t).Other: "allowed", "screenshot": "action-policy", "get text h1": "action-policy", "click h1": "read-only",
	} {
		testkit.Contains(t, s.Fails(fault.Refused, strings.Fields(line)...).Error, why)
	}
	testkit.Contains(t, s.OK("status"), "*.example.org", "confirm-actions", "read-only", "no-eval", "no-file-urls", "no-uploads", "no-downloads")
}
