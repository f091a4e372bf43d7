package command

import (
	"cmp"
	"context"
	"strings"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/keys"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func formCommands() []*Command {
	return []*Command{
		defineOn(Spec{
			Name: "fill", Topic: Act, Kind: guard.Fill, Flow: NoTextCheck, Tool: Tool{Default: true}, Summary: "Replace a field's text, and read it back.",
			Details: "It works on inputs, text areas and rich-text and code editors. Dates, times, colours and sliders take the form that " +
				"the snapshot shows. Empty text clears the field.",
			Examples: []string{"fill input[type=search] tides"},
		}, fill),
		defineOn(Spec{Name: "type", Topic: Act, Kind: guard.Fill, Flow: NoTextCheck, Summary: "Type into an element key by key, after what it holds."}, typeInto),
		define(Spec{
			Name: "press", Aliases: []string{"key"}, Topic: Act, Kind: guard.Interact, Tool: Tool{Default: true},
			Summary: "Press a key or chord, such as Enter or Control+a.", Examples: []string{"press Tab"},
		}, press),
		defineOn(Spec{Name: "focus", Topic: Act, Kind: guard.Interact, Summary: "Give an element the focus."}, focus),
		defineOn(Spec{
			Name: "select", Topic: Act, Kind: guard.Fill, Flow: TakesList | NeedsProof, Tool: Tool{Default: true}, Summary: "Choose options by value or label, in a native or a custom dropdown.",
			Details: "The selection becomes just these, and is read back. When none matches, the error lists the options.",
		}, selectOptions),
		defineOn(Spec{Name: "check", Topic: Act, Kind: guard.Fill, Summary: "Turn a checkbox, radio button or switch on, unless it is."}, check),
		defineOn(Spec{Name: "uncheck", Topic: Act, Kind: guard.Fill, Summary: "Turn a checkbox or switch off, unless it is."}, uncheck),
	}
}

// TextArgs are the arguments of fill and type.
type TextArgs struct {
	Targeted
	Text string `json:"text" arg:"TEXT…" is:"typed" jsonschema:"the text"`
}

type fillArgs struct {
	Targeted
	Text     *string `json:"text,omitempty" arg:"TEXT…" is:"typed" unless:"secret" jsonschema:"the text"`
	Secret   string  `json:"secret,omitempty" flag:"secret" jsonschema:"the name of a stored secret to type instead"`
	Keys     bool    `json:"keys,omitempty" flag:"keys" jsonschema:"type it key by key; a newline is then Enter"`
	Markdown bool    `json:"markdown,omitempty" flag:"markdown" jsonschema:"format it, in a rich editor"`
}

// Entered is what a field holds after fill or type.
type Entered struct {
	// Value is absent for a password.
	Value *string `json:"value,omitempty"`
	// Differs is set when that is not exactly what was entered.
	Differs     bool `json:"differs,omitempty"`
	TruncatedAt int  `json:"truncatedAt,omitempty"`
	Report
}

func entered(entry page.Entry, verb string) Entered {
	headline := verb + " " + entry.Element.Label
	if entry.Read == effect.Confirmed && entry.Value != nil {
		headline += ": " + snapshot.Quote(snapshot.Shorten(*entry.Value, 60))
	}
	return Entered{entry.Value, entry.Differs, entry.TruncatedAt, report(entry.Outcome, headline)}
}

type (
	fillResult struct {
		Filled bool `json:"filled"`
		Entered
	}
	typeResult struct {
		Typed bool `json:"typed"`
		Entered
	}
	pressResult struct {
		Pressed bool `json:"pressed"`
		Report
	}
	focusResult struct {
		Focused bool `json:"focused"`
		Report
	}
	selectResult struct {
		Selected []string `json:"selected"`
		// Labels are the chosen options as the page shows them.
		Labels []string `json:"labels"`
		Report
	}
	checkResult struct {
		Checked bool `json:"checked"`
		Report
	}
	uncheckResult struct {
		Unchecked bool `json:"unchecked"`
		Report
	}
)

