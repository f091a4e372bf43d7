package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

func serveUntrusted(t *testing.T) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Untrusted</title>") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func TestLaunchSettingsReachThePage(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := testkit.Serve(t, testkit.Pages{
		"/":      `<iframe src="{{OTHER}}/inner"></iframe><a href=/file>Get</a>`,
		"/inner": `<script>note('frame ' + window.early)</script>`,
	})
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=got.txt")
		fmt.Fprint(w, "content")
	})
	testkit.Must(t, os.Mkdir(s.Path("extension"), 0o700))
	s.Write("extension/manifest.json", `{"manifest_version": 3, "name": "Mark", "version": "1", "content_scripts": [{"matches": ["http://127.0.0.1/*"], "js": ["mark.js"]}]}`)
	s.Write("extension/mark.js", `document.body.append('extended')`)
	s.Write("init.js", "window.early = 'set'")
	s.Write("state.json", `{"cookies": [{"name": "login", "value": "ann", "domain": "127.0.0.1"}],
		"origins": [{"origin": "`+site.URL+`", "localStorage": [{"name": "k", "value": "v"}]}]}`)

	s.Fails(fault.FileError, "--state", "init.js", "open")
	s.Fails(fault.FileError, "--init-script", "absent.js", "open")
	testkit.Contains(t, s.OK("status"), "browser: not running")
	s.OK("open", site.URL, "--state", "state.json", "--init-script", "init.js", "--color-scheme", "dark", "--ignore-https-errors",
		"--extension", "extension", "--user-agent", "Tester/1", "--download-path", "saved", "--profile", "./profile")
	for name, test := range map[string]func(t *testing.T, s *testkit.Skeg){
		"state": func(t *testing.T, s *testkit.Skeg) {
			testkit.Contains(t, site.Requested("/").Header.Get("Cookie"), "login=ann")
			wantScript(t, s, "localStorage.k", "v")
			testkit.Lacks(t, s.OK("tab"), "[1]")
		},
		"init-script": func(t *testing.T, s *testkit.Skeg) {
			wantScript(t, s, "early", "set")
			site.Saw("frame set")
		},
		"color-scheme": func(t *testing.T, s *testkit.Skeg) {
			wantScript(t, s, "matchMedia('(prefers-color-scheme: dark)').matches", "true")
		},
		"extension": func(_ *testing.T, s *testkit.Skeg) { s.OK("wait", "--text", "extended") },
		"user-agent": func(t *testing.T, _ *testkit.Skeg) {
			testkit.Contains(t, site.Requested("/inner").UserAgent(), "Tester/1")
		},
		"download-path": func(t *testing.T, s *testkit.Skeg) {
			s.OK("click", "a")
			s.OK("wait", "--download")
			testkit.Contains(t, fileText(t, s.Path("saved/got.txt")), "content")
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, s.For(t)) })
	}
	untrusted := serveUntrusted(t)
	testkit.Contains(t, s.OK("open", untrusted), "Untrusted")
	testkit.Contains(t, s.Fails(fault.Refused, "get", "cdp-url").Error, "CDP_PORT")
	s.Fails(fault.Refused, "connect", fmt.Sprint(ports.Free(t)))
	s.OK("kill")
	s.Want("login=ann", "--profile", "./profile", "cookies")
	s.Fails(fault.Navigation, "open", untrusted)
	if _, err := os.Stat(s.Layout.Profile(false)); err == nil {
		t.Fatal("the usual profile was used")
	}
}

func TestTrafficGoesThroughTheProxyWithItsPassword(t *testing.T) {
	t.Parallel()
	s, site := testkit.Private(t), testkit.Serve(t, testkit.Pages{"/": "<title>Direct</title>"})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ann:p@ss")) {
			w.Header().Set("Proxy-Authenticate", "Basic realm=x")
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		fmt.Fprint(w, "<title>By proxy</title>")
	}))
	defer proxy.Close()
	address := strings.Replace(proxy.URL, "://", "://ann:p%40ss@", 1)
	testkit.Contains(t, s.OK("--proxy", address, "--proxy-bypass", "<-loopback>,localhost", "open", site.URL), "By proxy")
	testkit.Contains(t, s.OK("open", site.Other), "Direct")
}

func TestAttachingLeavesTheBrowserToItsOwner(t *testing.T) {
	t.Parallel()
	port := fmt.Sprint(ports.Free(t))
	owner, guest := testkit.Private(t, "CDP_PORT="+port), testkit.Private(t)
	site := owner.Open("<title>Owned</title>")
	address := owner.OK("get", "cdp-url")
	_, path, _ := strings.Cut(address, port)
	for _, dir := range []string{".config/google-chrome", "Library/Application Support/Google/Chrome"} {
		testkit.Must(t, os.MkdirAll(filepath.Join(guest.Home, dir), 0o700))
		testkit.Must(t, os.WriteFile(filepath.Join(guest.Home, dir, "DevToolsActivePort"), []byte(port+"\n"+path), 0o600))
	}
	for _, first := range [][]string{{"connect", port}, {"--auto-connect", "tab"}, {"--cdp", address, "--user-agent", "Guest/1", "--ignore-https-errors", "tab"}} {
		guest.OK("kill")
		guest.OK(first...)
		testkit.Contains(t, guest.OK("tab"), "Owned - "+site.URL)
	}
	testkit.Contains(t, guest.OK("open", serveUntrusted(t)), "Untrusted")
	wantScript(t, guest, "navigator.userAgent", "Guest/1")
	testkit.Contains(t, guest.OK("status"), "attached")
	guest.OK("kill")
	owner.Want("Owned", "get", "title")
}
