package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// saveSettings writes the user's settings file as an editor on Windows would.
func saveSettings(s *testkit.Skeg, content string) string {
	s.T.Helper()
	path := filepath.Join(s.Home, ".config", "skeg", "settings.json")
	testkit.Must(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(s.T, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(content, "\n", "\r\n")), 0o600))
	return path
}

// callAs sends a command as another face would, and returns the code of its failure, or "".
func callAs(s *testkit.Skeg, face string, guards config.Guards, name, args string) fault.Code {
	s.T.Helper()
	_, err := s.Client().Call(context.Background(), engine.Request{Command: name, Args: json.RawMessage(args), Tab: s.Tab, Face: face, Dir: s.Dir, Guards: guards})
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

const guardedForm = `<button onclick="note('clicked')">Go</button><input id=field aria-label=Field><input type=file id=file><a href=/file>Get</a>`

func TestSwitchesHoldForEveryWayToTheSameEnd(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(guardedForm)
	local := "file://" + filepath.ToSlash(s.Write("page.html", "<h1>Local</h1>"))
	for flag, lines := range map[string][][]string{
		"--no-eval": {
			{"eval", "note('ran')"}, {"wait", "--fn", "note('ran')"}, {"open", "data:text/html,x"}, {"tab", "new", "DATA:text/html,x"},
			{"read", "view-source:data:text/html,x"}, {"network", "route", "**", "--body", "x"}, {"get", "cdp-url"}, {"open", "chrome://version"},
		},
		"--no-file-urls": {{"open", local}, {"read", local}, {"window", "new", "view-source:" + local}},
		"--no-uploads":   {{"upload", "#file", "page.html"}},
		"--read-only": {
			{"click", "button"}, {"find", "first", "button"}, {"find", "label", "Field", "fill", "x"}, {"press", "Enter"}, {"mouse", "down"},
			{"eval", "note('ran')"}, {"wait", "--fn", "1"}, {"cookies", "clear"}, {"dialog", "accept"}, {"reload"}, {"set", "offline"},
		},
	} {
		for _, line := range lines {
			testkit.Contains(t, s.Fails(fault.Refused, append(line, flag)...).Error, "guard")
		}
	}
	reader := s.WithEnv("AGENT_BROWSER_READ_ONLY=1", "SKEG_READ_ONLY=0")
	reader.Fails(fault.Refused, "--read-only=false", "click", "button")
	testkit.Contains(t, reader.Run("batch", "click button --read-only=false").Stderr, "read-only")
	for _, line := range [][]string{{"open", site.URL}, {"snapshot"}, {"scroll"}, {"find", "first", "button", "text"}} {
		reader.OK(line...)
	}
	noEval, readOnly := config.Guards{Switches: config.Switches{NoEval: true}}, config.Guards{Switches: config.Switches{ReadOnly: true}}
	if callAs(s, "http", noEval, "/wait-for", `{"tab": 0, "expression": "note('ran')"}`) != fault.Refused ||
		callAs(s, "agent", noEval, "open", `{"url": "data:text/html,x", "url": null}`) != fault.Refused ||
		callAs(s, "http", readOnly, "/dispatch", `{"tab": 0, "selector": "button", "event": "click"}`) != fault.Refused {
		t.Error("a guard did not hold for another face")
	}
	s.Eval("note('end')")
	if site.Saw("end"); len(site.Notes()) > 0 {
		t.Fatalf("the page saw %q", site.Notes())
	}
	s.OK("open", local)
	s.Fails(fault.Refused, "--no-file-urls", "get", "text", "h1")
}

func TestAPolicySortsActionsAndAPersonConfirms(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t) // a policy that denies downloads stops them in the whole browser
	site := s.Open(guardedForm)
	bound := s.WithEnv("SKEG_ACTION_POLICY=" + s.Write("policy.json",
		"\ufeff{\"default\": \"deny\",\r\n\"allow\": [\"Navigate\", \"snapshot\", \"get\"], \"deny\": [\"screenshot\"], \"confirm\": [\"click\"]}"))
	bound.OK("snapshot")
	bound.Fails(fault.Refused, "screenshot")
	bound.Fails(fault.Refused, "find", "label", "Field", "fill", "x")
	bound.Fails(fault.Refused, "--action-policy", s.Write("lax.json", `{"default": "allow"}`), "fill", "#field", "x")
	testkit.Contains(t, s.Fails(fault.FileError, "--action-policy", s.Write("typo.json", `{"deny": ["evall"]}`), "snapshot").Error, `"evall"`)
	s.Fails(fault.FileError, "--action-policy", s.Write("field.json", `{"denied": ["eval"]}`), "snapshot")
	s.Fails(fault.BadArgument, "--confirm-actions", "clik", "snapshot")

	hold := func(s *testkit.Skeg, line ...string) string {
		t.Helper()
		return regexp.MustCompile(`c_\w+`).FindString(s.Fails(fault.Unconfirmed, line...).Next)
	}
	denied, stale := hold(bound, "click", "button"), hold(bound, "click", "button")
	s.OK("deny", denied)
	s.Fails(fault.BadArgument, "confirm", denied)
	s.OK("open", site.URL+"/?elsewhere")
	s.Fails(fault.Navigated, "confirm", stale)
	id := hold(s, "--confirm-actions", "eval,click", "find", "role", "button", "--name", "Go")
	for _, face := range []string{"http", "mcp", "agent", "flow", "go"} {
		if callAs(s, face, config.Guards{}, "confirm", `{"id": "`+id+`"}`) != fault.Refused {
			t.Fatalf("%s could confirm", face)
		}
	}
	if len(site.Notes()) > 0 {
		t.Fatal("the click ran before it was confirmed")
	}
	testkit.Contains(t, s.WithTab("person").OK("confirm", id), `Clicked button "Go"`)
	site.Saw("clicked")
	s.Fails(fault.BadArgument, "confirm", id)
}

