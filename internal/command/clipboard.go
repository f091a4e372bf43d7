package command

import (
	"context"

	"skeg/internal/guard"
	"skeg/internal/keys"
)

func clipboardCommands() []*Command {
	shortcut := func(name, kind, summary, chord, verb string) *Command {
		return define(Spec{Name: name, Topic: Act, Kind: kind, Summary: summary}, func(ctx context.Context, c *Call, _ none) (clipboardResult, error) {
			parsed, err := keys.Parse(chord)
			if err != nil {
				return clipboardResult{}, err
			}
			outcome, err := c.Tab.PressKey(ctx, parsed)
			if err != nil {
				return clipboardResult{}, err
			}
			text, err := c.Browser.Clipboard(ctx, c.Tab, nil)
			return clipboardResult{text, reportAtFocus(outcome, verb)}, err
		})
	}
	return []*Command{
		define(Spec{
			Name: "clipboard read", Aliases: []string{"clipboard"}, Topic: Act, Kind: guard.State, Scope: OnTab, ReadOnly: true, PageText: true,
			Summary: "Print the clipboard's text.", Details: "A headed browser shares the desktop's clipboard. No site is given access to it.",
		}, func(ctx context.Context, c *Call, _ none) (textResult, error) {
			text, err := c.Browser.Clipboard(ctx, c.Tab, nil)
			return textResult{text}, err
		}),
		define(Spec{Name: "clipboard write", Topic: Act, Kind: guard.State, Scope: OnTab, Summary: "Put text on the clipboard."},
			func(ctx context.Context, c *Call, args clipboardArgs) (clipboardResult, error) {
				text, err := c.Browser.Clipboard(ctx, c.Tab, &args.Text)
				return clipboardResult{text, Report{headline: "Put " + keyboardArgs(args).length() + " on the clipboard"}}, err
			}),
		shortcut("clipboard copy", guard.Interact, "Copy the selection.", "ControlOrMeta+c", "Copied"),
		shortcut("clipboard paste", guard.Fill, "Paste into whatever has the focus.", "ControlOrMeta+v", "Pasted"),
	}
}

type clipboardArgs struct {
	Text string `json:"text" arg:"TEXT…" is:"private" jsonschema:"the text"`
}

type clipboardResult struct {
	Content string `json:"text"`
	Report
}
