package mcp

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

const (
	// defaultBudget is the most tokens of a snapshot or a reading, unless the call says otherwise.
	defaultBudget = 4000
	maxTimeout    = time.Hour
)

// tool is a command as a model sees it.
type tool struct {
	name    string
	command *command.Command
	command.Tool
	// params differ from the command's where the command line's way does not suit a model.
	params []command.Param
	// adapt completes the request, and takes out of args what is not for the command.
	adapt func(args map[string]json.RawMessage, req *engine.Request) error
}

func toolName(commandName string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(commandName)
}

// chooseTools returns the default tools and those named, or every one for "all".
func chooseTools(more []string) ([]tool, error) {
	every := []tool{dialogTool()}
	for _, c := range command.Offered() {
		every = append(every, toolFor(c))
	}
	var wanted []string
	for _, given := range more {
		name := toolName(strings.ToLower(strings.TrimSpace(given)))
		if name != "" && name != "all" && !slices.ContainsFunc(every, func(t tool) bool { return t.name == name }) {
			return nil, fault.New(fault.BadArgument, "there is no tool %q", given).WithNext("give --tools all, or commands such as eval,upload,get_text")
		}
		wanted = append(wanted, name)
	}
	chosen := slices.DeleteFunc(every, func(t tool) bool {
		return !t.Default && !slices.Contains(wanted, t.name) && !slices.Contains(wanted, "all")
	})
	for i, t := range chosen {
		if t.Nests {
			chosen[i].adapt = stepsAmong(chosen)
		}
	}
	return chosen, nil
}

func toolFor(c *command.Command) tool {
	t := tool{name: toolName(c.Name), command: c, Tool: c.Tool}
	t.Help = cmp.Or(t.Help, strings.TrimSpace(c.Summary+" "+c.Details))
	for _, param := range c.Params() {
		if param.Help = cmp.Or(param.Tool, param.Help); param.Tool != "-" {
			t.params = append(t.params, param)
		}
	}
	switch {
	case t.Budgeted:
		t.adapt = func(args map[string]json.RawMessage, _ *engine.Request) (err error) {
			var budget float64
			if given := args["budget"]; given == nil || json.Unmarshal(given, &budget) == nil && budget == 0 {
				args["budget"], err = json.Marshal(defaultBudget)
			}
			return err
		}
	case t.Picture:
		t.adapt = func(args map[string]json.RawMessage, _ *engine.Request) error {
			args["inline"] = json.RawMessage("true")
			return nil
		}
	case c.Kind == guard.Wait:
		t.params = append(t.params, command.Param{Name: "timeout", Type: reflect.TypeFor[int](), Help: "in milliseconds; by default 10000"})
		t.adapt = takeTimeout
	}
	return t
}

func takeTimeout(args map[string]json.RawMessage, req *engine.Request) error {
	var ms int64
	if given := args["timeout"]; given != nil && (json.Unmarshal(given, &ms) != nil || ms < 0 || ms > maxTimeout.Milliseconds()) {
		return fault.New(fault.BadArgument, `"timeout" must be from 0 to %d milliseconds`, maxTimeout.Milliseconds()).WithNext("call wait again")
	}
	req.Timeout = cmp.Or(time.Duration(ms)*time.Millisecond, req.Timeout)
	delete(args, "timeout")
	return nil
}

// dialogTool is two commands in one definition.
func dialogTool() tool {
	return tool{
		name: "dialog", command: command.Find("dialog accept"), Tool: command.Tool{Default: true, Help: "Answer the open confirm or prompt dialog."},
		params: command.ParamsOf(reflect.TypeFor[struct {
			Accept bool   `json:"accept" jsonschema:"false dismisses it"`
			Text   string `json:"text,omitempty" jsonschema:"the answer to a prompt"`
		}]()),
		adapt: func(args map[string]json.RawMessage, req *engine.Request) error {
			switch string(args["accept"]) {
			case "true":
			case "false":
				req.Command = "dialog dismiss"
				delete(args, "text")
			default:
				return fault.New(fault.BadArgument, `"accept" must be true or false`).WithNext("call dialog again")
			}
			delete(args, "accept")
			return nil
		},
	}
}

func (t tool) definition() *sdk.Tool {
	writes := slices.ContainsFunc(t.params, func(p command.Param) bool { return p.Path == "write" })
	return &sdk.Tool{
		Name: t.name, Description: t.Help, InputSchema: command.SchemaOf(t.params),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.command.ReadOnly && !writes},
	}
}

// bind turns a call's arguments into the request's.
func (t tool) bind(raw json.RawMessage, req *engine.Request) (err error) {
	var args map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &args) != nil {
		return fault.New(fault.BadArgument, "the arguments of %s must be a JSON object", t.name).WithNext("see the tool's input schema")
	}
	if args == nil {
		args = map[string]json.RawMessage{}
	}
	if err := command.UnknownField(t.name, t.params, args); err != nil {
		return err.WithNext("see the tool's input schema")
	}
	if req.Command = t.command.Name; t.adapt != nil {
		err = t.adapt(args, req)
	}
	if err == nil {
		req.Args, err = json.Marshal(args)
	}
	return err
}
