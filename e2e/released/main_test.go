// Package released fails when something goes that a release has promised. Additions pass.
//
// The lists in testdata hold one promise a line. At a release, add to them with: go test ./e2e/released -record.
// The other files there were written by 0.1.0, except the pages and settings.json, which it only reads. Never edit them.
package released

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

var record = flag.Bool("record", false, "add what this build offers to the lists")

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type object = map[string]any

// offers are the facts about this build, in the words of the lists.
type offers map[string]bool

func (o offers) add(format string, args ...any) { o[fmt.Sprintf(format, args...)] = true }

func (o offers) lacking(list string) (gone []string) {
	for line := range strings.Lines(list) {
		if promise := strings.TrimSpace(line); !o[promise] {
			gone = append(gone, promise)
		}
	}
	return gone
}

func (o offers) mustKeep(t *testing.T, name string) {
	t.Helper()
	if *record {
		var lines []string
		for line := range o {
			lines = append(lines, line+"\n")
		}
		lines = slices.AppendSeq(lines, strings.Lines(read(t, "testdata", name)))
		slices.Sort(lines)
		testkit.Must(t, os.WriteFile(filepath.Join("testdata", name), []byte(strings.Join(slices.Compact(lines), "")), 0o644))
	}
	list := read(t, "testdata", name)
	if list == "" {
		t.Fatalf("%s is empty", name)
	}
	for _, promise := range o.lacking(list) {
		t.Errorf("released, and now gone or changed: %s", promise)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	testkit.Must(t, err)
	return string(data)
}

func TestOnlyALossFails(t *testing.T) {
	const list = "command click\nflag click --button\n"
	if gone := (offers{"command click": true, "flag click --button": true, "command tap": true}).lacking(list); gone != nil {
		t.Errorf("an addition counts as the loss of %q", gone)
	}
	if gone := (offers{"command click": true, "flag click --key": true}).lacking(list); !slices.Equal(gone, []string{"flag click --button"}) {
		t.Errorf("a renamed flag counts as the loss of %q", gone)
	}
}
