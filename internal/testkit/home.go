package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"skeg/internal/config"
)

// home is a HOME with at most one daemon.
type home struct {
	dir, binary string
	layout      config.Layout
	env         []string
	started     sync.Once
}

func newHome(t testing.TB, browser, binary string) *home {
	t.Helper()
	h := &home{binary: binary}
	var err error
	h.dir, err = os.MkdirTemp(scratch, "h")
	Must(t, err)
	h.layout = config.Layout{Base: filepath.Join(h.dir, "base")}
	h.env = append(slices.DeleteFunc(slices.Clone(buildEnv), isPersonal),
		"HOME="+h.dir, "USERPROFILE="+h.dir, "SKEG_SOCKET_DIR="+h.layout.Base,
		// These take the weaker names, so that a test can override them under either.
		"AGENT_BROWSER_EXECUTABLE_PATH="+browser, "AGENT_BROWSER_HEADED=false", "AGENT_BROWSER_NAV_DELAY_MS=0",
		// A command that is meant to run out of time sets a short limit of its own.
		fmt.Sprint("AGENT_BROWSER_DEFAULT_TIMEOUT=", Patience.Milliseconds()),
		// The daemon of a test run that was killed ends by itself.
		"AGENT_BROWSER_IDLE_TIMEOUT=10m",
		// The race detector otherwise sleeps for a second at each exit.
		"GORACE=atexit_sleep_ms=0")
	return h
}

// isPersonal spots the variables by which the developer's own setup would reach a test.
func isPersonal(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return strings.HasPrefix(name, "SKEG_") || strings.HasPrefix(name, "AGENT_BROWSER_") || strings.HasPrefix(name, "XDG_") ||
		strings.HasSuffix(name, "_PROXY") || strings.HasSuffix(name, "_API_KEY") || strings.HasSuffix(name, "DISPLAY") ||
		slices.ContainsFunc(config.Table(), func(s config.Setting) bool { return slices.Contains(s.Aliases, name) })
}

// end kills the daemon, and fails if its log shows a race or a panic.
func (h *home) end() error {
	cmd := exec.Command(h.binary, "kill")
	cmd.Env = []string{"SKEG_SOCKET_DIR=" + h.layout.Base, "GORACE=atexit_sleep_ms=0"}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("skeg kill: %w\n%s", err, out)
	}
	for _, name := range []string{h.layout.Log(), h.layout.Log() + ".old"} {
		log, _ := os.ReadFile(name) // no daemon, no log
		if strings.Contains(string(log), "DATA RACE") || strings.Contains(string(log), "panic") {
			return fmt.Errorf("the daemon's log says:\n%s", log)
		}
	}
	return nil
}
