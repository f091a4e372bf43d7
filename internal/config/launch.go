package config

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
	// DebugPort also opens the browser to other programs on this loopback port.
	DebugPort         int  `json:"debugPort,omitempty"`
	IgnoreHTTPSErrors bool `json:"ignoreHttpsErrors,omitempty"`
	AllowFileAccess   bool `json:"allowFileAccess,omitempty"`

	// CDP is the port or address of a running browser to attach to, in place of starting one.
	CDP         string `json:"cdp,omitempty"`
	AutoConnect bool   `json:"autoConnect,omitempty"`

	// The rest is applied over the connection, once the browser runs.
	State        string   `json:"state,omitempty"`
	InitScripts  []string `json:"initScripts,omitempty"`
	ColorScheme  string   `json:"colorScheme,omitempty"`
	DownloadPath string   `json:"downloadPath,omitempty"`
}
