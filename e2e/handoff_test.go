package e2e

import (
	"net/http"
	"strings"
	"testing"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// awaitHandoff returns once the viewer's server says that a handoff with this message is waiting.
func awaitHandoff(t *testing.T, s *testkit.Skeg, message string) socket {
	t.Helper()
	viewer := dialViewer(t, s)
	viewer.await("the handoff", func(m streamed) bool {
		for _, tab := range m.Tabs {
			if tab.Asked == message {
				return true
			}
		}
		return false
	})
	return viewer
}

func TestHandoffEndsAtATextAnAddressOrAWord(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{
		"/":     `<p id=out role=status></p><script>fetch('/next').then(() => { out.textContent = 'Code accepted'; return fetch('/next') }).then(() => location = '/home')</script>`,
		"/home": "<title>Home</title>",
	})
	next := make(chan struct{})
	site.Handle("/next", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		select {
		case <-next:
		case <-r.Context().Done():
		}
	})
	s.OK("open", site.URL)

	waiting := inBackground(s, "handoff", "Enter the code", "--text", "accepted")
	awaitHandoff(t, s, "Enter the code")
	next <- struct{}{}
	testkit.Contains(t, (<-waiting).Stdout, "The text is showing", "status: Code accepted")

	waiting = inBackground(s, "--json", "handoff", "Log in", "--url", "**/home")
	awaitHandoff(t, s, "Log in")
	next <- struct{}{}
	out := <-waiting
	testkit.Contains(t, out.Stdout, `"until":"url"`, `"title":"Home"`)
	testkit.Contains(t, out.Stderr, "#token=")

	s.Fails(fault.NotFound, "handoff", "done")
	waiting = inBackground(s, "handoff", "Have a look")
	awaitHandoff(t, s, "Have a look")
	s.OK("handoff", "done")
	testkit.Contains(t, (<-waiting).Stdout, "The person is done")

	waiting = inBackground(s, "flow", "run", s.Write("ask.flow", "skeg flow 1\nhandoff 'In a flow'\nget title"))
	awaitHandoff(t, s, "In a flow")
	s.OK("handoff", "done")
	if out := <-waiting; out.Stdout != "Home" || !strings.Contains(out.Stderr, "Over to you: In a flow") {
		t.Error(out)
	}

	testkit.Contains(t, s.Fails(fault.Timeout, "handoff", "Nobody comes", "--timeout", "1000").Error, "had not finished")
	s.Want("Home", "get", "title")
	testkit.Lacks(t, s.OK("log"), "token=")
}

func TestHandoffInAWindowShowsABannerOnEachPage(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t, "SKEG_HEADED=true", "DISPLAY="+startScreen(t))
	// The page sees the banner's box and nothing in it. Done is at its right end.
	const watch = `<script>new MutationObserver(() => requestAnimationFrame(() => {
		const box = document.querySelector('[popover]')?.getBoundingClientRect();
		note(box ? '"x":' + (box.right - 30) + ',"y":' + (box.y + box.height / 2) : 'gone');
		if (box && location.pathname === '/') note.last.then(() => location = '/second');
	})).observe(document.documentElement, {childList: true})</script>`
	site := testkit.Serve(t, testkit.Pages{"/": "<body>First" + watch, "/second": "<title>Second</title><body>Second" + watch})
	s.OK("open", site.URL)
	waiting := inBackground(s, "handoff", "Please log in")
	viewer := awaitHandoff(t, s, "Please log in")
	testkit.Eventually(t, "both pages have shown the banner", func() bool { return len(site.Notes()) >= 2 })
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		viewer.send(`{"tab":"0","type":"input_mouse","button":"left","eventType":"` + event + `",` + site.Notes()[1] + `}`)
	}
	out := <-waiting
	testkit.Contains(t, out.Stderr, "in the browser's window")
	testkit.Contains(t, out.Stdout, "The person is done", `navigated: "Second"`)
	site.Saw("gone")
}

func TestHandoffSaysThatItsTabHasGone(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/": `<button onclick="window.open('/sign-in')">Sign in</button>`, "/sign-in": "<h1>Who are you?</h1>"})
	closedUnder := func(args ...string) testkit.Output {
		waiting := inBackground(s, append([]string{"handoff", "Sign in"}, args...)...)
		awaitHandoff(t, s, "Sign in")
		s.OK("tab", "close")
		return <-waiting
	}
	openPopup := func() {
		s.OK("open", site.URL)
		var clicked struct{ Effect effect.Effect }
		s.Data(&clicked, "click", "button")
		s.OK("tab", clicked.Effect.NewTabs[0].TabID)
	}
	openPopup()
	testkit.Contains(t, closedUnder().Stdout, "✓ The popup has closed")
	openPopup()
	testkit.Contains(t, closedUnder("--text", "Approved").Stderr, `✗ the tab was closed before the text "Approved" showed`, "tab_gone")
	testkit.Contains(t, closedUnder().Stderr, "✗ the tab was closed before the person said done")
}

