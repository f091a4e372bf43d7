package fault

import "net/http"

// Code names a kind of failure. Programs match on it, so a released code never changes.
type Code string

// The codes. Catalog explains each.
const (
	UnknownCommand    Code = "unknown_command"
	UnknownSubcommand Code = "unknown_subcommand"
	MissingArguments  Code = "missing_arguments"
	BadArgument       Code = "bad_argument"
	BadURL            Code = "bad_url"
	BadSelector       Code = "bad_selector"
	BadKey            Code = "bad_key"
	Unsupported       Code = "unsupported"
	TooLarge          Code = "too_large"
	FileError         Code = "file_error"

	NotFound     Code = "not_found"
	Ambiguous    Code = "ambiguous"
	UnknownRef   Code = "unknown_ref"
	StaleRef     Code = "stale_ref"
	NotVisible   Code = "not_visible"
	Covered      Code = "covered"
	Disabled     Code = "disabled"
	Unstable     Code = "unstable"
	NotEditable  Code = "not_editable"
	WrongElement Code = "wrong_element"
	NoOption     Code = "no_option"
	NotApplied   Code = "not_applied"

	Navigation   Code = "navigation_failed"
	Navigated    Code = "navigated"
	Script       Code = "script_error"
	DialogOpen   Code = "dialog_open"
	Timeout      Code = "timeout"
	Canceled     Code = "canceled"
	TabNotFound  Code = "tab_not_found"
	TabGone      Code = "tab_gone"
	Refused      Code = "refused"
	Unconfirmed  Code = "confirmation_required"
	TermsChanged Code = "terms_changed"
	Paused       Code = "paused"

	Credentials Code = "credentials"
	Provider    Code = "provider_error"
	Unfinished  Code = "unfinished"

	NoBrowser    Code = "no_browser"
	ProfileInUse Code = "profile_in_use"
	BrowserGone  Code = "browser_gone"
	Daemon       Code = "daemon_error"
	Internal     Code = "internal"
)

// Info describes a code for the reference and for HTTP.
type Info struct {
	Code    Code
	Status  int
	Meaning string
	Next    string
}

const (
	lookAgain = "skeg snapshot -i, to see what is there now"
	tryAgain  = "run the command again"
)

