// Package testkit runs the real binary against a real browser and pages on loopback.
//
// A package's TestMain calls [Main]. A test then takes a tab of its own on a daemon
// that is already running with [New], or a fresh daemon with [Private], and serves pages with [Serve].
package testkit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"skeg/internal/chrome"
	"skeg/internal/config"
)

// Patience is how long a test waits for something that should happen. It allows for a busy machine.
const Patience = 60 * time.Second

// scratch holds the binary and every home. Its path is short, since sockets live under it.
var scratch string

// Main runs a package's tests, then ends the daemons of [New] and removes their files. It returns the exit status.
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
	if err := endPool(); err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		return 1
	}
	return status
}

// Root is the directory of go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Browser returns the path of the browser to test with: SKEG_EXECUTABLE_PATH, or the one that skeg finds.
// Under -short it skips the test, which is how make quick leaves out all that need one.
func Browser(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped under -short, because it needs a browser")
	}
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
