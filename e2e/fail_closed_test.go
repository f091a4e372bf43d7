package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestGuardsOutlastTheDaemonUntilKill(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), testkit.Serve(t, testkit.Pages{"/": "Hello"})
	s.OK("--read-only", "--allowed-domains", strings.TrimPrefix(site.URL, "http://"), "open", site.URL)
	written, err := os.ReadFile(s.Layout.PID())
	testkit.Must(t, err)
	pid, err := strconv.Atoi(string(written))
	testkit.Must(t, err)
	daemon, err := os.FindProcess(pid)
	testkit.Must(t, err)
	testkit.Must(t, daemon.Kill())
	testkit.Eventually(t, "a new daemon refuses", func() bool { return s.JSON("click", "body").Code == fault.Refused })
	s.Fails(fault.Refused, "open", site.Other)
	s.OK("kill")
	testkit.Lacks(t, s.OK("status"), "read-only")
}

func TestWhatWasTypedPrivatelyStaysOutOfTheLog(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<form action=/in><input id=w name=w type=password aria-label=Kennwort><input id=c name=c autocomplete=cc-csc aria-label=Ziffer>
		<p><input id=box maxlength=1 aria-label=Eins><input maxlength=1><input maxlength=1><input maxlength=1></p>
		<input id=held aria-label=Alt autocomplete=cc-number value="held-77" oninput="value = defaultValue"><input id=n name=n aria-label=Menge><button>Los</button></form>`)
	site.Page("/in", "In")
	s.OK("fill", "#w", "größe 9&x")
	s.OK("fill", "#c", "737")
	s.OK("fill", "#box", "§")
	s.OK("fill", "#n", "737")
	testkit.Contains(t, s.Fails(fault.NotApplied, "fill", "#held", "1").Error, "held-77")
	s.OK("click", "button")
	s.OK("get", "url")
	log := s.OK("log", "--json")
	testkit.Contains(t, log, "w=•••", "c=•••", "n=737")
	testkit.Lacks(t, log, "9%26x", "9&x", "c=737", "§", "held-77")
}

func TestARecordingFindsEachElementAlone(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<input aria-label=Title><p><button onclick="note('first')">Add</button><button id=second onclick="note('second')">Add</button>`)
	s.OK("fill", "input", "Crane is stuck")
	s.OK("click", "#second")
	testkit.Contains(t, s.Run("flow", "save", "a.flow", "--var", "title=Crane is stuck").Stderr, "goes by its place")
	testkit.Contains(t, readBack(s, "a.flow"), `"Title"' '${title}'`, `@button "Add" >> nth=1`)
	s.OK("flow", "run", "a.flow", "--var", "title=Rope")
	site.Saw("second", "second")
}

func TestAbsurdInputIsCutOrRefused(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button onclick="note('clicked')">Go</button><script>document.title = 'T'.repeat(5000)
		let e = document.body; for (let i = 0; i < 1500; i++) e = e.appendChild(document.createElement('div')); e.textContent = 'deep'</script>`)
	testkit.Contains(t, s.OK("snapshot", "-i"), "nested more than 600 deep")
	testkit.Contains(t, s.OK("read"), "nested more than 600 deep")
	s.Fails(fault.BadArgument, "mouse", "move", "1e39", "5")
	s.OK("click", "text=Go")
	site.Saw("clicked")
	long := strings.Repeat("T", 5000)
	for _, words := range [][]string{{"open", site.URL + "/?" + long}, {"reload", "--json"}, {"wait", "--url", long, "--timeout", "1"}} {
		out := s.Run(append(words, "--max-output", "300")...)
		testkit.Contains(t, out.Stdout+out.Stderr, "[truncated: ")
		testkit.Lacks(t, out.Stdout+out.Stderr, strings.Repeat("T", 600))
	}
	cookies := `[{"name":"kept","value":"1","domain":"taken.localhost"},{"name":"kept","value":"2","domain":"taken.localhost"}]`
	out := s.NewTab().WithEnv("SKEG_ISOLATED=1").Run("state", "load", s.Write("c.json", cookies))
	testkit.Contains(t, out.Stdout+out.Stderr, "Loaded 1 cookie ", "did not keep 1 cookie")
}
