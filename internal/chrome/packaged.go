package chrome

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// packaging is a Snap or a Flatpak, which can reach few of the user's files. It is zero for any other browser.
type packaging struct {
	kind, folder string
}

func packagingOf(program string) packaging {
	target, _ := os.Readlink(program) // most are no links
	switch {
	case strings.HasSuffix(filepath.Dir(program), "/flatpak/exports/bin"):
		return packaging{"Flatpak", config.FlatpakFolder(filepath.Base(program))}
	case strings.HasSuffix(filepath.Dir(program), "/snap/bin") || filepath.Base(target) == "snap":
		return packaging{"Snap", config.SnapFolder(filepath.Base(program))}
	case strings.HasSuffix(filepath.Dir(target), "/snap/bin") || strings.HasSuffix(filepath.Dir(target), "/flatpak/exports/bin"):
		return packagingOf(target)
	}
	// Ubuntu's chromium-browser is a script that runs the Snap.
	file, err := os.Open(program)
	if err != nil {
		return packaging{}
	}
	defer file.Close()
	script, _ := io.ReadAll(io.LimitReader(file, 16<<10)) // what cannot be read names no Snap
	if match := regexp.MustCompile(`(?s)^#!.*\bexec \S*/snap/bin/([\w-]+)`).FindSubmatch(script); match != nil {
		return packaging{"Snap", config.SnapFolder(string(match[1]))}
	}
	return packaging{}
}

// reaches reports whether the browser is sure to see the same folder as skeg does.
// A Snap also has the home directory, without the hidden folders at its top.
func (p packaging) reaches(dir string) bool {
	inHome, ok := strings.CutPrefix(dir, os.Getenv("HOME")+"/")
	return p.kind == "" || strings.HasPrefix(dir, p.folder+"/") || p.kind == "Snap" && ok && !strings.HasPrefix(inHome, ".")
}

// layout gives the browser its profiles and downloads where it can reach them.
func (p packaging) layout(layout config.Layout) config.Layout {
	if p.reaches(layout.Downloads()) {
		return layout
	}
	return layout.Within(p.folder)
}

// flatpakPrograms are where the user's and the system's installations export an app.
func flatpakPrograms(id string) []string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return []string{filepath.Join(data, "flatpak", "exports", "bin", id), "/var/lib/flatpak/exports/bin/" + id}
}

// flatpaks are the apps' ids by channel.
var flatpaks = map[string]string{
	"chrome": "com.google.Chrome", "chromium": "org.chromium.Chromium", "msedge": "com.microsoft.Edge",
	"brave": "com.brave.Browser", "vivaldi": "com.vivaldi.Vivaldi", "chrome-dev": "com.google.ChromeDev",
}

// fitPackaging returns the layout to use, and warns of a folder of the user's choice that the browser may not see.
func (in *Instance) fitPackaging(p packaging, layout config.Layout) config.Layout {
	if p.kind == "" {
		return layout
	}
	layout = p.layout(layout)
	in.Packaged, in.Downloads = true, layout.Downloads()
	for _, dir := range []string{in.Settings.Profile, in.Settings.DownloadPath} {
		if dir != "" && !p.reaches(dir) {
			in.Notes = append(in.Notes, "the browser is a "+p.kind+", and may be unable to reach "+dir+"; it can reach "+p.folder)
		}
	}
	return layout
}

func unwritable(profile string, p packaging) error {
	if p.kind == "" {
		return fault.New(fault.FileError, "the browser may not write to the profile %s", profile).WithNext("correct its permissions, or give --profile another folder")
	}
	return fault.New(fault.FileError, "the browser is a %s, and may not write to the profile %s", p.kind, profile).
		WithNext("leave out --profile, or give it a folder under %s", p.folder)
}
