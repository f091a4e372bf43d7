package command

import (
	"cmp"
	"context"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// ReadArgs are the arguments of read.
type ReadArgs struct {
	URL      string `json:"url,omitempty" arg:"URL" is:"address" jsonschema:"another page to read"`
	Selector string `json:"selector,omitempty" flag:"selector,s" is:"selector" jsonschema:"only this ref or selector"`
	All      bool   `json:"all,omitempty" flag:"all" jsonschema:"also the navigation and footers around the main content"`
	Article  bool   `json:"article,omitempty" flag:"article" jsonschema:"only the article"`
	Outline  bool   `json:"outline,omitempty" flag:"outline" jsonschema:"only the headings"`
	Filter   string `json:"filter,omitempty" flag:"filter" jsonschema:"only the sections that mention this text"`
	Windowed
}

func (a ReadArgs) namesRef() bool { return strings.HasPrefix(a.URL, "@") && a.Selector == "" }

func (a ReadArgs) needs(n *Needs) {
	if a.namesRef() {
		n.Address = ""
	}
}

type readResult struct {
	Content   string           `json:"content"`
	URL       string           `json:"url"`
	Title     string           `json:"title"`
	Truncated bool             `json:"truncated"`
	Next      *snapshot.Window `json:"next,omitempty"`
}

func (r readResult) Text() string { return r.Content }

func readPage(ctx context.Context, c *Call, args ReadArgs) (readResult, error) {
	window, err := args.window()
	if err != nil {
		return readResult{}, err
	}
	if args.Article && args.All {
		return readResult{}, fault.New(fault.BadArgument, "--article leaves out what --all adds").WithNext("drop one of them")
	}
	tab := c.Tab
	if args.namesRef() {
		args.URL, args.Selector = "", args.URL
	}
	scope, err := c.optionalTarget(args.Selector)
	if err != nil {
		return readResult{}, err
	}
	if args.URL != "" {
		if tab, err = c.Browser.OpenTab(ctx, browser.Opening{Jar: c.Browser.JarOf(c.Name), Background: true}); err != nil {
			return readResult{}, err
		}
		defer c.Browser.Discard(tab)
		if _, err := visitNew(ctx, c, tab, args.URL); err != nil {
			return readResult{}, err
		}
	}
	walked, _, err := tab.Snapshot(ctx, page.View{Scope: scope, Prose: true})
	if err = cmp.Or(err, c.MayShow(tab)); err != nil {
		return readResult{}, err
	}
	printed, err := tab.PDFText(ctx, scope)
	if err != nil {
		return readResult{}, err
	}
	if strings.TrimSpace(printed) != "" {
		walked.Lines, walked.Warnings = snapshot.Verbatim(printed), []string{"this is a PDF's text, without its pictures and layout"}
	}
	reading := snapshot.Markdown(walked.Lines, snapshot.ReadOptions{
		All: args.All || scope != nil, Article: args.Article && printed == "", Outline: args.Outline, Filter: args.Filter, Window: window,
		Command: commandLine("read", "", args.URL, "-s", args.Selector, "--all", args.All, "--article", args.Article, "--outline", args.Outline, "--filter", args.Filter),
	})
	if walked.Status >= 400 {
		c.Note("the server answered with HTTP %d", walked.Status)
	}
	if reading.Content == "" {
		c.Note("there is no text to show")
	}
	c.Notes = append(append(c.Notes, walked.Warnings...), reading.Notes...)
	return readResult{reading.Content, walked.URL, walked.Title, reading.Next != nil, reading.Next}, nil
}
