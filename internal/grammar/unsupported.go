package grammar

import (
	"slices"
	"strings"

	"skeg/internal/fault"
)

// Omission is something that agent-browser has and skeg leaves out on purpose.
type Omission struct {
	// Names are commands and flags. A final "…" stands for any ending.
	Names   []string
	Why     string
	Instead string
}

// Omissions lists them all.
var Omissions = []Omission{
	{[]string{"state list", "state show", "state rename", "state clear", "state clean", "auth", "--restore…", "--session-name"},
		"the browser's profile keeps logins by itself", "log in once; skeg state save and skeg state load move a login elsewhere"},
	{[]string{"profiles"},
		"skeg never reads your everyday browser's data", "log in once in skeg's own window, or keep a second profile with --profile DIR"},
	{[]string{"plugin", "-p", "--provider", "--engine"},
		"skeg drives Chrome and its relatives alone", "attach to a remote browser with --cdp URL"},
	{[]string{"tap", "swipe", "--device"},
		"skeg drives no phones", "skeg set device NAME, then skeg click or skeg scroll"},
	{[]string{"react", "profiler", "inspect"},
		"skeg bundles no developer tools", "skeg vitals, skeg trace start, skeg console or skeg eval; CDP_PORT opens the browser to DevTools"},
	{[]string{"a11y"}, "skeg bundles no audit tools", "skeg snapshot, which shows roles, names and states"},
	{[]string{"diff url"}, "two commands do its job", "open one address and take a snapshot or screenshot, then open the other and run skeg diff snapshot or skeg diff screenshot"},
	{[]string{"record restart"}, "two commands do its job", "skeg record stop, then skeg record start PATH"},
	{[]string{"--cursor", "--contact-sheet…"}, "the video is Chrome's own", "leave it out; skeg screenshot takes a still"},
	{[]string{"--human", "--input-mode"}, "skeg does not imitate a person", "leave it out: input already arrives as trusted events"},
	{[]string{"webmcp", "--no-webmcp"}, "the standard is experimental", "skeg snapshot -i, and act on the page's controls"},
	{[]string{"addinitscript", "removeinitscript"}, "such scripts are given when the browser starts", "skeg kill, then start with --init-script FILE"},
	{[]string{"--webgpu", "--hide-scrollbars"}, "skeg has no flags of its own for how Chrome draws", "give Chrome's flags with --args"},
	{[]string{"--ca-cert", "--no-ca-cert", "--use-system-ca"}, "skeg keeps no certificates", "add the authority to those that the system and the browser trust"},
	{[]string{"--cdp-headers"}, "skeg sends only what the address holds", "put a user and password, or a token, in the address of --cdp"},
	{[]string{"--llms", "--raw", "--require-md"}, "skeg reads the rendered page", "skeg read without it, or curl for plain HTTP"},
	{[]string{"dashboard"}, "the stream does its job", "skeg stream enable"},
	{[]string{"upgrade"}, "skeg does not replace itself", "upgrade it the way you installed it"},
	{[]string{"--config"}, "settings come from flags and variables", "set the SKEG_ variables that skeg --help lists"},
	{[]string{"session id", "session info", "--namespace", "--pin-tab", "--no-pin-tab"},
		"named tabs do its job", "use --tabname NAME, or another SKEG_SOCKET_DIR for a separate browser; skeg status shows what runs"},
}

// unsupported returns the error for a command or flag that is left out, and nil for any other.
func unsupported(name string) error {
	for _, o := range Omissions {
		if slices.ContainsFunc(o.Names, func(omitted string) bool {
			start, open := strings.CutSuffix(omitted, "…")
			return name == omitted || open && strings.HasPrefix(name, start)
		}) {
			return fault.New(fault.Unsupported, "%s is not supported: %s", name, o.Why).WithNext("%s", o.Instead)
		}
	}
	return nil
}
