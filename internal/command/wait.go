package command

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/turn"
)

// maxPause is the longest plain wait.
const maxPause = time.Hour

func waitCommands() []*Command {
	return []*Command{define(Spec{
		Name: "wait", Topic: Wait, Kind: guard.Wait, Flow: Saved | KeepsSelector, ReadOnly: true, Limit: maxPause + time.Minute,
		Summary:  "Wait for an element, a text, an address, a load state, a script, a download or some milliseconds.",
		Details:  "Actions already wait for what they start, so this is for what comes later. It gives up after 10 s, or --timeout MS.",
		Tool:     Tool{Default: true, Help: "Wait for one of: an element or milliseconds, a text, an address, a load state. Actions already wait for what they start."},
		Examples: []string{"wait h1", "wait --text Shop", "wait --url '**'", "wait --load networkidle"},
	}, wait)}
}

// waitArgs keeps scripts and files from models, whose clients run a read-only tool without asking.
type waitArgs struct {
	Target   string `json:"target,omitempty" arg:"SELECTOR|MS" is:"selector" tool:"a ref or selector, or milliseconds" jsonschema:"a ref or selector, or milliseconds; with download, the file to write"`
	State    string `json:"state,omitempty" flag:"state" enum:"visible,hidden,attached,detached" jsonschema:"what the element or text must be; by default visible"`
	Text     string `json:"text,omitempty" flag:"text,t" jsonschema:"a text that the page must show"`
	URL      string `json:"url,omitempty" flag:"url,u" jsonschema:"a pattern for the whole address: * stops at a slash, ** does not"`
	Load     string `json:"load,omitempty" flag:"load,l" enum:"load,domcontentloaded,networkidle" jsonschema:"a load state"`
	Script   string `json:"fn,omitempty" flag:"fn,f" is:"script" tool:"-" jsonschema:"JavaScript that must become truthy"`
	Download bool   `json:"download,omitempty" flag:"download" tool:"-" jsonschema:"a download to finish"`
}

func (a waitArgs) needs(n *Needs) {
	n.addKind(a.Download, guard.Download)
	n.addPath(a.Download, a.Target)
}

type waitResult struct {
	Waited  bool          `json:"waited"`
	URL     string        `json:"url,omitempty"`
	State   string        `json:"state,omitempty"`
	Path    string        `json:"path,omitempty"`
	Element *page.Element `json:"element,omitempty"`
	words   string
}

func (r waitResult) Text() string { return cmp.Or(r.URL, "✓ "+r.words) }

func wait(ctx context.Context, c *Call, args waitArgs) (waitResult, error) {
	if given := CountSet(args.Target != "" || args.Download, args.Text != "", args.URL != "", args.Load != "", args.Script != ""); given != 1 {
		code := fault.BadArgument
		if given == 0 {
			code = fault.MissingArguments
		}
		return waitResult{}, fault.New(code, "wait takes exactly one of: a selector, milliseconds, --text, --url, --load, --fn, --download").WithNext("skeg wait --help")
	}
	if ms, err := strconv.ParseInt(args.Target, 10, 64); err == nil && !args.Download {
		return pause(ctx, ms)
	}
	if args.Download {
		file, err := saveDownload(ctx, c, args.Target)
		return waitResult{Waited: true, Path: file.Path, words: "Saved the download to " + file.Path}, err
	}
	// The long limit above is for pauses and downloads. A hung page must not hold this for an hour.
	ctx, cancel := context.WithTimeoutCause(ctx, c.Wait+time.Second, fault.New(fault.Timeout, "the page did not answer within %s", c.Wait))
	defer cancel()
	switch {
	case args.Text != "" && (args.State == "hidden" || args.State == "detached"):
		return waitResult{Waited: true, words: "The text is not showing"}, c.Tab.WaitForTextToGo(ctx, args.Text, c.Wait)
	case args.Text != "":
		return waitResult{Waited: true, words: "The text is showing"}, c.Tab.WaitForText(ctx, args.Text, c.Wait)
	case args.URL != "":
		err := c.Tab.WaitForURL(ctx, args.URL, Glob(args.URL).MatchString, c.Wait)
		return waitResult{Waited: true, URL: c.Tab.URL()}, err
	case args.Load != "":
		return waitResult{Waited: true, State: args.Load, words: "Reached " + args.Load}, c.Tab.WaitForLoad(ctx, args.Load, c.Wait)
	case args.Script != "":
		return waitResult{Waited: true, words: "The condition holds"}, c.Tab.WaitForScript(ctx, args.Script, c.Wait)
	}
	target, err := c.target(args.Target)
	if err != nil {
		return waitResult{}, err
	}
	state := cmp.Or(args.State, "visible")
	el, err := c.Tab.WaitFor(ctx, target, state)
	result := waitResult{Waited: true, words: cmp.Or(el.Label, args.Target) + " is " + state}
	if el.Ref != "" {
		result.Element = &el
	}
	return result, err
}

func pause(ctx context.Context, ms int64) (waitResult, error) {
	if ms < 0 || ms > maxPause.Milliseconds() {
		return waitResult{}, fault.New(fault.BadArgument, "a pause is from 0 to %d ms, not %d", maxPause.Milliseconds(), ms)
	}
	return waitResult{Waited: true, words: "Waited " + strconv.FormatInt(ms, 10) + " ms"}, turn.Sleep(ctx, time.Duration(ms)*time.Millisecond)
}

// Glob matches a whole address: * stops at a slash, ** does not, and everything else stands for itself.
func Glob(pattern string) *regexp.Regexp {
	stars := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^/]*`)
	return regexp.MustCompile("(?s)^" + stars.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, ""))) + "$")
}
