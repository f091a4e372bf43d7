package command

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/keys"
	"skeg/internal/page"
)

func pointerCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "click", Topic: Act, Kind: guard.Click, Flow: MayAnswerBanner, Tool: Tool{Default: true}, Summary: "Click an element, or a point given as X,Y.",
			Details:  "It waits until the element is visible, still, enabled and really under the pointer, and reports what the click changed.",
			Examples: []string{`click '@link "Articles"'`, "click 200,150"},
		}, click),
		define(Spec{Name: "dblclick", Topic: Act, Kind: guard.Click, Summary: "Double-click an element, or a point given as X,Y."},
			func(ctx context.Context, c *Call, args Targeted) (clickResult, error) {
				return pressOn(ctx, c, args.Target, page.Press{Count: 2}, "Double-clicked")
			}),
		define(Spec{Name: "hover", Topic: Act, Kind: guard.Interact, Harmless: true, Summary: "Move the pointer onto an element, or to a point given as X,Y."}, hover),
		define(Spec{Name: "drag", Topic: Act, Kind: guard.Interact, Flow: NeedsProof, Summary: "Drag an element or a point onto another, or by a distance, by HTML5 drag and drop or by pointer."}, drag),
		define(Spec{
			Name: "scroll", Topic: Act, Kind: guard.Scroll, Tool: Tool{Default: true}, ReadOnly: true, Summary: "Scroll the top layer or the main pane, and say how far it went.",
			Examples: []string{"scroll", "scroll down 800"},
		}, scroll),
		defineOn(Spec{Name: "scrollintoview", Aliases: []string{"scrollinto"}, Topic: Act, Kind: guard.Scroll, ReadOnly: true, Summary: "Scroll an element to the middle of the screen."},
			func(ctx context.Context, c *Call, target page.Target, _ Targeted) (scrolledResult, error) {
				outcome, err := c.Tab.ScrollIntoView(ctx, target)
				return scrolledResult{true, reportOn(outcome, "Scrolled to")}, err
			}),
		define(Spec{
			Name: "dismiss", Topic: Act, Kind: guard.Click, Tool: Tool{Default: true}, Summary: "Answer a cookie banner, or close a dialog that floats over the page.",
			Details: "It prefers refusing to closing, and closing to accepting. It presses nothing outside an overlay, and says what it pressed.",
		}, dismiss),
	}
}

type clickArgs struct {
	Targeted
	Button string `json:"button,omitempty" flag:"button" enum:"left,right,middle" jsonschema:"by default left"`
	NewTab bool   `json:"newTab,omitempty" flag:"new-tab" jsonschema:"open the link in a new tab, and go there"`
	With   string `json:"with,omitempty" flag:"with" jsonschema:"keys to hold, such as Shift or Control+Alt"`
}

func (a clickArgs) needs(n *Needs) { n.addKind(a.NewTab, guard.Navigate) }

type clickResult struct {
	Clicked bool `json:"clicked"`
	Report
	// TabID is the tab that newTab opened.
	TabID string `json:"tabId,omitempty"`
}

// pointOf reads "X,Y", which no selector can be.
func pointOf(word string) (page.Point, bool) {
	first, second, _ := strings.Cut(word, ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(second), 64)
	return page.Point{X: x, Y: y}, errX == nil && errY == nil && !strings.ContainsAny(word, "nN")
}

func click(ctx context.Context, c *Call, args clickArgs) (clickResult, error) {
	var held []keys.Key
	if args.With != "" {
		chord, err := keys.Parse(args.With)
		if held = append(chord.Modifiers, chord.Key); err != nil || chord.Key.Bit() == 0 || args.NewTab {
			return clickResult{}, fault.New(fault.BadKey, "--with takes Shift, Control, Alt, Meta or ControlOrMeta, and no --new-tab").WithNext("join several by +, as in --with Control+Shift")
		}
	}
	if args.NewTab {
		return followInNewTab(ctx, c, args.Target)
	}
	verb := "Clicked"
	switch args.Button {
	case "right":
		verb = "Right-clicked"
	case "middle":
		verb = "Middle-clicked"
	}
	if held != nil {
		verb = args.With + "-" + strings.ToLower(verb)
	}
	return pressOn(ctx, c, args.Target, page.Press{Button: args.Button, With: held}, verb)
}

func pressOn(ctx context.Context, c *Call, source string, press page.Press, verb string) (clickResult, error) {
	if point, ok := pointOf(source); ok {
		outcome, err := c.Tab.ClickAt(ctx, point, press)
		return clickResult{Clicked: true, Report: reportOn(outcome, verb+" "+source+", on")}, err
	}
	target, err := c.target(source)
	if err != nil {
		return clickResult{}, err
	}
	outcome, err := c.Tab.Click(ctx, target, press)
	return clickResult{Clicked: true, Report: reportOn(outcome, verb)}, err
}

func followInNewTab(ctx context.Context, c *Call, source string) (clickResult, error) {
	link, err := describe(ctx, c, Targeted{source})
	if err != nil {
		return clickResult{}, err
	}
	if !strings.HasPrefix(link.Href, "http") {
		return clickResult{}, fault.New(fault.WrongElement, "%s is not a link to a page", link.Label).WithNext("skeg click it without --new-tab")
	}
	opened, err := openTab(ctx, c, link.Href, browser.Opening{})
	outcome := page.Outcome{Element: link.Element, Effect: opened.Effect}
	return clickResult{true, report(outcome, fmt.Sprintf("Opened %s in tab %s", link.Label, opened.TabID)), opened.TabID}, err
}

type hoverResult struct {
	Hovered bool `json:"hovered"`
	page.Point
	Report
}

