//go:build unix

package chrome

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/testkit/ports"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, phrase string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error()+" "+fault.From(err).Next, phrase) {
		t.Fatalf("got %v, want %s with %q", err, code, phrase)
	}
}

func freshLayout(t *testing.T) config.Layout {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	return config.Layout{Base: t.TempDir()}
}

// browserLayout is for a test that starts a real browser. It skips as testkit.Browser does, which imports this package.
func browserLayout(t *testing.T) config.Layout {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped under -short, because it needs a browser")
	}
	return freshLayout(t)
}

func start(t *testing.T, settings config.Launch, layout config.Layout) *Instance {
	t.Helper()
	in, err := Start(t.Context(), settings, layout)
	must(t, err)
	t.Cleanup(func() { stop(t, in) })
	return in
}

func stop(t *testing.T, in *Instance) {
	t.Helper()
	must(t, in.Transport.Close())
	must(t, in.Wait(context.Background()))
}

// ask returns the JSON of a call's result.
func ask(t *testing.T, in *Instance, method, params string) string {
	t.Helper()
	must(t, in.Transport.Write(fmt.Appendf(nil, `{"id":1,"method":%q,"params":%s}`, method, params)))
	for {
		data, err := in.Transport.Read()
		must(t, err)
		var reply struct {
			ID     int
			Result json.RawMessage
		}
		must(t, json.Unmarshal(data, &reply))
		if reply.ID == 1 && reply.Result == nil {
			t.Fatalf("%s: %s", method, data)
		} else if reply.ID == 1 {
			return string(reply.Result)
		}
	}
}

// open opens a page that reports the value of a script.
func open(t *testing.T, in *Instance, script string) (target, report string) {
	t.Helper()
	reports := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/report" {
			reports <- r.FormValue("v")
		}
		fmt.Fprintf(w, `<!doctype html><script>onload=()=>fetch('/report?v='+encodeURIComponent(%s))</script>`, script)
	}))
	defer site.Close()
	return ask(t, in, "Target.createTarget", fmt.Sprintf(`{"url":%q}`, site.URL)), <-reports
}

// visit opens such a page as the only one, and closes it again.
func visit(t *testing.T, in *Instance, script string) string {
	t.Helper()
	target, report := open(t, in, script)
	if targets := ask(t, in, "Target.getTargets", "{}"); strings.Count(targets, `"type":"page"`) != 1 {
		t.Errorf("an old tab came back: %s", targets)
	}
	ask(t, in, "Target.closeTarget", target)
	for strings.Contains(ask(t, in, "Target.getTargets", "{}"), `"type":"page"`) && !t.Failed() {
		runtime.Gosched()
	}
	return report
}