func TestRemoteCallersReachOnlyTheNamedFolder(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(guardedForm)
	testkit.Must(t, os.Mkdir(s.Path("open"), 0o700))
	outside := s.Write("outside.html", "<title>Private</title>")
	inside := s.Write("open/inside.html", `<a href="../outside.html">Out</a>`)
	framing := s.Write("open/framing.html", `<iframe src="../outside.html"></iframe>`)
	testkit.Must(t, os.Symlink(s.Dir, s.Path("open/link")))
	testkit.Must(t, os.Symlink(s.Path("absent"), s.Path("open/dangling")))
	named := config.Guards{Folders: []string{s.Path("open")}}
	want := func(code fault.Code, guards config.Guards, name, args string, values ...any) {
		t.Helper()
		for _, face := range []string{"http", "mcp"}[:1+min(1, len(code))] {
			if got := callAs(s, face, guards, name, fmt.Sprintf(args, values...)); got != code {
				t.Errorf("%s %s over %s gave %q, want %q", name, fmt.Sprintf(args, values...), face, got, code)
			}
		}
	}
	want(fault.Refused, config.Guards{}, "screenshot", `{"path": "a.png"}`)
	want(fault.Refused, config.Guards{}, "open", `{"url": %q}`, "file://"+inside)
	want(fault.Refused, config.Guards{}, "open", `{"url": "about:version"}`)
	for _, path := range []string{s.Path("a.png"), "../a.png", "link/a.png", "dangling/a.png", s.Path("open-too/a.png")} {
		want(fault.Refused, named, "screenshot", `{"target": %q}`, path)
		want(fault.Refused, named, "wait", `{"download": true, "target": %q}`, path)
		want(fault.Refused, named, "state save", `{"path": %q}`, path)
	}
	want(fault.Refused, named, "screenshot", `{"dir": ".."}`)
	want(fault.Refused, named, "upload", `{"target": "#file", "files": ["inside.html", "link/outside.html"]}`)
	want("", named, "upload", `{"target": "#file", "files": ["inside.html"]}`)
	want("", named, "pdf", `{"path": "new/page.pdf"}`)
	testkit.Contains(t, fileText(t, s.Path("open/new/page.pdf")), "%PDF")
	for _, address := range []string{"file://" + outside, "view-source:file://" + outside, "file://" + s.Path("open") + "/%2e%2e/outside.html", "file://" + framing} {
		want(fault.Refused, named, "read", `{"url": %q}`, address)
	}
	for _, address := range []string{"file://" + outside, "file://" + framing} {
		want(fault.Refused, named, "open", `{"url": %q}`, address)
	}
	want("", named, "open", `{"url": %q}`, "file://"+inside)
	want(fault.Refused, named, "click", `{"target": "a"}`)
	want(fault.Refused, named, "snapshot", `{}`)
	s.Want("Private", "get", "title")
}

