package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

// The environment is noted before any test can point HOME, and with it Go's caches, elsewhere.
var buildEnv = os.Environ()

var (
	plainBinary = sync.OnceValues(func() (string, error) { return build("plain", false, "") })
	racedBinary = sync.OnceValues(func() (string, error) { return build("race", true, "") })
)

// Binary returns the path of skeg, which is under the race detector if the test is.
func Binary(t testing.TB) string {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return built(t, racedBinary)
	}
	return built(t, plainBinary)
}

// BinaryOfVersion returns the path of a skeg that says it is of another version.
func BinaryOfVersion(t testing.TB, version string) string {
	t.Helper()
	return built(t, func() (string, error) { return build(version, false, "-X skeg/internal/version.Version="+version) })
}

func built(t testing.TB, binary func() (string, error)) string {
	t.Helper()
	if scratch == "" {
		t.Fatal("this package needs: func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }")
	}
	path, err := binary()
	Must(t, err)
	return path
}

// build keeps its output in .tools, where go build leaves it alone while it is current, so all packages share one link.
// It returns a copy, which a later build cannot change under a running test.
func build(name string, race bool, linkFlags string) (string, error) {
	kept, own, program := filepath.Join(Root(), ".tools", "test-builds", name), filepath.Join(scratch, name), "skeg"
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if err := os.MkdirAll(kept, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(kept + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	// The plain flags are those of make build, and the others those of go test -race, so each finds its packages compiled.
	mode, env := "-trimpath", []string{"CGO_ENABLED=0"}
	if race {
		mode, env = "-race", nil
	}
	cmd := exec.Command("go", "build", mode, "-buildvcs=false", "-ldflags=-s -w "+linkFlags, "-o", filepath.Join(kept, program), "./cmd/skeg")
	cmd.Dir, cmd.Env = Root(), slices.Concat(buildEnv, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	// A process forked meanwhile would hold the copy open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return filepath.Join(own, program), os.CopyFS(own, os.DirFS(kept))
}
