package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skeg/internal/demo"
	"skeg/internal/testkit"
)

func docPages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	testkit.Must(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(testkit.Root(), "README.md"), filepath.Join(testkit.Root(), "CONTRIBUTING.md")) {
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		pages[path] = string(text)
	}
	return pages
}

// prelude runs make and go in the repository. make only plans, since its targets run this very test.
// go gets the flags of make build, so that it finds the packages compiled.
// curl fails when the API's answer is a failure.
const prelude = `curl() { local reply; reply=$(command curl -sS --fail-with-body "$@"); echo "$reply"; [[ $reply != *'"success":false'* ]]; }
make() { command make -n -C "$ROOT" "$@" >/dev/null; }
go() { (cd "$ROOT" && HOME="$REAL_HOME" GOBIN="$OLDPWD" CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath" command go "$@"); }
`

// TestDocsCommandsRun runs each page's sh and console blocks in order, in a fresh browser. In a console block the
// lines below a command must be in its output, in order. A block with a name after its language is a file for them.
func TestDocsCommandsRun(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?ms)^```(sh|console|\\w+ \\S+)\n(.*?)^```")
	ran := 0
	for path, text := range docPages(t) {
		found := blocks.FindAllStringSubmatch(text, -1)
		if len(found) == 0 {
			continue
		}
		ran++
		t.Run(filepath.Base(path), func(t *testing.T) {
			site, err := demo.Serve(0)
			testkit.Must(t, err)
			defer site.Close()
			s := testkit.Private(t)
			addresses := []string{"localhost:4000", strings.TrimPrefix(site.URL, "http://")}
			if strings.Contains(text, "\ncurl localhost:3456") {
				addresses = append(addresses, "localhost:3456", strings.TrimPrefix(startAPI(t, s).url, "http://"))
			}
			for _, block := range found {
				script := strings.NewReplacer(addresses...).Replace(block[2])
				if _, name, isFile := strings.Cut(block[1], " "); isFile {
					s.Write(name, script)
					continue
				}
				if block[1] == "sh" {
					runShell(t, s, script)
					continue
				}
				for _, step := range strings.Split("\n"+script, "\n$ ")[1:] {
					line, shown, _ := strings.Cut(step, "\n")
					checkTranscript(t, line, runShell(t, s, line), shown)
				}
			}
		})
	}
	if ran == 0 {
		t.Error("no page has a command")
	}
}

func runShell(t *testing.T, s *testkit.Skeg, script string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 5*testkit.Patience)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", prelude+script)
	shell.Dir = s.Dir
	shell.Env = append(s.Env(), "ROOT="+testkit.Root(), "REAL_HOME="+os.Getenv("HOME"), "PATH="+filepath.Dir(s.Binary)+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, output)
	}
	return string(output)
}

func checkTranscript(t *testing.T, command, output, shown string) {
	rest := output
	for line := range strings.Lines(shown) {
		if line = strings.TrimSuffix(line, "\n"); line == "…" {
			continue
		}
		var found bool
		if _, rest, found = strings.Cut(rest, line+"\n"); !found {
			t.Fatalf("%s does not print %q in its place:\n%s", command, line, output)
		}
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	t.Parallel()
	links := regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]*)?\)`)
	for path, text := range docPages(t) {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(path), err)
			}
		}
	}
}
