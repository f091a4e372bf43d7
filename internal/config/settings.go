package config

import (
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
)

// Settings are the values in force for one invocation.
type Settings struct {
	Tab, Session      string
	Isolated          bool
	JSON, Debug       bool
	Timeout, Wait     time.Duration
	NavDelay          time.Duration
	DelayLoopback     bool
	MaxOutput         int
	ContentBoundaries bool
	Launch            Launch
	Guards            Guards

	IdleTimeout time.Duration
	StreamPort  int
	APIPort     int
	InstallURL  string
	Token       string
	Origins     []string

	Agent Agent
}

// OptionalBool is the Value of a switch that true or false may follow.
const OptionalBool = "[true|false]"

// Setting is one row of the table: a flag, a variable or both.
type Setting struct {
	// Flag is the name after "--".
	Flag string
	// Env is the variable's name after SKEG_ or AGENT_BROWSER_, and Aliases are other tools' whole names for it.
	Env     string
	Aliases []string
	// Value is what help shows after the flag. Without one the flag is a switch.
	Value string
	// List settings add every flag to the variable's entries, which commas separate.
	List bool
	// Guard settings take every variable and flag that is given, so that none can lift another.
	Guard bool
	// Default is applied if nothing else is given, and Otherwise describes a default that is no plain value.
	Default, Otherwise string
	Help               string
	// Set stores a value. Its error says what the value must be.
	Set func(s *Settings, value string) error
}

// Variables lists the setting's variables, the strongest first.
func (s Setting) Variables() []string {
	if s.Env == "" {
		return nil
	}
	return append([]string{"SKEG_" + s.Env, "AGENT_BROWSER_" + s.Env}, s.Aliases...)
}

// Flag is a global flag as it was given: its name without dashes, and "true" for a bare switch.
type Flag struct{ Name, Value string }

// FindFlag returns the setting with this flag.
func FindFlag(name string) (Setting, bool) {
	at := slices.IndexFunc(Table(), func(s Setting) bool { return s.Flag == name })
	if at < 0 || name == "" {
		return Setting{}, false
	}
	return Table()[at], true
}

// Load takes each setting from its flags, else from the environment, else from its default.
// After an error it still returns every other setting, so that the error is printed as asked.
func Load(flags []Flag, getenv func(string) string) (Settings, error) {
	settings := Settings{NavDelay: defaultNavDelay, Launch: Launch{Desktop: desktop(getenv)}}
	var first error
	for _, setting := range Table() {
		for _, given := range setting.sources(flags, getenv) {
			if err := setting.Set(&settings, given.Value); err != nil && first == nil {
				first = refusal(given, err)
			}
		}
	}
	if first == nil && len(settings.Launch.Extensions) > 0 && (settings.Launch.CDP != "" || settings.Launch.AutoConnect) {
		first = fault.New(fault.BadArgument, "--extension cannot be used with --cdp or --auto-connect").
			WithNext("load the extension in that browser yourself, or let skeg start one")
	}
	if launch := settings.Launch; first == nil && launch.Grid != "" && (launch.CDP != "" || launch.AutoConnect || launch.Profile != "" || len(launch.Extensions) > 0) {
		first = fault.New(fault.BadArgument, "--grid cannot be used with --cdp, --auto-connect, --profile or --extension").
			WithNext("leave one out; --state brings logins to a grid's browser")
	}
	return settings, first
}

// sources lists the values to apply, each under the name by which it was given.
func (s Setting) sources(flags []Flag, getenv func(string) string) []Flag {
	var given, inherited []Flag
	for _, flag := range flags {
		if flag.Name == s.Flag {
			given = append(given, Flag{"--" + s.Flag, flag.Value})
		}
	}
	for _, name := range s.Variables() {
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			continue
		}
		if s.Guard {
			inherited = append(inherited, Flag{name, value})
			continue
		}
		if !s.List {
			inherited = []Flag{{name, value}}
			break
		}
		for _, entry := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '\n' }) {
			inherited = append(inherited, Flag{name, strings.TrimSpace(entry)})
		}
		break
	}
	switch {
	case s.List || s.Guard:
		return append(inherited, given...)
	case len(given) > 0:
		return given
	case len(inherited) == 0 && s.Default != "":
		return []Flag{{"the default", s.Default}}
	}
	return inherited
}

func refusal(given Flag, err error) error {
	if !fault.Is(fault.From(err), fault.Internal) {
		return err
	}
	return fault.New(fault.BadArgument, "%s must be %w, not %q", given.Name, err, given.Value).
		WithNext("correct %s, or leave it out", given.Name)
}
