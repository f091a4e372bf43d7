package command

import (
	"context"
	"io"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

func debugCommands() []*Command {
	return []*Command{
		define(Spec{Name: "console", Topic: Debug, Kind: guard.Get, Scope: OnTab, ReadOnly: true, PageText: true, Summary: "List this tab's latest 1000 console messages."},
			func(ctx context.Context, c *Call, args clearArgs) (Result, error) {
				return args.or(consoleResult{c.Browser.Messages(ctx, c.Tab, args.Clear)}, "the console"), nil
			}).giving(consoleResult{}, clearedResult{}),
		define(Spec{
			Name: "errors", Topic: Debug, Kind: guard.Get, Scope: OnTab, ReadOnly: true, PageText: true, Summary: "List this tab's latest 1000 uncaught errors.",
			Details: "Those of pages that were left are kept. One thrown just as a page leaves is heard only once errors has been run in this tab.",
		}, func(ctx context.Context, c *Call, args clearArgs) (Result, error) {
			errors, gap := c.Browser.Errors(ctx, c.Tab, args.Clear)
			if gap && !args.Clear {
				c.Note("a page has left, and what it threw last may be missing; repeat the step, since skeg now listens during this tab's commands")
			}
			return args.or(errorsResult{errors}, "the list of errors"), nil
		}).giving(errorsResult{}, clearedResult{}),
		vitalsCommand(),
		define(Spec{Name: "trace start", Topic: Debug, Kind: guard.Get, Scope: OnBrowser, ReadOnly: true, Summary: "Start a performance trace of the whole browser."},
			func(ctx context.Context, c *Call, _ none) (startedResult, error) {
				return startedResult{true, "✓ Recording a trace"}, c.Browser.StartTrace(ctx)
			}),
		define(Spec{Name: "trace stop", Topic: Debug, Kind: guard.Get, Scope: OnBrowser, ReadOnly: true, Limit: stateLimit, Summary: "Save the trace as JSON, for the Performance panel of DevTools."},
			func(ctx context.Context, c *Call, args writeArgs) (fileResult, error) {
				path := c.path(args.Path)
				return fileResult{path, "Trace saved to"}, c.Browser.StopTrace(ctx, func(trace io.Reader) error { return writeFile(path, trace, private) })
			}),
		define(Spec{Name: "pdf", Topic: See, Kind: guard.Snapshot, Flow: SavedWithFile, ReadOnly: true, Limit: stateLimit, Summary: "Print the page to a PDF file, on Letter paper.", Examples: []string{"pdf page.pdf"}},
			func(ctx context.Context, c *Call, args writeArgs) (fileResult, error) {
				path := c.path(args.Path)
				return fileResult{path, "PDF saved to"}, c.Browser.PrintPDF(ctx, c.Tab, func(pdf io.Reader) error { return writeFile(path, pdf, shareable) })
			}),
	}
}

type clearArgs struct {
	Clear bool `json:"clear,omitempty" flag:"clear" jsonschema:"empty the list instead"`
}

func (a clearArgs) or(list Result, what string) Result {
	if a.Clear {
		return clearedResult{true, what}
	}
	return list
}

type (
	consoleResult struct {
		Messages []browser.Message `json:"messages"`
	}
	errorsResult struct {
		Errors []browser.PageError `json:"errors"`
	}
)

// hanging indents all lines but the first, so that a page's text cannot pass for another entry.
func hanging(text string) string { return strings.ReplaceAll(snapshot.Printable(text), "\n", "\n  ") }

func (r consoleResult) Text() string {
	return EachLine(r.Messages, func(m browser.Message) string { return "[" + m.Type + "] " + hanging(m.Text) })
}

func (r errorsResult) Text() string {
	return EachLine(r.Errors, func(e browser.PageError) string { return "✗ " + hanging(e.Message) })
}
