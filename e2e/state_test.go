package e2e

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// inOwnJar gives a test a tab whose cookies no other test sees.
func inOwnJar(t *testing.T) *testkit.Skeg {
	t.Helper()
	return testkit.New(t).WithEnv("SKEG_ISOLATED=1")
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(data)
}

func wantOwnerOnly(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	if testkit.Must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("%s has mode %s", path, info.Mode())
	}
}

func wantScript(t *testing.T, s *testkit.Skeg, script, want string) {
	t.Helper()
	if got := s.Eval(script); got != want {
		t.Fatalf("%s gave %s, want %s", script, got, want)
	}
}

func TestCookiesReachTheServerOfTheirJarAlone(t *testing.T) {
	t.Parallel()
	s, other := inOwnJar(t), inOwnJar(t)
	s.Fails(fault.BadArgument, "cookies", "set", "early", "1")
	site := s.Open("")
	s.OK("cookies", "set", "plain", "1")
	s.OK("cookies", "set", "strict", "2", "--httpOnly", "--same-site", "strict", "--expires", fmt.Sprint(time.Now().Unix()+600))
	s.OK("cookies", "set", "away", "3", "--url", site.Other)
	s.OK("cookies", "set", "deep", "4", "--domain", "127.0.0.1", "--path", "/deep")
	s.Fails(fault.BadArgument, "cookies", "set", "bad", "a;b")
	s.Fails(fault.BadArgument, "cookies", "set", "bad", "1", "--same-site", "None")
	s.OK("reload")
	if sent := site.Requested("/").Header.Get("Cookie"); sent != "plain=1; strict=2" {
		t.Fatalf("the server got %q", sent)
	}
	wantScript(t, s, "document.cookie", "plain=1")
	s.Want("deep=4\nplain=1\nstrict=2\naway=3", "cookies")
	s.Want("away=3", "cookies", "get", "--url", site.Other)

	other.OK("open", site.URL)
	other.Want("", "cookies")
	other.OK("cookies", "set", "mine", "5")
	s.OK("cookies", "clear")
	wantScript(t, s, "document.cookie", "")
	wantScript(t, other, "document.cookie", "mine=5")
}

func TestStorageIsThePages(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Fails(fault.Refused, "storage", "local")
	s.Open("")
	const odd = `"'); alert(1) </script> 日本`
	s.OK("storage", "local", "set", "__proto__", odd)
	s.OK("storage", "session", "set", "k", "brief")
	wantScript(t, s, "localStorage.getItem('__proto__') + sessionStorage.k", odd+"brief")
	s.Eval("localStorage.by = 'page'")
	s.Want("page", "storage", "local", "by")
	s.Want("__proto__: "+odd+"\nby: page", "storage", "local", "get")
	s.Want("k: brief", "storage", "session")
	testkit.Contains(t, string(s.JSON("storage", "session", "get", "by").Data), `"value":null`)
	s.OK("storage", "session", "clear")
	wantScript(t, s, "[localStorage.length, sessionStorage.length]", "[2,0]")
	s.OK("storage", "local", "clear")
	wantScript(t, s, "localStorage.length", "0")
}

func TestStateMovesALoginToAnotherJar(t *testing.T) {
	t.Parallel()
	s, heir := inOwnJar(t), inOwnJar(t)
	site := s.Open("")
	s.Eval("document.cookie = 'login=ann'; localStorage.token = 'first'")
	s.OK("open", site.Other)
	s.Eval("localStorage.token = 'second'")
	path := s.Write("state.json", "an earlier file")
	testkit.Must(t, os.Chmod(path, 0o644))
	testkit.Contains(t, s.OK("state", "save", "state.json"), "1 cookie and the storage of 2 origins")
	wantOwnerOnly(t, path)

	heir.OK("state", "load", heir.Write("edited.json", "\ufeff"+strings.ReplaceAll(fileText(t, path), "\n", "\r\n")))
	if asked := len(site.Requests("/")); asked != 2 {
		t.Fatalf("saving and loading asked the server: %d requests", asked)
	}
	heir.OK("open", site.URL)
	wantScript(t, heir, "document.cookie + ' ' + localStorage.token", "login=ann first")
	heir.OK("open", site.Other)
	wantScript(t, heir, "document.cookie + ' ' + localStorage.token", " second")
}

func TestABrokenStateChangesNothing(t *testing.T) {
	t.Parallel()
	s := inOwnJar(t)
	site := s.Open("")
	const good = `{"name": "a", "value": "1", "domain": "127.0.0.1"}`
	stored := `"origins": [{"origin": "` + site.URL + `", "localStorage": [{"name": "k", "value": "v"}]}]`
	for content, cause := range map[string]string{
		`{"cookies": [` + good + `, {"name": "b", "value": "2"}], ` + stored + `}`:                                  "cookie 2 (b) needs a domain",
		`{"cookies": [` + good + `, {"name": "__Host-b", "value": "2", "domain": ".a.localhost"}], ` + stored + `}`: "malformed",
		`{"cookies": [` + good + `], "origins": [{"origin": "nowhere"}]}`:                                           `"nowhere" is not`,
		`{"cookies": [` + good + "],\n" + stored:                                                                    "line 2",
		`{"name": "package"}`:                                                                                       "neither",
	} {
		testkit.Contains(t, s.JSON("state", "load", s.Write("broken.json", content)).Error, cause)
		wantScript(t, s, "document.cookie + localStorage.length", "0")
	}
	s.Fails(fault.FileError, "state", "load", "absent.json")
	loaded := s.JSON("state", "load", s.Write("editor.json", `[
		{"name": "kept", "value": "1", "domain": "127.0.0.1", "sameSite": "no_restriction", "expirationDate": 99999999999.5},
		{"name": "old", "value": "1", "domain": "127.0.0.1", "sameSite": null, "expirationDate": 1000}]`))
	testkit.Contains(t, strings.Join(loaded.Notes, "\n"), "1 cookie had expired")
	wantScript(t, s, "document.cookie", "kept=1")
}
