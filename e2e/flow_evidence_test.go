package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestARowPassesOnlyOnEvidence(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<p id=o></p><img src=/missing.png>
		<script>const post = (to) => fetch(to, {method: 'POST'}).finally(() => o.textContent = 'Answered')</script>
		<button id=good onclick="post('/good')">a</button><button id=bad onclick="post('/bad')">b</button>
		<button id=late onclick="o.textContent = 'Answered'; setTimeout(post, 900, '/bad')">c</button>
		<button id=hangs onclick="o.textContent = 'Answered'; post('/hangs')">d</button>
		<button id=quiet onclick="fetch('/good', {method: 'POST'})">e</button>
		<form method=post action=/good><input required aria-label=Mail><button id=invalid>f</button></form>
		<button id=checks onclick="document.forms[0].checkValidity(); post('/good')">g</button>`})
	site.Handle("/good", func(http.ResponseWriter, *http.Request) {})
	site.Handle("/bad", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	site.Handle("/hangs", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	steps := "\nopen " + site.URL + "\nclick '#${id}' --timeout 3000\nwait 1\nwait --text Answered --timeout 500\n"
	out := s.Run("flow", "run", s.Write("a.flow", "skeg flow 2"+steps), "--data", s.Write("a.csv", "id\ngood\nbad\nlate\nhangs\nquiet\ninvalid\nchecks\n"), "--parallel", "2")
	testkit.Contains(t, out.Stdout, "2 of 7 rows passed", "failed: row 2, 3, 6\n", "started and not finished: row 4, 5")
	testkit.Contains(t, out.Stderr, "a part of the work first: POST /bad → 500", "has not answered POST /hangs", "may have taken: POST /good → 200", `finds textbox "Mail"`)

	s.OK("flow", "run", s.Write("old.flow", "skeg flow 1"+steps), "--var", "id=bad")
	s.Fails(fault.NotApplied, "flow", "run", s.Write("pause.flow", "skeg flow 1\nopen "+site.URL+"\nclick #bad\nwait --url '**'\n"))
}

func TestAFlowTellsOfValuesThatThePageDoesNotKeep(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<input id=short maxlength=4><input id=loud oninput="value = value.toUpperCase()">`})
	run := func(format, step string) testkit.Output {
		return s.Run("flow", "run", s.Write("a.flow", "skeg flow "+format+"\nopen "+site.URL+"\n"+step+"\n"))
	}
	for _, step := range []string{"fill '#short' 123456", "form '#short' 123456"} {
		testkit.Contains(t, run("2", step).Stderr, "longer than its field allows", "not_applied")
	}
	for _, out := range []testkit.Output{run("1", "fill '#short' 123456"), run("2", "fill '#loud' oslo")} {
		testkit.Contains(t, out.Stderr, "line 3: the page did not keep a value")
		testkit.Lacks(t, out.Stderr, "✗")
	}
}

func TestAKilledRunnerLeavesNoTabs(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<a href=/popup target=_blank>Go</a>`, "/popup": `Hello`})
	runner := s.Command(t.Context(), "flow", "run", s.Write("a.flow", "skeg flow 2\nopen "+site.URL+"/?${id}\nclick a\nwait 600000\n"), "--data", s.Write("a.csv", "id\n1\n"))
	testkit.Must(t, runner.Start())
	testkit.Eventually(t, "the popup is open", func() bool { return strings.Contains(s.OK("tab"), site.URL+"/popup") })
	testkit.Must(t, runner.Process.Kill())
	_ = runner.Wait() // it was killed
	testkit.Eventually(t, "the row's tabs have gone", func() bool { return !strings.Contains(s.OK("tab"), site.URL) })
}

func TestAListInACellADryRunAndARepair(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<select multiple aria-label=Tags><option>a<option>b<option>a; b<option>c</select>
		<button onclick="note([...document.querySelector('select').selectedOptions].map(o => o.text).join('+'))">Send it now</button>`})
	steps := "skeg flow 2\nopen " + site.URL + "\nselect select ${tags}\n  click '@button \"Send it\"' --timeout 300\n"
	s.Write("a.flow", steps)
	testkit.Contains(t, s.OK("flow", "run", "a.flow", "--data", s.Write("a.csv", "Tags,Note\nb; c,x\n"), "--dry-run"), `row 1: tags="b; c"`, "ignored: Note")
	if len(site.Requests("/")) > 0 {
		t.Error("a dry run opened the site")
	}
	run := []string{"flow", "run", "a.flow", "--repair", "--var"}
	testkit.Contains(t, s.WithStdin("n\n").Fails(fault.NotFound, slices.Concat(run, []string{"tags=c"})...).Error, `nearest control: click '@button "Send it now"'`)
	s.WithStdin("y\n").OK(append(run, "tags=a; b")...)
	s.OK("flow", "run", "a.repaired.flow", "--data", "a.csv")
	site.Saw("a; b", "b+c")
	if readBack(s, "a.flow") != steps {
		t.Error("the flow itself was changed")
	}
}
