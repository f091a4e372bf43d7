package command

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/address"
	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func tabCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "tab", Topic: Tabs, Kind: guard.Housekeeping, Tool: Tool{Default: true}, Scope: BesideTab, ReadOnly: true, Summary: "List the tabs, or go to one by index, id or label.",
			Details:  "Later commands under this tab name run in the tab gone to. Another name's tab is refused.",
			Examples: []string{"tab"},
		}, func(ctx context.Context, c *Call, args tabArgs) (Result, error) {
			if args.Tab == "" {
				return listTabs(ctx, c, none{})
			}
			return switchTab(ctx, c, args.Tab)
		}).giving(tabsResult{}, tabResult{}),
		define(Spec{Name: "tab list", Topic: Tabs, Kind: guard.Housekeeping, Routine: true, Scope: BesideTab, ReadOnly: true, Summary: "List the tabs."}, listTabs),
		define(Spec{Name: "tab new", Topic: Tabs, Kind: guard.Navigate, Harmless: true, Scope: BesideTab, Limit: LoadLimit, Summary: "Open a new tab and go to it."},
			func(ctx context.Context, c *Call, args newTabArgs) (newTabResult, error) {
				return openTab(ctx, c, args.URL, browser.Opening{Label: args.Label})
			}),
		define(Spec{Name: "window new", Topic: Tabs, Kind: guard.Navigate, Harmless: true, Scope: BesideTab, Limit: LoadLimit, Summary: "Open a tab in a new window and go to it."},
			func(ctx context.Context, c *Call, args newTabArgs) (newTabResult, error) {
				return openTab(ctx, c, args.URL, browser.Opening{Label: args.Label, Window: true})
			}),
		define(Spec{Name: "tab close", Topic: Tabs, Kind: guard.Navigate, Harmless: true, Scope: OnBrowser, Summary: "Close this tab or another. The last tab is refused."}, closeTab),
		defineOn(Spec{
			Name: "frame", Topic: Tabs, Kind: guard.Housekeeping, Flow: Saved, ReadOnly: true, Summary: "Scope this tab's selectors, snapshots and scripts to a frame.",
			Details: "Refs reach every frame without it. The scope ends when the tab navigates.",
		}, func(ctx context.Context, c *Call, target page.Target, _ Targeted) (frameResult, error) {
			label, err := c.Tab.SelectFrame(ctx, target)
			return frameResult{true, said("✓ Now in " + label)}, err
		}),
		define(Spec{Name: "frame main", Topic: Tabs, Kind: guard.Housekeeping, Flow: Saved, ReadOnly: true, Summary: "Go back to the main frame."},
			func(_ context.Context, c *Call, _ none) (frameResult, error) {
				c.Tab.SelectMainFrame()
				return frameResult{true, "✓ Now in the main frame"}, nil
			}),
	}
}

type frameResult struct {
	Switched bool `json:"switched"`
	said
}

type tabArgs struct {
	Tab string `json:"tab,omitempty" arg:"TAB" is:"tab" jsonschema:"an index, an id such as t2, or a label"`
}

func (a tabArgs) needs(n *Needs) { n.Acts = n.Acts || a.Tab != "" }

type listedTab struct {
	browser.TabInfo
	Active bool `json:"active"`
}

type tabsResult struct {
	Tabs      []listedTab       `json:"tabs"`
	Active    int               `json:"active"`
	NamedTabs []browser.TabInfo `json:"namedTabs"`
}

func (r tabsResult) Text() string {
	return EachLine(r.Tabs, func(t listedTab) string {
		names := slices.DeleteFunc([]string{t.TabID, t.Label, t.Name, either(t.Personal, "the user's own", "")}, func(name string) bool { return name == "" })
		return fmt.Sprintf("%s [%d] %s - %s (%s)", either(t.Active, "→", " "), t.Index, snapshot.Plain(t.Title), snapshot.Plain(snapshot.Shorten(t.URL, 300)), strings.Join(names, ", "))
	})
}

