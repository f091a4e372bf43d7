package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"skeg/internal/testkit"
	"skeg/internal/version"
)

// TestClients packs this platform's packages, installs each in an empty folder, and runs its client's tests there.
func TestClients(t *testing.T) {
	t.Parallel()
	s, root, dist := testkit.New(t), testkit.Root(), t.TempDir()
	if _, err := os.Stat(filepath.Join(root, "node_modules", "@types", "node")); err != nil {
		t.Skip("skipped, because the TypeScript compiler is not installed: run make unit")
	}
	runIn(t, root, nil, "scripts/build-clients.sh")
	runIn(t, root, append(os.Environ(), "CGO_ENABLED=0"), "go", "run", "-trimpath", "./clients/pack",
		"-version", version.Version, "-out", dist, "-url", "file://"+dist, runtime.GOOS+"/"+runtime.GOARCH+"="+s.Binary)

	site := testkit.Serve(t, testkit.Pages{"/": `<title>Till</title><input aria-label=Name><button id=pay onclick="fetch('/pay', {method: 'POST'})">Pay</button>`})
	begun := make(chan struct{})
	site.Handle("/begun", func(http.ResponseWriter, *http.Request) { close(begun) })
	site.Handle("/once-begun", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-begun:
		case <-r.Context().Done():
		}
	})
	env := append(s.Env(), "SITE="+site.URL)

	t.Run("npm", func(t *testing.T) {
		s.For(t).Write("package.json", "{}")
		runIn(t, s.Dir, nil, "npm", "install", "--offline", "--no-audit", "--no-fund", "--cache", t.TempDir(), filepath.Join(dist, "skeg-"+version.Version+".tgz"))
		tests := s.For(t).Write("client.test.mjs", fileText(t, filepath.Join(root, "clients", "typescript", "test", "client.test.mjs")))
		runIn(t, s.Dir, env, "node", tests)
	})
	t.Run("wheel", func(t *testing.T) {
		dir := t.TempDir()
		runIn(t, dir, nil, "python3", "-m", "venv", "env")
		runIn(t, dir, nil, "env/bin/pip", "install", "--disable-pip-version-check", "--no-index", "--find-links", dist, "skeg")
		testkit.Contains(t, runIn(t, dir, env, "env/bin/skeg", "--version"), version.Version)
		runIn(t, dir, env, "env/bin/python", filepath.Join(root, "clients", "python", "tests", "test_client.py"))
	})
}

// runIn runs a program that must succeed. A nil env is this process's.
func runIn(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}
