package command

import (
	"context"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// editCommands work on some of the words in an element.
func editCommands() []*Command {
	return []*Command{
		defineOn(Spec{
			Name: "replace", Topic: Act, Kind: guard.Fill, Flow: NoTextCheck,
			Summary: "Change some words in a field or editor, and leave its other text and formatting.",
			Details: "OLD must be there exactly once; otherwise the error lists the places. An empty NEW erases it.",
			Tool:    Tool{Default: true, Help: "Change some words in a field or editor, and leave its other text and formatting."},
		}, replace),
		defineOn(Spec{
			Name: "selecttext", Topic: Act, Kind: guard.Interact, Also: guard.Click, Summary: "Select some words in a field, an editor or any other element.",
			Details: "The text must be there exactly once; otherwise the error lists the places.",
		}, selectText),
	}
}

type (
	replaceArgs struct {
		Targeted
		Old string `json:"old" arg:"OLD" is:"typed" jsonschema:"words that it holds once"`
		New string `json:"new" arg:"NEW" is:"typed" jsonschema:"what takes their place"`
	}
	replaceResult struct {
		Replaced bool `json:"replaced"`
		Report
	}
	selectTextResult struct {
		Selected bool `json:"selected"`
		Report
	}
)

func replace(ctx context.Context, c *Call, target page.Target, args replaceArgs) (replaceResult, error) {
	if args.Old == "" || args.Old == args.New {
		return replaceResult{}, fault.New(fault.BadArgument, "replace needs old words, and new ones that differ from them").WithNext("skeg type adds to a field, and skeg fill sets all of it")
	}
	outcome, around, err := c.Tab.Replace(ctx, target, args.Old, args.New)
	headline := "Replaced " + snapshot.Quote(snapshot.Shorten(args.Old, 60)) + " in " + outcome.Element.Label
	if around != "" {
		headline += ": " + around
	}
	return replaceResult{true, report(outcome, headline)}, err
}

func selectText(ctx context.Context, c *Call, target page.Target, args TextArgs) (selectTextResult, error) {
	if args.Text == "" {
		return selectTextResult{}, fault.New(fault.BadArgument, "selecttext needs some text to select").WithNext("skeg get text shows what there is")
	}
	outcome, err := c.Tab.SelectText(ctx, target, args.Text)
	return selectTextResult{true, reportOn(outcome, "Selected "+snapshot.Quote(snapshot.Shorten(args.Text, 60))+" in")}, err
}

type valueArgs struct {
	Targeted
	Markdown bool `json:"markdown,omitempty" flag:"markdown" jsonschema:"a rich editor's text with its formatting"`
}

func getValue(ctx context.Context, c *Call, target page.Target, args valueArgs) (valueResult, error) {
	read := c.Tab.Value
	if args.Markdown {
		read = c.Tab.Markdown
	}
	value, err := read(ctx, target)
	return valueResult{value}, err
}
