package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/fault"
)

// Skeg runs commands for one test. Its With methods return changed copies.
type Skeg struct {
	T testing.TB
	// Tab is the tab name that commands use, and is empty for the default one.
	Tab string
	// Dir is the working directory, and Home the value of HOME.
	Dir, Home string
	Layout    config.Layout
	Binary    string
	env       []string
	stdin     string
}

var lastTab atomic.Int64

// New gives the test a tab name of its own, and closes that tab at the end. No other test uses the daemon meanwhile,
// but later ones do: a test that changes cookies or browser-wide settings needs [Private].
func New(t testing.TB) *Skeg {
	t.Helper()
	h := borrow(t)
	s := h.skeg(t)
	// So that every test, the first too, meets a running browser, and its own tab is not the last, which cannot be closed.
	h.started.Do(func() { s.WithTab("first").OK("open") })
	return s.NewTab()
}

// Private gives the test a home and a daemon of its own. env holds NAME=value entries.
func Private(t testing.TB, env ...string) *Skeg {
	t.Helper()
	return private(t, Browser(t), Binary(t)).WithEnv(env...)
}

// Browserless is [Private] for a test that starts no browser, and so runs under -short too.
func Browserless(t testing.TB, env ...string) *Skeg {
	t.Helper()
	return private(t, filepath.Join(scratch, "no-browser"), Binary(t)).WithEnv(env...)
}

// Plain is [Private] without the race detector, which takes a minute over tens of megabytes. It is for tests of size alone.
func Plain(t testing.TB) *Skeg {
	t.Helper()
	return private(t, Browser(t), built(t, plainBinary))
}

func private(t testing.TB, browser, binary string) *Skeg {
	t.Helper()
	h := newHome(t, browser, binary)
	s := h.skeg(t)
	t.Cleanup(func() { Must(t, h.end()) }) // before the working directory goes, in which the browser may be writing
	return s
}

func (h *home) skeg(t testing.TB) *Skeg {
	return &Skeg{T: t, Dir: t.TempDir(), Home: h.dir, Layout: h.layout, Binary: h.binary, env: h.env}
}

// NewTab returns a copy with a fresh tab name on the same daemon, and closes that tab at the end.
func (s *Skeg) NewTab() *Skeg {
	tab := s.WithTab("test-" + strconv.FormatInt(lastTab.Add(1), 10))
	s.T.Cleanup(func() {
		if running, err := tab.Client().Probe(context.Background()); err == nil && running != nil {
			tab.Run("tab", "close") // closing the last tab is refused, which does no harm
		}
	})
	return tab
}

// WithTab uses another tab name.
func (s Skeg) WithTab(name string) *Skeg {
	s.Tab = name
	return &s
}

// WithEnv adds NAME=value entries to the environment.
func (s Skeg) WithEnv(env ...string) *Skeg {
	s.env = slices.Concat(s.env, env)
	return &s
}

// WithStdin gives commands this text as standard input.
func (s Skeg) WithStdin(text string) *Skeg {
	s.stdin = text
	return &s
}

// For reports to another test, such as a subtest.
func (s Skeg) For(t testing.TB) *Skeg {
	s.T = t
	return &s
}

// Env is the environment in which commands run.
func (s *Skeg) Env() []string { return append([]string{"AGENT_BROWSER_TABNAME=" + s.Tab}, s.env...) }

// Client reaches the same daemon from inside the test.
func (s *Skeg) Client() *daemon.Client {
	return &daemon.Client{Layout: s.Layout, Executable: s.Binary, Env: s.env}
}

// Path returns the path of a file in the working directory.
func (s *Skeg) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write makes a file in the working directory, and returns its path.
func (s *Skeg) Write(name, content string) string {
	s.T.Helper()
	Must(s.T, os.WriteFile(s.Path(name), []byte(content), 0o600))
	return s.Path(name)
}

// Command prepares a command that the test starts itself. The end of the context kills it.
func (s *Skeg) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Binary, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env()
	return cmd
}

