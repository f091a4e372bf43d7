package chrome

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	// exitGrace is how long a browser that failed to start may take to exit and say why.
	exitGrace = 2 * time.Second
	// maxTempDir leaves room for the socket that Chrome makes there; with a longer one it aborts.
	maxTempDir = 56
	// exitProfileInUse is Chrome's exit status when another holds the profile.
	exitProfileInUse = 21
)

// HasDisplay reports whether a browser could show a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

func launch(ctx context.Context, settings config.Launch, layout config.Layout) (*Instance, error) {
	browser, err := Find(settings, layout)
	if err != nil {
		return nil, err
	}
	in := &Instance{Settings: settings}
	layout = in.fitPackaging(packagingOf(browser.Path), layout)
	headed := settings.Headed == nil || *settings.Headed
	headedProfile := headed
	if headed && len(settings.Desktop) == 0 && !HasDisplay() {
		headed, headedProfile, in.LacksDisplay = false, headedUsedLast(layout), true
		note := "no display: running headless"
		if headedProfile && settings.Profile == "" {
			note += ", with the logins of the profile last used, which is the window's"
		}
		in.Notes = append(in.Notes, note)
	}
	in.Settings.Headed, in.Settings.Channel = &headed, browser.Channel
	in.Settings.ExecutablePath = cmp.Or(settings.ExecutablePath, browser.Path)
	in.ProfileDir = cmp.Or(settings.Profile, layout.Profile(headedProfile))
	in.Settings.Profile = in.ProfileDir
	if settings.Profile == "" {
		if err := in.adoptProfile(ctx, layout.FormerProfile(headedProfile)); err != nil {
			return nil, err
		}
	}
	claim, err := claimProfile(ctx, in.ProfileDir)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(browser.Path, commandLine(in.Settings, in.ProfileDir)...)
	if cmd.Env = os.Environ(); headed {
		cmd.Env = append(cmd.Env, settings.Desktop...)
	}
	if runtime.GOOS != "windows" && len(os.TempDir()) > maxTempDir {
		cmd.Env = append(cmd.Env, "TMPDIR=/tmp")
	}
	if err := in.run(ctx, cmd, claim); err != nil {
		return nil, err
	}
	claim.record()
	return in, nil
}

// run starts the browser and waits for its first answer. The claim ends when the browser does.
func (in *Instance) run(ctx context.Context, cmd *exec.Cmd, claim *profileClaim) error {
	connect, err := wire(cmd, in)
	if err == nil {
		in.process, err = startProcess(cmd, claim.release)
	}
	if err != nil {
		claim.release()
		return fault.New(fault.NoBrowser, "cannot start the browser: %w", err)
	}
	in.PID = cmd.Process.Pid
	if in.Transport, err = connect(ctx); err == nil {
		err = in.greet(ctx)
	}
	if err == nil {
		return nil
	}
	if in.Transport != nil {
		_ = in.Transport.Close() // the first error is the one to report
	}
	grace, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	killed := in.process.wait(grace) != nil
	if _, coded := errors.AsType[*fault.Error](err); coded && ctx.Err() == nil {
		return err
	}
	return in.explain(cmd, killed)
}

func (in *Instance) greet(ctx context.Context) error {
	if err := probe(ctx, in.Transport); err != nil {
		return err
	}
	// Branded Chrome ignores --load-extension, and that flag reports no failure.
	for _, dir := range in.Settings.Extensions {
		err := call(ctx, in.Transport, "Extensions.loadUnpacked", struct {
			Path string `json:"path"`
		}{dir})
		if err != nil {
			return fault.New(fault.FileError, "cannot load the extension %s: %w", dir, err).
				WithNext("give --extension the directory that holds manifest.json")
		}
	}
	if port := in.Settings.DebugPort; port != 0 && in.DebugURL == "" {
		at, err := parseEndpoint(strconv.Itoa(port))
		if err == nil {
			at, err = at.discoverOnceOpen(ctx)
		}
		if err != nil {
			return fault.New(fault.NoBrowser, "the browser did not open port %d: %w", port, err).WithNext("set CDP_PORT to a free port")
		}
		in.DebugURL = at.url.String()
	}
	return nil
}

// explain says why a browser that has now exited never answered.
func (in *Instance) explain(cmd *exec.Cmd, killed bool) error {
	output := in.process.output.String()
	said := func(phrase string) bool { return strings.Contains(output, phrase) }
	// Chrome has one status for a lock that is taken and for one that it may not make.
	if cmd.ProcessState.ExitCode() == exitProfileInUse && (said("Permission denied") || said("Read-only file system")) {
		return unwritable(in.ProfileDir, packagingOf(cmd.Path))
	}
	if cmd.ProcessState.ExitCode() == exitProfileInUse || said("existing browser session") || said("appears to be in use") {
		return inUse(in.ProfileDir, "another browser")
	}
	what := "ended at once (" + cmd.ProcessState.String() + ")"
	if killed {
		what = "did not answer in time"
	}
	err := fault.New(fault.NoBrowser, "the browser %s %s%s", cmd.Path, what, lastWords(output))
	switch {
	case said("Missing X server") || said("platform failed to initialize"):
		return err.WithNext("check DISPLAY, or pass --headed false")
	case said("error while loading shared libraries"):
		return err.WithNext("skeg install --with-deps")
	case said("No usable sandbox") || said("Failed to move to new namespace"):
		return err.WithNext("install the package chromium-sandbox or Google Chrome, or accept the risk of --args --no-sandbox")
	}
	return err.WithNext("skeg doctor, or choose another browser with --executable-path")
}

// lastWords picks the lines of a browser's output that are most likely to name the cause.
func lastWords(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		fatal := strings.Contains(line, ":FATAL:")
		if _, message, ok := strings.Cut(line, "] "); ok && line[0] == '[' {
			line = message
		}
		if line = strings.TrimSpace(line); fatal {
			return ": " + line
		} else if line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return ": " + strings.Join(lines[max(0, len(lines)-3):], " / ")
}
