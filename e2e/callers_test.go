package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestAnMCPClientFindsThePersonsLogins(t *testing.T) {
	t.Parallel()
	needMCPClient(t)
	runtimeDir := t.TempDir()
	person := testkit.Private(t, "DISPLAY="+startScreen(t), "XDG_RUNTIME_DIR="+runtimeDir, "SKEG_SOCKET_DIR=", "AGENT_BROWSER_HEADED=")
	t.Cleanup(func() { person.OK("kill"); person.WithEnv("XDG_RUNTIME_DIR=").OK("kill") })
	site := testkit.Serve(t, testkit.Pages{
		"/login": `<script>document.cookie = 'user=ann; max-age=3600'</script>`,
		"/":      `<script>document.title = document.cookie || 'nobody'</script>`,
	})
	overMCP := func() string {
		cmd := exec.CommandContext(t.Context(), "node", "mcp-read.mjs", person.Binary, site.URL, "--executable-path", testkit.Browser(t), "--idle-timeout", "10m")
		cmd.Env = person.Env()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	person.OK("open", site.URL+"/login")
	testkit.Contains(t, overMCP(), "user=ann")
	_, err := os.Stat(filepath.Join(runtimeDir, "agent-browser", "sys", "main.pid"))
	testkit.Must(t, err)

	person.OK("kill")
	testkit.Contains(t, overMCP(), "user=ann", "the profile last used")
	out := person.Run("open", site.URL)
	testkit.Contains(t, out.String(), "user=ann", "the browser has no window")

	person.OK("kill")
	testkit.Contains(t, person.OK("--headed", "false", "open", site.URL), "nobody")
}

func TestADaemonInTheRuntimeDirectoryIsNotPassedOver(t *testing.T) {
	t.Parallel()
	runtimeDir := t.TempDir()
	s := testkit.Browserless(t, "XDG_RUNTIME_DIR="+runtimeDir, "SKEG_SOCKET_DIR=")
	earlier := s.WithEnv("SKEG_SOCKET_DIR=" + filepath.Join(runtimeDir, "agent-browser"))
	t.Cleanup(func() { s.OK("kill") })
	earlier.Fails(fault.NoBrowser, "open")
	testkit.Contains(t, s.Fails(fault.Daemon, "open").Error, "an earlier release")
	s.OK("kill")
	testkit.Contains(t, earlier.OK("status"), "No daemon")
	s.Fails(fault.NoBrowser, "open")
}