// shownTab is the id that the viewer knows the name's tab by.
func shownTab(s *testkit.Skeg) string {
	var list struct {
		Tabs   []struct{ TabID string }
		Active int
	}
	s.Data(&list, "tab", "list")
	return list.Tabs[list.Active].TabID
}

// typeAs types into the tab's focused field through the viewer, and returns when the page has it.
func typeAs(viewer socket, site *testkit.Site, tab, text string) {
	viewer.send(`{"tab":"` + tab + `","type":"input_text","text":"` + text + `"}`)
	site.Saw("typed")
}

func TestWhatAPersonTypesInPrivateStaysSo(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t) // the daemon goes on masking these values
	const next = ` oninput="document.querySelector('input:focus + input')?.focus(); note('typed')"`
	site := s.Open(`<p id=echo role=status></p><form action=/done` + next + `><input aria-label=Nummer onblur="echo.textContent = 'Card ' + value.replaceAll(' ', '')">` +
		`<input aria-label=Back autocomplete=cc-csc name=back><input aria-label=City><input aria-label=SMS name=sms oninput="value.length == 6 && form.submit()"></form>`)
	site.Page("/done", `<h1>Thanks</h1><input aria-label=PIN autofocus oninput="note('typed')"><script>document.write('<p role=status>Got ' + new URL(location).searchParams.get('sms'))</script>`)
	tab := shownTab(s)
	s.OK("focus", "input >> nth=0")
	waiting := inBackground(s, "handoff", "Your card")
	viewer := awaitHandoff(t, s, "Your card")
	for _, text := range []string{"4242 4242 4242 4242", "737", "Bergen"} {
		typeAs(viewer, site, tab, text)
	}
	s.OK("handoff", "done")
	told := (<-waiting).Stdout + s.OK("snapshot") + s.OK("--json", "get", "value", "[name=back]")
	testkit.Contains(t, told, `"Bergen"`, "Card •••")
	testkit.Lacks(t, told, "4242 4242", "42424242", `"737"`)

	waiting = inBackground(s, "--json", "handoff", "The code", "--text", "Thanks")
	typeAs(awaitHandoff(t, s, "The code"), site, tab, "905113")
	told = (<-waiting).Stdout + s.OK("get", "url") + s.OK("read") + s.OK("log")
	testkit.Contains(t, told, "Got •••")
	testkit.Lacks(t, told, "905113", "back=737")

	s.OK("focus", "input")
	viewer.send(`{"tab":"` + tab + `","type":"takeover"}`)
	typeAs(viewer, site, tab, "8642")
	viewer.send(`{"tab":"` + tab + `","type":"handback"}`)
	testkit.Lacks(t, s.OK("snapshot", "-i"), `"8642"`)
}

func TestHandoffSeesOtherSitesFramesAndShowsOnAPausedTab(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{
		"/":     `<iframe src="{{OTHER}}/bank"></iframe>`,
		"/bank": `<p id=out>Waiting</p><script>note('framed'); fetch('/approval').then(() => { out.textContent = 'Payment approved'; note('approved') })</script>`,
	})
	approve := make(chan struct{})
	site.Handle("/approval", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-approve:
		case <-r.Context().Done():
		}
	})
	s.OK("open", site.URL)
	site.Saw("framed")
	waiting := inBackground(s, "handoff", "Approve it")
	viewer := awaitHandoff(t, s, "Approve it")
	close(approve)
	site.Saw("approved")
	s.OK("handoff", "done")
	if out := <-waiting; !strings.Contains(out.Stdout, "Payment approved") {
		t.Error(out)
	}

	tab := shownTab(s)
	viewer.send(`{"tab":"` + tab + `","type":"pause"}`)
	testkit.Eventually(t, "the tab is paused", func() bool { return strings.Contains(s.OK("log", "--last", "3"), "paused") })
	waiting = inBackground(s, "handoff", "While paused")
	awaitHandoff(t, s, "While paused").send(`{"tab":"` + tab + `","type":"handback"}`)
	testkit.Contains(t, (<-waiting).Stdout, "The person is done")
}