// reachOut tries every way to a host, and reports when each try has ended.
const reachOut = `<script>
const tryAll = (who, host) => Promise.allSettled([
	fetch('http://' + host + '/out/' + who, {mode: 'no-cors'}),
	new Promise(done => { new WebSocket('ws://' + host + '/out/socket-' + who).onclose = done }),
]);
const source = who => 'const run = () => (' + tryAll + ')("' + who + '", ' + JSON.stringify(location.hash.slice(1)) + ');';
const blob = text => URL.createObjectURL(new Blob([text], {type: 'text/javascript'}));
async function reach() {
	const host = location.hash.slice(1), out = 'http://' + host + '/out/';
	const heard = port => new Promise(done => { port.onmessage = done });
	const loaded = (tag, path) => new Promise(done => document.body.append(Object.assign(document.createElement(tag), {src: path, onload: done, onerror: done})));
	document.body.append(Object.assign(document.createElement('iframe'), {src: out + 'frame'}));
	open(out + 'popup');
	navigator.sendBeacon(out + 'beacon');
	await navigator.serviceWorker.register('/service.js');
	(await navigator.serviceWorker.ready).active.postMessage(source('service'));
	await Promise.all([
		tryAll('page', host), loaded('img', out + 'image'), loaded('script', '/hop?to=' + out + 'redirect'), heard(navigator.serviceWorker),
		heard(new Worker(blob(source('worker') + 'run().then(() => postMessage(1))'))),
		heard(new SharedWorker(blob(source('shared') + 'onconnect = e => run().then(() => e.ports[0].postMessage(1))')).port),
	]);
}
</script><body><a href="{{OTHER}}/out/link">Away</a><a id=get href=/file>Get</a>`

var waysOut = []string{
	"frame", "popup", "beacon", "image", "redirect", "page", "worker", "shared", "service",
	"socket-page", "socket-worker", "socket-service", "socket-shared",
}

func serveWaysOut(t *testing.T) *testkit.Site {
	site := testkit.Serve(t, testkit.Pages{"/": reachOut})
	serveAPI(site)
	site.Handle("/service.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onmessage = e => e.waitUntil(eval(e.data + 'run()').then(() => e.source.postMessage(1)))`)
	})
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=got.txt")
		fmt.Fprint(w, "content")
	})
	return site
}

func wantNoWayOut(t *testing.T, site *testkit.Site, ways []string) {
	t.Helper()
	for _, way := range ways {
		if len(site.Requests("/out/"+way)) > 0 {
			t.Errorf("%s reached a host that is not allowed", way)
		}
	}
}

