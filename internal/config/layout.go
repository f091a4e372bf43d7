package config

import (
	"cmp"
	"os"
	"path/filepath"
)

// Layout says where skeg's files are. The names are agent-browser-session's, so its logins carry over.
type Layout struct {
	// Base holds the daemon's files.
	Base string
	// Lasting, if set, holds the profiles and whatever else is kept, when Base is temporary.
	Lasting string
	// Runtime, if set, is where agent-browser-session has its base, and where skeg 0.1.0 had its daemon.
	Runtime string
}

// DefaultLayout reads the layout from the environment. The base depends on the home directory alone, because
// MCP clients pass on little else, and every caller must find the same daemon.
func DefaultLayout() Layout {
	const name = "agent-browser"
	if base := cmp.Or(os.Getenv("SKEG_SOCKET_DIR"), os.Getenv("AGENT_BROWSER_SOCKET_DIR")); base != "" {
		return Layout{Base: Absolute(base)}
	}
	layout := Layout{Base: filepath.Join(os.TempDir(), name)}
	if home, err := os.UserHomeDir(); err == nil {
		layout.Base = Absolute(filepath.Join(home, "."+name))
	}
	if runtimeDir := os.Getenv("XDG_RUNTIME_DIR"); runtimeDir != "" {
		layout.Runtime = Absolute(filepath.Join(runtimeDir, name))
	}
	return layout
}

// Data is the directory of everything that is kept: profiles, downloads and browsers.
func (l Layout) Data() string { return cmp.Or(l.Lasting, l.Base) }

// Sys is the directory of the daemon's files.
func (l Layout) Sys() string { return filepath.Join(l.Base, "sys") }

// Socket is where the daemon listens.
func (l Layout) Socket() string { return filepath.Join(l.Sys(), "main.sock") }

// PID is the file with the daemon's process id.
func (l Layout) PID() string { return filepath.Join(l.Sys(), "main.pid") }

// Stream is the file with the stream's port.
func (l Layout) Stream() string { return filepath.Join(l.Sys(), "main.stream") }

// Guards is the file with the guards that last until skeg kill.
func (l Layout) Guards() string { return filepath.Join(l.Sys(), "main.guards") }

// Pauses is the file with the tab names that a person has paused.
func (l Layout) Pauses() string { return filepath.Join(l.Sys(), "main.paused") }

// Unfinished is the file with the commands that the daemon has begun and not yet logged.
func (l Layout) Unfinished() string { return filepath.Join(l.Sys(), "main.unfinished") }

// Log is the file that takes the daemon's own output.
func (l Layout) Log() string { return filepath.Join(l.Sys(), "main.log") }

// Downloads is where downloads go unless a setting says otherwise.
func (l Layout) Downloads() string { return filepath.Join(l.Data(), "downloads") }

// Browsers holds the browsers that skeg has installed.
func (l Layout) Browsers() string { return filepath.Join(l.Data(), "browsers") }

// Profile is the browser profile of a mode. They are separate so that headless use cannot spoil logins.
func (l Layout) Profile(headed bool) string {
	if headed {
		return filepath.Join(l.Data(), "headed-profile", "main")
	}
	return filepath.Join(l.Data(), "headless-profile", "main")
}

// FormerProfile is where agent-browser-session keeps that profile.
func (l Layout) FormerProfile(headed bool) string {
	return Layout{Base: cmp.Or(l.Runtime, l.Data())}.Profile(headed)
}

// UserFile is a path in the directory of the user's settings and secrets, or "" without a home directory.
// No setting moves that, since moving it would lift the guards saved there.
func UserFile(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".config", "skeg", name)
}
