package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

// maxBaseline is the largest file that a snapshot is compared with, in bytes.
const maxBaseline = 64 << 20

func diffCommands() []*Command {
	return []*Command{define(Spec{
		Name: "diff snapshot", Topic: See, Kind: guard.Snapshot, ReadOnly: true, PageText: true, Limit: LoadLimit,
		Summary:  "Show how the page differs from this tab's last snapshot or diff.",
		Details:  "Without flags it looks at the page as that snapshot did. A snapshot that --budget cut does not count.",
		Examples: []string{"diff snapshot"},
	}, diffSnapshot), diffScreenshotCommand()}
}

// baseline is a tab's last whole snapshot. The tab remembers it under the zero value.
type baseline struct {
	view      snapshotArgs
	url, tree string
}

// baselineOf is zero if the tab has had no snapshot.
func baselineOf(c *Call) baseline {
	remembered, _ := c.Browser.Memo(c.Tab).Load(baseline{})
	last, _ := remembered.(baseline)
	return last
}

func (a snapshotArgs) sameView(other snapshotArgs) bool { return compact(a) == compact(other) }

// snapshotOrDelta takes a snapshot and remembers it. With Delta it gives only the changes, where those are shorter.
func snapshotOrDelta(ctx context.Context, c *Call, args snapshotArgs) (snapshotResult, error) {
	wanted, whole := args.Delta, args.Full
	args.Delta, args.Full = false, false
	if wanted && args.Windowed != (Windowed{}) {
		return snapshotResult{}, fault.New(fault.BadArgument, "--delta compares whole snapshots, so it cannot go with --budget, --from or --until")
	}
	last := baselineOf(c)
	result, err := takeSnapshot(ctx, c, args)
	if err != nil || result.Next != nil || args.From > 0 {
		return result, err
	}
	args.Windowed = Windowed{}
	c.Browser.Memo(c.Tab).Store(baseline{}, baseline{args, result.URL, result.Snapshot})
	if !wanted {
		return result, nil
	}
	result.Delta = "full"
	if whole || last.url != result.URL || !args.sameView(last.view) {
		return result, nil
	}
	switch changes := compare(last.tree, result.Snapshot); {
	case !changes.Changed:
		result.Delta, result.Snapshot = "unchanged", "(unchanged since the last snapshot)"
	case len(changes.hunks()) < len(result.Snapshot):
		result.Delta, result.Snapshot = "delta", changes.hunks()
	}
	return result, nil
}

type diffArgs struct {
	TreeArgs
	Baseline string `json:"baseline,omitempty" flag:"baseline,b" path:"read" jsonschema:"a saved snapshot to compare with instead"`
}

type diffResult struct {
	Changed   bool   `json:"changed"`
	Diff      string `json:"diff"`
	Additions int    `json:"additions"`
	Removals  int    `json:"removals"`
	Unchanged int    `json:"unchanged"`
}

func (r diffResult) Text() string {
	if !r.Changed {
		return "No changes"
	}
	return fmt.Sprintf("%s\n%s added, %d removed", r.Diff, snapshot.Count(r.Additions, "line"), r.Removals)
}

// hunks is the diff without its two lines of file names.
func (r diffResult) hunks() string { return r.Diff[max(0, strings.Index(r.Diff, "@@")):] }

func compare(before, after string) diffResult {
	if before != "" {
		before += "\n"
	}
	result := diffResult{Diff: strings.TrimSuffix(udiff.Unified("before", "after", before, after+"\n"), "\n")}
	result.Changed = result.Diff != ""
	result.Additions, result.Removals = strings.Count(result.hunks(), "\n+"), strings.Count(result.hunks(), "\n-")
	result.Unchanged = strings.Count(after, "\n") + 1 - result.Additions
	return result
}

func diffSnapshot(ctx context.Context, c *Call, args diffArgs) (diffResult, error) {
	last, view := baselineOf(c), snapshotArgs{TreeArgs: args.TreeArgs}
	switch {
	case args.Baseline != "":
		saved, err := config.ReadText(c.path(args.Baseline), maxBaseline)
		if err != nil {
			return diffResult{}, err
		}
		last.tree = strings.TrimSpace(config.PlainLines(saved))
		if strings.HasPrefix(last.tree, "page ") {
			_, last.tree, _ = strings.Cut(last.tree, "\n")
		}
	case last.tree == "":
		c.Note("this tab has had no snapshot, so everything is new")
	case args.TreeArgs == TreeArgs{}:
		view = last.view
	case !view.sameView(last.view):
		c.Note("the last snapshot was taken with other flags, which accounts for some of the differences")
	}
	now, err := snapshotOrDelta(ctx, c, view)
	if err != nil {
		return diffResult{}, err
	}
	return compare(last.tree, now.Snapshot), nil
}