// Output is what a command printed, without the last line end, and its exit status.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

func (o Output) String() string {
	return fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", o.Exit, o.Stdout, o.Stderr)
}

// Run runs a command, whatever comes of it. It may be called from any goroutine.
func (s *Skeg) Run(args ...string) Output {
	s.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := s.Command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil || strings.Contains(stderr.String(), "DATA RACE") {
		s.T.Errorf("skeg %q: %v\n%s", args, errors.Join(err, ctx.Err()), &stderr)
	}
	return Output{strings.TrimSuffix(stdout.String(), "\n"), strings.TrimSuffix(stderr.String(), "\n"), cmd.ProcessState.ExitCode()}
}

// OK runs a command that must succeed, and returns its stdout.
func (s *Skeg) OK(args ...string) string {
	s.T.Helper()
	out := s.Run(args...)
	if out.Exit != 0 {
		s.T.Fatalf("skeg %q: %s", args, out)
	}
	return out.Stdout
}

// Want runs a command whose stdout must be exactly this.
func (s *Skeg) Want(want string, args ...string) {
	s.T.Helper()
	if got := s.OK(args...); got != want {
		s.T.Fatalf("skeg %q printed\n%s\nwant\n%s", args, got, want)
	}
}

// Envelope is what a command prints with --json.
type Envelope struct {
	Success    bool
	Data       json.RawMessage
	Error      string
	Type, Code fault.Code
	Next       string
	Acted      bool
	Notes      []string
}

// JSON runs a command with --json, whatever comes of it.
func (s *Skeg) JSON(args ...string) Envelope {
	s.T.Helper()
	out := s.Run(append([]string{"--json"}, args...)...)
	var envelope Envelope
	if err := json.Unmarshal([]byte(out.Stdout), &envelope); err != nil || envelope.Success != (out.Exit == 0) {
		s.T.Fatalf("skeg --json %q: %v\n%s", args, err, out)
	}
	return envelope
}

// Data runs a command that must succeed, and decodes its JSON data.
func (s *Skeg) Data(into any, args ...string) {
	s.T.Helper()
	envelope := s.JSON(args...)
	if !envelope.Success {
		s.T.Fatalf("skeg %q: %s (%s)", args, envelope.Error, envelope.Code)
	}
	Must(s.T, json.Unmarshal(envelope.Data, into))
}

// Fails runs a command that must fail with this code.
func (s *Skeg) Fails(code fault.Code, args ...string) Envelope {
	s.T.Helper()
	envelope := s.JSON(args...)
	if envelope.Code != code {
		s.T.Fatalf("skeg %q gave code %q, want %s: %s%s", args, envelope.Code, code, envelope.Error, envelope.Data)
	}
	return envelope
}

// Eval returns a script's value: a string as it is, anything else as compact JSON.
func (s *Skeg) Eval(script string) string {
	s.T.Helper()
	var data struct{ Result json.RawMessage }
	s.Data(&data, "eval", "--", script)
	var text string
	if string(data.Result) == "null" || json.Unmarshal(data.Result, &text) != nil {
		return string(data.Result)
	}
	return text
}

// Open serves one page, as Serve does, and opens it.
func (s *Skeg) Open(html string) *Site {
	s.T.Helper()
	site := Serve(s.T, Pages{"/": html})
	s.OK("open", site.URL+"/")
	return site
}

// Ref returns the first ref, as "@e3", that a snapshot or an effect gives to this role and name.
func Ref(t testing.TB, text, role, name string) string {
	t.Helper()
	found := regexp.MustCompile(`\b` + role + ` ` + regexp.QuoteMeta(strconv.Quote(name)) + ` \[ref=(e\d+)\]`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no ref for %s %q in:\n%s", role, name, text)
	}
	return "@" + found[1]
}

// Contains fails the test unless the text has every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if the text has any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("unwanted %q in:\n%s", part, text)
		}
	}
}
