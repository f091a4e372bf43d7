package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"skeg/internal/agent/model"
	"skeg/internal/command"
	"skeg/internal/fault"
)

// tools is what the model may do. A new tool is one entry: its arguments are a struct tagged like a
// command's, and it can run commands with a.do and speak with a.person.
var tools = sync.OnceValue(func() []*tool {
	return []*tool{
		define("open", "Go to a web address.", open),
		define("click", "Click a control.", click),
		define("type", "Replace a field's text.", typeText),
		define("form", "Set several fields of any kind at once, except passwords.", fillForm),
		define("replace", "Change some words in a field or editor, and keep the rest.", replaceWords),
		define("select", "Choose an option in a dropdown.", choose),
		define("check", "Set a checkbox, radio button or switch.", check),
		define("hover", "Move the pointer over a control.", hover),
		define("press", "Press a key, such as Enter, Escape or ArrowDown.", press),
		define("scroll", "Scroll the page.", scroll),
		define("go", "Go back or forward, or reload.", goTo),
		define("read", "Read the page's main text.", read),
		define("find", "Find text anywhere in the page, or list all its controls in brief.", find),
		define("screenshot", "See what a canvas shows.", picture),
		define("wait", "Wait for text to appear, or for a second.", wait),
		define("tabs", "List, open, close or switch tabs.", tabs),
		define("dismiss", "Close a cookie banner or pop-up.", dismiss),
		define("dialog", "Answer a JavaScript dialog.", dialog),
		define("handoff", "Let the person do a login, a code or a captcha.", handOver),
	}
})

type tool struct {
	*command.Command
	run func(context.Context, *action, json.RawMessage) (string, error)
}

func define[A any](name, description string, run func(context.Context, *action, A) (string, error)) *tool {
	c := command.Declare[A](command.Spec{Name: name, Summary: description})
	return &tool{c, func(ctx context.Context, a *action, given json.RawMessage) (string, error) {
		var in A
		if err := c.Decode(given, &in); err != nil {
			return "", err
		}
		return run(ctx, a, in)
	}}
}

var offered = sync.OnceValue(func() (list []model.Tool) {
	say := command.Param{Name: "say", Type: reflect.TypeFor[string]()}
	for _, t := range tools() {
		parameters, _ := json.Marshal(command.SchemaOf(append(slices.Clip(t.Params()), say))) // a schema always encodes
		list = append(list, model.Tool{Name: t.Name, Description: t.Summary, Parameters: parameters})
	}
	return list
})

type onControl struct {
	Ref ref `json:"ref" jsonschema:"such as e12"`
}

func open(ctx context.Context, a *action, in struct {
	URL string `json:"url"`
}) (string, error) {
	a.title = "open " + clip(in.URL, 100)
	if err := a.guardAddress(ctx, in.URL); err != nil {
		return "", err
	}
	return a.do(ctx, "open", args{URL: in.URL})
}

func click(ctx context.Context, a *action, in onControl) (string, error) {
	c, err := a.aim(ctx, "click", in.Ref)
	if err == nil && riskyClick(c) {
		err = a.confirmOn(ctx, c, func(c control) string { return "click " + c.inRow() })
	}
	if err != nil {
		return "", err
	}
	return a.do(ctx, "click", args{Target: in.Ref.target()})
}

type typing struct {
	onControl
	Text     *string `json:"text,omitempty"`
	Secret   string  `json:"secret,omitempty" jsonschema:"instead of text, a stored password's name"`
	Submit   bool    `json:"submit,omitempty" jsonschema:"then press Enter"`
	KeyByKey bool    `json:"key_by_key,omitempty" jsonschema:"for fields that react to each key"`
}

func (in typing) check() error {
	switch {
	case (in.Text == nil) == (in.Secret == ""):
		return fault.New(fault.BadArgument, `type needs either "text" or "secret"`)
	case in.Text == nil:
	case strings.HasPrefix(*in.Text, "[secret:"):
		return fault.New(fault.BadArgument, `that text is only the mask of a secret; give its name as "secret"`)
	case in.KeyByKey && strings.ContainsAny(*in.Text, "\r\n\t"):
		return fault.New(fault.BadArgument, "key_by_key takes one line without tabs; use submit to press Enter")
	}
	return nil
}

func typeText(ctx context.Context, a *action, in typing) (string, error) {
	if in.Secret != "" && in.Text != nil && *in.Text == "" {
		in.Text = nil // some models fill in every argument
	}
	c, err := a.aim(ctx, "type into", in.Ref)
	switch {
	case err != nil:
		return "", err
	case in.Text == nil:
		a.title = fmt.Sprintf("type the secret %q into %s", clip(in.Secret, 60), c)
	case c.Secret:
		a.raw = fmt.Appendf(nil, `{"ref":"e%d","text":"(hidden)"}`, in.Ref)
	default:
		a.title = fmt.Sprintf("type %q into %s", clip(*in.Text, 60), c)
	}
	if err = in.check(); err == nil && in.Secret != "" && !c.Secret {
		err = a.confirm(ctx, a.title+", which is not a password field") // the site might show it to others
	}
	if err != nil {
		return "", err
	}
	typed, err := a.do(ctx, "fill", args{Target: in.Ref.target(), Text: in.Text, Secret: in.Secret, Keys: in.KeyByKey})
	if err != nil || !in.Submit {
		return typed, err
	}
	a.title += ", then press Enter"
	pressed, err := a.pressKey(ctx, "Enter")
	return typed + "\n" + pressed, err
}