// Catalog lists every code.
var Catalog = []Info{
	{UnknownCommand, http.StatusNotFound, "There is no such command.", "skeg --help"},
	{UnknownSubcommand, http.StatusNotFound, "The command has no such subcommand.", "skeg --help"},
	{MissingArguments, http.StatusBadRequest, "A required argument is missing.", "skeg --help"},
	{BadArgument, http.StatusBadRequest, "An argument, flag or setting has a value that cannot be used.", "skeg --help"},
	{BadURL, http.StatusBadRequest, "The address is not one that a tab can open.", "give an address such as example.com or http://localhost:3000/"},
	{BadSelector, http.StatusBadRequest, "The selector does not parse.", "use a ref from skeg snapshot -i, CSS, text=… or xpath=…"},
	{BadKey, http.StatusBadRequest, "No key has that name.", "use a name such as Enter, ArrowDown, a or Control+a"},
	{Unsupported, http.StatusBadRequest, "skeg leaves this out on purpose.", "skeg --help"},
	{TooLarge, http.StatusRequestEntityTooLarge, "A stated limit was passed.", "ask for less at a time"},
	{FileError, http.StatusBadRequest, "A file could not be read, understood or written.", "check the path, its permissions and the free space"},

	{NotFound, http.StatusUnprocessableEntity, "Nothing matches the selector.", lookAgain},
	{Ambiguous, http.StatusUnprocessableEntity, "Several elements match the selector.", "use one of these refs, or add >> nth=0"},
	{UnknownRef, http.StatusUnprocessableEntity, "This tab never handed out the ref.", "skeg snapshot -i in this tab, for its refs"},
	{StaleRef, http.StatusUnprocessableEntity, "The ref's element is gone, or now shows another record.", lookAgain},
	{NotVisible, http.StatusUnprocessableEntity, "The element exists but cannot be seen.", "open whatever hides it; skeg snapshot -i shows what can be used"},
	{Covered, http.StatusUnprocessableEntity, "Another element lies over the target.", "skeg dismiss, or skeg snapshot -i to see the top layer"},
	{Disabled, http.StatusUnprocessableEntity, "The control is disabled.", "skeg snapshot -i, to see what the page still needs"},
	{Unstable, http.StatusUnprocessableEntity, "The element kept moving away from the pointer.", "skeg focus it and skeg press Enter"},
	{NotEditable, http.StatusUnprocessableEntity, "The field is read-only or would not take the focus.", "skeg click it: it may open a picker"},
	{WrongElement, http.StatusUnprocessableEntity, "The command does not apply to this kind of element.", lookAgain},
	{NoOption, http.StatusUnprocessableEntity, "The list has no such option.", "choose one of the listed options"},
	{NotApplied, http.StatusUnprocessableEntity, "Input was sent, but the page did not take it.", lookAgain},

	{Navigation, http.StatusBadGateway, "The page could not be loaded.", "check the address and the network"},
	{Navigated, http.StatusConflict, "The page was replaced while the command ran.", lookAgain},
	{Script, http.StatusUnprocessableEntity, "The caller's script threw.", "correct the script"},
	{DialogOpen, http.StatusConflict, "A JavaScript dialog or a prompt of Chrome's blocks the page.", "skeg dialog accept, or skeg dialog dismiss"},
	{Timeout, http.StatusGatewayTimeout, "The time limit passed.", "skeg snapshot -i, or allow longer with --timeout MS"},
	{Canceled, http.StatusRequestTimeout, "The caller gave up.", lookAgain},
	{TabNotFound, http.StatusNotFound, "No tab has that index, id or name.", "skeg tab, for the list"},
	{TabGone, http.StatusConflict, "The tab was closed or crashed during the command.", tryAgain + ": it reopens the tab"},
	{Refused, http.StatusForbidden, "A rule of skeg's or a guard of the user's forbids it.", "skeg --help"},
	{Unconfirmed, http.StatusForbidden, "A guard holds the command until a person confirms it.", "the user runs skeg confirm ID, or skeg deny ID"},
	{TermsChanged, http.StatusConflict, "The control or its amount has changed since a person agreed, or someone else has answered the dialog. Nothing was done.", lookAgain},
	{Paused, http.StatusConflict, "A person has paused the tab in the viewer.", tryAgain + ": it waits for the person to hand back, which they do in skeg view"},

	{Credentials, http.StatusBadGateway, "The key for a model or speech service is missing, refused or out of quota.", "put a working key in the environment or in .env"},
	{Provider, http.StatusBadGateway, "A model or speech service could not be reached, or did not answer properly.", "try again, and check the service's address and the model's name"},
	{Unfinished, http.StatusUnprocessableEntity, "The agent, or the tour, stopped before the task was done.", "say more exactly what to do, or split the task"},

	{NoBrowser, http.StatusServiceUnavailable, "No browser could be found, started or reached.", "install Chrome or Chromium, run skeg install, or pass --executable-path"},
	{ProfileInUse, http.StatusServiceUnavailable, "Another browser holds the profile.", "close that browser, or choose another --profile"},
	{BrowserGone, http.StatusServiceUnavailable, "The browser ended during the command.", tryAgain + ": it restarts the browser"},
	{Daemon, http.StatusServiceUnavailable, "The daemon could not be started or reached.", "skeg doctor"},
	{Internal, http.StatusInternalServerError, "A bug in skeg, or an answer from Chrome that it did not expect.", tryAgain + ", and report it if it stays"},
}

// Info returns the code's entry in Catalog.
func (c Code) Info() Info {
	for _, info := range Catalog {
		if info.Code == c {
			return info
		}
	}
	return Info{Code: c, Status: http.StatusInternalServerError}
}
