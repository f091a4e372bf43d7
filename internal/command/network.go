package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

func networkCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "network route", Topic: Network, Kind: guard.Network, Scope: OnTab, Summary: "Block or answer this tab's requests to matching addresses.",
			Details:  "The latest route that matches wins. One with neither flag lets its requests through.",
			Examples: []string{"network route '**/*.svg' --abort"},
		}, addRoute),
		define(Spec{Name: "network unroute", Topic: Network, Kind: guard.Network, Scope: OnTab, Summary: "Remove one of this tab's routes, or all."}, removeRoutes),
		define(Spec{
			Name: "network requests", Topic: Network, Kind: guard.Network, Scope: OnTab, ReadOnly: true, PageText: true, Summary: "List this tab's latest 1000 requests.",
			Examples: []string{"network requests --type xhr,fetch --status 400-599"},
		}, listRequests).giving(requestsResult{}, clearedResult{}),
		define(Spec{
			Name: "network request", Topic: Network, Kind: guard.Network, ReadOnly: true, PageText: true, Summary: "Show one request with its headers and bodies.",
			Details: "The browser keeps bodies of up to 2 MB, until the tab leaves the page.",
		}, showRequest),
		define(Spec{Name: "network har start", Topic: Network, Kind: guard.Network, Scope: OnTab, ReadOnly: true, Summary: "Start recording this tab's requests for a HAR file."}, startHAR),
		define(Spec{
			Name: "network har stop", Topic: Network, Kind: guard.Network, ReadOnly: true, Limit: LoadLimit, Summary: "Write the recorded requests to a file that only you can read.",
			Details: "It holds the latest 1000, with the bodies that the browser still has. Without a path, it goes to a temporary file.",
		}, stopHAR),
	}
}

type (
	routeArgs struct {
		Glob  string  `json:"url" arg:"GLOB" jsonschema:"a pattern for the whole address: * stops at a slash, ** does not"`
		Abort bool    `json:"abort,omitempty" flag:"abort" jsonschema:"make the requests fail"`
		Body  *string `json:"body,omitempty" flag:"body" jsonschema:"answer with this text, and status 200"`
	}
	unrouteArgs struct {
		Glob string `json:"url,omitempty" arg:"GLOB" jsonschema:"the pattern that the route was given"`
	}
	requestsArgs struct {
		Filter string `json:"filter,omitempty" flag:"filter" jsonschema:"only addresses with this text"`
		Type   string `json:"type,omitempty" flag:"type" jsonschema:"only these kinds, such as document,xhr,fetch"`
		Method string `json:"method,omitempty" flag:"method" jsonschema:"only this method"`
		Status string `json:"status,omitempty" flag:"status" jsonschema:"only this status: 200, 2xx or 400-499"`
		clearArgs
	}
	requestArgs struct {
		ID string `json:"requestId" arg:"ID" jsonschema:"the id that network requests shows"`
	}

	routedResult struct {
		Routed string `json:"routed"`
		fate   string
	}
	unroutedResult struct {
		Unrouted string `json:"unrouted"`
		count    int
	}
	requestsResult struct {
		Requests []browser.Exchange `json:"requests"`
	}
	requestResult struct {
		browser.Exchange
		PostData     *string `json:"postData,omitempty"`
		ResponseBody *string `json:"responseBody,omitempty"`
		// Base64 is set when the answer's body is not text.
		Base64 bool `json:"base64Encoded,omitempty"`
	}
)

// needs counts an answer as a script, because it may be one, or a page.
func (a routeArgs) needs(n *Needs) { n.addKind(a.Body != nil, guard.Eval) }

func (r routedResult) Text() string   { return "✓ Requests to " + r.Routed + " now " + r.fate }
func (r unroutedResult) Text() string { return "✓ Removed " + snapshot.Count(r.count, "route") }
func (r requestResult) Text() string  { return pretty(r) }

