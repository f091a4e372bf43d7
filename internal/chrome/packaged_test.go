//go:build linux

package chrome

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// confined stands for a packaged browser: like one, it ends with 21 if its profile is not in the folder.
func confined(t *testing.T, program, folder string) string {
	real, err := Find(config.Launch{}, config.Layout{})
	must(t, err)
	program = filepath.Join(os.Getenv("HOME"), program)
	must(t, os.MkdirAll(filepath.Dir(program), 0o700))
	must(t, os.Rename(script(t, `case "$*" in *"--user-data-dir=`+folder+`/"*) exec `+real.Path+` "$@" ;; esac
echo "[1:1:0101/000000.0:ERROR:process_singleton_posix.cc:340] Failed to create SingletonLock: Permission denied (13)" >&2; exit 21`), program))
	return program
}

func TestASnapKeepsItsProfileWhereItCanWrite(t *testing.T) {
	browserLayout(t)
	layout, folder := config.Layout{Base: filepath.Join(os.Getenv("HOME"), ".agent-browser")}, config.SnapFolder("chromium")
	wrapper := script(t, "exec "+confined(t, "snap/bin/chromium", folder)+` "$@"`)
	in := start(t, config.Launch{ExecutablePath: wrapper}, layout)
	if !slices.Contains(layout.Profiles(), in.ProfileDir) || !strings.HasPrefix(in.Downloads, folder) {
		t.Errorf("the profile is in %s, and downloads go to %s", in.ProfileDir, in.Downloads)
	}
	_, err := Start(t.Context(), config.Launch{ExecutablePath: wrapper, Profile: filepath.Join(layout.Base, "mine")}, layout)
	wantFault(t, err, fault.FileError, "a Snap")

	stop(t, in)
	if layout.Discard(); layout.Packaged() != nil {
		t.Errorf("%v is left", layout.Packaged())
	}
	if plain := (config.Layout{Base: filepath.Join(os.Getenv("HOME"), "browsing")}); packagingOf(wrapper).layout(plain) != plain {
		t.Error("logins in a folder that a Snap can reach were left behind")
	}
}

func TestAFlatpakIsFoundAfterEveryOtherBrowser(t *testing.T) {
	layout := browserLayout(t)
	t.Setenv("XDG_DATA_HOME", "")
	program := confined(t, ".local/share/flatpak/exports/bin/com.google.ChromeDev", config.FlatpakFolder("com.google.ChromeDev"))
	if found := Installed(layout); found[len(found)-1] != (Browser{"chrome-dev", program}) {
		t.Fatalf("found %v", found)
	}
	if in := start(t, config.Launch{ExecutablePath: program}, layout); !in.Packaged {
		t.Error("uploads would be given by their paths")
	}
}

func TestWindowsBrowsersAreKeptFromRelaunchingAndGetTheirSandbox(t *testing.T) {
	if flags := systemFlags("windows"); !slices.Contains(flags, "--do-not-de-elevate") || !slices.Contains(flags, "--edge-skip-compat-layer-relaunch") {
		t.Error(flags)
	}
	dir := t.TempDir()
	must(t, configureSandbox(t.Context(), dir))
	for status, works := range map[string]bool{"78": true, "79": false} {
		must(t, os.Rename(script(t, `[ "$1" = "--configure-browser-in-directory=`+dir+`" ] || exit 1; exit `+status), filepath.Join(dir, "setup.exe")))
		if err := configureSandbox(t.Context(), dir); (err == nil) != works {
			t.Errorf("status %s gave %v", status, err)
		}
	}
}
