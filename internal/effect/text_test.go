package effect

import (
	"encoding/json"
	"strings"
	"testing"

	"skeg/internal/fault"
)

func TestAnEffectAsLinesAndAsJSON(t *testing.T) {
	poll := Request{Method: "GET", URL: "/feed", Status: 500, Background: true}
	for _, c := range []struct {
		effect      Effect
		lines, data string
	}{
		{Effect{}, "", `{}`},
		{
			Effect{Traces: []Trace{{"moved", `button "Card" [ref=e2]`}, {Kind: "sent on a WebSocket"}}},
			"moved: button \"Card\" [ref=e2]\nsent on a WebSocket",
			`{"traces":[{"kind":"moved","what":"button \"Card\" [ref=e2]"},{"kind":"sent on a WebSocket"}]}`,
		},
		{
			Effect{Events: Events{Requests: []Request{poll, {Method: "POST", URL: "/pay", Error: "net::ERR_FAILED"}}}},
			"in the background: GET /feed → 500\nPOST /pay → net::ERR_FAILED",
			`{"requests":[{"method":"GET","url":"/feed","status":500,"background":true},{"method":"POST","url":"/pay","error":"net::ERR_FAILED"}]}`,
		},
		{
			Effect{Earlier: &Events{Requests: []Request{poll}}, QuietMs: 400},
			"earlier, in the background: GET /feed → 500\nno change within 400 ms",
			`{"quietMs":400,"earlier":{"requests":[{"method":"GET","url":"/feed","status":500,"background":true}]}}`,
		},
		{
			Effect{Events: Events{Changes: Changes{Order: []string{"B", "A"}}}, Pending: []string{"POST /sort"}},
			"order now: B | A\npending: POST /sort", `{"order":["B","A"],"pending":["POST /sort"]}`,
		},
	} {
		data, err := json.Marshal(c.effect)
		if lines := strings.Join(c.effect.Lines(), "\n"); err != nil || lines != c.lines || string(data) != c.data {
			t.Errorf("got %q and %s (%v), want %q and %s", lines, data, err, c.lines, c.data)
		}
	}
}

func TestAFailedReadBackSaysWhatThePageDid(t *testing.T) {
	fx := Effect{Events: Events{Changes: Changes{Added: []string{"alert: Digits only"}}}}
	failure := fx.Explain(fault.New(fault.NotApplied, "the page refused the text"))
	if quoted, _ := failure.Quotes.(Effect); failure.Message != "the page refused the text\n  new: alert: Digits only" || !failure.Acted || len(quoted.Added) != 1 {
		t.Errorf("%+v", failure)
	}
}

func TestFailedRequestsAreTheLastToBeDropped(t *testing.T) {
	// A capital is a request that failed.
	for given, want := range map[string]string{"abc": "abc", "abcdefg": "cdefg", "AbcdeFg": "AdeFg", "ABCDEf": "ABCDE", "ABCDEF": "BCDEF"} {
		var requests []Request
		for _, name := range strings.Split(given, "") {
			if requests = append(requests, Request{URL: name, Status: 200}); name == strings.ToUpper(name) {
				requests[len(requests)-1].Status = 500
			}
		}
		got := ""
		for _, r := range FewRequests(requests) {
			got += r.URL
		}
		if got != want {
			t.Errorf("of %s it kept %s, want %s", given, got, want)
		}
	}
}

func TestMapReachesEveryTextAndLeavesTheOriginal(t *testing.T) {
	fx := Effect{Traces: []Trace{{"selected text", "hunter2"}}, Earlier: &Events{Changes: Changes{Order: []string{"hunter2", "b"}}}}
	masked := fx.Map(strings.NewReplacer("hunter2", "***").Replace)
	if got, was := masked.Under(""), fx.Under(""); strings.Count(got, "***") != 2 || strings.Count(was, "hunter2") != 2 {
		t.Errorf("the copy is %q, and the original %q", got, was)
	}
}
