package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/selector"
)

// Deed is what find does with the element.
type Deed struct {
	Action string  `json:"action,omitempty" arg:"ACTION" enum:"click,fill,type,check,uncheck,hover,focus,text" jsonschema:"by default click"`
	Text   *string `json:"text,omitempty" arg:"TEXT…" is:"typed" jsonschema:"the text to fill or type"`
}

func (d Deed) deed() string { return cmp.Or(d.Action, "click") }

// needs are those of the command that does the deed.
func (d Deed) needs(n *Needs) {
	wrapped := Find(strings.Replace(d.deed(), "text", "get text", 1)).action()
	n.Wraps, n.Kinds, n.Harmless = wrapped.Command, wrapped.Kinds, wrapped.Harmless
}

type (
	findRoleArgs struct {
		Role string `json:"role" arg:"ROLE" jsonschema:"a role as snapshots show it, such as button"`
		Deed
		Name  *string `json:"name,omitempty" flag:"name" jsonschema:"a part of the element's name"`
		Exact bool    `json:"exact,omitempty" flag:"exact" jsonschema:"match the whole name, and its case"`
	}
	findByArgs struct {
		Value string `json:"value" arg:"VALUE" jsonschema:"what to look for"`
		Deed
		Exact bool `json:"exact,omitempty" flag:"exact" jsonschema:"match the whole text, and its case"`
	}
	findEndArgs struct {
		Targeted
		Deed
	}
	findNthArgs struct {
		Index int `json:"index" arg:"INDEX" jsonschema:"from 0; -1 is the last"`
		Targeted
		Deed
	}
)

func findCommands() []*Command {
	spec := func(how, by string, examples ...string) Spec {
		return Spec{Name: "find " + how, Topic: Act, Kind: guard.Click, Summary: "Act on " + by + ".", Examples: examples}
	}
	by := func(how, what string, step selector.Step) *Command {
		return define(spec(how, "the element with this "+what), func(ctx context.Context, c *Call, args findByArgs) (Result, error) {
			if strings.TrimSpace(args.Value) == "" {
				return nil, fault.New(fault.BadArgument, "find %s needs some text to look for", how)
			}
			step := step
			step.Text, step.Exact = &args.Value, args.Exact || step.Exact
			return args.on(ctx, c, selector.Selector{Source: how + "=" + args.Value, Steps: []selector.Step{step}})
		})
	}
	end := func(how string, index int) *Command {
		return define(spec(how, "the "+how+" match of a selector"), func(ctx context.Context, c *Call, args findEndArgs) (Result, error) {
			return findNth(ctx, c, findNthArgs{index, args.Targeted, args.Deed})
		})
	}
	commands := []*Command{
		define(spec("role", "the element with this role and name", "find role link --name Shop --exact hover"), findRole),
		by("text", "text", selector.Step{Kind: selector.Text}),
		by("label", "label", selector.Step{Kind: selector.Label}),
		by("placeholder", "placeholder", selector.Step{Kind: selector.Attribute, Source: "placeholder"}),
		by("alt", "alternative text", selector.Step{Kind: selector.Attribute, Source: "alt"}),
		by("title", "title", selector.Step{Kind: selector.Attribute, Source: "title"}),
		by("testid", "data-testid", selector.Step{Kind: selector.Attribute, Source: "data-testid", Exact: true}),
		end("first", 0),
		end("last", -1),
		define(spec("nth", "one match of a selector, by its index"), findNth),
	}
	for _, c := range commands {
		c.giving(clickResult{}, fillResult{}, typeResult{}, checkResult{}, uncheckResult{}, hoverResult{}, focusResult{}, textResult{})
	}
	return commands
}

func findRole(ctx context.Context, c *Call, args findRoleArgs) (Result, error) {
	step := selector.Step{Kind: selector.Role, Source: strings.ToLower(args.Role), Text: args.Name, Exact: args.Exact}
	source := "role=" + step.Source
	if args.Name != nil {
		source += " named " + *args.Name
	}
	return args.on(ctx, c, selector.Selector{Source: source, Steps: []selector.Step{step}})
}

func findNth(ctx context.Context, c *Call, args findNthArgs) (Result, error) {
	parsed, err := selector.Parse(args.Target)
	if err != nil {
		return nil, err
	}
	parsed.Source = fmt.Sprintf("%s >> nth=%d", args.Target, args.Index)
	parsed.Steps = append(parsed.Steps, selector.Step{Kind: selector.Nth, Index: args.Index})
	return args.on(ctx, c, parsed)
}

func (d Deed) on(ctx context.Context, c *Call, found selector.Selector) (Result, error) {
	action, target := d.deed(), page.Target{Selector: found, Wait: c.Wait}
	switch takesText := action == "fill" || action == "type"; {
	case takesText && d.Text == nil:
		return nil, fault.New(fault.MissingArguments, "Missing arguments for: find … %s, which needs a text", action)
	case !takesText && d.Text != nil:
		return nil, fault.New(fault.BadArgument, "%q is not an action, and %s takes no text", *d.Text, action).
			WithNext("use click, fill, type, check, uncheck, hover, focus or text, and put a value of several words in quotes")
	}
	switch action {
	case "fill":
		return fill(ctx, c, target, fillArgs{Text: d.Text})
	case "type":
		return typeInto(ctx, c, target, TextArgs{Text: *d.Text})
	case "check":
		return check(ctx, c, target, Targeted{})
	case "uncheck":
		return uncheck(ctx, c, target, Targeted{})
	case "hover":
		return hoverOver(ctx, c, target)
	case "focus":
		return focus(ctx, c, target, Targeted{})
	case "text":
		return getText(ctx, c, target, Targeted{})
	}
	outcome, err := c.Tab.Click(ctx, target, page.Press{})
	return clickResult{Clicked: true, Report: reportOn(outcome, "Clicked")}, err
}
