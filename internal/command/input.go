package command

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/keys"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// inputCommands are the keyboard and the mouse without a target.
func inputCommands() []*Command {
	key := func(name, summary, verb string, down bool) *Command {
		return define(Spec{Name: name, Topic: Act, Kind: guard.Interact, Summary: summary}, func(ctx context.Context, c *Call, args keyArgs) (heldResult, error) {
			chord, err := keys.Parse(args.Key)
			if err != nil {
				return heldResult{}, err
			}
			if len(chord.Modifiers) > 0 {
				return heldResult{}, fault.New(fault.BadKey, "%s takes one key, not the chord %s", name, args.Key).WithNext("give each key its own %s, or use skeg press", name)
			}
			outcome, err := c.Tab.SetKey(ctx, chord.Key, down)
			return heldResult{down, !down, args.Key, reportAtFocus(outcome, verb+" "+args.Key)}, err
		})
	}
	button := func(name, summary, verb string, down bool) *Command {
		return define(Spec{Name: name, Topic: Act, Kind: guard.Interact, Also: guard.Click, Summary: summary}, func(ctx context.Context, c *Call, args buttonArgs) (heldResult, error) {
			outcome, err := c.Tab.SetMouseButton(ctx, args.Button, down)
			return heldResult{down, !down, "", report(outcome, verb+" the "+cmp.Or(args.Button, "left")+" button")}, err
		})
	}
	return []*Command{
		key("keydown", "Hold a key down, until keyup.", "Holding", true),
		key("keyup", "Let a key go.", "Released", false),
		define(Spec{Name: "keyboard type", Topic: Act, Kind: guard.Fill, Summary: "Type key by key into whatever has the focus."},
			func(ctx context.Context, c *Call, args keyboardArgs) (keyboardResult, error) {
				outcome, err := c.Tab.TypeKeys(ctx, args.Text)
				return keyboardResult{Typed: true, Report: reportAtFocus(outcome, "Typed "+args.length())}, err
			}),
		define(Spec{Name: "keyboard inserttext", Aliases: []string{"keyboard insertText"}, Topic: Act, Kind: guard.Fill, Summary: "Put text into whatever has the focus, without key events."},
			func(ctx context.Context, c *Call, args keyboardArgs) (keyboardResult, error) {
				outcome, err := c.Tab.InsertText(ctx, args.Text)
				return keyboardResult{Inserted: true, Report: reportAtFocus(outcome, "Inserted "+args.length())}, err
			}),
		define(Spec{Name: "mouse move", Topic: Act, Kind: guard.Interact, Harmless: true, Summary: "Move the pointer to a point of the viewport.", Examples: []string{"mouse move 200 150"}}, moveMouse),
		button("mouse down", "Press a button where the pointer is, until mouse up.", "Holding", true),
		button("mouse up", "Let a button go.", "Released", false),
		define(Spec{Name: "mouse wheel", Topic: Act, Kind: guard.Scroll, ReadOnly: true, Summary: "Turn the wheel where the pointer is."},
			func(ctx context.Context, c *Call, args wheelArgs) (scrolledResult, error) {
				dy := *cmp.Or(args.DY, new(100.0))
				outcome, err := c.Tab.Wheel(ctx, args.DX, dy)
				return scrolledResult{true, report(outcome, fmt.Sprintf("Turned the wheel %g down and %g right", dy, args.DX))}, err
			}),
	}
}

type (
	keyboardArgs struct {
		Text string `json:"text" arg:"TEXT…" is:"typed" jsonschema:"the text"`
	}
	buttonArgs struct {
		Button string `json:"button,omitempty" arg:"BUTTON" enum:"left,right,middle" jsonschema:"by default left"`
	}
	moveArgs struct {
		X float64 `json:"x" arg:"X" jsonschema:"CSS pixels from the left"`
		Y float64 `json:"y" arg:"Y" jsonschema:"CSS pixels from the top"`
	}
	wheelArgs struct {
		DY *float64 `json:"dy,omitempty" arg:"DY" jsonschema:"pixels down; by default 100"`
		DX float64  `json:"dx,omitempty" arg:"DX" jsonschema:"pixels to the right"`
	}

	heldResult struct {
		Down bool   `json:"down,omitempty"`
		Up   bool   `json:"up,omitempty"`
		Key  string `json:"key,omitempty"`
		Report
	}
	keyboardResult struct {
		Typed    bool `json:"typed,omitempty"`
		Inserted bool `json:"inserted,omitempty"`
		Report
	}
	moveResult struct {
		Moved bool `json:"moved"`
		page.Point
		Report
	}
)

// length stands in for the text, which may be a password.
func (a keyboardArgs) length() string {
	return snapshot.Count(utf8.RuneCountInString(a.Text), "character")
}

func moveMouse(ctx context.Context, c *Call, args moveArgs) (moveResult, error) {
	outcome, err := c.Tab.MoveMouse(ctx, page.Point(args))
	headline := fmt.Sprintf("Moved the pointer to %g,%g", args.X, args.Y)
	if outcome.Element.Ref != "" {
		headline += ", on " + outcome.Element.Label
	}
	return moveResult{true, page.Point(args), report(outcome, headline)}, err
}
