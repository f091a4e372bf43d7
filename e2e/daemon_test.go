//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

// startBareDaemon starts a daemon and no browser, and returns its process id.
func startBareDaemon(t *testing.T, s *testkit.Skeg) int {
	t.Helper()
	if _, err := s.Client().Call(t.Context(), engine.Request{Command: "no such command"}); !fault.Is(err, fault.UnknownCommand) {
		t.Fatal(err)
	}
	return runningDaemon(t, s)
}

// runningDaemon returns the daemon's process id, or 0.
func runningDaemon(t *testing.T, s *testkit.Skeg) int {
	t.Helper()
	running, err := s.Client().Probe(t.Context())
	testkit.Must(t, err)
	if running == nil {
		return 0
	}
	return running.PID
}

// processEnded also counts a process that nobody has reaped yet.
func processEnded(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
}

func wantNoDaemonFiles(t *testing.T, s *testkit.Skeg) {
	t.Helper()
	for _, name := range []string{s.Layout.Socket(), s.Layout.PID()} {
		if _, err := os.Lstat(name); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
}

// recordLaunches wraps the browser so that each launch notes its own process id and the daemon's.
func recordLaunches(t *testing.T, s *testkit.Skeg) (*testkit.Skeg, func() []string) {
	wrapper := s.Path("browser")
	script := fmt.Sprintf("#!/bin/sh\necho $$ $PPID >>'%s'\nexec '%s' \"$@\"\n", s.Path("launches"), testkit.Browser(t))
	testkit.Must(t, os.WriteFile(wrapper, []byte(script), 0o700))
	return s.WithEnv("SKEG_EXECUTABLE_PATH=" + wrapper), func() []string {
		data, _ := os.ReadFile(s.Path("launches"))
		return strings.Fields(string(data))
	}
}

func TestDaemonEightFirstCommandsRace(t *testing.T) {
	t.Parallel()
	s, launches := recordLaunches(t, testkit.Private(t))
	var racers sync.WaitGroup
	for i := range 8 {
		racers.Go(func() {
			if out := s.WithTab(fmt.Sprint("racer", i)).Run("eval", fmt.Sprint(i)); out.Exit != 0 || out.Stdout != fmt.Sprint(i) {
				t.Errorf("racer %d: %s", i, out)
			}
		})
	}
	racers.Wait()
	ids := launches()
	if pid, _ := os.ReadFile(s.Layout.PID()); len(ids) != 2 || ids[1] != string(pid) {
		t.Fatalf("browsers and their daemons: %v; the pid file says %s", ids, pid)
	}
	testkit.Contains(t, s.Run("kill").Stderr, "✓ Killed 1 daemon")
	if browser, _ := strconv.Atoi(ids[0]); !processEnded(browser) {
		t.Error("kill returned before the browser had gone")
	}
	wantNoDaemonFiles(t, s)
}

func TestDaemonKilledMidCommand(t *testing.T) {
	t.Parallel()
	s, launches := recordLaunches(t, testkit.Private(t))
	site := s.Open("")
	first := runningDaemon(t, s)
	result := make(chan testkit.Output)
	go func() { result <- s.Run("eval", "note('running'), new Promise(() => {})") }()
	site.Saw("running")
	testkit.Must(t, syscall.Kill(first, syscall.SIGKILL))
	testkit.Contains(t, (<-result).Stderr, "the daemon ended during the command", "input may have reached the page")

	// The socket is stale, and the old browser may still hold the profile.
	s.Want("2", "eval", "1+1")
	if notes := site.Notes(); len(notes) > 0 || runningDaemon(t, s) == first {
		t.Errorf("the script ran again (%v), or the daemon is the old one", notes)
	}
	orphan, _ := strconv.Atoi(launches()[0])
	testkit.Eventually(t, "the old browser has ended", func() bool { return processEnded(orphan) })
}

func TestDaemonEndsCleanlyOnSignals(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := testkit.Serve(t, testkit.Pages{"/": ""})
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s.OK("open", site.URL)
		s.Eval(fmt.Sprintf("document.cookie = 'signal%d=1'", signal))
		pid := runningDaemon(t, s)
		testkit.Must(t, syscall.Kill(pid, signal))
		testkit.Eventually(t, "the daemon has ended", func() bool { return processEnded(pid) })
		wantNoDaemonFiles(t, s)
	}
	s.OK("open", site.URL)
	testkit.Contains(t, s.Eval("document.cookie"), "signal15=1", "signal2=1")
}

func TestDaemonCancelsTheCommandOfAKilledClient(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open("<title>Before</title>")
	site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, kill := context.WithCancel(t.Context())
	client := s.Command(ctx, "--timeout", "600000", "open", site.URL+"/never")
	testkit.Must(t, client.Start())
	site.Requested("/never")
	kill()
	if client.Wait() == nil {
		t.Fatal("the client was not killed")
	}
	s.Want("2", "eval", "1+1") // it would wait in the tab's queue for ten minutes
}

func TestDaemonUnderALongPath(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	s.Layout = config.Layout{Base: filepath.Join(s.Home, strings.Repeat("long ", 30), ".agent-browser")}
	s = s.WithEnv("SKEG_SOCKET_DIR=", "HOME="+filepath.Dir(s.Layout.Base))
	defer s.Run("kill")
	s.Want("2", "eval", "1+1")
	if info, err := os.Lstat(s.Layout.Socket()); err != nil || info.Mode()&os.ModeSocket == 0 {
		t.Errorf("the socket is not in its place: %v", err)
	}
	testkit.Contains(t, s.Run("kill").Stderr, "✓ Killed 1")
}

