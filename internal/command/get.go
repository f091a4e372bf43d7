package command

import (
	"context"
	"encoding/json"
	"strconv"

	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func getCommands() []*Command {
	reads := func(name, summary string) Spec {
		return Spec{Name: name, Topic: See, Kind: guard.Get, Flow: Saved, Summary: summary, ReadOnly: true}
	}
	asks := func(name, summary string) Spec {
		return Spec{Name: name, Topic: See, Kind: guard.Get, Summary: summary, ReadOnly: true}
	}
	prints := func(name, summary string) Spec {
		return Spec{Name: name, Topic: See, Kind: guard.Get, Flow: Saved, Summary: summary, ReadOnly: true, PageText: true}
	}
	return []*Command{
		define(Spec{Name: "get url", Topic: See, Kind: guard.Get, Blind: true, Flow: Saved, Summary: "Print the tab's address.", ReadOnly: true, Scope: OnTab},
			func(_ context.Context, c *Call, _ none) (urlResult, error) { return urlResult{c.Tab.URL()}, nil }),
		define(Spec{Name: "get title", Topic: See, Kind: guard.Get, Flow: Saved, Summary: "Print the page's title.", ReadOnly: true, PageText: true, Scope: OnTab},
			func(ctx context.Context, c *Call, _ none) (titleResult, error) {
				title, err := c.Tab.Title(ctx)
				return titleResult{title}, err
			}),
		defineOn(prints("get text", "Print an element's visible text."), getText),
		getter(prints("get html", "Print an element's inner HTML."), (*page.Tab).HTML, func(html string) htmlResult { return htmlResult{html} }),
		defineOn(prints("get value", "Print what a field holds. A password is masked."), getValue),
		defineOn(prints("get attr", "Print an element's attribute."), getAttribute),
		defineOn(reads("get count", "Print how many elements match, without waiting."),
			func(ctx context.Context, c *Call, target page.Target, _ Targeted) (countResult, error) {
				count, err := c.Tab.Count(ctx, target.Selector)
				return countResult{count}, err
			}),
		getter(reads("get box", "Print an element's place and size in the viewport."), (*page.Tab).Box, func(box *page.Box) boxResult { return boxResult{box, box} }),
		getter(prints("get styles", "Print an element's computed styles."), (*page.Tab).Styles, func(styles map[string]string) stylesResult { return stylesResult{styles} }),
		defineOn(asks("is visible", "Print whether an element is shown, without waiting. No match is false."),
			func(ctx context.Context, c *Call, target page.Target, _ Targeted) (visibleResult, error) {
				visible, err := c.Tab.IsVisible(ctx, target.Selector)
				return visibleResult{visible}, err
			}),
		getter(asks("is enabled", "Print whether a control can be used."), (*page.Tab).IsEnabled, func(enabled bool) enabledResult { return enabledResult{enabled} }),
		getter(asks("is checked", "Print whether a checkbox, radio button or switch is on."), (*page.Tab).IsChecked, func(checked bool) isCheckedResult { return isCheckedResult{checked} }),
		define(Spec{
			Name: "describe", Topic: See, Kind: guard.Get, ReadOnly: true, PageText: true, Routine: true,
			Summary: `Print an element's role, name, row, link and form. "focused" names the one with the focus.`,
		}, describe),
		define(Spec{
			Name: "eval", Topic: See, Kind: guard.Eval, PageText: true, Limit: LoadLimit,
			Summary:  "Run JavaScript in the page and print its value as JSON.",
			Details:  "It runs in the page's own world. Statements and await are allowed, and a promise is awaited.",
			Examples: []string{"eval document.title"},
		}, eval),
	}
}

// getter defines a command that reads one fact of an element.
func getter[V any, R Result](spec Spec, read func(*page.Tab, context.Context, page.Target) (V, error), result func(V) R) *Command {
	return defineOn(spec, func(ctx context.Context, c *Call, target page.Target, _ Targeted) (R, error) {
		value, err := read(c.Tab, ctx, target)
		return result(value), err
	})
}

type (
	urlResult struct {
		URL string `json:"url"`
	}
	titleResult struct {
		Title string `json:"title"`
	}
	textResult struct {
		Content string `json:"text"`
	}
	htmlResult struct {
		HTML string `json:"html"`
	}
	valueResult struct {
		Value string `json:"value"`
	}
	attributeResult struct {
		Attribute string  `json:"attribute"`
		Value     *string `json:"value"`
	}
	countResult struct {
		Count int `json:"count"`
	}
	// boxResult has the box both nested and flat, as the two older tools give it.
	boxResult struct {
		Nested *page.Box `json:"box"`
		*page.Box
	}
	stylesResult struct {
		Styles map[string]string `json:"styles"`
	}
	visibleResult struct {
		Visible bool `json:"visible"`
	}
	enabledResult struct {
		Enabled bool `json:"enabled"`
	}
	isCheckedResult struct {
		Checked bool `json:"checked"`
	}
	describeResult struct{ page.Description }
	evalResult     struct {
		Result json.RawMessage `json:"result"`
	}
)

func (r urlResult) Text() string       { return r.URL }
func (r titleResult) Text() string     { return snapshot.Printable(r.Title) }
func (r textResult) Text() string      { return snapshot.Printable(r.Content) }
func (r htmlResult) Text() string      { return snapshot.Printable(r.HTML) }
func (r valueResult) Text() string     { return snapshot.Printable(r.Value) }
func (r countResult) Text() string     { return strconv.Itoa(r.Count) }
func (r boxResult) Text() string       { return pretty(r.Nested) }
func (r stylesResult) Text() string    { return pretty(r.Styles) }
func (r visibleResult) Text() string   { return strconv.FormatBool(r.Visible) }
func (r enabledResult) Text() string   { return strconv.FormatBool(r.Enabled) }
func (r isCheckedResult) Text() string { return strconv.FormatBool(r.Checked) }
func (r describeResult) Text() string  { return pretty(r) }
func (r evalResult) Text() string      { return indented(r.Result) }

func (r attributeResult) Text() string {
	if r.Value == nil {
		return ""
	}
	return snapshot.Printable(*r.Value)
}

func getText(ctx context.Context, c *Call, target page.Target, _ Targeted) (textResult, error) {
	text, err := c.Tab.Text(ctx, target)
	return textResult{text}, err
}

type attributeArgs struct {
	Targeted
	Name string `json:"name" arg:"NAME" jsonschema:"the attribute"`
}

func getAttribute(ctx context.Context, c *Call, target page.Target, args attributeArgs) (attributeResult, error) {
	value, err := c.Tab.Attribute(ctx, target, args.Name)
	if err == nil && value == nil {
		c.Note("the element has no attribute %q", args.Name)
	}
	return attributeResult{args.Name, value}, err
}

func describe(ctx context.Context, c *Call, args Targeted) (describeResult, error) {
	if args.Target == page.Focused {
		args.Target = ""
	}
	target, err := c.optionalTarget(args.Target)
	if err != nil {
		return describeResult{}, err
	}
	description, err := c.Tab.Describe(ctx, target)
	return describeResult{description}, err
}
