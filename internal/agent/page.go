package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/engine"
	"skeg/internal/fault"
)

// pageBudget is the tokens that the page state, or one reading, may take.
const pageBudget = 1500

// args are the arguments of the commands that the agent uses. Each command gets only those set.
type args struct {
	URL         string   `json:"url,omitempty"`
	Target      string   `json:"target,omitempty"`
	Text        *string  `json:"text,omitempty"`
	Secret      string   `json:"secret,omitempty"`
	Key         string   `json:"key,omitempty"`
	Keys        bool     `json:"keys,omitempty"`
	Values      []string `json:"values,omitempty"`
	Direction   string   `json:"direction,omitempty"`
	Pixels      int      `json:"pixels,omitempty"`
	Tab         string   `json:"tab,omitempty"`
	Interactive bool     `json:"interactive,omitempty"`
	Brief       bool     `json:"brief,omitempty"`
	Selector    string   `json:"selector,omitempty"`
	Viewport    bool     `json:"viewport,omitempty"`
	Budget      int      `json:"budget,omitempty"`
	From        int      `json:"from,omitempty"`
	Grep        string   `json:"grep,omitempty"`
	Show        *bool    `json:"show,omitempty"`
}

func (a *Agent) call(ctx context.Context, command string, with any) (engine.Reply, error) {
	return a.callOn(ctx, nil, command, with)
}

// callOn fails unless the terms, if there are any, still hold.
func (a *Agent) callOn(ctx context.Context, terms *engine.Terms, command string, with any) (engine.Reply, error) {
	req := a.Base
	req.Command, req.Face, req.Agreed = command, "agent", terms
	var err error
	if req.Args, err = json.Marshal(with); err != nil {
		return engine.Reply{}, err
	}
	return a.Browser.Call(ctx, req)
}

// query runs a command for its data.
func (a *Agent) query(ctx context.Context, command string, with args, into any) error {
	reply, err := a.call(ctx, command, with)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Data, into)
}

func replyText(reply engine.Reply) string {
	return strings.TrimSpace(strings.Join(append([]string{reply.Text}, reply.Notes...), "\n"))
}

// look returns the page state, which is what the person sees too, or what keeps it from being seen, such as a dialog.
func (a *Agent) look(ctx context.Context) (string, error) {
	reply, err := a.call(ctx, "snapshot", args{Viewport: true, Budget: pageBudget})
	switch {
	case err == nil:
		return replyText(reply), nil
	case ctx.Err() != nil || hopeless(err):
		return "", err
	}
	return "The page cannot be seen: " + fault.From(err).Message, nil
}

// controls returns the whole page's controls by ref, with role and name only.
func (a *Agent) controls(ctx context.Context) (map[string]control, error) {
	var page struct{ Refs map[string]control }
	err := a.query(ctx, "snapshot", args{Interactive: true}, &page)
	return page.Refs, err
}

// control is what the describe command tells of an element.
type control struct {
	Ref    string `json:"ref"`
	Role   string `json:"role"`
	Name   string `json:"name"`
	Row    string `json:"row"`
	Href   string `json:"href"`
	Secret bool   `json:"secret"`
	// Method and Submit belong to its form, if it has one.
	Method string `json:"formMethod"`
	Submit string `json:"formSubmit"`
	terms  engine.Terms
}

func (a *Agent) describe(ctx context.Context, target string) (control, error) {
	var d engine.Description
	if err := a.query(ctx, "describe", args{Target: target}, &d); err != nil {
		return control{terms: engine.Terms{Of: target}}, err
	}
	return control{d.Ref, d.Role, d.Name, d.Row, d.Href, d.Secret, d.FormMethod, d.FormSubmit, d.Terms(target)}, nil
}

func (c control) String() string {
	if c.Name == "" {
		return "an unnamed " + c.Role
	}
	return fmt.Sprintf("%s %q", c.Role, clip(c.Name, 60))
}

// ref is a control's number. Models write it as "e12", "@e12", "12" or 12.
type ref int

func (r *ref) UnmarshalJSON(raw []byte) error {
	number, err := strconv.Atoi(strings.TrimLeft(strings.Trim(string(raw), `"`), "@e"))
	if err != nil || number <= 0 {
		return fault.New(fault.BadArgument, `%s is not a ref such as "e12"`, raw)
	}
	*r = ref(number)
	return nil
}

func (ref) Schema() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

func (r ref) target() string { return "@e" + strconv.Itoa(int(r)) }

var refMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[ref=e\d+\]`) })

// withoutRefs makes two visits to one page compare equal, though no ref is ever used twice.
func withoutRefs(text string) string { return refMark().ReplaceAllString(text, "") }

var headingRef = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\s*(?:- |\w+: )heading(?: "(?:[^"\\\n]|\\.)*")?) \[ref=e\d+\]( \[level=\d+\](?:$|:| \())`)
})

// withoutHeadingRefs keeps small models from acting on a heading. One with a state, such as [clickable], keeps its ref.
func withoutHeadingRefs(text string) string { return headingRef().ReplaceAllString(text, "$1$2") }

// targetLine tells apart controls of one name by their place in the page.
func targetLine(page string, arguments json.RawMessage) string {
	var target struct{ Ref ref }
	if json.Unmarshal(arguments, &target) != nil {
		return ""
	}
	before, _, _ := strings.Cut(page, fmt.Sprintf("[ref=e%d]", target.Ref))
	return strconv.Itoa(strings.Count(before, "\n"))
}
