//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"skeg/internal/testkit"
)

// loginGrace is how old a login must be to outlast kill -9. This wait is the promise under test.
const loginGrace = 2 * time.Second

// loginSite sets a lasting and a session cookie at /set?NAME, and removes them at /clear?NAME.
func loginSite(t *testing.T) *testkit.Site {
	site := testkit.Serve(t, testkit.Pages{"/": "<h1>Home</h1>"})
	answer := func(lasting, session int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: r.URL.RawQuery + "-lasting", Value: "1", MaxAge: lasting, HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: r.URL.RawQuery + "-session", Value: "1", MaxAge: session, HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		}
	}
	site.Handle("/set", answer(3600, 0))
	site.Handle("/clear", answer(-1, -1))
	return site
}

// wantCookies opens the site, and checks which cookies the server gets.
func wantCookies(s *testkit.Skeg, site *testkit.Site, want ...string) {
	s.T.Helper()
	s.OK("open", site.URL+"/")
	var got []string
	for _, cookie := range site.Requested("/").Cookies() {
		got = append(got, cookie.Name)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		s.T.Fatalf("the server got the cookies %q, want %q", got, want)
	}
}

// cpuTime is how many nanoseconds the threads of a process have run.
func cpuTime(t *testing.T, pid int) (total int64) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	testkit.Must(t, err)
	for _, thread := range threads {
		var ran int64
		stat, _ := os.ReadFile(thread) // a thread may have ended
		_, _ = fmt.Sscan(string(stat), &ran)
		total += ran
	}
	if total == 0 {
		t.Skip("this kernel does not say how long threads have run")
	}
	return total
}

// awaitRest waits until the daemon has not run at all for a second, which is longer than any of its delays.
func awaitRest(t *testing.T, daemon int) {
	t.Helper()
	used, since := cpuTime(t, daemon), time.Now()
	testkit.Eventually(t, "the daemon uses no CPU", func() bool {
		if now := cpuTime(t, daemon); now != used {
			used, since = now, time.Now()
		}
		return time.Since(since) > time.Second
	})
}

func TestLoginsAndLogoutsOutlastKill(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), loginSite(t)
	s.OK("open", site.URL+"/set?a")
	s.OK("kill")
	wantCookies(s, site, "a-lasting", "a-session")
	s.OK("open", site.URL+"/clear?a")
	s.OK("kill")
	wantCookies(s, site)
}

func TestLoginsAndLogoutsOutlastKillNine(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), loginSite(t)
	// Each way ends in a kill of its own, since any write saves all the cookies before it.
	crashAfter := func(login func()) {
		t.Helper()
		daemon, browser := runningDaemon(t, s), browserOf(s)
		family := offspring(browser, "")
		login()
		time.Sleep(loginGrace)
		// The process that holds the cookies goes first, so that it gets no chance to save them.
		killNine(t, slices.Concat(offspring(browser, "network.mojom"), []int{browser, daemon})...)
		awaitEnd(t, family...)
	}
	// byHand runs a script at a moment that no command and no answer to the page has caused.
	byHand := func(name, script string) {
		t.Helper()
		now := make(chan struct{})
		site.Handle("/when/"+name, func(http.ResponseWriter, *http.Request) { <-now })
		site.Handle("/done/"+name, never)
		s.Eval(`Object.assign(new Image(), {src: '/when/` + name + `', onerror: async () => { ` + script + `; new Image().src = '/done/` + name + `' }}), 0`)
		crashAfter(func() {
			defer site.Requested("/done/" + name)
			defer close(now)
			awaitRest(t, runningDaemon(t, s))
		})
	}

	s.OK("open", site.URL)
	crashAfter(func() { s.OK("open", site.URL+"/set?a") })
	wantCookies(s, site, "a-lasting", "a-session")

	byHand("header", `await new Promise((onerror) => Object.assign(new Image(), {src: '/set?b', onerror}))`)
	wantCookies(s, site, "a-lasting", "a-session", "b-lasting", "b-session")

	byHand("script", `document.cookie = 'c-lasting=1; max-age=3600'; document.cookie = 'c-session=1'; localStorage.token = 'kept'`)
	wantCookies(s, site, "a-lasting", "a-session", "b-lasting", "b-session", "c-lasting", "c-session")
	s.Want(`"kept"`, "eval", "localStorage.token")

	byHand("logout", `await fetch('/clear?a'); await fetch('/clear?b'); document.cookie = 'c-session=; max-age=0'`)
	wantCookies(s, site, "c-lasting")
}