func fill(ctx context.Context, c *Call, target page.Target, args fillArgs) (fillResult, error) {
	if args.Markdown && (args.Keys || args.Secret != "") {
		return fillResult{}, fault.New(fault.BadArgument, "fill --markdown takes neither --keys nor --secret").WithNext("leave one of them out")
	} else if args.Secret != "" {
		return fillSecret(ctx, c, target, args)
	} else if args.Text == nil {
		return fillResult{}, fault.New(fault.MissingArguments, `fill needs the field "text"`).WithNext("skeg fill --help")
	}
	if args.Markdown {
		entry, err := c.Tab.FillMarkdown(ctx, target, *args.Text)
		return fillResult{true, entered(entry, "Filled")}, err
	}
	entry, err := c.Tab.Fill(ctx, target, *args.Text, args.Keys)
	return fillResult{true, entered(entry, "Filled")}, err
}

func typeInto(ctx context.Context, c *Call, target page.Target, args TextArgs) (typeResult, error) {
	entry, err := c.Tab.Type(ctx, target, args.Text)
	return typeResult{true, entered(entry, "Typed into")}, err
}

type keyArgs struct {
	Key string `json:"key" arg:"KEY" is:"key" jsonschema:"a DOM key or code name, with modifiers joined by +"`
}

// maxPresses fits in a command's time limit.
const maxPresses = 500

type pressArgs struct {
	keyArgs
	Times *int `json:"times,omitempty" flag:"times" jsonschema:"how often"`
}

func press(ctx context.Context, c *Call, args pressArgs) (pressResult, error) {
	chord, err := keys.Parse(args.Key)
	if err != nil {
		return pressResult{}, err
	}
	times := *cmp.Or(args.Times, new(1))
	if times < 1 || times > maxPresses {
		return pressResult{}, fault.New(fault.BadArgument, `"times" must be from 1 to %d, not %d`, maxPresses, times).WithNext("skeg press --help")
	}
	outcome, pressed, err := c.Tab.RepeatKey(ctx, chord, times)
	headline := "Pressed " + args.Key
	if times > 1 {
		headline += " " + snapshot.Count(pressed, "time")
	}
	if pressed < times {
		outcome.Remarks = append(outcome.Remarks, "the page went away, so the other presses were not sent")
	}
	return pressResult{true, reportAtFocus(outcome, headline)}, err
}

// reportAtFocus names the element that the keys went to.
func reportAtFocus(outcome page.Outcome, headline string) Report {
	if outcome.Element.Ref == "" {
		return report(outcome, headline+", with nothing focused")
	}
	return reportOn(outcome, headline+" in")
}

type selectArgs struct {
	Targeted
	Values []string `json:"values" arg:"OPTION…" jsonschema:"the values or labels of the options"`
	Add    bool     `json:"add,omitempty" flag:"add" jsonschema:"keep the other selected options"`
	Remove bool     `json:"remove,omitempty" flag:"remove" jsonschema:"deselect these, and keep the others"`
}

func selectOptions(ctx context.Context, c *Call, target page.Target, args selectArgs) (selectResult, error) {
	if len(args.Values) == 0 {
		return selectResult{}, fault.New(fault.MissingArguments, `select needs at least one of its "values"`)
	}
	mode, verb := page.Only, "Selected "
	switch {
	case args.Add && args.Remove:
		return selectResult{}, fault.New(fault.BadArgument, "select takes --add or --remove, not both").WithNext("run it once for each")
	case args.Add:
		mode = page.Add
	case args.Remove:
		mode, verb = page.Remove, "Deselected "
	}
	outcome, labels, err := c.Tab.Select(ctx, target, args.Values, mode)
	return selectResult{args.Values, labels, reportOn(outcome, verb+strings.Join(mapped(labels, snapshot.Quote), ", ")+" in")}, err
}

func check(ctx context.Context, c *Call, target page.Target, _ Targeted) (checkResult, error) {
	outcome, changed, err := c.Tab.SetChecked(ctx, target, true)
	return checkResult{true, reportOn(outcome, either(changed, "Checked", "Already checked:"))}, err
}

func uncheck(ctx context.Context, c *Call, target page.Target, _ Targeted) (uncheckResult, error) {
	outcome, changed, err := c.Tab.SetChecked(ctx, target, false)
	return uncheckResult{true, reportOn(outcome, either(changed, "Unchecked", "Already unchecked:"))}, err
}

func focus(ctx context.Context, c *Call, target page.Target, _ Targeted) (focusResult, error) {
	outcome, err := c.Tab.Focus(ctx, target)
	return focusResult{true, reportOn(outcome, "Focused")}, err
}