func (r requestsResult) Text() string {
	return EachLine(r.Requests, func(x browser.Exchange) string {
		outcome := cmp.Or(x.Error, "pending")
		if x.Status > 0 {
			outcome = strconv.Itoa(x.Status)
		}
		return fmt.Sprintf("[%s] %s %s (%s) → %s", x.ID, x.Method, snapshot.Plain(snapshot.Shorten(x.URL, 300)), x.ResourceType, outcome)
	})
}

func addRoute(ctx context.Context, c *Call, args routeArgs) (routedResult, error) {
	route, fate := browser.Route{Glob: args.Glob, Matches: Glob(args.Glob), Abort: args.Abort, Body: args.Body}, "go through"
	switch {
	case args.Abort && args.Body != nil:
		return routedResult{}, fault.New(fault.BadArgument, "a route takes --abort or --body, not both")
	case args.Glob == "*":
		route.Matches = Glob("**") // it could match no address, and other tools take it for all
	case !strings.HasPrefix(args.Glob, "**") && !strings.Contains(args.Glob, "://"):
		return routedResult{}, fault.New(fault.BadArgument, "%q can match no request, because a pattern stands for the whole address", args.Glob).
			WithNext("use one such as '**%s**'", strings.Trim(args.Glob, "*"))
	}
	if args.Abort {
		fate = "fail"
	} else if args.Body != nil {
		fate = "get the given answer"
	}
	return routedResult{args.Glob, fate}, c.Browser.AddRoute(ctx, c.Tab, route)
}

func removeRoutes(ctx context.Context, c *Call, args unrouteArgs) (unroutedResult, error) {
	removed, err := c.Browser.RemoveRoutes(ctx, c.Tab, args.Glob)
	return unroutedResult{cmp.Or(args.Glob, "all"), removed}, err
}

// statusRange reads 200, 2xx or 400-499.
func statusRange(text string) (low, high int, err error) {
	first, last, isRange := strings.Cut(strings.ToLower(text), "-")
	if !isRange {
		last = first
	}
	low, errLow := strconv.Atoi(strings.ReplaceAll(first, "x", "0"))
	high, errHigh := strconv.Atoi(strings.ReplaceAll(last, "x", "9"))
	if errLow != nil || errHigh != nil || low < 100 || high > 999 || low > high {
		return 0, 0, fault.New(fault.BadArgument, "--status must be like 200, 2xx or 400-499, not %q", text)
	}
	return low, high, nil
}

func listRequests(_ context.Context, c *Call, args requestsArgs) (Result, error) {
	if args.Clear {
		c.Browser.ClearRequests(c.Tab)
		return clearedResult{true, "the list of requests"}, nil
	}
	low, high := 0, 999
	if args.Status != "" {
		var err error
		if low, high, err = statusRange(args.Status); err != nil {
			return nil, err
		}
	}
	kinds := commaList(strings.ToLower(strings.ReplaceAll(args.Type, " ", "")))
	all, _, cleared := c.Browser.Exchanges(c.Tab)
	result := requestsResult{[]browser.Exchange{}}
	for _, x := range all {
		if x.Number > cleared && strings.Contains(x.URL, args.Filter) && (len(kinds) == 0 || slices.Contains(kinds, x.ResourceType)) &&
			strings.EqualFold(cmp.Or(args.Method, x.Method), x.Method) && low <= x.Status && x.Status <= high {
			result.Requests = append(result.Requests, x)
		}
	}
	return result, nil
}

func showRequest(ctx context.Context, c *Call, args requestArgs) (requestResult, error) {
	all, _, _ := c.Browser.Exchanges(c.Tab)
	at := slices.IndexFunc(all, func(x browser.Exchange) bool { return x.ID == args.ID })
	if at < 0 {
		return requestResult{}, fault.New(fault.NotFound, "the request %s was not found in this tab", args.ID).WithNext("skeg network requests")
	}
	result := requestResult{Exchange: all[at]}
	sent, received := result.Bodies(ctx)
	if sent != nil {
		result.PostData = &sent.Text
	}
	if received == nil {
		c.Note("the browser has no body of the answer: there was none, it is large or unread, or the tab has left the page")
	} else {
		result.ResponseBody, result.Base64 = &received.Text, received.Base64
	}
	return result, context.Cause(ctx)
}
