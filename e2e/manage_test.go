//go:build unix

package e2e

import (
	"archive/zip"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/testkit"
)

func TestManageStartsNoDaemon(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	s.Want("main", "session")
	s.Want("No active sessions", "session", "list")
	s.Want(`{"success":true,"data":{"sessions":[]},"error":null}`, "session", "list", "--json")
	testkit.Contains(t, s.OK("status"), "No daemon is running")
	testkit.Contains(t, s.OK("--help"), "snapshot", "kill")
	testkit.Contains(t, s.Run("kill").Stderr, "No running daemons found")
	s.Fails(fault.MissingArguments, "click")
	s.Fails(fault.Unsupported, "record", "restart")
	s.Fails(fault.BadArgument, "--cdp", "70000", "get", "url")
	for _, alias := range []string{"close", "quit", "exit"} {
		testkit.Contains(t, s.Fails(fault.Refused, alias).Error, "Cannot close browser via CLI.")
	}
	if _, err := os.Stat(s.Layout.Base); err == nil {
		t.Error("something was started")
	}
}

func TestManageARunningDaemon(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	pid := startBareDaemon(t, s)
	s.Want("Active sessions:\n→ main", "session", "list")
	testkit.Contains(t, s.OK("status"), fmt.Sprint("process ", pid))
	s.Fails(fault.Refused, "close")
	testkit.Contains(t, s.Run("close", "--all").Stderr, "✓ Killed 1")
	wantNoDaemonFiles(t, s)
	if _, err := os.Stat(s.Layout.Profile(false)); err == nil {
		t.Error("a browser was started")
	}
}

func TestManageBatch(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<input id=a><button onclick="note(a.value)">Go</button>`)
	out := s.Run("batch", "fill #a 'one two'", "click @e9999", "click button")
	if site.Saw("one two"); out.Exit != 1 {
		t.Error(out)
	}
	s.WithStdin(`[["click","@e9999"],["fill","#a","never"]]`).Run("batch", "--bail")
	s.Want("one two", "batch", "get value #a")
}

func TestManageSkillUnderAnotherName(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	link := s.Path("agent-browser-session")
	testkit.Must(t, os.Symlink(s.Binary, link))
	s.Binary = link
	path := filepath.Join(s.Dir, ".claude/skills/agent-browser-session/SKILL.md")
	testkit.Contains(t, s.WithEnv("HOME="+s.Dir).Run("install-skills").Stderr, "✓ Installed skill to "+path)
	skill, err := os.ReadFile(path)
	testkit.Must(t, err)
	testkit.Contains(t, string(skill), "---\nname: agent-browser-session\n", "allowed-tools: Bash(agent-browser-session:*)")
	s.Want(strings.TrimSpace(string(skill)), "skills", "get", "core")
	reference, err := os.ReadFile(filepath.Join(filepath.Dir(path), "reference.md"))
	testkit.Must(t, err)
	testkit.Contains(t, string(reference), "`agent-browser-session snapshot")

	site := testkit.Serve(t, testkit.Pages{"/signup": `<h1>Join</h1><input aria-label=Email id=email>
		<button onclick="note(email.value); document.body.append('Welcome')">Sign up</button>`})
	for _, example := range regexp.MustCompile(`(?m)^agent-browser-session (.*)`).FindAllStringSubmatch(string(skill), -1) {
		words, err := grammar.Split(strings.ReplaceAll(example[1], "example.com/", site.URL+"/"))
		testkit.Must(t, err)
		s.OK(words...)
	}
	site.Saw("ann@example.com")
}

func TestManageDoctor(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	lock := filepath.Join(s.Layout.Profile(false), "SingletonLock")
	testkit.Must(t, os.MkdirAll(filepath.Dir(lock), 0o700))
	testkit.Must(t, os.Symlink("another-host-7", lock))
	testkit.Contains(t, s.Fails(fault.ProfileInUse, "get", "url").Next, "skeg doctor --fix")

	report := s.Fails(fault.ProfileInUse, "doctor", "--executable-path", "/no/such/browser")
	testkit.Contains(t, string(report.Data), "another-host-7", "/no/such/browser is missing")
	testkit.Contains(t, s.OK("doctor", "--fix"), "✓ daemon: running", "removed the lock", "✓ start: the browser answered")
	s.Want("2", "eval", "1+1")
}

func TestManageInstall(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the stand-in has a build for linux64 only")
	}
	site := testkit.Serve(t, nil)
	s := testkit.Private(t, "SKEG_INSTALL_URL="+site.URL+"/index.json", "AGENT_BROWSER_EXECUTABLE_PATH=")
	site.Handle("/index.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"channels":{"Stable":{"version":"150.0.1.2","downloads":{"chrome":[{"platform":"linux64","url":"%s/chrome.zip"}]}}}}`, site.URL)
	})
	browser := fmt.Sprintf("#!/bin/sh\ntouch '%s'\nexec '%s' \"$@\"\n", s.Path("bundled-ran"), testkit.Browser(t))
	site.Handle("/chrome.zip", func(w http.ResponseWriter, r *http.Request) {
		if len(site.Requests("/chrome.zip")) == 1 {
			<-r.Context().Done()
			return
		}
		archive, header := zip.NewWriter(w), &zip.FileHeader{Name: "chrome-linux64/chrome"}
		header.SetMode(0o755)
		entry, _ := archive.CreateHeader(header)
		fmt.Fprint(entry, browser)
		_ = archive.Close()
	})

	interrupted := s.Command(t.Context(), "install")
	testkit.Must(t, interrupted.Start())
	site.Requested("/chrome.zip")
	testkit.Must(t, interrupted.Process.Signal(os.Interrupt))
	if interrupted.Wait() == nil {
		t.Error("an interrupted install succeeded")
	}
	testkit.Contains(t, s.Fails(fault.NoBrowser, "--bundled", "get", "url").Next, "skeg install")

	// Only these stand-ins are on the PATH, so no real package manager can run.
	testkit.Must(t, os.WriteFile(s.Path("apt-get"), []byte("#!/bin/sh\necho \"stand-in $1\""), 0o700))
	testkit.Must(t, os.WriteFile(s.Path("sudo"), []byte("#!/bin/sh\nexec \"$@\""), 0o700))
	out := s.WithEnv("PATH="+s.Dir).Run("install", "-d")
	testkit.Contains(t, out.String(), "exit 0", "✓ Installed Chrome for Testing 150.0.1.2", "stand-in update", "stand-in satisfy", "100%")
	testkit.Contains(t, s.OK("install"), "already installed")
	s.Want("2", "--bundled", "eval", "1+1")
	_, err := os.Stat(s.Path("bundled-ran"))
	testkit.Must(t, err)
}

func TestManageCompletion(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	testkit.Contains(t, s.OK("completion", "bash"), "_skeg_complete")
	for shell, script := range map[string]string{
		"bash": `eval "$(skeg completion bash)"; COMP_WORDS=(skeg session li); COMP_CWORD=2; _skeg_complete; echo "${COMPREPLY[@]}"`,
		"zsh": `compdef() { :; }; compadd() { print -l ${(P)2}; }; eval "$(skeg completion zsh)"
			words=(skeg session li); CURRENT=3; _skeg_complete`,
		"fish": `skeg completion fish | source; complete -C 'skeg session li'`,
	} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			cmd := exec.Command(shell, "-c", script)
			cmd.Dir, cmd.Env = s.Dir, append(s.Env(), "PATH="+filepath.Dir(s.Binary)+":"+os.Getenv("PATH"))
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != "list\n" {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
}
