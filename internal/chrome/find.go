package chrome

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// Browser is an installed browser. Channel is empty for one that was named by its path.
type Browser struct {
	Channel string `json:"channel,omitempty"`
	Path    string `json:"path"`
}

// product says where a browser is on each system, and where it keeps its everyday profile.
type product struct {
	channel                  string
	linux                    []string
	mac, windows             string
	linuxDir, macDir, winDir string
}

const bundled = "bundled"

// products are in order of preference. The copy that skeg installs comes after the first.
func products() []product {
	return []product{
		{"chrome", []string{"google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"},
			"Google Chrome", `Google\Chrome\Application\chrome.exe`, "google-chrome", "Google/Chrome", `Google\Chrome`},
		{channel: bundled},
		{"chromium", []string{"chromium", "chromium-browser", "/usr/bin/chromium", "/snap/bin/chromium"},
			"Chromium", `Chromium\Application\chrome.exe`, "chromium", "Chromium", "Chromium"},
		{"msedge", []string{"microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge"},
			"Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`, "microsoft-edge", "Microsoft Edge", `Microsoft\Edge`},
		{"brave", []string{"brave-browser", "brave", "/opt/brave.com/brave/brave"},
			"Brave Browser", `BraveSoftware\Brave-Browser\Application\brave.exe`,
			"BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", `BraveSoftware\Brave-Browser`},
		{"vivaldi", []string{"vivaldi", "vivaldi-stable", "/opt/vivaldi/vivaldi"},
			"Vivaldi", `Vivaldi\Application\vivaldi.exe`, "vivaldi", "Vivaldi", "Vivaldi"},
		{"chrome-beta", []string{"google-chrome-beta", "/opt/google/chrome-beta/chrome"},
			"Google Chrome Beta", `Google\Chrome Beta\Application\chrome.exe`, "google-chrome-beta", "Google/Chrome Beta", `Google\Chrome Beta`},
		{"chrome-dev", []string{"google-chrome-unstable", "/opt/google/chrome-unstable/chrome"},
			"Google Chrome Dev", `Google\Chrome Dev\Application\chrome.exe`, "google-chrome-unstable", "Google/Chrome Dev", `Google\Chrome Dev`},
		{"chrome-canary", []string{"google-chrome-canary", "/opt/google/chrome-canary/chrome"},
			"Google Chrome Canary", `Google\Chrome SxS\Application\chrome.exe`, "google-chrome-canary", "Google/Chrome Canary", `Google\Chrome SxS`},
		{channel: "arc", mac: "Arc", macDir: "Arc/User Data"},
	}
}

// Find returns the browser that the settings ask for.
func Find(settings config.Launch, layout config.Layout) (Browser, error) {
	if given := settings.ExecutablePath; given != "" {
		if name, isApp := strings.CutSuffix(filepath.Base(given), ".app"); isApp {
			given = inApp(filepath.Dir(given), name)
		}
		if _, err := exec.LookPath(given); err != nil {
			return Browser{}, fault.New(fault.NoBrowser, "the browser %s is missing or cannot be run", given).
				WithNext("correct --executable-path or its variable, or leave it out so that skeg looks for a browser")
		}
		return Browser{Path: given}, nil
	}
	for _, found := range Installed(layout) {
		if settings.Channel == "" || settings.Channel == found.Channel {
			return found, nil
		}
	}
	switch settings.Channel {
	case "":
		return Browser{}, fault.New(fault.NoBrowser, "no Chrome, Chromium, Edge, Brave, Vivaldi or Arc was found")
	case bundled:
		return Browser{}, fault.New(fault.NoBrowser, "the bundled browser is not installed").WithNext("skeg install")
	}
	return Browser{}, fault.New(fault.NoBrowser, "the browser of channel %s is not installed", settings.Channel).
		WithNext("install it, or leave out --channel; skeg doctor lists the browsers that are here")
}

// Installed lists the browsers on this machine, the preferred one first.
func Installed(layout config.Layout) []Browser {
	var found []Browser
	for _, p := range products() {
		for _, candidate := range p.candidates(runtime.GOOS, layout) {
			if path, err := exec.LookPath(candidate); err == nil {
				found = append(found, Browser{p.channel, path})
				break
			}
		}
	}
	// A Flatpak comes last, so that installing one moves nobody away from the browser that has their logins.
	for _, p := range products() {
		id := flatpaks[p.channel]
		if id == "" || slices.ContainsFunc(found, func(b Browser) bool { return b.Channel == p.channel }) {
			continue
		}
		for _, candidate := range flatpakPrograms(id) {
			if path, err := exec.LookPath(candidate); err == nil {
				found = append(found, Browser{p.channel, path})
				break
			}
		}
	}
	return found
}

func (p product) candidates(goos string, layout config.Layout) []string {
	var paths []string
	switch {
	case p.channel == bundled:
		for _, release := range releases(layout) {
			paths = append(paths, bundledExecutable(releaseDir(layout, release), platform(goos, runtime.GOARCH)))
		}
	case goos == "darwin":
		paths = []string{inApp("/Applications", p.mac), inApp(filepath.Join(os.Getenv("HOME"), "Applications"), p.mac)}
	case goos != "windows":
		paths = p.linux
	case p.windows != "":
		for _, root := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
			paths = append(paths, os.Getenv(root)+`\`+p.windows)
		}
	}
	return paths
}

func inApp(dir, name string) string {
	return filepath.Join(dir, name+".app", "Contents", "MacOS", name)
}

// everydayDirs are where people's own browsers keep their data. skeg reads only the debugging port there.
func everydayDirs() []string {
	root, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	var dirs []string
	for _, p := range products() {
		switch {
		case runtime.GOOS == "darwin" && p.macDir != "":
			dirs = append(dirs, filepath.Join(root, p.macDir))
		case runtime.GOOS == "windows" && p.winDir != "":
			dirs = append(dirs, filepath.Join(os.Getenv("LOCALAPPDATA"), p.winDir, "User Data"))
		case p.linuxDir != "":
			dirs = append(dirs, filepath.Join(root, p.linuxDir))
			if id := flatpaks[p.channel]; id != "" {
				dirs = append(dirs, filepath.Join(config.FlatpakFolder(id), "config", p.linuxDir))
			}
		}
	}
	return append(dirs, filepath.Join(config.SnapFolder("chromium"), "chromium"))
}

const releasePrefix = "chrome-for-testing-"

func releaseDir(layout config.Layout, release string) string {
	return filepath.Join(layout.Browsers(), releasePrefix+release)
}

// releases lists the installed versions of Chrome for Testing, the newest first.
func releases(layout config.Layout) []string {
	entries, _ := os.ReadDir(layout.Browsers()) // no directory, no releases
	var found []string
	for _, entry := range entries {
		if release, ok := strings.CutPrefix(entry.Name(), releasePrefix); ok && versionNumbers(release) != nil {
			found = append(found, release)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return slices.Compare(versionNumbers(b), versionNumbers(a)) })
	return found
}

// versionNumbers returns nil for anything but numbers between dots.
func versionNumbers(release string) []int {
	var numbers []int
	for part := range strings.SplitSeq(release, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// platform is Chrome for Testing's name for a system.
func platform(goos, goarch string) string {
	switch goos + "/" + goarch {
	case "linux/amd64":
		return "linux64"
	case "darwin/amd64":
		return "mac-x64"
	case "darwin/arm64":
		return "mac-arm64"
	case "windows/amd64", "windows/arm64":
		return "win64"
	}
	return goos + "-" + goarch
}

func bundledExecutable(dir, platform string) string {
	dir = filepath.Join(dir, "chrome-"+platform)
	switch {
	case strings.HasPrefix(platform, "mac"):
		return inApp(dir, "Google Chrome for Testing")
	case strings.HasPrefix(platform, "win"):
		return filepath.Join(dir, "chrome.exe")
	}
	return filepath.Join(dir, "chrome")
}