func choose(ctx context.Context, a *action, in struct {
	onControl
	Option string `json:"option" jsonschema:"its label"`
}) (string, error) {
	c, err := a.aim(ctx, fmt.Sprintf("select %q in", clip(in.Option, 60)), in.Ref)
	if err == nil && startsWithDeed(in.Option) {
		err = a.confirmOn(ctx, c, a.titled)
	}
	if err != nil {
		return "", err
	}
	return a.do(ctx, "select", args{Target: in.Ref.target(), Values: []string{in.Option}})
}

func check(ctx context.Context, a *action, in struct {
	onControl
	On bool `json:"on"`
}) (string, error) {
	verb := "uncheck"
	if in.On {
		verb = "check"
	}
	c, err := a.aim(ctx, verb, in.Ref)
	if err == nil && (in.On && startsWithDeed(c.Name) || riskyClick(c)) {
		err = a.confirmOn(ctx, c, a.titled)
	}
	if err != nil {
		return "", err
	}
	return a.do(ctx, verb, args{Target: in.Ref.target()})
}

func hover(ctx context.Context, a *action, in onControl) (string, error) {
	if _, err := a.aim(ctx, "hover over", in.Ref); err != nil {
		return "", err
	}
	return a.do(ctx, "hover", args{Target: in.Ref.target()})
}

func press(ctx context.Context, a *action, in struct {
	Key string `json:"key"`
}) (string, error) {
	a.title = "press " + clip(in.Key, 40)
	return a.pressKey(ctx, in.Key)
}

func (a *action) pressKey(ctx context.Context, key string) (string, error) {
	if err := a.guardKey(ctx, key); err != nil {
		return "", err
	}
	return a.do(ctx, "press", args{Key: key})
}

// scrollUnit is a third of a small window, and farEnd is past the end of any page.
const scrollUnit, farEnd = 200, 10_000_000

func scroll(ctx context.Context, a *action, in struct {
	Direction string `json:"direction" enum:"down,up,left,right,top,bottom"`
	Amount    int    `json:"amount,omitempty" jsonschema:"1 to 9; 3 is a screen"`
}) (string, error) {
	a.title = "scroll " + in.Direction
	move := args{Direction: in.Direction, Pixels: scrollUnit * min(max(cmp.Or(in.Amount, 3), 1), 9)}
	switch in.Direction {
	case "top":
		move = args{Direction: "up", Pixels: farEnd}
	case "bottom":
		move = args{Direction: "down", Pixels: farEnd}
	}
	return a.do(ctx, "scroll", move)
}

func goTo(ctx context.Context, a *action, in struct {
	To string `json:"to" enum:"back,forward,reload"`
}) (string, error) {
	if a.title = in.To; in.To != "reload" {
		a.title = "go " + in.To
	}
	return a.do(ctx, in.To, args{})
}

func read(ctx context.Context, a *action, in struct {
	From int `json:"from,omitempty" jsonschema:"where the last reading said to go on"`
}) (string, error) {
	if a.title = "read the page"; in.From > 0 {
		a.title += fmt.Sprintf(" from %d", in.From)
	}
	return a.do(ctx, "read", args{Budget: pageBudget, From: in.From})
}

func find(ctx context.Context, a *action, in struct {
	Text string `json:"text,omitempty" jsonschema:"without it, the controls are listed"`
	Fold string `json:"fold,omitempty" jsonschema:"a folded line's ref, to list it"`
	From int    `json:"from,omitempty" jsonschema:"where the last list said to go on"`
}) (string, error) {
	if a.title = fmt.Sprintf("find %q", clip(in.Text, 60)); in.Text == "" {
		a.title = strings.TrimSpace("list the controls " + clip(in.Fold, 20))
	}
	if in.From > 0 {
		a.title += fmt.Sprintf(" from %d", in.From)
	}
	return a.do(ctx, "snapshot", args{Grep: in.Text, Brief: in.Text == "", Selector: in.Fold, From: in.From, Budget: pageBudget})
}

func wait(ctx context.Context, a *action, in struct {
	Text string `json:"text,omitempty"`
}) (string, error) {
	if in.Text == "" {
		return a.do(ctx, "wait", args{Target: "1000"})
	}
	a.title = fmt.Sprintf("wait for %q", clip(in.Text, 60))
	return a.do(ctx, "wait", args{Text: &in.Text})
}

func tabs(ctx context.Context, a *action, in struct {
	Action string `json:"action" enum:"list,new,close,switch"`
	Tab    string `json:"tab,omitempty" jsonschema:"the id to switch to"`
}) (string, error) {
	a.title = map[string]string{
		"list": "list the tabs", "new": "open a new tab", "close": "close the tab", "switch": "switch to tab " + clip(in.Tab, 40),
	}[in.Action]
	switch in.Action {
	case "switch":
		if in.Tab == "" {
			return "", fault.New(fault.MissingArguments, `switching needs "tab", an id from the list`)
		}
		return a.do(ctx, "tab", args{Tab: in.Tab})
	case "close":
		if in.Tab != "" {
			return "", fault.New(fault.BadArgument, "only the current tab can be closed, so switch to it first")
		}
	}
	return a.do(ctx, "tab "+in.Action, args{})
}

func dismiss(ctx context.Context, a *action, _ struct{}) (string, error) {
	return a.do(ctx, "dismiss", args{})
}

func dialog(ctx context.Context, a *action, in struct {
	Accept bool   `json:"accept"`
	Text   string `json:"text,omitempty" jsonschema:"for a prompt"`
}) (string, error) {
	verb, answer := "dismiss", args{}
	if in.Accept {
		verb = "accept"
	}
	if in.Accept && in.Text != "" {
		answer.Text = &in.Text
	}
	a.title = verb + " the dialog"
	if err := a.guardDialog(ctx, in.Accept); err != nil {
		return "", err
	}
	return a.do(ctx, "dialog "+verb, answer)
}
