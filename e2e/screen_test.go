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
	return testkit.Private(t, append(env, fmt.Sprint("DISPLAY=:", display), "AGENT_BROWSER_HEADED=true")...)
}
