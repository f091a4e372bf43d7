// Package testkit runs the real binary against a real browser and pages on loopback.
//
// A package's TestMain calls [Main]. A test then takes a tab of its own on the package's shared
// daemon with [New], or a daemon of its own with [Private], and serves pages with [Serve].
package testkit

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"skeg/internal/chrome"
	"skeg/internal/config"
)

// Patience is how long a test waits for something that should happen. It allows for a busy machine.
const Patience = 60 * time.Second

// scratch holds the binary and every home. Its path is short, since sockets live under it.
var scratch string

// Main runs a package's tests, then ends the shared daemon and removes its files. It returns the exit status.
func Main(m *testing.M) int {
	parent := "/tmp"
	if runtime.GOOS == "windows" {
		parent = ""
	}
	dir, err := os.MkdirTemp(parent, "skeg")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		return 1
	}
	defer os.RemoveAll(scratch)
	status := m.Run()
	if shared != nil {
		if err := shared.end(); err != nil {
			fmt.Fprintln(os.Stderr, "testkit:", err)
			return 1
		}
	}
	return status
}

// Root is the directory of go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// The environment is noted before any test can point HOME, and with it Go's caches, elsewhere.
var buildEnv = os.Environ()

// Build compiles skeg with extra flags for go build, under the race detector if the test is.
func Build(output string, flags ...string) error {
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	cmd := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false", "-o", output}, flags, []string{"./cmd/skeg"})...)
	cmd.Dir, cmd.Env = Root(), buildEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "skeg")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	return path, Build(path)
})

// Binary returns the path of skeg, which is built once for a package's tests.
func Binary(t testing.TB) string {
	t.Helper()
	if scratch == "" {
		t.Fatal("this package needs: func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }")
	}
	path, err := binary()
	Must(t, err)
	return path
}

// Browser returns the path of the browser to test with: SKEG_EXECUTABLE_PATH, or the one that skeg finds.
func Browser(t testing.TB) string {
	t.Helper()
	given := cmp.Or(os.Getenv("SKEG_EXECUTABLE_PATH"), os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"))
	browser, err := chrome.Find(config.Launch{ExecutablePath: given}, config.DefaultLayout())
	Must(t, err)
	return browser.Path
}

// Shared returns a path under ../shared, and skips the test where that is absent.
func Shared(t testing.TB, path ...string) string {
	t.Helper()
	name := filepath.Join(Root(), "..", "shared", filepath.Join(path...))
	if _, err := os.Stat(name); err != nil {
		t.Skipf("skipped, because the shared material is absent: %v", err)
	}
	return name
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until a condition holds, and ends the test if it never does.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
	}
}

// FreePort returns a loopback port on which nothing listens just now.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
