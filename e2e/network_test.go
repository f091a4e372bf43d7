package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// fetchedBy is the body that the page gets from an address, or "failed".
func fetchedBy(s *testkit.Skeg, address string) string {
	return s.Eval(fmt.Sprintf("fetch(%q).then(r => r.text(), () => 'failed')", address))
}

func serveAPI(site *testkit.Site) {
	site.Handle("/api/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		fmt.Fprint(w, "real")
	})
	site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
}

func TestRoutesHoldInTheirTabAndItsFrames(t *testing.T) {
	t.Parallel()
	s, other := testkit.New(t), testkit.New(t)
	site := s.Open("")
	serveAPI(site)
	site.Page("/outer", `<iframe src="{{OTHER}}/inner"></iframe>`)
	site.Page("/inner", `<script>fetch('/api/mock').then(r => r.text()).then(note)</script>`)
	s.OK("network", "route", "**/api/*", "--abort")
	s.OK("network", "route", "**/api/mock", "--body", `{"n":1}`)
	s.OK("network", "route", "**/api/empty", "--body", "")
	s.OK("network", "route", "**/api/free")
	for address, want := range map[string]string{
		"/api/mock": `{"n":1}`, site.Other + "/api/mock": `{"n":1}`, "/api/empty": "", "/api/stop": "failed", "/api/free": "real", "/api/a/b": "real",
	} {
		if got := fetchedBy(s, address); got != want {
			t.Errorf("%s gave %q, want %q", address, got, want)
		}
	}
	s.OK("open", site.URL+"/outer")
	site.Saw(`{"n":1}`)
	if len(site.Requests("/api/mock"))+len(site.Requests("/api/stop"))+len(site.Requests("/api/empty")) > 0 {
		t.Fatal("a routed request reached the server")
	}
	other.OK("open", site.URL)
	s.OK("network", "unroute", "**/api/mock")
	got := fetchedBy(other, "/api/mock") + " " + fetchedBy(s, "/api/mock")
	s.OK("network", "unroute")
	if got += " " + fetchedBy(s, "/api/mock"); got != "real failed real" {
		t.Fatal(got)
	}
	s.Fails(fault.BadArgument, "network", "route", "/api/mock", "--abort")
}

func TestHeadersOfOpenStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	s, site := testkit.New(t), testkit.Serve(t, testkit.Pages{"/": ""})
	serveAPI(site)
	s.Fails(fault.BadArgument, "open", site.URL, "--headers", `{"X-Key":"a\r\nX-Other: b"}`)
	s.OK("open", site.URL, "--headers", `{"X-Key":"1"}`)
	fetchedBy(s, "/api/home")
	fetchedBy(s, site.Other+"/api/away")
	s.OK("open", site.URL+"/hop?to="+site.Other+"/api/redirected")
	for path, want := range map[string]string{"/": "1", "/api/home": "1", "/hop": "1", "/api/away": "", "/api/redirected": ""} {
		if got := site.Requested(path).Header.Get("X-Key"); got != want {
			t.Errorf("%s got the header %q, want %q", path, got, want)
		}
	}
}

func TestRequestsAreListedDetailedAndArchived(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open("")
	serveAPI(site)
	s.Fails(fault.Refused, "network", "har", "stop")
	s.OK("network", "har", "start")
	fetchedBy(s, "/hop?to=/api/end")
	s.Eval("fetch('/api/post', {method: 'POST', body: 'sent'}).then(r => r.text())")
	fetchedBy(s, "/missing")
	listed := func(want string, flags ...string) []browser.Exchange {
		t.Helper()
		var list struct{ Requests []browser.Exchange }
		s.Data(&list, append([]string{"network", "requests"}, flags...)...)
		var got []string
		for _, x := range list.Requests {
			got = append(got, fmt.Sprint(strings.TrimPrefix(x.URL, site.URL), " ", x.Status))
		}
		if strings.Join(got, ", ") != want {
			t.Fatalf("%q listed %q, want %s", flags, got, want)
		}
		return list.Requests
	}
	listed("/ 200", "--type", "Document,xhr")
	listed("/hop?to=/api/end 302, /missing 404", "--status", "300-499")
	listed("/api/end 200, /api/post 200", "--status", "2xx", "--filter", "/api/")
	post := listed("/api/post 200", "--method", "post")[0]
	testkit.Contains(t, s.OK("network", "request", post.ID), `"postData": "sent"`, `"responseBody": "real"`)
	s.Fails(fault.BadArgument, "network", "requests", "--status", "fine")
	s.OK("network", "requests", "--clear")
	listed("")

	s.OK("network", "har", "stop", "log.har")
	wantOwnerOnly(t, s.Path("log.har"))
	var archive struct {
		Log struct {
			Entries []struct {
				Response struct {
					RedirectURL string
					Content     struct{ Text string }
				}
			}
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(fileText(t, s.Path("log.har"))), &archive))
	if e := archive.Log.Entries; len(e) != 4 || e[0].Response.RedirectURL != "/api/end" || e[1].Response.Content.Text != "real" {
		t.Fatalf("%+v", e)
	}
}