func listTabs(ctx context.Context, c *Call, _ none) (tabsResult, error) {
	infos, err := c.Browser.ListAll(ctx)
	result := tabsResult{NamedTabs: []browser.TabInfo{}}
	for _, info := range infos {
		if result.Tabs = append(result.Tabs, listedTab{info, info.Tab == c.Tab}); info.Tab == c.Tab {
			result.Active = info.Index
		}
		if info.Name != "" && c.Browser.Current(info.Name) == info.Tab {
			result.NamedTabs = append(result.NamedTabs, info)
		}
	}
	return result, err
}

type tabResult struct {
	Index int    `json:"index"`
	TabID string `json:"tabId"`
	Label string `json:"label,omitempty"`
	pageResult
}

func describeTab(c *Call, t *page.Tab, at pageResult) tabResult {
	return tabResult{slices.Index(c.Browser.Tabs(), t), t.ID, c.Browser.LabelOf(t), at}
}

func switchTab(ctx context.Context, c *Call, word string) (tabResult, error) {
	t, err := c.Browser.Reach(ctx, word)
	if err == nil {
		err = c.Browser.Bind(c.Name, t)
	}
	if err == nil {
		err = c.Browser.Activate(ctx, t)
	}
	if err != nil {
		return tabResult{}, err
	}
	at, err := visit(ctx, c, t, "")
	return describeTab(c, t, at), err
}

type newTabArgs struct {
	URL   string `json:"url,omitempty" arg:"URL" is:"address" jsonschema:"the address to open in it"`
	Label string `json:"label,omitempty" flag:"label" jsonschema:"a word to find the tab by"`
}

type newTabResult struct {
	tabResult
	Total int `json:"total"`
}

func (r newTabResult) Text() string {
	return fmt.Sprintf("✓ Opened tab %s: %s", r.TabID, strings.TrimPrefix(r.pageResult.Text(), "✓ "))
}

func openTab(ctx context.Context, c *Call, url string, opening browser.Opening) (newTabResult, error) {
	if _, err := strconv.Atoi(strings.TrimPrefix(opening.Label, "t")); err == nil || slices.Contains([]string{"new", "list", "close"}, opening.Label) {
		return newTabResult{}, fault.New(fault.BadArgument, "the label %q would be taken for an index, an id or a command", opening.Label).WithNext("choose a word such as docs")
	}
	if _, err := address.Complete(url); url != "" && err != nil {
		return newTabResult{}, err
	}
	t, err := c.Browser.NewTab(ctx, c.Claim, opening)
	if err != nil {
		return newTabResult{}, err
	}
	at, err := visitNew(ctx, c, t, url)
	if err != nil {
		if ctx.Err() != nil {
			c.Notes = append(c.Notes, t.Recover(ctx)...) // the engine sees only to the tab that the command began in
		}
		c.Note("the new tab %s is open, and is now this name's tab", t.ID)
	}
	return newTabResult{describeTab(c, t, at), len(c.Browser.Tabs())}, err
}

type closedResult struct {
	Closed    int    `json:"closed"`
	Remaining int    `json:"remaining"`
	TabID     string `json:"tabId"`
	Label     string `json:"label,omitempty"`
}

func (r closedResult) Text() string {
	return fmt.Sprintf("✓ Closed tab %s; %s left", r.TabID, snapshot.Count(r.Remaining, "tab"))
}

func closeTab(ctx context.Context, c *Call, args tabArgs) (closedResult, error) {
	t := c.Browser.Current(c.Name)
	if args.Tab != "" {
		var err error
		if t, err = c.Browser.Reach(ctx, args.Tab); err != nil {
			return closedResult{}, err
		}
	}
	if t == nil {
		return closedResult{}, fault.New(fault.TabNotFound, "Tab not found: the tab name %s has none open", c.Name)
	}
	if _, running := c.Browser.Memo(t).Load(filming{}); running {
		return closedResult{}, fault.New(fault.Refused, "tab %s is being recorded, and closing it would drop the video", t.ID).WithNext("skeg record stop, in that tab")
	}
	was := describeTab(c, t, pageResult{})
	err := c.Browser.Release(ctx, c.Name, t)
	return closedResult{was.Index, len(c.Browser.Tabs()), was.TabID, was.Label}, err
}
