package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/browser"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/testkit"
)

func TestLimitsAreRefusedByName(t *testing.T) {
	t.Parallel()
	s := testkit.Plain(t)
	s.Open(fmt.Sprintf(`<title>Tall</title><div style="height: %dpx"></div>`, page.MaxPictureSide+1))
	huge := s.Write("huge", "")
	testkit.Must(t, os.Truncate(huge, browser.MaxStateFile+1))
	for _, limit := range []struct {
		s      *testkit.Skeg
		code   fault.Code
		stated string
		args   []string
	}{
		{s.WithStdin(strings.Repeat("1", daemon.MaxRequest+1)), fault.TooLarge, "32 MB", []string{"eval", "--stdin"}},
		{s, fault.TooLarge, "64 MB", []string{"--timeout", "100000", "eval", fmt.Sprintf("'x'.repeat(%d)", engine.MaxResult+1)}},
		{s, fault.TooLarge, "16384", []string{"click", strings.Repeat("a", selector.MaxLength+1)}},
		{s, fault.TooLarge, "65000", []string{"screenshot", "--full", "tall.png"}},
		{s, fault.TooLarge, "67108864", []string{"state", "load", huge}},
		{s, fault.TooLarge, "67108864", []string{"diff", "snapshot", "--baseline", huge}},
		{s, fault.BadArgument, "10000", []string{"set", "viewport", "10001", "100"}},
		{s, fault.BadArgument, "3600000", []string{"wait", "3600001"}},
		{s.WithTab(strings.Repeat("n", 201)), fault.BadArgument, "200", []string{"get", "url"}},
	} {
		testkit.Contains(t, limit.s.Fails(limit.code, limit.args...).Error, limit.stated)
	}
	s.Want("Tall", "get", "title")
}

func TestLimitsInTheDocsAreThoseOfTheCode(t *testing.T) {
	t.Parallel()
	docs, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "limits.md"))
	testkit.Must(t, err)
	for what, limit := range map[string]int{
		"A request": daemon.MaxRequest >> 20, "A result": engine.MaxResult >> 20, "Open tabs": browser.MaxTabs,
		"A selector": selector.MaxLength >> 10, "A picture's side": page.MaxPictureSide, "Frames in frames": page.MaxFrameDepth,
		"Console messages, errors and requests": browser.MaxLog, "Waiting for an element or condition": int(engine.DefaultWait.Seconds()),
	} {
		testkit.Contains(t, strings.ReplaceAll(string(docs), ",000", "000"), fmt.Sprintf("| %s | %d ", what, limit))
	}
}

func TestLimitOfFrameDepth(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, nil)
	site.Handle("/{level}", func(w http.ResponseWriter, r *http.Request) {
		level, _ := strconv.Atoi(r.PathValue("level")) // the icon is level 0
		fmt.Fprintf(w, `<!doctype html><body style="margin: 0"><button onclick="this.textContent = 'Done'">Level %d</button>`, level)
		if level <= page.MaxFrameDepth {
			fmt.Fprintf(w, `<iframe src="/%d" style="display: block; border: 0; width: 600px; height: 600px"></iframe>`, level+1)
		}
	})
	s.OK("open", site.URL+"/0")
	var seen string
	// A frame that is slow to answer is left out, with all below it.
	testkit.Eventually(t, "the snapshot reaches the limit", func() bool {
		seen = s.OK("snapshot")
		return strings.Contains(seen, "frames are followed 12 deep")
	})
	testkit.Lacks(t, seen, "Level 13")
	testkit.Contains(t, s.OK("click", testkit.Ref(t, seen, "button", "Level 12")), "Done")
}

// Frames take turns, so one that holds others must give up its turn before theirs come.
func TestManyNestedFramesAreAllShown(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	const frames = 10
	site := testkit.Serve(t, testkit.Pages{"/": strings.Repeat(`<iframe src=/outer></iframe>`, frames), "/outer": `<iframe srcdoc="<button>Pay</button>"></iframe>`})
	s.OK("open", site.URL)
	if shown := strings.Count(s.OK("snapshot", "-i"), `button "Pay"`); shown != frames {
		t.Errorf("%d of %d frames are shown", shown, frames)
	}
}

func TestLimitOfLogs(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open("")
	s.Eval(fmt.Sprintf(`for (let i = 1; i <= %d; i++) console.log('line ' + i); console.log('y'.repeat(100000))`, browser.MaxLog))
	var logged struct{ Messages []struct{ Text string } }
	s.Data(&logged, "console")
	if n := len(logged.Messages); n != browser.MaxLog || logged.Messages[0].Text != "line 2" || len(logged.Messages[n-1].Text) > 8100 {
		t.Errorf("%d messages are kept: %.100v", n, logged.Messages[:min(n, 2)])
	}
}

func TestAPageOfAHundredThousandElements(t *testing.T) {
	t.Parallel()
	s := testkit.Plain(t)
	var html strings.Builder
	const rows = 20000
	for i := range rows {
		fmt.Fprintf(&html, `<div><b>Order %d</b> <span><i>open</i></span> <button>Pay %d</button></div>`, i, i)
	}
	site := testkit.Serve(t, testkit.Pages{"/": `<script>onclick = (e) => { e.target.previousElementSibling.textContent = 'paid in full' }</script>` + html.String()})
	patiently := func(args ...string) string { return s.OK(append([]string{"--timeout", "100000"}, args...)...) }
	patiently("open", site.URL)
	patiently("wait", "--load", "load")
	seen := patiently("snapshot")
	if got := strings.Count(seen, `button "Pay `); got != rows {
		t.Fatalf("the snapshot has %d of %d buttons", got, rows)
	}
	testkit.Contains(t, patiently("click", testkit.Ref(t, seen, "button", "Pay 19999")), "paid in full")
}

func TestAPageNestedFiveHundredDeep(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(strings.Repeat(`<div role="group" aria-label="Box">`, 500) + `<p>At the bottom</p><button onclick="this.textContent = 'Reached'">Deep</button>`)
	s.Want("500", "get", "count", "div:has(button)")
	testkit.Contains(t, s.OK("read"), "At the bottom")
	testkit.Contains(t, s.OK("snapshot", "-i"), `button "Deep"`)
	testkit.Contains(t, s.OK("click", testkit.Ref(t, s.OK("snapshot"), "button", "Deep")), "Reached")
}
