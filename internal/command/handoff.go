package command

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
	"skeg/internal/turn"
)

// handoffLimit is how long a person is waited for, unless the caller says otherwise.
const handoffLimit = 10 * time.Minute

func peopleCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "view", Topic: People, Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, ForPeople: true,
			Summary: "Watch every tab live in a web page, and pause or take over.",
			Details: "It prints the page's link, and at a terminal opens it. Whoever has the link can use your logins until the daemon ends.",
		}, view),
		define(Spec{
			Name: "handoff", Topic: People, Kind: guard.Housekeeping, Flow: NoTextCheck | HandsOver, Scope: OnTab, Limit: handoffLimit,
			Summary: "Ask a person to do something in the tab, such as a login, a code or a captcha, and report what changed.",
			Details: "It brings the tab forward, or gives the viewer's link, and waits up to 10 minutes until the person says done " +
				"or the address or text appears.",
			Tool: Tool{Default: true, Help: "Ask the person to do a login, code or captcha; waits until they are done. If it times out, repeat it."},
		}, handoff),
		define(Spec{
			Name: "handoff link", Topic: People, Kind: guard.Housekeeping, Scope: OnBrowser, ReadOnly: true, Hidden: true,
			Summary: "Give the link that a handoff would, without waiting for anyone.",
		}, func(_ context.Context, c *Call, _ none) (handoffResult, error) { return invitation(c) }),
		define(Spec{
			Name: "handoff done", Topic: People, Kind: guard.Housekeeping, Scope: BesideTab, ReadOnly: true,
			Summary: "Tell this tab's waiting handoff that the person is done.",
		}, func(_ context.Context, c *Call, _ none) (handedBack, error) {
			if !c.Tab.EndHandoff() {
				return handedBack{}, fault.New(fault.NotFound, "no handoff is waiting in this tab").WithNext("give the --tabname that the handoff has")
			}
			return handedBack{true, "✓ Handed back"}, nil
		}),
		define(Spec{
			Name: "flow start", Topic: Flows, Kind: guard.Housekeeping, Flow: Begins, Scope: BesideTab, ReadOnly: true,
			Summary: "Mark where the next flow save in this tab begins.", Examples: []string{"flow start"},
		}, func(context.Context, *Call, none) (startedResult, error) { // its record in the log is the mark
			return startedResult{true, "✓ skeg flow save FILE will write what is done in this tab from now on"}, nil
		}),
	}
}

type handedBack struct {
	Done bool `json:"done"`
	said
}

// HandoffArgs are the arguments of handoff.
type HandoffArgs struct {
	Message string `json:"message" arg:"MESSAGE…" jsonschema:"what the person should do"`
	URL     string `json:"url,omitempty" flag:"url,u" jsonschema:"also end when the address matches: * stops at a slash, ** does not"`
	Text    string `json:"text,omitempty" flag:"text,t" jsonschema:"also end when this text shows"`
	// Wait is for a caller that has a way to show the viewer's link before the call ends.
	Wait bool `json:"wait,omitempty" jsonschema:"set it once you have given the person the viewer's link"`
}

func (a HandoffArgs) awaited() string {
	switch {
	case a.Text != "":
		return "the text " + snapshot.Quote(a.Text) + " showed"
	case a.URL != "":
		return "the address matched"
	}
	return "the person said done"
}

// Unseen returns the viewer's link if the data of a handoff's result says that nobody can see the browser, and else "".
func Unseen(data json.RawMessage) (link string) {
	var result handoffResult
	_ = json.Unmarshal(data, &result) // a call that failed has no data
	return result.Viewer
}

type handoffResult struct {
	// Done is false if nobody could see the browser. Viewer then has the link to give them.
	Done   bool   `json:"done"`
	Viewer string `json:"viewer,omitempty"`
	// Until is what ended the wait: person, url, text, or closed for a popup.
	Until string `json:"until,omitempty"`
	URL   string `json:"url"`
	Report
}

func (r handoffResult) Text() string {
	if !r.Done {
		return "Not handed over yet: nobody can see this browser. Ask the person to open " + r.Viewer + "\n  next: call handoff again with wait set to true"
	}
	return r.Report.Text()
}

// invitation has the viewer's link, unless a person can see the browser already.
func invitation(c *Call) (result handoffResult, err error) {
	switch {
	case c.Browser.HasWindow():
	case c.Screens == nil:
		err = noScreens()
	case !c.Screens.Watched():
		result.Viewer, err = c.Screens.Viewer(0)
	}
	return result, err
}

func handoff(ctx context.Context, c *Call, args HandoffArgs) (handoffResult, error) {
	h := page.Handover{Message: snapshot.Shorten(strings.TrimSpace(args.Message), 500), Text: args.Text, Banner: c.Browser.HasWindow(), Resumable: c.Guards.Remote}
	switch {
	case h.Message == "":
		return handoffResult{}, fault.New(fault.MissingArguments, "handoff needs a message for the person").WithNext(`skeg handoff "Please log in"`)
	case c.Tab.Resumes(h.Message):
	case h.Banner:
		if err := c.Browser.Activate(ctx, c.Tab); err != nil {
			return handoffResult{}, err
		}
	default:
		if invited, err := invitation(c); err != nil || (invited.Viewer != "" && !args.Wait) {
			invited.URL = c.Tab.URL()
			return invited, err
		}
	}
	if args.URL != "" {
		h.URL = Glob(args.URL).MatchString
	}
	started, popup := time.Now(), c.Browser.IsPopup(c.Tab)
	if c.Guards.Remote { // the command line says it by itself
		turn.Announce(ctx, "Waiting for the person: "+h.Message)
	}
	effect, until, err := c.Tab.HandOver(ctx, h)
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the person had not finished after %s", time.Since(started).Round(time.Second)).
			WithNext("skeg snapshot -i shows how far they came; --timeout MS waits longer")
	}
	headline := "The person is done"
	switch until {
	case "url":
		headline = "The address matches"
	case "text":
		headline = "The text is showing"
	case "closed":
		if headline = "The popup has closed"; !popup || args.URL != "" || args.Text != "" {
			err = fault.New(fault.TabGone, "the tab was closed before %s", args.awaited()).WithNext("ask the person what happened, and see skeg tab for what is still open")
		}
	}
	return handoffResult{Done: true, Until: until, URL: c.Tab.URL(), Report: report(page.Outcome{Effect: effect}, headline)}, err
}