func TestBrowserWideSettingsReachLaterTabsAndFrames(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := s.Open("")
	serveAPI(site)
	site.Page("/outer", `<iframe src="{{OTHER}}/inner"></iframe>`)
	site.Page("/inner", `<script>fetch('/api/framed'); onoffline = () => fetch('/api/cut').catch(() => document.write('cut off'))</script>`)
	s.OK("set", "headers", `{"X-All":"1"}`)
	s.OK("set", "geo", "0", "-2.25")
	s.Fails(fault.BadArgument, "set", "geo", "100", "0")
	later := s.WithTab("later").WithEnv("SKEG_ISOLATED=1")
	later.OK("open", site.URL+"/outer")
	if site.Requested("/outer").Header.Get("X-All") != "1" || site.Requested("/api/framed").Header.Get("X-All") != "1" {
		t.Fatal("the header was not sent")
	}
	for _, tab := range []*testkit.Skeg{s, later} {
		wantScript(t, tab, "new Promise((r, e) => navigator.geolocation.getCurrentPosition(p => r([p.coords.latitude, p.coords.longitude]), e))", "[0,-2.25]")
	}
	s.OK("set", "offline")
	later.OK("wait", "--text", "cut off")
	s.WithTab("last").Fails(fault.Navigation, "open", site.URL)
	testkit.Contains(t, s.OK("status"), "headless", "later", "set: geo, headers, offline")
	s.OK("set", "offline", "off")
	s.OK("set", "headers", "{}")
	if fetchedBy(s, "/api/back") != "real" || site.Requested("/api/back").Header.Get("X-All") != "" {
		t.Fatal("the settings did not end")
	}

	t.Run("credentials go to one origin", func(t *testing.T) {
		s := s.For(t)
		site.Handle("/private/", func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "right" {
				w.Header().Set("WWW-Authenticate", "Basic realm=x")
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = io.WriteString(w, "a page")
		})
		s.OK("set", "credentials", "ann", "wrong", "--origin", site.URL)
		testkit.Contains(t, s.OK("open", site.URL+"/private/wrong"), "HTTP 401")
		if tries := len(site.Requests("/private/wrong")); tries != 2 {
			t.Fatalf("a wrong password led to %d requests", tries)
		}
		s.OK("set", "credentials", "ann", "right")
		s.Run("open", site.URL+"/hop?to="+site.Other+"/private/away")
		testkit.Contains(t, s.WithTab("fresh").OK("open", site.URL+"/private/home"), "HTTP 200")
		s.Run("open", site.Other+"/private/away")
		for _, r := range site.Requests("/private/away") {
			if r.Header.Get("Authorization") != "" {
				t.Fatal("another origin got the password")
			}
		}
	})
}

func TestEmulationHoldsInItsTabAlone(t *testing.T) {
	t.Parallel()
	s, other := testkit.New(t), testkit.New(t)
	const look = "[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent)]"
	site := s.Open(`<meta name=viewport content="width=device-width">`)
	site.Page("/outer", `<iframe src="{{OTHER}}/inner"></iframe>`)
	site.Page("/inner", `<script>note(matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches)</script>`)
	s.OK("set", "device", "iphone", "12")
	s.OK("reload")
	wantScript(t, s, look, "[390,664,3,true,true]")
	testkit.Contains(t, site.Requested("/").UserAgent(), "iPhone")
	wantScript(t, other, look, "[1280,720,1,false,false]")
	s.OK("set", "viewport", "900", "700", "2")
	wantScript(t, s, look, "[900,700,2,false,false]")
	testkit.Contains(t, s.Fails(fault.BadArgument, "set", "device", "Pixel 99").Next, "Pixel 9")
	s.Fails(fault.BadArgument, "set", "viewport", "0", "700")
	s.OK("set", "media", "dark", "reduced-motion")
	s.OK("open", site.URL+"/outer")
	site.Saw("true")
	other.OK("open", site.URL+"/outer")
	site.Saw("false")
}
