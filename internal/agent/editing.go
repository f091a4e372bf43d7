package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

type formEntry struct {
	Ref   ref    `json:"ref"`
	Value string `json:"value" jsonschema:"text, an option's label, or true or false"`
}

// fillForm does not submit, so that the button is pressed by click, which asks first.
func fillForm(ctx context.Context, a *action, in struct {
	Fields []formEntry `json:"fields"`
}) (string, error) {
	a.title = "fill in " + snapshot.Count(len(in.Fields), "field")
	a.raw = json.RawMessage(`{"fields":[]}`) // until it is known to hold no password
	var pairs, names []string
	for _, field := range in.Fields {
		c, err := a.describe(ctx, field.Ref.target())
		if err == nil {
			err = checkEntry(c, field.Value)
		}
		if err != nil {
			return "", err
		}
		pairs, names = append(pairs, field.Ref.target(), field.Value), append(names, c.String())
	}
	a.title, a.raw = "fill in "+clip(strings.Join(names, ", "), 200), a.given
	return a.do(ctx, "form", command.Fields{"fields": pairs})
}

// checkEntry leaves passwords, and whatever needs a yes, to the tools that set one field.
func checkEntry(c control, value string) error {
	switch {
	case c.Secret || strings.HasPrefix(value, "[secret:"):
		return fault.New(fault.BadArgument, "nothing was set, because %s is a password or takes a secret; use type for that one", c)
	case c.Role == "button":
		return fault.New(fault.WrongElement, "nothing was set, because %s is not a field", c) // a file input is one too
	case hasWord("textbox searchbox spinbutton slider", c.Role):
	case startsWithDeed(value) || startsWithDeed(c.Name) || !isField(c.Role) && riskyClick(c):
		return fault.New(fault.BadArgument, "nothing was set, because the person must agree to %s; use select or check for that one", c)
	}
	return nil
}

func replaceWords(ctx context.Context, a *action, in struct {
	onControl
	Old string `json:"old" jsonschema:"words that it holds once"`
	New string `json:"new"`
}) (string, error) {
	c, err := a.aim(ctx, "edit", in.Ref)
	switch {
	case err != nil:
		return "", err
	case c.Secret:
		a.raw = fmt.Appendf(nil, `{"ref":"e%d","old":"(hidden)","new":"(hidden)"}`, in.Ref)
		return "", fault.New(fault.BadArgument, "%s is a password; use type", c)
	}
	a.title = fmt.Sprintf("replace %q with %q in %s", clip(in.Old, 40), clip(in.New, 40), c)
	return a.do(ctx, "replace", command.Fields{"target": in.Ref.target(), "old": in.Old, "new": in.New})
}