func script(t *testing.T, body string) string {
	name := filepath.Join(t.TempDir(), "browser")
	must(t, os.WriteFile(name, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return name
}

func TestLaunchIsQuietAndKeepsSessionCookies(t *testing.T) {
	layout := browserLayout(t)
	long := filepath.Join(t.TempDir(), strings.Repeat("t", 110))
	must(t, os.Mkdir(long, 0o700))
	t.Setenv("TMPDIR", long)

	in := start(t, config.Launch{UserAgent: "Tester"}, layout)
	if *in.Settings.Headed || !slices.Equal(in.Notes, []string{"no display: running headless"}) || in.ProfileDir != layout.Profile(false) {
		t.Fatalf("without a display: %+v", in)
	}
	if got := visit(t, in, `[navigator.webdriver,navigator.userAgent,document.cookie='s=1']`); got != "false,Tester,s=1" {
		t.Errorf("the page saw %s", got)
	}
	if got := visit(t, in, "document.cookie"); got != "s=1" {
		t.Errorf("after its last tab closed, the browser has the cookies %q", got)
	}
	_, err := Start(t.Context(), config.Launch{}, layout)
	wantFault(t, err, fault.ProfileInUse, "another skeg")
	stop(t, in)

	in = start(t, config.Launch{}, layout)
	if targets := ask(t, in, "Target.getTargets", "{}"); strings.Contains(targets, `"type":"page"`) {
		t.Errorf("the browser starts with tabs: %s", targets)
	}
	if got := visit(t, in, "document.cookie"); got != "s=1" {
		t.Errorf("after a restart the cookies are %q", got)
	}
}

func TestHeaded(t *testing.T) {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip(err)
	}
	layout := browserLayout(t)
	t.Setenv("DISPLAY", "not a display")
	_, err := Start(t.Context(), config.Launch{}, layout)
	wantFault(t, err, fault.NoBrowser, "--headed false")

	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	out, err := screen.StdoutPipe()
	must(t, err)
	must(t, screen.Start())
	t.Cleanup(func() {
		must(t, screen.Process.Signal(syscall.SIGTERM))
		_ = screen.Wait()
	})
	var display int
	_, err = fmt.Fscan(out, &display)
	must(t, err)
	t.Setenv("DISPLAY", fmt.Sprint(":", display))

	in := start(t, config.Launch{}, layout)
	if !*in.Settings.Headed || in.ProfileDir != layout.Profile(true) || len(in.Notes) > 0 {
		t.Fatalf("with a display: %+v", in)
	}
	if got := visit(t, in, `[navigator.webdriver,/Headless/.test(navigator.userAgent),document.cookie='s=1']`); got != "false,false,s=1" {
		t.Errorf("the page saw %s", got)
	}
	if got := visit(t, in, "document.cookie"); got != "s=1" {
		t.Errorf("after its last window closed, the browser has the cookies %q", got)
	}
	open(t, in, "'left open'")
	stop(t, in)
	in = start(t, config.Launch{}, layout)
	if got := visit(t, in, "document.cookie"); got != "s=1" {
		t.Errorf("after a restart the cookies are %q", got)
	}
}

func TestLocks(t *testing.T) {
	layout := browserLayout(t)
	dir := layout.Profile(false)
	lock := filepath.Join(dir, chromeLock)
	in := start(t, config.Launch{}, layout)

	// Without skeg's own marks, this is a browser that someone else started.
	must(t, os.Remove(filepath.Join(dir, skegLock)))
	must(t, os.Remove(filepath.Join(dir, skegOwner)))
	_, err := Start(t.Context(), config.Launch{}, layout)
	wantFault(t, err, fault.ProfileInUse, strconv.Itoa(in.PID))
	if !InspectLock(t.Context(), dir).Live {
		t.Fatal("the live lock is gone")
	}

	must(t, syscall.Kill(-in.PID, syscall.SIGKILL))
	stop(t, in)
	if left := InspectLock(t.Context(), dir); left.Holder == "" || left.Live {
		t.Fatalf("after kill -9 the lock is %+v", left)
	}
	stop(t, start(t, config.Launch{}, layout))

	must(t, os.RemoveAll(lock))
	must(t, os.Symlink("other-host-77", lock))
	_, err = Start(t.Context(), config.Launch{}, layout)
	wantFault(t, err, fault.ProfileInUse, "doctor --fix")

	// The same lock, left by skeg itself in an earlier container.
	must(t, os.WriteFile(filepath.Join(dir, skegOwner), []byte("other-host-77"), 0o600))
	start(t, config.Launch{}, layout)
}

func TestFailedStartsNameTheirCause(t *testing.T) {
	layout := freshLayout(t)
	for _, c := range []struct {
		settings config.Launch
		code     fault.Code
		phrase   string
	}{
		{config.Launch{ExecutablePath: "/no/such/browser"}, fault.NoBrowser, "/no/such/browser is missing"},
		{config.Launch{Channel: "bundled"}, fault.NoBrowser, "skeg install"},
		{config.Launch{ExecutablePath: script(t, "echo 'error while loading shared libraries: libnss3.so' >&2; exit 127")}, fault.NoBrowser, "libnss3.so skeg install --with-deps"},
		{config.Launch{ExecutablePath: script(t, "echo 'Opening in existing browser session.'")}, fault.ProfileInUse, "another browser"},
		{config.Launch{ExecutablePath: script(t, "exit 21")}, fault.ProfileInUse, "another browser"},
		{config.Launch{Extensions: []string{t.TempDir()}}, fault.FileError, "manifest.json"},
		{config.Launch{Profile: filepath.Join(script(t, ""), "below-a-file")}, fault.FileError, "not a directory"},
		{config.Launch{CDP: "ftp://127.0.0.1"}, fault.BadArgument, "--cdp 9222"},
	} {
		_, err := Start(t.Context(), c.settings, layout)
		wantFault(t, err, c.code, c.phrase)
	}
}

func TestASilentBrowserIsKilledWhenTheContextEnds(t *testing.T) {
	layout := freshLayout(t)
	started := filepath.Join(t.TempDir(), "started")
	must(t, syscall.Mkfifo(started, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	var pid []byte
	go func() {
		pid, _ = os.ReadFile(started)
		cancel()
	}()
	_, err := Start(ctx, config.Launch{ExecutablePath: script(t, "echo stuck >&2; printf $$ >"+started+"; exec sleep 600")}, layout)
	wantFault(t, err, fault.NoBrowser, "did not answer in time: stuck")
	if id, _ := strconv.Atoi(string(pid)); id == 0 || syscall.Kill(id, 0) == nil {
		t.Errorf("process %q is still there", pid)
	}
}

func TestExtensionsAndTheFormerProfile(t *testing.T) {
	layout := browserLayout(t)
	layout.Runtime = t.TempDir()
	former := filepath.Join(layout.FormerProfile(false), "Default")
	must(t, os.MkdirAll(former, 0o700))
	must(t, os.WriteFile(filepath.Join(former, "Mark"), []byte("kept"), 0o600))
	extension := t.TempDir()
	must(t, os.WriteFile(filepath.Join(extension, "manifest.json"), []byte(`{"manifest_version":3,"name":"x","version":"1",
		"content_scripts":[{"matches":["<all_urls>"],"js":["x.js"],"run_at":"document_end"}]}`), 0o600))
	must(t, os.WriteFile(filepath.Join(extension, "x.js"), []byte(`document.title='extended'`), 0o600))

	in := start(t, config.Launch{Extensions: []string{extension}}, layout)
	if got := visit(t, in, "document.title"); got != "extended" {
		t.Errorf("the title is %q", got)
	}
	if mark, _ := os.ReadFile(filepath.Join(layout.Base, "headless-profile/main/Default/Mark")); string(mark) != "kept" {
		t.Error("the former profile was not copied")
	}
}

func TestAttach(t *testing.T) {
	layout := browserLayout(t)
	port := ports.Free(t)
	_, err := Start(t.Context(), config.Launch{CDP: fmt.Sprintf("ws://ann:secret@127.0.0.1:%d/?token=secret", port)}, layout)
	wantFault(t, err, fault.NoBrowser, "refused")
	if strings.Contains(err.Error(), "secret") {
		t.Errorf("the error shows the credentials: %v", err)
	}
	_, err = attachToAny(t.Context(), []string{strconv.Itoa(port)}, config.Launch{})
	wantFault(t, err, fault.NoBrowser, "chrome://inspect")

	own := start(t, config.Launch{DebugPort: port}, layout)
	address, err := url.Parse(own.DebugURL)
	must(t, err)
	if own.Attached || address.Port() != strconv.Itoa(port) {
		t.Fatalf("with a free port: %+v", own)
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address.Host})
	forward.Transport = httpClient().Transport
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "p@ss" || r.URL.RawQuery != "token=1" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.URL.RawQuery = ""
		forward.ServeHTTP(w, r)
	}))
	defer gate.Close()
	gated := "ann:p%40ss@" + gate.Listener.Addr().String()
	must(t, os.MkdirAll(everydayDirs()[0], 0o700))
	must(t, os.WriteFile(filepath.Join(everydayDirs()[0], "DevToolsActivePort"), fmt.Appendf(nil, "%d\n%s", port, address.Path), 0o600))

	for _, settings := range []config.Launch{
		{CDP: strconv.Itoa(port)}, {CDP: "localhost:" + address.Port()}, {CDP: "http://" + address.Host + "/"}, {CDP: own.DebugURL},
		{CDP: "http://" + gated + "?token=1"}, {CDP: "ws://" + gated + address.Path + "?token=1"}, {DebugPort: port}, {AutoConnect: true},
	} {
		in := start(t, settings, layout)
		if !in.Attached || !strings.Contains(in.DebugURL, address.Path) || !strings.Contains(ask(t, in, "Browser.getVersion", "{}"), "Chrome/") {
			t.Errorf("%+v gave %+v", settings, in)
		}
		stop(t, in)
	}
	_, err = Start(t.Context(), config.Launch{CDP: gate.URL}, layout)
	wantFault(t, err, fault.NoBrowser, "401")
	ask(t, own, "Browser.getVersion", "{}")
}

