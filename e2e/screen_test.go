package e2e

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"skeg/internal/testkit"
)

// onScreen gives the test a headed browser on a display of its own.
func onScreen(t *testing.T, env ...string) *testkit.Skeg {
	t.Helper()
	return testkit.Private(t, append(env, "DISPLAY="+startScreen(t), "AGENT_BROWSER_HEADED=true")...)
}

// startScreen starts an X server for the test, and returns its DISPLAY.
func startScreen(t *testing.T) string {
	t.Helper()
	testkit.Browser(t) // which skips under -short
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip(err)
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	out, err := screen.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, screen.Start())
	t.Cleanup(func() {
		testkit.Must(t, screen.Process.Signal(syscall.SIGTERM))
		_ = screen.Wait() // it reports the signal
	})
	var display int
	_, err = fmt.Fscan(out, &display)
	testkit.Must(t, err)
	return fmt.Sprint(":", display)
}
