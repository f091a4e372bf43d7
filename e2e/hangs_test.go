//go:build linux

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// loops gives pages spin(), which tells the server before it stops yielding.
const loops = `<title>Loops</title><button onclick="note('alive')">Alive</button><script>
function spin() { const r = new XMLHttpRequest(); r.open('GET', '/spinning', false); r.send(); for (;;); }
</script>`

// outOfTime runs a command with a short limit, and again with a longer one if the machine was too busy for it to get as far as the path.
func outOfTime(s *testkit.Skeg, site *testkit.Site, path string, args ...string) (result testkit.Envelope) {
	s.T.Helper()
	for limit, before := 1000, len(site.Requests(path)); len(site.Requests(path)) == before; limit *= 3 {
		if limit > 30000 {
			s.T.Fatalf("skeg %q never asked for %s: %+v", args, path, result)
		}
		result = s.JSON(append([]string{"--timeout", fmt.Sprint(limit)}, args...)...)
	}
	return result
}

func everything(e testkit.Envelope) string {
	return fmt.Sprintln(e.Code, e.Error, e.Next, e.Notes, string(e.Data))
}

func never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestHangAnEndlessLoop(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops + `<button id="spin" onclick="spin()">Spin</button>`)
	s.Eval("window.kept = 'kept'")
	result := outOfTime(s, site, "/spinning", "click", "#spin")
	if testkit.Contains(t, everything(result), "timeout", "not yielding"); !result.Acted {
		t.Errorf("the failure does not say that the click was sent: %+v", result)
	}
	s.Want(`"kept"`, "eval", "kept")
	s.OK("click", "text=Alive")
	site.Saw("alive")
}

func TestHangALoopInATimer(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops)
	other := s.NewTab()
	s.Eval("fetch('/go').then(() => setInterval(spin, 10)), 0")
	site.Requested("/spinning")

	// Another tab of the same site goes on meanwhile.
	other.OK("open", site.URL)
	other.OK("click", "text=Alive")
	site.Saw("alive")

	testkit.Contains(t, everything(s.Fails(fault.Timeout, "--timeout", "300", "snapshot")), "off until the tab loads another page")
	testkit.Contains(t, s.OK("snapshot"), `button "Alive"`)
	s.OK("reload")
	s.OK("click", "text=Alive")
	site.Saw("alive")
}

func TestHangOpenLeavesAPageThatLoops(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops)
	site.Page("/next", `<title>Next</title><script>note('ran')</script>`)
	s.Eval("fetch('/go').then(() => setInterval(spin, 10)), 0")
	site.Requested("/spinning")
	testkit.Contains(t, s.OK("open", site.URL+"/next"), "Next")
	site.Saw("ran")
}

func TestHangAPageReachedWithScriptsOffSaysSo(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops + `<a href="/next">Onward</a>`)
	site.Page("/next", `<title>Next</title><button onclick="note('pressed')">Press</button>`)
	s.Eval("fetch('/go').then(() => setInterval(spin, 10)), 0")
	site.Requested("/spinning")
	testkit.Contains(t, everything(s.Fails(fault.Timeout, "--timeout", "300", "snapshot")), "off until the tab loads another page")
	testkit.Contains(t, everything(s.JSON("click", "text=Onward")), "Next", "some may not have run")
	s.OK("reload")
	s.OK("click", "text=Press")
	site.Saw("pressed")
}

func TestHangALoopingFrameCostsThePageNoTimer(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{
		"/":   `<iframe src="{{OTHER}}/ad"></iframe><script>let ticks = 0; setInterval(() => ticks++, 20)</script>`,
		"/ad": loops + `<script>onmessage = () => setInterval(spin, 10)</script>`,
	})
	s.OK("open", site.URL)
	s.Eval("frames[0].postMessage('go', '*')")
	site.Requested("/spinning")
	testkit.Contains(t, everything(s.Fails(fault.Timeout, "--timeout", "300", "eval", "new Promise(() => {})")), "kept hanging")
	s.Eval("ticks = 0")
	s.OK("wait", "--fn", "ticks > 2")
	testkit.Lacks(t, everything(s.JSON("open", site.URL)), "may not have run")
}

func TestHangAPageThatLoopsAsItLoads(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": loops + `<script>spin()</script><h1>Below</h1>`})
	testkit.Contains(t, everything(outOfTime(s, site, "/spinning", "open", site.URL)), "not yielding")
	s.OK("wait", "--text", "Below")
}

func TestHangAKilledClientLeavesNoLoop(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops)
	ctx, kill := context.WithCancel(t.Context())
	client := s.Command(ctx, "--timeout", "600000", "eval", "spin()")
	testkit.Must(t, client.Start())
	site.Requested("/spinning")
	if kill(); client.Wait() == nil {
		t.Fatal("the client was not killed")
	}
	s.OK("click", "text=Alive")
	site.Saw("alive")
}

func TestHangAServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<title>Before</title><a href="/never">Link</a><button onclick="fetch('/never')">Fetch</button>`)
	site.Handle("/never", never)
	s.Eval("window.kept = 'kept'")

	testkit.Contains(t, everything(outOfTime(s, site, "/never", "open", site.URL+"/never")), "timeout", "stopped loading")
	s.Want(`"kept"`, "eval", "kept")

	testkit.Contains(t, everything(outOfTime(s, site, "/never", "click", "button")), "/never")

	// A slow server is no fault of the click's, so the tab may go on waiting until a command needs the page.
	said := everything(outOfTime(s, site, "/never", "click", "a"))
	if !strings.Contains(said, "stopped loading") {
		testkit.Contains(t, said, "still waiting for the server")
		testkit.Contains(t, everything(s.Fails(fault.Timeout, "--timeout", "300", "snapshot")), "stopped loading")
	}
	s.Want(`"kept"`, "eval", "kept")
}

func TestHangALostTabWhoseServerNoLongerAnswers(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := testkit.Serve(t, nil)
	site.Handle("/once", func(w http.ResponseWriter, r *http.Request) {
		if len(site.Requests("/once")) > 1 {
			never(w, r)
		}
		fmt.Fprint(w, "<h1>Once</h1>")
	})
	s.OK("open", site.URL+"/once")
	killNine(t, browserOf(s))
	awaitNoBrowser(s)
	testkit.Contains(t, everything(s.JSON("--timeout", "1000", "get", "url")), site.URL+"/once could not be opened again")
	tells(s, "2", nil, "eval", "1+1")
}

func TestHangADialogStorm(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops + `<button id="alerts" onclick="for (;;) alert('again')">Alerts</button>
		<button id="confirms" onclick="for (;;) confirm('sure?')">Confirms</button>
		<button id="timer" onclick="setInterval(() => alert('tick'))">Timer</button>`)
	// The report of a storm may come with a later command.
	stopped := func(said string) {
		t.Helper()
		testkit.Eventually(t, "the storm has been stopped", func() bool {
			said += everything(s.JSON("snapshot"))
			return strings.Contains(said, "dialogs in a row")
		})
		s.OK("click", "text=Alive")
		site.Saw("alive")
	}
	stopped(everything(s.JSON("click", "#alerts")))

	testkit.Contains(t, s.OK("click", "#confirms"), "is open")
	s.Fails(fault.DialogOpen, "snapshot")
	testkit.Contains(t, s.OK("dialog", "dismiss"), "is open")
	s.OK("reload")
	s.OK("click", "text=Alive")
	site.Saw("alive")

	s.JSON("click", "#timer")
	s.OK("reload")
	s.OK("click", "text=Alive")
	site.Saw("alive")
}

func TestHangAPageThatWillNotMakeWay(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(loops)
	s.NewTab().OK("open")
	// The page blocks its process, in a way that cannot be interrupted, once the next one has been asked for.
	asked := make(chan struct{})
	site.Handle("/asked", func(http.ResponseWriter, *http.Request) { <-asked })
	site.Handle("/blocked", never)
	site.Handle("/next", func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		site.Requested("/blocked")
		fmt.Fprint(w, "<!doctype html><title>Next</title>")
	})
	s.Eval(`onunload = () => {}; fetch('/asked').then(() => { const r = new XMLHttpRequest(); r.open('GET', '/blocked', false); r.send() }); 0`)
	testkit.Contains(t, everything(outOfTime(s, site, "/next", "open", site.URL+"/next")), "timeout", "closed the tab")
	tells(s, "Loops", []string{"again"}, "get", "title")
}

func TestHangBeforeUnload(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{
		"/":     `<title>Draft</title><a href="/away">Away</a><button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button>`,
		"/away": `<title>Away</title>`,
	})
	s.NewTab().OK("open") // so that this one is not the last
	edit := func() { s.OK("open", site.URL); s.OK("click", "button") }
	for _, leave := range [][]string{{"open", site.URL + "/away"}, {"click", "a"}} {
		edit()
		testkit.Contains(t, s.OK(leave...), "beforeunload dialog: accepted")
		s.Want("Away", "get", "title")
	}
	edit()
	s.OK("dialog", "dismiss")
	testkit.Contains(t, s.Fails(fault.Navigation, "open", site.URL+"/away").Error, "refused to be left")
	s.Want("Draft", "get", "title")
	s.OK("tab", "close")
	testkit.Lacks(t, s.OK("tab", "list"), site.URL)
}

func TestEightTabsWorkAtOnceWithoutCrossTalk(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<input aria-label="Word"><p id="out"></p>
		<button onclick="out.textContent = 'Got ' + location.search + ' ' + document.querySelector('input').value">Send</button>`})
	var agents sync.WaitGroup
	for i := range 8 {
		tab := s.NewTab()
		agents.Go(func() {
			word := fmt.Sprint("word", i)
			var out testkit.Output
			for _, args := range [][]string{{"open", site.URL + "/?" + word}, {"type", "input", word}, {"click", "button"}} {
				if out = tab.Run(args...); out.Exit != 0 {
					t.Errorf("tab %d, %s: %s", i, args, out)
					return
				}
			}
			if want := "Got ?" + word + " " + word; !strings.Contains(out.Stdout, want) || tab.Run("get", "text", "#out").Stdout != want {
				t.Errorf("tab %d should show %q: %s", i, want, out)
			}
		})
	}
	agents.Wait()
}
