package e2e

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"testing"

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
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("skipped, because there is no Xvfb")
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	pipe, err := screen.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, screen.Start())
	t.Cleanup(func() { _, _ = screen.Process.Kill(), screen.Wait() })
	display, err := bufio.NewReader(pipe).ReadString('\n')
	testkit.Must(t, err)

	s := testkit.Private(t, "SKEG_HEADED=true", "DISPLAY=:"+strings.TrimSpace(display))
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
