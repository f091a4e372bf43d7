package config

import "slices"

// Launch holds the settings that count only when a browser starts. A zero field was not given.
type Launch struct {
	Headed         *bool    `json:"headed,omitempty"`
	ExecutablePath string   `json:"executablePath,omitempty"`
	Channel        string   `json:"channel,omitempty"`
	Extensions     []string `json:"extensions,omitempty"`
	Profile        string   `json:"profile,omitempty"`
	Args           []string `json:"args,omitempty"`
	Proxy          string   `json:"proxy,omitempty"`
	ProxyBypass    string   `json:"proxyBypass,omitempty"`
	UserAgent      string   `json:"userAgent,omitempty"`
	// DebugPort names a browser to attach to if one answers there, on DebugHost or else on loopback.
	// Otherwise the browser that is started is opened to other programs on this loopback port.
	DebugPort         int    `json:"debugPort,omitempty"`
	DebugHost         string `json:"debugHost,omitempty"`
	IgnoreHTTPSErrors bool   `json:"ignoreHttpsErrors,omitempty"`
	AllowFileAccess   bool   `json:"allowFileAccess,omitempty"`
	// Desktop holds the variables by which the caller reaches its display, if it has one. The daemon may have none.
	Desktop []string `json:"desktop,omitempty"`

	// CDP is the port or address of a running browser to attach to, in place of starting one.
	CDP         string `json:"cdp,omitempty"`
	AutoConnect bool   `json:"autoConnect,omitempty"`
	// Grid is the address of a Selenium Grid to ask for a browser.
	Grid string `json:"grid,omitempty"`

	// The rest is applied over the connection, once the browser runs.
	State        string   `json:"state,omitempty"`
	InitScripts  []string `json:"initScripts,omitempty"`
	ColorScheme  string   `json:"colorScheme,omitempty"`
	DownloadPath string   `json:"downloadPath,omitempty"`
}

func desktop(getenv func(string) string) (entries []string) {
	if getenv("DISPLAY")+getenv("WAYLAND_DISPLAY") == "" {
		return nil
	}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS"} {
		if value := getenv(name); value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// Differences names the settings that were given and that the running browser does not have.
func (l Launch) Differences(running Launch) []string {
	var names []string
	for _, setting := range []struct {
		name    string
		differs bool
	}{
		{"--headed", l.Headed != nil && running.Headed != nil && *l.Headed != *running.Headed},
		{"--executable-path", differs(l.ExecutablePath, running.ExecutablePath)},
		{"--channel", l.ExecutablePath == "" && differs(l.Channel, running.Channel)},
		{"--extension", listDiffers(l.Extensions, running.Extensions)},
		{"--profile", differs(l.Profile, running.Profile)},
		{"--args", listDiffers(l.Args, running.Args)},
		{"--proxy", differs(l.Proxy, running.Proxy)},
		{"--proxy-bypass", differs(l.ProxyBypass, running.ProxyBypass)},
		{"--user-agent", differs(l.UserAgent, running.UserAgent)},
		{"CDP_PORT", differs(l.DebugPort, running.DebugPort)},
		{"--ignore-https-errors", differs(l.IgnoreHTTPSErrors, running.IgnoreHTTPSErrors)},
		{"--allow-file-access", differs(l.AllowFileAccess, running.AllowFileAccess)},
		{"--cdp", differs(l.CDP, running.CDP)},
		{"--grid", differs(l.Grid, running.Grid)},
		{"--auto-connect", differs(l.AutoConnect, running.AutoConnect)},
		{"--state", differs(l.State, running.State)},
		{"--init-script", listDiffers(l.InitScripts, running.InitScripts)},
		{"--color-scheme", differs(l.ColorScheme, running.ColorScheme)},
		{"--download-path", differs(l.DownloadPath, running.DownloadPath)},
	} {
		if setting.differs {
			names = append(names, setting.name)
		}
	}
	return names
}

func differs[T comparable](given, running T) bool {
	var unset T
	return given != unset && given != running
}

func listDiffers(given, running []string) bool {
	return len(given) > 0 && !slices.Equal(given, running)
}
