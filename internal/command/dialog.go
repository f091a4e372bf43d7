package command

import (
	"context"

	"skeg/internal/effect"
	"skeg/internal/guard"
	"skeg/internal/page"
)

func dialogCommands() []*Command {
	const standing = "With no dialog open, the answer stands for this tab's later dialogs, until it goes to another site."
	return []*Command{
		define(Spec{Name: "dialog accept", Topic: Tabs, Kind: guard.Interact, Scope: BesideTab, Summary: "Accept the open dialog, with a text for a prompt.", Details: standing},
			func(ctx context.Context, c *Call, args acceptArgs) (answerResult, error) {
				return answerDialog(ctx, c, page.Answer{Accept: true, Text: args.Text}, "accept")
			}),
		define(Spec{Name: "dialog dismiss", Topic: Tabs, Kind: guard.Interact, Harmless: true, Scope: BesideTab, Summary: "Dismiss the open dialog.", Details: standing},
			func(ctx context.Context, c *Call, _ none) (answerResult, error) {
				return answerDialog(ctx, c, page.Answer{}, "dismiss")
			}),
		define(Spec{Name: "dialog status", Topic: Tabs, Kind: guard.Housekeeping, Scope: BesideTab, ReadOnly: true, PageText: true, Summary: "Show the open dialog, if there is one."},
			func(_ context.Context, c *Call, _ none) (dialogStatus, error) {
				dialog := c.Tab.OpenDialog()
				return dialogStatus{dialog != nil, dialog}, nil
			}),
	}
}

type acceptArgs struct {
	Text *string `json:"text,omitempty" arg:"TEXT…" jsonschema:"the answer to a prompt"`
}

type answerResult struct {
	// Handler is "set" for a standing answer, and "answered" when a dialog was open.
	Handler  string         `json:"handler"`
	Response string         `json:"response"`
	Dialog   *effect.Dialog `json:"dialog,omitempty"`
	Report
}

func answerDialog(ctx context.Context, c *Call, answer page.Answer, response string) (answerResult, error) {
	dialog, effect, err := c.Tab.AnswerDialog(ctx, c.Caller, answer)
	if dialog == nil {
		return answerResult{"set", response, nil, report(page.Outcome{}, "No dialog is open; this tab will "+response+" them until it goes to another site")}, err
	}
	return answerResult{"answered", response, dialog, report(page.Outcome{Effect: effect}, dialog.String())}, err
}

type dialogStatus struct {
	HasDialog bool `json:"hasDialog"`
	*effect.Dialog
}

func (s dialogStatus) Text() string {
	if s.Dialog == nil {
		return "No dialog is open"
	}
	return s.String()
}