func hover(ctx context.Context, c *Call, args Targeted) (hoverResult, error) {
	at, err := c.endAt(args.Target)
	if err != nil {
		return hoverResult{}, err
	} else if at.Point == nil {
		return hoverOver(ctx, c, at.Target)
	}
	outcome, err := c.Tab.HoverAt(ctx, *at.Point)
	return hoverResult{true, *at.Point, reportOn(outcome, "Hovered at "+args.Target+", over")}, err
}

func hoverOver(ctx context.Context, c *Call, target page.Target) (hoverResult, error) {
	outcome, point, err := c.Tab.Hover(ctx, target)
	return hoverResult{true, point, reportOn(outcome, "Hovered over")}, err
}

type dragArgs struct {
	Targeted
	Onto string `json:"onto,omitempty" arg:"ONTO" is:"selector" unless:"by" jsonschema:"the ref or selector of where to drop it, or a point given as X,Y"`
	By   string `json:"by,omitempty" flag:"by" jsonschema:"DX,DY: how many pixels to the right and down, in the place of ONTO"`
}

type dragResult struct {
	Dragged bool         `json:"dragged"`
	Onto    page.Element `json:"onto"`
	Report
}

// endAt reads a point or a selector.
func (c *Call) endAt(source string) (end page.End, err error) {
	if point, ok := pointOf(source); ok {
		return page.End{Point: &point}, nil
	}
	end.Target, err = c.target(source)
	return end, err
}

func drag(ctx context.Context, c *Call, args dragArgs) (dragResult, error) {
	from, err := c.endAt(args.Target)
	var to page.End
	switch by, ok := pointOf(args.By); {
	case err != nil:
	case (args.Onto == "") == (args.By == ""):
		err = fault.New(fault.BadArgument, "drag takes either a place to drop it, or --by").WithNext("skeg drag --help")
	case args.By == "":
		to, err = c.endAt(args.Onto)
	case !ok:
		err = fault.New(fault.BadArgument, "--by must be two numbers, not %q", args.By).WithNext("write pixels to the right and down, as in --by 40,-10")
	default:
		to.By = &by
	}
	if err != nil {
		return dragResult{}, err
	}
	outcome, onto, err := c.Tab.Drag(ctx, from, to)
	headline := "Dragged " + outcome.Element.Label + either(from.Point != nil, " from "+args.Target, "")
	switch {
	case to.By != nil:
		headline += " by " + args.By
	case to.Point != nil:
		headline += " to " + args.Onto + ", on " + onto.Label
	default:
		headline += " onto " + onto.Label
	}
	return dragResult{true, onto, report(outcome, headline)}, err
}

type scrollArgs struct {
	Direction string `json:"direction,omitempty" arg:"DIRECTION" enum:"down,up,left,right" jsonschema:"by default down"`
	Pixels    *int   `json:"pixels,omitempty" arg:"PIXELS" jsonschema:"how far; by default 300"`
	Selector  string `json:"selector,omitempty" flag:"selector,s" is:"selector" jsonschema:"the ref or selector of the pane, or of something in it"`
}

type scrolledResult struct {
	Scrolled bool `json:"scrolled"`
	Report
}

type scrollResult struct {
	scrolledResult
	// Moved, Position and End are in pixels.
	Moved    int `json:"moved"`
	Position int `json:"position"`
	End      int `json:"end"`
}

func scroll(ctx context.Context, c *Call, args scrollArgs) (scrollResult, error) {
	direction, pixels := cmp.Or(args.Direction, "down"), *cmp.Or(args.Pixels, new(300))
	if pixels < 0 {
		return scrollResult{}, fault.New(fault.BadArgument, `"pixels" must not be negative`).WithNext("skeg scroll up %d", -pixels)
	}
	within, err := c.optionalTarget(args.Selector)
	if err != nil {
		return scrollResult{}, err
	}
	var dx, dy int
	switch direction {
	case "down":
		dy = pixels
	case "up":
		dy = -pixels
	case "right":
		dx = pixels
	case "left":
		dx = -pixels
	}
	s, err := c.Tab.Scroll(ctx, within, dx, dy)
	pane := cmp.Or(s.Pane, "the page")
	headline := fmt.Sprintf("Scrolled %s %s %d px, to %d of %d", pane, direction, s.Moved, s.Position, s.End)
	switch {
	case s.Wheel:
		headline = "Nothing here scrolls " + direction + "; sent a wheel event to the middle of the page"
	case s.Moved == 0 && pixels > 0:
		headline = fmt.Sprintf("Did not move: %s goes no further %s (at %d of %d px)", pane, direction, s.Position, s.End)
	}
	return scrollResult{scrolledResult{true, report(s.Outcome, headline)}, s.Moved, s.Position, s.End}, err
}

type dismissResult struct {
	Dismissed []page.Dismissal `json:"dismissed"`
	Count     int              `json:"count"`
	Report
}

func dismiss(ctx context.Context, c *Call, _ none) (dismissResult, error) {
	done, effect, err := c.Tab.Dismiss(ctx)
	if done == nil {
		return dismissResult{[]page.Dismissal{}, 0, report(page.Outcome{}, "Nothing to dismiss: no cookie banner or dialog is showing")}, err
	}
	meaning := "close it"
	switch done.Choice {
	case "reject":
		meaning = "refuse cookies"
	case "accept":
		meaning = "accept cookies, as it offers no way to refuse"
	}
	return dismissResult{[]page.Dismissal{*done}, 1, report(page.Outcome{Effect: effect}, "Pressed "+done.Pressed+" to "+meaning)}, err
}
