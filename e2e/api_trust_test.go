package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// foreignCalls tries each way that a page has to reach a path. The bodies would leave a note if they ran.
const foreignCalls = `async (base, paths, body) => {
	const settled = (thing) => new Promise((done) => { thing.onload = thing.onerror = thing.onclose = done });
	await Promise.all(paths.flatMap((path) => [
		fetch(base + path, {mode: 'no-cors'}),
		fetch(base + path, {mode: 'no-cors', method: 'POST', body}),
		fetch(base + path, {mode: 'no-cors', method: 'POST', body, referrerPolicy: 'no-referrer'}),
	]).map((call) => call.catch(() => {})));
	await fetch(base + '/eval', {method: 'POST', body, headers: {'content-type': 'application/json'}}).catch(() => {});
	await settled(new WebSocket(base.replace('http', 'ws') + '/eval'));
	await settled(Object.assign(new Image(), {src: base + '/tabs'}));
	const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), {name: 'sink'}));
	const form = document.body.appendChild(Object.assign(document.createElement('form'), {method: 'POST', enctype: 'text/plain', action: base + '/eval', target: 'sink'}));
	form.append(Object.assign(document.createElement('input'), {name: body.slice(0, -1) + ',"pad":"', value: '"}'}));
	const sent = settled(frame);
	form.submit();
	await sent;
}`

func TestPagesCannotCallTheAPI(t *testing.T) {
	t.Parallel()
	// Two names that an outsider controls, both pointed at this machine.
	s := testkit.Private(t, "SKEG_ARGS=--host-resolver-rules=MAP *.test 127.0.0.1").WithTab("page")
	friend := testkit.Serve(t, testkit.Pages{"/": "Friend"})
	a := startAPI(t, s.WithEnv("SKEG_ORIGINS="+friend.URL))
	victim := s.WithTab("victim").Open("Victim")
	payload := `{"tab":"victim","expression":"note('ran')"}`

	// A page cannot read most answers, so a relay that changes nothing notes them.
	target, err := url.Parse(a.url)
	testkit.Must(t, err)
	var mu sync.Mutex
	statuses := map[int][]string{}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(reply *http.Response) error {
		mu.Lock()
		defer mu.Unlock()
		request := reply.Request
		statuses[reply.StatusCode] = append(statuses[reply.StatusCode], request.Method+" "+request.URL.Path+" "+request.Header.Get("Sec-Fetch-Dest")+request.Header.Get("Upgrade"))
		return nil
	}
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/before-rebinding" {
			fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><body>`)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	defer relay.Close()

	var document struct{ Paths map[string]any }
	a.send(http.MethodGet, "/openapi.json", "").into(&document)
	paths := []string{`"/docs"`, `"/openapi.json"`, `"/v1/eval"`}
	for path := range document.Paths {
		if !strings.HasPrefix(path, "/v1/") {
			paths = append(paths, strconv.Quote(path))
		}
	}
	stranger := testkit.Serve(t, testkit.Pages{"/": "Stranger"})
	rebound := strings.Replace(relay.URL, "127.0.0.1", "rebound.test", 1)
	for page, base := range map[string]string{stranger.URL: relay.URL, stranger.Other: relay.URL, rebound + "/before-rebinding": rebound} {
		s.OK("open", page)
		s.Eval(fmt.Sprintf("(%s)(%q, [%s], %q)", foreignCalls, base, strings.Join(paths, ","), payload))
		mu.Lock()
		if len(statuses) != 1 || len(statuses[http.StatusForbidden]) < 3*len(paths) {
			t.Errorf("from %s: %v", page, statuses)
		}
		testkit.Contains(t, strings.Join(statuses[http.StatusForbidden], "\n"), "websocket", "POST /eval", "GET /tabs")
		clear(statuses)
		mu.Unlock()
	}
	if notes := victim.Notes(); len(notes) > 0 {
		t.Fatalf("a page's call ran: %q", notes)
	}

	// The same call works from an origin that the user has listed.
	s.OK("open", friend.URL)
	if status := s.Eval(fmt.Sprintf(`(await fetch(%q, {method: 'POST', body: %q, headers: {'content-type': 'application/json'}})).status`, a.url+"/eval", payload)); status != "200" {
		t.Errorf("a listed origin got %s", status)
	}
	victim.Saw("ran")
}

func TestListeningBeyondLoopbackNeedsAToken(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Fails(fault.Refused, "start", "--host", "0.0.0.0", "--port", "0")
	s.Fails(fault.Refused, "mcp", "--host", "0.0.0.0", "--port", "0")
	a := startAPI(t, s.WithEnv("SKEG_TOKEN=open-sesame"))
	a.send(http.MethodGet, "/tabs", "").is(http.StatusUnauthorized)
	a.send(http.MethodGet, "/tabs", "", "Authorization", "Bearer open-sesame").is(http.StatusOK, "tabs")
}

func TestSurfagentCommands(t *testing.T) {
	t.Parallel()
	debugPort, apiPort := strconv.Itoa(ports.Free(t)), strconv.Itoa(ports.Free(t))
	profile := filepath.Join(t.TempDir(), "profile")
	s := testkit.Private(t, "CDP_PORT="+debugPort, "API_PORT="+apiPort, "CHROME_USER_DATA_DIR="+profile,
		"AGENT_BROWSER_EXECUTABLE_PATH=", "BROWSER_PATH="+testkit.Browser(t))
	link := s.Path("surfagent")
	testkit.Must(t, os.Symlink(s.Binary, link))
	s.Binary = link
	health := func(exit int, want string) {
		t.Helper()
		if out := s.Run("health"); out.Exit != exit || out.Stdout != "Chrome CDP (port "+debugPort+"): "+want {
			t.Errorf("health: %s", out)
		}
	}
	s.Want(s.OK("version"), "-v")
	health(1, "not running")
	s.Fails(fault.NoBrowser, "api")
	s.WithEnv("BROWSER_PATH="+s.Path("absent")).Fails(fault.NoBrowser, "start")

	testkit.Contains(t, s.OK("chrome"), debugPort)
	s.OK("chrome")
	if _, err := os.Stat(profile); err != nil {
		t.Error(err)
	}
	health(1, "connected\nAPI (port "+apiPort+"): not running")
	address, stop := serving(t, s, "api")
	health(0, "connected\nAPI (port "+apiPort+"): ok — 1 tabs")
	testkit.Contains(t, s.Run("start").Stderr, "port "+apiPort)
	stop()
	health(1, "connected\nAPI (port "+apiPort+"): not running")

	// A health check brings nothing back that its user has ended; a route does.
	serving(t, s, "start")
	a := api{s, address}
	s.OK("kill")
	a.send(http.MethodGet, "/health", "").is(http.StatusServiceUnavailable).has("cdpConnected", false)
	s.Want("No active sessions", "session", "list")
	a.post("/eval", body{"tab": 0, "expression": "1"}).has("result", 1)
}
