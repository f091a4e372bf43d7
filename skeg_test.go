package skeg_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"skeg"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func open(t *testing.T, tab *skeg.Tab, url string) skeg.Effect {
	t.Helper()
	effect, err := tab.Open(t.Context(), url)
	testkit.Must(t, err)
	return effect
}

func eval(t *testing.T, tab *skeg.Tab, script string) (value string) {
	t.Helper()
	testkit.Must(t, tab.Eval(t.Context(), script, &value))
	return value
}

func TestLaunch(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	site := testkit.Serve(t, testkit.Pages{"/": `<title>Order</title><form action=/sent><input name=q aria-label=Item>
		<select name=size aria-label=Size><option>S<option value=l>Large</select></form>`})
	site.Handle("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, port := t.Context(), strconv.Itoa(ports.Free(t))
	options := skeg.Options{Profile: t.TempDir(), ExecutablePath: testkit.Browser(t)}
	browser, err := skeg.Launch(ctx, options)
	testkit.Must(t, err)
	defer browser.Close()
	tab := browser.Tab("order")
	if to := open(t, tab, site.URL).Navigation; to == nil || to.Title != "Order" || to.Status != 200 {
		t.Errorf("opened %+v", to)
	}
	eval(t, tab, `document.cookie = 'login=kept; max-age=3600'`)

	shot, err := tab.Snapshot(ctx)
	testkit.Must(t, err)
	_, err = tab.Select(ctx, shot.Elements[1].Ref, "Large")
	testkit.Must(t, err)
	_, err = tab.Fill(ctx, shot.Elements[0].Ref, "--rope")
	testkit.Must(t, err)
	effect, err := tab.Press(ctx, "Enter")
	testkit.Must(t, err)
	if query := site.Requested("/sent").URL.RawQuery; query != "q=--rope&size=l" || effect.Navigation.Status != 404 {
		t.Errorf("sent %s: %s", query, effect)
	}
	_, err = tab.Click(ctx, shot.Elements[0].Ref)
	if failure, ok := errors.AsType[*skeg.Error](err); !ok || !errors.Is(err, skeg.ErrStaleRef) || failure.Next == "" || failure.Acted {
		t.Errorf("a stale ref gave %#v", err)
	}

	waiting, cancel := context.WithCancel(ctx)
	go func() { site.Requested("/hang"); cancel() }()
	if _, err := tab.Open(waiting, site.URL+"/hang"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled command gave %v", err)
	}
	limited, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	if _, err := tab.Click(limited, "#never"); !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, skeg.ErrTimeout) {
		t.Errorf("a deadline gave %v", err)
	}
	if _, err := tab.Run(ctx, "kill"); err == nil {
		t.Error("a command for people ran")
	}
	testkit.Must(t, browser.Close())
	if _, err := tab.Snapshot(ctx); !errors.Is(err, skeg.Code(fault.BrowserGone)) {
		t.Errorf("a closed browser gave %v", err)
	}

	// The profile keeps the login, and a second program can attach to the browser without ending it.
	options.Args = []string{"--remote-debugging-port=" + port}
	browser, err = skeg.Launch(ctx, options)
	testkit.Must(t, err)
	defer browser.Close()
	var attached *skeg.Browser
	testkit.Eventually(t, "the port is open", func() bool {
		attached, err = skeg.Attach(ctx, port)
		return err == nil
	})
	open(t, attached.Tab(""), site.URL)
	if cookie := eval(t, attached.Tab(""), "document.cookie"); cookie != "login=kept" {
		t.Errorf("the cookies are %q", cookie)
	}
	testkit.Must(t, attached.Close())
	tabs, err := browser.Tab("").Run(ctx, "tab")
	testkit.Must(t, err)
	testkit.Contains(t, tabs.Text, "Order")
}

func TestConnect(t *testing.T) {
	s := testkit.Private(t)
	for _, entry := range s.Env() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "SKEG_") || strings.HasPrefix(name, "AGENT_BROWSER_") || name == "HOME" {
			t.Setenv(name, value)
		}
	}
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	if _, err := skeg.Connect(t.Context()); !errors.Is(err, skeg.Code(fault.Daemon)) {
		t.Errorf("with no daemon and no command: %v", err)
	}
	t.Setenv("PATH", filepath.Dir(s.Binary)+string(os.PathListSeparator)+path)
	browser, err := skeg.Connect(t.Context())
	testkit.Must(t, err)
	open(t, browser.Tab("shared"), testkit.Serve(t, testkit.Pages{"/": "<title>From Go</title>"}).URL)
	testkit.Must(t, browser.Close())
	s.WithTab("shared").Want("From Go", "get", "title")
}

func TestCodesExist(t *testing.T) {
	for _, code := range []skeg.Code{
		skeg.ErrNotFound, skeg.ErrAmbiguous, skeg.ErrStaleRef, skeg.ErrNotVisible, skeg.ErrCovered,
		skeg.ErrDisabled, skeg.ErrNavigation, skeg.ErrDialogOpen, skeg.ErrTimeout, skeg.ErrNoBrowser,
	} {
		if !slices.ContainsFunc(fault.Catalog, func(info fault.Info) bool { return string(info.Code) == string(code) }) {
			t.Errorf("the engine has no code %s", code)
		}
	}
	if _, err := skeg.Launch(t.Context(), skeg.Options{ExecutablePath: filepath.Join(t.TempDir(), "absent")}); !errors.Is(err, skeg.ErrNoBrowser) {
		t.Errorf("a missing browser gave %v", err)
	}
}
