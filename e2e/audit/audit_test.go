package audit_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"skeg/e2e/audit"
	"skeg/internal/demo"
	"skeg/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func planFor(t *testing.T, address string, steps int) audit.Plan {
	return audit.Plan{
		Browser: testkit.Browser(t), Binary: testkit.Binary(t), URL: address, Seed: 1, Steps: steps, Idle: 200 * time.Millisecond, Log: io.Discard,
		// How late a page is depends on the machine, so those checks are only logged.
		Found: func(v audit.Violation) {
			if v.Check == audit.Over || v.Check == audit.ToldLater || v.Check == audit.Pending {
				t.Log(v)
			} else {
				t.Error(v)
			}
		},
	}
}

func TestAShortWalkOfThePracticeSiteFindsNothing(t *testing.T) {
	t.Parallel()
	site, err := demo.Serve(0)
	testkit.Must(t, err)
	defer site.Close()
	tally, err := audit.Walk(t.Context(), planFor(t, site.URL+"/shop", 15))
	testkit.Must(t, err)
	for _, check := range []audit.Check{audit.Received, audit.SameThing, audit.Explained, audit.Listed, audit.Over} {
		if tally.Made[check] < 3 {
			t.Errorf("check %s was made %d times", check, tally.Made[check])
		}
	}
}

func TestTheBrowserReachesOneHostAndKeysStayOutOfCode(t *testing.T) {
	t.Parallel()
	other := testkit.Serve(t, nil)
	other.Handle("/", func(http.ResponseWriter, *http.Request) { t.Error("another host was reached") })
	site := testkit.Serve(t, testkit.Pages{"/": `<div class=cm-editor><textarea aria-label=Cell autofocus onkeydown="note('key')" oninput="note('key')"></textarea></div>
		<button onclick="note('pressed')">Ask</button><script>fetch('` + other.URL + `/', {mode: 'no-cors'}).finally(() => note('tried'))</script>`})
	_, err := audit.Walk(t.Context(), planFor(t, site.URL+"/", 3))
	testkit.Must(t, err)
	site.Saw("tried", "pressed")
	testkit.Lacks(t, strings.Join(site.Notes(), " "), "key")
}

func TestAHostOffLoopbackNeedsAFlag(t *testing.T) {
	for address, want := range map[string]string{"https://shop.invalid/": "RANDOM_CLICKS_ARE_SAFE", "localhost:4000": "is not an address"} {
		if _, err := audit.Walk(t.Context(), audit.Plan{URL: address}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", address, err)
		}
	}
}