func TestDaemonNeverTrustsThePIDFile(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	testkit.Must(t, bystander.Start())
	t.Cleanup(func() { _ = bystander.Wait() })
	blame := func() {
		testkit.Must(t, os.MkdirAll(s.Layout.Sys(), 0o700))
		testkit.Must(t, os.WriteFile(s.Layout.PID(), []byte(strconv.Itoa(bystander.Process.Pid)), 0o600))
	}
	blame()
	testkit.Contains(t, s.Run("kill").Stderr, "No running daemons found")
	wantNoDaemonFiles(t, s)

	// A stopped daemon, and one whose socket was removed, can be ended only by a signal.
	for _, disable := range []func(pid int) error{
		func(pid int) error { return syscall.Kill(pid, syscall.SIGSTOP) },
		func(int) error { return os.Remove(s.Layout.Socket()) },
	} {
		blame()
		pid := startBareDaemon(t, s)
		blame()
		testkit.Must(t, disable(pid))
		testkit.Contains(t, s.Run("kill").Stderr, "✓ Killed 1")
		testkit.Eventually(t, "the daemon has ended", func() bool { return processEnded(pid) })
	}
	if processEnded(bystander.Process.Pid) {
		t.Error("the process in the pid file was killed")
	}
}

func TestDaemonOutlivesGarbage(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	testkit.Must(t, os.MkdirAll(s.Layout.Sys(), 0o755))
	testkit.Must(t, os.WriteFile(s.Layout.Socket(), []byte("not a socket"), 0o600))
	pid := startBareDaemon(t, s)
	for _, garbage := range []string{`{"id":"1","action":"close"}` + "\n", "GET / HTTP/1.1\r\n\r\n", "skeg\xff\xff\xff\xff"} {
		conn, err := net.Dial("unix", s.Layout.Socket())
		testkit.Must(t, err)
		_, err = io.WriteString(conn, garbage)
		testkit.Must(t, err)
		_, _ = io.Copy(io.Discard, conn) // until the daemon hangs up
		testkit.Must(t, conn.Close())
	}
	if runningDaemon(t, s) != pid {
		t.Error("the daemon did not survive")
	}
}

func TestDaemonOfAnotherToolIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	testkit.Must(t, os.MkdirAll(s.Layout.Sys(), 0o700))
	listener, err := net.Listen("unix", s.Layout.Socket())
	testkit.Must(t, err)
	defer listener.Close()
	for _, args := range [][]string{{"get", "url"}, {"kill"}, {"session", "list"}} {
		testkit.Contains(t, s.Fails(fault.Daemon, args...).Error, "agent-browser-session's daemon")
	}
	// Connections are accepted in order, so ours marks the end of skeg's.
	last, err := net.Dial("unix", s.Layout.Socket())
	testkit.Must(t, err)
	fmt.Fprint(last, "last")
	testkit.Must(t, last.Close())
	for heard := []byte{}; string(heard) != "last"; {
		if len(heard) > 0 {
			t.Fatalf("skeg said %q", heard)
		}
		conn, err := listener.Accept()
		testkit.Must(t, err)
		heard, _ = io.ReadAll(conn)
		testkit.Must(t, conn.Close())
	}
}

func TestDaemonOfAnotherVersion(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	older := *s
	older.Binary = testkit.BinaryOfVersion(t, "0.0.1")
	older.Want("skeg 0.0.1", "--version")
	older.Want("2", "eval", "window.n = 2")

	refusal := s.Fails(fault.Daemon, "eval", "window.n++")
	testkit.Contains(t, refusal.Error+refusal.Next, "skeg 0.0.1", "skeg kill")
	older.Want("2", "eval", "window.n")
	s.OK("kill")
	startBareDaemon(t, s)
}

func TestDaemonEndsWhenIdle(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	s.Want(`"slow"`, "--idle-timeout", "1s", "eval", "new Promise(done => setTimeout(done, 1500, 'slow'))")
	testkit.Eventually(t, "the daemon has ended", func() bool { return runningDaemon(t, s) == 0 })
	startBareDaemon(t, s)
}

func TestDaemonKeepsNoPipeOfItsStarter(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	read, write, err := os.Pipe()
	testkit.Must(t, err)
	defer read.Close()
	cmd := s.Command(t.Context(), "--executable-path", "/no/such/browser", "get", "url")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = write, write, []*os.File{write, write, write, write}
	testkit.Must(t, cmd.Start())
	testkit.Must(t, write.Close())
	out, err := io.ReadAll(read) // it ends only when nobody holds the pipe
	testkit.Must(t, err)
	if cmd.Wait() == nil || runningDaemon(t, s) == 0 {
		t.Errorf("no daemon is running after: %s", out)
	}
}

func TestDaemonDirectoryThatCannotBeMade(t *testing.T) {
	t.Parallel()
	s := testkit.Browserless(t)
	failure := s.WithEnv("SKEG_SOCKET_DIR="+s.Write("file", "")).Fails(fault.Daemon, "get", "url")
	testkit.Contains(t, failure.Error+failure.Next, "not a directory", "SKEG_SOCKET_DIR")
}
