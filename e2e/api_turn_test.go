package e2e

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestAPolicyHoldsForTheRouteThatDoesTheSame(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t).WithTab("judged") // a policy that denies downloads stops them in the whole browser
	site := s.Open(`<h1>Ledger</h1><form onsubmit="note('sent'); return false"><input id=a oninput="note('typed')" autofocus><select id=b><option>S</select>
		<button onclick="note('clicked')">Go</button></form><iframe src=/recaptcha/api2/anchor></iframe>`)
	site.Page("/recaptcha/api2/anchor", `<button>Verify</button>`)
	a := startAPI(t, s.WithEnv("SKEG_ACTION_POLICY="+s.Write("policy.json", "{}")))
	for _, c := range []struct {
		denied, path string
		body
	}{
		{"read", "/read", body{}},
		{"read", "/read", body{"selector": "h1"}},
		{"get", "/read", body{}},
		{"get text", "/read", body{"selector": "h1"}},
		{"extract", "/extract", body{"schema": body{"title": "h1"}}},
		{"get", "/extract", body{"schema": body{"title": "h1"}}},
		{"read", "/scroll", body{}},
		{"scroll", "/scroll", body{}},
		{"snapshot", "/recon", body{}},
		{"snapshot", "/recon", body{"url": site.URL}},
		{"open", "/recon", body{"url": site.URL}},
		{"tab new", "/recon", body{"url": site.URL, "keepTab": true}},
		{"snapshot", "/captcha", body{"action": "read"}},
		{"get attr", "/captcha", body{"action": "detect"}},
		{"click", "/captcha", body{"action": "submit"}},
		{"screenshot", "/screenshot", body{}},
		{"eval", "/eval", body{"expression": "note('ran')"}},
		{"eval", "/wait-for", body{"expression": "note('ran')"}},
		{"wait", "/wait-for", body{"url": "http"}},
		{"click", "/click", body{"text": "Go"}},
		{"hover", "/hover", body{"text": "Go"}},
		{"mouse move", "/hover", body{"x": 1, "y": 1}},
		{"keyboard", "/type", body{"keys": "x"}},
		{"press", "/type", body{"keys": "x", "submit": "enter"}},
		{"dismiss", "/dismiss", body{}},
		{"click", "/dispatch", body{"selector": "button", "event": "click"}},
		{"interact", "/dispatch", body{"selector": "button", "event": "click"}},
		{"press", "/dispatch", body{"selector": "#a", "event": "keydown"}},
		{"get attr", "/dispatch", body{"selector": "#a", "reactDebug": true}},
		{"select", "/fill", body{"fields": fields("#b", "S")}},
		{"press", "/fill", body{"fields": fields("#a", "x"), "submit": "enter"}},
		{"click", "/fill", body{"fields": fields("#a", "x"), "submit": "form"}},
		{"back", "/navigate", body{"back": true}},
		{"tab", "/focus", body{}},
	} {
		s.Write("policy.json", `{"deny": ["`+c.denied+`"]}`)
		if reply := a.try(c.path, c.body); reply.status != http.StatusForbidden || strings.Contains(reply.raw, "Ledger") {
			t.Errorf("with %s denied, %s %v gave %d: %.200s", c.denied, c.path, c.body, reply.status, reply.raw)
		}
	}
	a.send(http.MethodGet, "/tabs", "").is(http.StatusForbidden)

	// What a route needs for itself, such as finding its element, takes no further permission.
	s.Write("policy.json", `{"allow": ["hover", "extract"]}`)
	a.post("/hover", body{"text": "Go"}).has("success", true)
	a.post("/extract", body{"schema": body{"title": "h1"}}).has("data.title", "Ledger")

	s.Eval("note('end')")
	if site.Saw("end"); len(site.Notes()) > 0 {
		t.Errorf("a refused route did a part of its work: %q", site.Notes())
	}
}

const twoForms = `<form onsubmit="note('search'); this.after('.'); return false"><input id=query aria-label=Query></form>
	<form onsubmit="note('pay'); this.after('.'); return false"><input id=amount aria-label=Amount></form>`

func TestNoOtherClientComesBetweenTheStepsOfARoute(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	site := a.Open(twoForms)
	filling, done := context.WithCancel(t.Context())
	var others sync.WaitGroup
	for range 3 { // so that one of them always waits in the tab's queue
		others.Go(func() {
			for filling.Err() == nil {
				a.try("/v1/focus", body{"target": "#amount"})
			}
		})
	}
	for range 3 {
		a.try("/fill", body{"fields": fields("#query", "tides"), "submit": "enter"})
	}
	done()
	others.Wait()
	a.Eval("note('end')")
	site.Saw("search", "search", "search", "end")
}

func TestAHeldRouteRunsWholeOnceConfirmed(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(twoForms)
	a := startAPI(t, s.WithEnv("SKEG_CONFIRM_ACTIONS=press"))
	hold := func() string {
		held := a.try("/fill", body{"fields": fields("#query", "hunter2"), "submit": "enter"}).has("code", fault.Unconfirmed)
		testkit.Lacks(t, held.raw+s.OK("log", "--json"), "hunter2")
		return regexp.MustCompile(`c_\w+`).FindString(held.raw)
	}
	first, second := hold(), hold()
	s.Want("", "get", "value", "#query")
	s.OK("focus", "#amount")
	testkit.Contains(t, s.OK("confirm", first), `"submitted":true`)
	site.Saw("search")
	s.OK("pushstate", "/elsewhere")
	s.Fails(fault.Navigated, "confirm", second)
}

func TestARouteIsSavedAsItsSteps(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	a.Open(twoForms)
	a.post("/read", body{})
	a.post("/fill", body{"fields": fields("#query", "tides"), "submit": "enter"})
	a.post("/fill", body{"fields": []body{}, "submit": "form"})
	testkit.Contains(t, a.Run("flow", "save", "steps.flow").Stderr, "which has no command line")
	var log struct{ Records []struct{ Command string } }
	a.Data(&log, "log")
	var names []string
	for _, record := range log.Records {
		names = append(names, record.Command)
	}
	if want := []string{"open", "/read", "fill", "focus", "press", "/fill"}; !slices.Equal(names, want) {
		t.Errorf("the log has %q, want %q", names, want)
	}
}

func TestEveryFaceAgreesOnWhatIsACaptcha(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	for path, want := range map[string]bool{
		"/products/turnstile-gate": false, "/blog/why-captchas-fail": false, "/recaptcha/api2/anchor": true, "/captcha/": true,
	} {
		site := testkit.Serve(t, testkit.Pages{"/": `<iframe src="` + path + `"></iframe>`, path: "<button>Go</button>"})
		for face, says := range map[string]bool{
			"open":     strings.Contains(a.OK("open", site.URL), "it needs a person"),
			"snapshot": strings.Contains(a.OK("snapshot"), "it needs a person"),
			"/recon":   a.post("/recon", body{}).at("captchas") != "[]",
			"/captcha": a.post("/captcha", body{"action": "detect"}).at("captchas") != "[]",
		} {
			if says != want {
				t.Errorf("%s takes a frame at %s for a captcha: %t", face, path, says)
			}
		}
	}
}
