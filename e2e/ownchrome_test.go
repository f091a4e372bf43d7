package e2e

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// How far the buttons of Chrome's question lie from its lower right corner.
var allowButton, cancelButton = image.Pt(55, 38), image.Pt(150, 38)

// startOwnChrome starts a browser as a person would, in its usual directory and with the switch at chrome://inspect on.
func startOwnChrome(t *testing.T, s *testkit.Skeg, display, address string) (port string) {
	t.Helper()
	port = fmt.Sprint(ports.Free(t))
	profile := filepath.Join(s.Home, ".config", "chromium")
	testkit.Must(t, os.MkdirAll(filepath.Join(profile, "Default"), 0o700))
	for name, content := range map[string]string{
		"Local State":         `{"devtools": {"remote_debugging": {"user-enabled": true}}}`,
		"DevToolsActivePort":  port + "\n/devtools/browser/earlier", // Chrome takes the port that it had before
		"Default/Preferences": fmt.Sprintf(`{"download": {"default_directory": %q}}`, s.Dir),
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(profile, name), []byte(content), 0o600))
	}
	chrome := exec.Command(testkit.Browser(t), "--user-data-dir="+profile, "--no-sandbox", "--no-first-run", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage", address)
	chrome.Env = append(s.Env(), "DISPLAY="+display)
	testkit.Must(t, chrome.Start())
	t.Cleanup(func() { _, _ = chrome.Process.Signal(syscall.SIGTERM), chrome.Wait() })
	testkit.Eventually(t, "Chrome has opened its port", func() bool {
		noted, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")) // it may be being written
		return strings.HasPrefix(string(noted), port+"\n/") && !strings.HasSuffix(string(noted), "earlier")
	})
	return port
}

// Chrome's question ignores a press within 500 ms of its showing or of the press before, so a run of quick ones never counts.
const betweenPresses = 750 * time.Millisecond

// answer presses a button of Chrome's question until that has gone.
func (s seat) answer(button image.Point) {
	s.t.Helper()
	testkit.Eventually(s.t, "Chrome asks", func() bool { return !s.modal().Empty() })
	pressed := time.Now()
	testkit.Eventually(s.t, "the question has gone", func() bool {
		box := s.modal()
		if !box.Empty() && time.Since(pressed) > betweenPresses {
			s.click(box.Max.Sub(button))
			pressed = time.Now()
		}
		return box.Empty()
	})
}

func TestOnesOwnChrome(t *testing.T) {
	t.Parallel()
	display := startScreen(t)
	s, person := testkit.Private(t), sitAt(t, display)
	site := testkit.Serve(t, testkit.Pages{
		"/mine": `<title>Mine</title><a href=/file?mine.txt></a><script>document.cookie = 'user=ann'; note('mine');
			document.onvisibilitychange = () => note(document.visibilityState);
			fetch('/later').then(() => { document.links[0].click(); })</script>`,
		"/":      `<script>document.title = document.cookie</script><a href=/file?skegs.txt>File</a><button onclick="window.open('/popup')">Pop</button>`,
		"/popup": `<title>Popup</title>`,
	})
	later := make(chan struct{})
	site.Handle("/later", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		select {
		case <-later:
		case <-r.Context().Done():
		}
	})
	site.Handle("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.URL.RawQuery)
		_, _ = io.WriteString(w, "content") // the test looks for the file
	})
	port := startOwnChrome(t, s, display, site.URL+"/mine")
	site.Saw("mine")

	t.Run("a refusal", func(t *testing.T) {
		s := s.For(t)
		defer s.OK("kill")
		waiting := inBackground(s, "--cdp", port, "open", site.URL)
		sitAt(t, display).answer(cancelButton)
		testkit.Contains(t, (<-waiting).Stderr, "press Allow in Chrome", "remote debugging was refused in Chrome")
		s.Fails(fault.Refused, "--cdp", port, "open", site.URL)
	})
	t.Run("doctor", func(t *testing.T) {
		testkit.Contains(t, s.For(t).OK("--auto-connect", "doctor"), "your own Chrome: remote debugging is on")
	})
	if !person.modal().Empty() {
		t.Fatal("Chrome asks again")
	}

	// The question that one command has given up on serves the next.
	testkit.Contains(t, s.Fails(fault.NoBrowser, "--auto-connect", "--timeout", "500", "open", site.URL).Error, "nobody has answered")
	person.answer(allowButton)
	testkit.Contains(t, s.OK("--auto-connect", "open", site.URL), "user=ann")
	theirs := func() string {
		return regexp.MustCompile(`Mine - \S+ \((t\d+)`).FindStringSubmatch(s.OK("tab"))[1]
	}
	testkit.Contains(t, s.OK("tab"), "the user's own")
	site.Saw("hidden") // a page that skeg has a session in believes that it is in front, and has its dialogs answered
	s.OK("screenshot", "page.png")
	s.Fails(fault.Refused, "cookies", "clear")

	t.Run("downloads", func(t *testing.T) {
		s := s.For(t)
		later <- struct{}{}
		testkit.Eventually(t, "the person's download is where they keep theirs", func() bool { _, err := os.Stat(s.Path("mine.txt")); return err == nil })
		s.OK("download", "a", "kept.txt")
		content, err := os.ReadFile(s.Path("kept.txt"))
		testkit.Must(t, err)
		testkit.Contains(t, string(content), "content")
	})
	t.Run("a tab that is lent is given back", func(t *testing.T) {
		guest := s.For(t).WithTab("guest")
		guest.OK("tab", theirs())
		guest.Want("Mine", "get", "title")
		if code := callAs(guest, "mcp", config.Guards{}, "face-leave", "{}"); code != "" {
			t.Fatal(code)
		}
		testkit.Contains(t, s.For(t).OK("tab"), "Mine - ")
	})
	t.Run("a popup of skeg's tab is skeg's", func(t *testing.T) {
		s := s.For(t)
		s.OK("tab", "0")
		testkit.Contains(t, s.OK("click", "button"), "/popup")
	})
}