func TestSavedDomainsHoldForEveryRequestAndOutlastKill(t *testing.T) {
	t.Parallel()
	s, allowed, site := testkit.Private(t), serveWaysOut(t), serveWaysOut(t)
	s.OK("cookies", "set", "login", "1", "--url", site.Other)
	path := saveSettings(s, `{"version": 1,
		"guards": {"allowedDomains": ["127.0.0.1", "*.Shop.localhost"], "noDownloads": true}}`)
	s.OK("kill")
	s.OK("open", allowed.URL+"/#"+strings.Replace(allowed.URL, "http://127.0.0.1", "a.shop.localhost", 1))
	s.Eval("reach()")
	for _, way := range waysOut {
		allowed.Requested("/out/" + way)
	}
	s.OK("open", site.URL+"/#"+strings.TrimPrefix(site.Other, "http://"))
	s.Eval("reach()")
	testkit.Contains(t, s.Run("click", "text=Away").Stderr, "not in the allowed domains: "+site.Other)
	s.Fails(fault.Refused, "open", site.Other+"/out/open")
	s.Fails(fault.Refused, "--allowed-domains", "localhost,127.0.0.1", "tab", "new", site.Other+"/out/open")
	testkit.Contains(t, s.Fails(fault.Refused, "open", site.URL+"/hop?to="+site.Other+"/out/open").Error, site.Other)
	wantNoWayOut(t, site, append(waysOut, "link", "open"))
	s.Want("", "cookies")

	s.Fails(fault.Refused, "download", "#get", "got.txt")
	told := s.OK("click", "#get")
	testkit.Eventually(t, "the stopped download is reported", func() bool {
		return strings.Contains(told, "was stopped: a guard") || strings.Contains(s.OK("snapshot"), "was stopped: a guard")
	})
	s.Fails(fault.Refused, "screenshot", "h1", path)
	s.OK("kill")
	if saved, _ := os.ReadDir(s.Layout.Downloads()); len(saved) > 0 || len(site.Requests("/file")) == 0 {
		t.Fatalf("the downloads folder has %v", saved)
	}
	testkit.Contains(t, s.Fails(fault.Refused, "open", site.Other).Error, "127.0.0.1")
	for _, broken := range []string{`{"guards": {"alowedDomains": []}}`, `{"version": 2}`, `{"guards": {"readOnly": "yes"}}`, `{`} {
		saveSettings(s, broken)
		testkit.Contains(t, s.Fails(fault.FileError, "open", site.URL).Error, path)
	}
}

func TestGuardsOfFlagsLastAndOnlyNarrow(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), serveWaysOut(t)
	s.Fails(fault.Refused, "--no-eval", "--init-script", s.Write("init.js", ""), "open")
	testkit.Contains(t, s.Run("--no-uploads", "open", site.URL+"/#"+strings.TrimPrefix(site.Other, "http://")).Stderr, "until skeg kill")
	s.Fails(fault.Refused, "upload", "input", "init.js")
	away := s.WithTab("away")
	away.OK("open", site.Other)
	s.OK("--allowed-domains", "127.0.0.1", "get", "title")
	s.Eval("reach()")
	wantNoWayOut(t, site, waysOut[:len(waysOut)-1]) // a shared worker's sockets are confined only from the start
	away.Fails(fault.Refused, "snapshot")
	away.Fails(fault.Refused, "--allowed-domains", "localhost,127.0.0.1", "open", site.Other)
	away.OK("open", site.URL)
	testkit.Contains(t, s.OK("status"), "guards: allowed domains (127.0.0.1), no-uploads")
	s.OK("kill")
	s.OK("open", site.Other)
}

func TestAServersGuardsBindItsCallers(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(guardedForm)
	a := startAPI(t, s.WithEnv("SKEG_FILES="+s.Dir, "SKEG_READ_ONLY=1"))
	for path, fields := range map[string]body{
		"/v1/click":      {"target": "button"},
		"/v1/screenshot": {"path": "../page.png"},
		"/eval":          {"tab": s.Tab, "expression": "note('ran')"},
		"/click":         {"tab": s.Tab, "text": "Go"},
	} {
		if got := a.try(path, fields); !strings.Contains(got.raw, "guard read-only") && !strings.Contains(got.raw, "is outside") {
			t.Errorf("%s answered %d %s", path, got.status, got.raw)
		}
	}
	a.try("/v1/screenshot", body{"path": "page.png"})
	testkit.Contains(t, fileText(t, s.Path("page.png")), "PNG")
	s.Eval("note('end')")
	if site.Saw("end"); len(site.Notes()) > 0 {
		t.Fatalf("the page saw %q", site.Notes())
	}
}