func TestAPortThatOpensLateIsAwaited(t *testing.T) {
	address := fmt.Sprint("127.0.0.1:", ports.Free(t))
	late := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"webSocketDebuggerUrl": "ws://localhost/late"}`)
	}))
	must(t, late.Listener.Close())
	defer late.Close()
	openOnRefusal := &httptrace.ClientTrace{ConnectDone: func(_, _ string, refusal error) {
		if refusal == nil {
			return
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			t.Error(err)
			return
		}
		late.Listener = listener
		late.Start()
	}}
	at, err := parseEndpoint(address)
	must(t, err)
	at, err = at.discoverOnceOpen(httptrace.WithClientTrace(t.Context(), openOnRefusal))
	must(t, err)
	if at.url.String() != "ws://"+address+"/late" {
		t.Errorf("found %s", at.url)
	}
}

func TestPreferencesKeepWhatThePersonChose(t *testing.T) {
	got := withDefault([]byte(`{"a":{"big":12345678901234567890}}`), "a.b", "false")
	if string(got) != `{"a":{"b":false,"big":12345678901234567890}}` {
		t.Errorf("got %s", got)
	}
	for _, object := range []string{`{"a":{"b":true}}`, `{"a":null}`, `{broken`} {
		if got := withDefault([]byte(object), "a.b", "false"); got != nil {
			t.Errorf("%s became %s", object, got)
		}
	}
}

func TestCommandLine(t *testing.T) {
	line := strings.Join(commandLine(config.Launch{Headed: new(true), Proxy: "http://ann:secret@proxy:80", Args: []string{"--enable-features=Mine"}}, "p"), " ")
	for _, want := range []string{"--enable-features=CDPScreenshotNewSurface,Mine ", "--proxy-server=http://proxy:80"} {
		if !strings.Contains(line, want) {
			t.Errorf("no %q in %s", want, line)
		}
	}
	if strings.Count(line, "--disable-features") != 1 || strings.Contains(line, "--headless") {
		t.Error(line)
	}
}

func TestEveryChannelHasAProduct(t *testing.T) {
	var channels []string
	for _, p := range products() {
		channels = append(channels, p.channel)
	}
	if !slices.Equal(slices.Sorted(slices.Values(channels)), slices.Sorted(slices.Values(config.Channels))) {
		t.Errorf("products are %v, channels are %v", channels, config.Channels)
	}
}
