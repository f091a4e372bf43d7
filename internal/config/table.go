package config

import (
	"slices"
	"sync"
	"time"
)

// Channels are the values of --channel.
var Channels = []string{"chrome", "chrome-beta", "chrome-dev", "chrome-canary", "chromium", "msedge", "brave", "arc", "vivaldi", "bundled"}

const defaultNavDelay = 5 * time.Second

// Table returns every setting, in the order in which help lists them.
var Table = sync.OnceValue(func() []Setting {
	return slices.Concat(callSettings(), guardSettings(), launchSettings(), serverSettings(), agentSettings())
})

func callSettings() []Setting {
	return []Setting{
		{Flag: "tabname", Env: "TABNAME", Value: "NAME", Otherwise: "ZEROTABPAGE", Help: "The tab to work in. Names share cookies and run in parallel.",
			Set: to(text, func(s *Settings) *string { return &s.Tab })},
		{Flag: "session", Env: "SESSION", Value: "NAME", Help: "Stands in for --tabname if that is not given.",
			Set: to(text, func(s *Settings) *string { return &s.Session })},
		{Flag: "isolated", Env: "ISOLATED", Help: "Give a new named tab a throw-away cookie jar.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.Isolated })},
		{Flag: "json", Env: "JSON", Help: "Print one line of JSON.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.JSON })},
		{Flag: "timeout", Value: "MS", Help: "The time limit of this command.",
			Set: to(duration, func(s *Settings) *time.Duration { return &s.Timeout })},
		{Env: "DEFAULT_TIMEOUT", Value: "MS", Otherwise: "10000", Help: "How long elements and conditions are waited for.",
			Set: to(duration, func(s *Settings) *time.Duration { return &s.Wait })},
		{Env: "NAV_DELAY_MS", Value: "MS", Otherwise: "5000", Help: "The least gap between two opens of one host. Loopback, flows, the agent, read and new tabs are exempt unless this is set.",
			Set: func(s *Settings, value string) (err error) {
				s.DelayLoopback = true
				s.NavDelay, err = duration(value)
				return err
			}},
		{Flag: "max-output", Env: "MAX_OUTPUT", Value: "CHARS", Help: "Cut page text to this length, and say so. Titles, addresses and errors are cut too, but not below 200.",
			Set: to(count, func(s *Settings) *int { return &s.MaxOutput })},
		{Flag: "content-boundaries", Env: "CONTENT_BOUNDARIES", Help: "Put page text between two marker lines with a random nonce.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.ContentBoundaries })},
		{Flag: "debug", Env: "DEBUG", Help: "Print the command's name, its tab and the time it took on stderr.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.Debug })},
	}
}

func launchSettings() []Setting {
	return []Setting{
		{Flag: "headed", Env: "HEADED", Value: OptionalBool, Otherwise: "true if there is a display", Help: "Show the browser's window. --headed false hides it, and uses a separate profile.",
			Set: to(unlessOff, func(s *Settings) **bool { return &s.Launch.Headed })},
		{Flag: "executable-path", Env: "EXECUTABLE_PATH", Aliases: []string{"BROWSER_PATH"}, Value: "PATH", Help: "The browser's binary. It beats --channel and --bundled.",
			Set: to(program, func(s *Settings) *string { return &s.Launch.ExecutablePath })},
		{Flag: "channel", Env: "CHANNEL", Value: "NAME", Otherwise: "the first that is installed", Help: "Which browser: chrome, chrome-beta, chrome-dev, chrome-canary, chromium, msedge, brave, arc, vivaldi or bundled.",
			Set: to(oneOf(Channels...), func(s *Settings) *string { return &s.Launch.Channel })},
		{Flag: "bundled", Help: "Use the browser that skeg install fetched.",
			Set: func(s *Settings, value string) error {
				on, err := Boolean(value)
				if on {
					s.Launch.Channel = "bundled"
				}
				return err
			}},
		{Flag: "profile", Env: "PROFILE", Aliases: []string{"CHROME_USER_DATA_DIR"}, Value: "DIR", Help: "Keep the browser's profile in this directory.",
			Set: to(profile, func(s *Settings) *string { return &s.Launch.Profile })},
		{Flag: "extension", Env: "EXTENSIONS", Value: "DIR", List: true, Help: "Load an unpacked extension. Repeat it for more.",
			Set: add(path, func(s *Settings) *[]string { return &s.Launch.Extensions })},
		{Flag: "cdp", Env: "CDP", Value: "PORT|URL", Help: "Attach to a running browser, which skeg never closes.",
			Set: to(endpoint, func(s *Settings) *string { return &s.Launch.CDP })},
		{Flag: "grid", Env: "GRID", Value: "URL", Help: "Ask a Selenium Grid for the browser, and release it at the end.",
			Set: to(text, func(s *Settings) *string { return &s.Launch.Grid })},
		{Flag: "auto-connect", Env: "AUTO_CONNECT", Help: "Use your own Chrome, once remote debugging is on at chrome://inspect/#remote-debugging.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.Launch.AutoConnect })},
		{Env: "CDP_PORT", Aliases: []string{"CDP_PORT"}, Value: "PORT", Help: "Attach to the browser on this port, or else start one that listens there.",
			Set: to(port, func(s *Settings) *int { return &s.Launch.DebugPort })},
		{Env: "CDP_HOST", Aliases: []string{"CDP_HOST"}, Value: "HOST", Otherwise: "127.0.0.1", Help: "The host of that port.",
			Set: to(text, func(s *Settings) *string { return &s.Launch.DebugHost })},
		{Flag: "state", Env: "STATE", Value: "FILE", Help: "Load cookies and storage from this file at the start.",
			Set: to(path, func(s *Settings) *string { return &s.Launch.State })},
		{Flag: "init-script", Env: "INIT_SCRIPTS", Value: "FILE", List: true, Help: "Run this script first in every page. Repeat it for more.",
			Set: add(path, func(s *Settings) *[]string { return &s.Launch.InitScripts })},
		{Flag: "proxy", Env: "PROXY", Value: "URL", Help: "Send the browser's traffic through this proxy.",
			Set: to(text, func(s *Settings) *string { return &s.Launch.Proxy })},
		{Flag: "proxy-bypass", Env: "PROXY_BYPASS", Value: "HOSTS", Help: "Hosts that skip the proxy, separated by commas.",
			Set: to(text, func(s *Settings) *string { return &s.Launch.ProxyBypass })},
		{Flag: "user-agent", Env: "USER_AGENT", Value: "TEXT", Help: "The browser's User-Agent.",
			Set: to(text, func(s *Settings) *string { return &s.Launch.UserAgent })},
		{Flag: "args", Env: "ARGS", Value: "LIST", Help: "More browser flags, separated by commas or line ends.",
			Set: to(browserFlags, func(s *Settings) *[]string { return &s.Launch.Args })},
		{Flag: "ignore-https-errors", Env: "IGNORE_HTTPS_ERRORS", Help: "Accept bad certificates.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.Launch.IgnoreHTTPSErrors })},
		{Flag: "allow-file-access", Env: "ALLOW_FILE_ACCESS", Help: "Let file: pages read other local files.",
			Set: to(Boolean, func(s *Settings) *bool { return &s.Launch.AllowFileAccess })},
		{Flag: "color-scheme", Env: "COLOR_SCHEME", Value: "SCHEME", Help: "The scheme that pages are told to prefer: dark, light or no-preference.",
			Set: to(oneOf("dark", "light", "no-preference"), func(s *Settings) *string { return &s.Launch.ColorScheme })},
		{Flag: "download-path", Env: "DOWNLOAD_PATH", Value: "DIR", Otherwise: "downloads, beside the profiles", Help: "Where downloads go.",
			Set: to(path, func(s *Settings) *string { return &s.Launch.DownloadPath })},
	}
}

func serverSettings() []Setting {
	return []Setting{
		{Flag: "idle-timeout", Env: "IDLE_TIMEOUT", Aliases: []string{"AGENT_BROWSER_IDLE_TIMEOUT_MS"}, Value: "TIME", Otherwise: "never", Help: "End the daemon and its browser after this long without a command, such as 10s, 3m or 1h.",
			Set: to(duration, func(s *Settings) *time.Duration { return &s.IdleTimeout })},
		{Env: "STREAM_PORT", Value: "PORT", Otherwise: "off", Help: "Serve the live view on this loopback port. It is read when the daemon starts.",
			Set: to(port, func(s *Settings) *int { return &s.StreamPort })},
		{Env: "API_PORT", Aliases: []string{"API_PORT"}, Value: "PORT", Default: "3456", Help: "The port of the HTTP API.",
			Set: to(port, func(s *Settings) *int { return &s.APIPort })},
		{Env: "TOKEN", Value: "TEXT", Help: "The bearer token that callers of the HTTP API and of MCP over HTTP must send. Listening beyond loopback needs one.",
			Set: to(text, func(s *Settings) *string { return &s.Token })},
		{Env: "ORIGINS", Value: "LIST", List: true, Help: "The web origins whose pages may call them, such as http://localhost:5173.",
			Set: add(text, func(s *Settings) *[]string { return &s.Origins })},
		{Env: "INSTALL_URL", Value: "URL", Default: "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json", Help: "The index of Chrome for Testing that skeg install reads.",
			Set: to(text, func(s *Settings) *string { return &s.InstallURL })},
		{Env: "SOCKET_DIR", Value: "DIR", Otherwise: "~/.agent-browser", Help: "The directory of the daemon and its profiles. Another directory is another browser.",
			Set: func(*Settings, string) error { return nil }}, // DefaultLayout reads it
	}
}
