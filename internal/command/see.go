package command

import (
	"context"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func seeCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "snapshot", Topic: See, Kind: guard.Snapshot, Tool: Tool{Default: true, Budgeted: true}, ReadOnly: true, PageText: true, Limit: LoadLimit,
			Summary: "Show the page as a tree of what a person could see or use, with refs.",
			Details: "Frames and shadow roots are inline. A ref such as e3 stays with its element, and is written @e3 in other commands. " +
				"Whatever is left out is counted, with the way to see it.",
			Examples: []string{"snapshot --brief", "snapshot -i", "snapshot --grep basket", "snapshot --budget 2000"},
		}, snapshotOrDelta),
		define(Spec{
			Name: "read", Topic: See, Kind: guard.Get, Tool: Tool{Default: true, Budgeted: true}, ReadOnly: true, PageText: true, Limit: LoadLimit,
			Summary:  "Read the page, or a part of it, as Markdown.",
			Details:  "It gives the main content with tables, code and links. With an address, that page is read in a tab of its own and this one does not move.",
			Examples: []string{"read", "read --outline", "read localhost:4000/articles --budget 1000"},
		}, readPage),
		extractCommand(),
	}
}

// Windowed are the arguments that cut a long text into pieces.
type Windowed struct {
	Budget int `json:"budget,omitempty" flag:"budget" jsonschema:"the most tokens to print; the last line then says how to go on"`
	From   int `json:"from,omitempty" flag:"from" jsonschema:"the line to go on from"`
	Until  int `json:"until,omitempty" flag:"until" jsonschema:"the line to stop before, as the last piece said"`
}

func (w Windowed) window() (snapshot.Window, error) {
	if w.From < 0 || w.Until < 0 || (w.Budget != 0 && w.Budget < snapshot.MinBudget) {
		return snapshot.Window{}, fault.New(fault.BadArgument, "--budget must be at least %d tokens, and --from and --until are line numbers", snapshot.MinBudget)
	}
	return snapshot.Window(w), nil
}

// TreeArgs choose the part and the form of a snapshot.
type TreeArgs struct {
	Interactive bool   `json:"interactive,omitempty" flag:"interactive,i" jsonschema:"only controls, with the headings and messages needed to use them"`
	Compact     bool   `json:"compact,omitempty" flag:"compact,c" jsonschema:"drop unnamed containers"`
	Depth       *int   `json:"depth,omitempty" flag:"depth,d" jsonschema:"the deepest level to show, from 0"`
	Selector    string `json:"selector,omitempty" flag:"selector,s" is:"selector" jsonschema:"only this ref or selector"`
}

type snapshotArgs struct {
	TreeArgs
	Brief    bool   `json:"brief,omitempty" flag:"brief" jsonschema:"as interactive, with off-screen navigation and long lists folded; a fold's ref as selector opens it"`
	URLs     bool   `json:"urls,omitempty" flag:"urls,u" jsonschema:"print the addresses of links"`
	All      bool   `json:"all,omitempty" flag:"all" jsonschema:"also what is behind a modal layer"`
	Viewport bool   `json:"viewport,omitempty" flag:"viewport" jsonschema:"only what is on screen"`
	Grep     string `json:"grep,omitempty" flag:"grep" jsonschema:"only lines with this text, in their context"`
	Delta    bool   `json:"delta,omitempty" flag:"delta" jsonschema:"only what differs from the last snapshot with the same flags"`
	Full     bool   `json:"full,omitempty" flag:"full" jsonschema:"with delta, start again from a whole snapshot"`
	Windowed
}

type snapshotResult struct {
	Snapshot string                  `json:"snapshot"`
	Refs     map[string]snapshot.Ref `json:"refs"`
	URL      string                  `json:"url"`
	Title    string                  `json:"title"`
	Status   int                     `json:"status,omitempty"`
	// Next holds the arguments that continue a snapshot which the budget cut.
	Next    *snapshot.Window `json:"next,omitempty"`
	Earlier *effect.Events   `json:"earlier,omitempty"`
	// Delta says what Snapshot holds when only changes were asked for: full, delta or unchanged.
	Delta  string `json:"delta,omitempty"`
	header string
}

func (r snapshotResult) Text() string { return r.header + "\n" + r.Snapshot }

func takeSnapshot(ctx context.Context, c *Call, args snapshotArgs) (snapshotResult, error) {
	window, err := args.window()
	if err != nil {
		return snapshotResult{}, err
	}
	if args.Depth != nil && *args.Depth < 0 {
		return snapshotResult{}, fault.New(fault.BadArgument, "--depth counts from 0")
	}
	scope, err := c.optionalTarget(args.Selector)
	if err != nil {
		return snapshotResult{}, err
	}
	interactive := args.Interactive || args.Brief
	// What was asked for by name or by its words is shown whole, so that no control is two calls away.
	var fold func([]int) int
	if args.Brief && scope == nil && args.Grep == "" {
		fold = c.Tab.NumberFold
	}
	walked, earlier, err := walkScope(ctx, c, page.View{
		Scope: scope, Interactive: interactive, URLs: args.URLs, Geometry: fold != nil || args.Viewport || (args.Budget > 0 && args.From == 0),
	})
	if err != nil {
		return snapshotResult{}, err
	}
	c.Notes = append(c.Notes, earlier.EarlierLines()...)
	rendering := snapshot.Render(walked, snapshot.Options{
		Interactive: interactive, Brief: args.Brief, Fold: fold,
		Compact: args.Compact, All: args.All, Viewport: args.Viewport, Depth: args.Depth, Grep: args.Grep, Window: window,
		Command: commandLine("snapshot", "-i", args.Interactive, "--brief", args.Brief, "-c", args.Compact, "-u", args.URLs, "--all", args.All,
			"--viewport", args.Viewport, "-d", args.Depth, "-s", args.Selector, "--grep", args.Grep),
	})
	refs := make(map[string]snapshot.Ref, len(rendering.Shown))
	for _, line := range rendering.Shown {
		refs[snapshot.RefName(line.Ref)] = snapshot.Ref{Role: line.Role, Name: line.Name, Row: line.Row}
	}
	return snapshotResult{rendering.Tree, refs, walked.URL, walked.Title, walked.Status, rendering.Next, earlier, "", rendering.Header}, nil
}

// walkScope walks the view's scope, which may be a fold.
func walkScope(ctx context.Context, c *Call, view page.View) (snapshot.Page, *effect.Events, error) {
	refs := c.Tab.Folded(view.Scope)
	if refs == nil {
		return c.Tab.Snapshot(ctx, view)
	}
	name := snapshot.RefName(view.Scope.Ref)
	view.Scope = nil
	walked, earlier, err := c.Tab.Snapshot(ctx, view)
	if err != nil {
		return walked, nil, err
	}
	var gone int
	switch walked.Lines, gone = snapshot.Unfold(walked.Lines, refs); {
	case len(walked.Lines) == 0:
		c.Notes = append(c.Notes, earlier.EarlierLines()...)
		return walked, nil, fault.New(fault.StaleRef, "ref %s is stale: nothing of that fold is on the page now", name).WithNext("skeg snapshot --brief")
	case gone > 0:
		walked.Warnings = append(walked.Warnings, "the page has changed: "+snapshot.Count(gone, "line")+" of this fold gone; snapshot --brief shows it as it is now")
	}
	return walked, earlier, nil
}
