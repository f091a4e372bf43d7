package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// findTool says how to get a tool that the server does not offer.
func findTool(offered []tool, name string) (tool, *fault.Error) {
	if at := slices.IndexFunc(offered, func(t tool) bool { return t.name == name }); at >= 0 {
		return offered[at], nil
	}
	if slices.ContainsFunc(command.Offered(), func(c *command.Command) bool { return toolName(c.Name) == name }) {
		return tool{}, fault.New(fault.UnknownCommand, "unknown tool %q: this server does not offer it", name).WithNext("ask the user to start skeg mcp with --tools %s", name)
	}
	var names []string
	for _, t := range offered {
		names = append(names, t.name)
	}
	next := "use one of the listed tools; skeg mcp --tools all offers more"
	if near := fault.Nearest(name, names); near != "" {
		next = "did you mean " + near + "? skeg mcp --tools all offers more"
	}
	return tool{}, fault.New(fault.UnknownCommand, "unknown tool %q", name).WithNext("%s", next)
}

func explainUnknownTools(offered []tool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if call, ok := req.(*sdk.CallToolRequest); ok && call.Params != nil {
				if _, err := findTool(offered, call.Params.Name); err != nil {
					return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Message + "; " + err.Next}
				}
			}
			return next(ctx, method, req)
		}
	}
}

// stepsAmong binds each step of a batch as a call of its tool, so that a batch can do no more than the tools on offer.
func stepsAmong(offered []tool) func(map[string]json.RawMessage, *engine.Request) error {
	return func(args map[string]json.RawMessage, req *engine.Request) (err error) {
		var given command.BatchArgs
		raw, _ := json.Marshal(args) // it has just been decoded
		if err := command.Find(req.Command).Decode(raw, &given); err != nil {
			return err
		}
		for i := range given.Steps {
			if err := bindStep(offered, &given.Steps[i]); err != nil {
				return command.AtStep(i, err)
			}
		}
		args["steps"], err = json.Marshal(given.Steps)
		return err
	}
}

func bindStep(offered []tool, step *command.BatchStep) error {
	t, unknown := findTool(offered, toolName(step.Command))
	switch {
	case unknown != nil:
		return unknown
	case t.Picture || t.Nests:
		return fault.New(fault.BadArgument, "%s cannot be a step of a batch", t.name).WithNext("call it by itself")
	}
	var req engine.Request
	raw, _ := json.Marshal(step.Args) // it has just been decoded
	if err := t.bind(raw, &req); err != nil {
		return err
	}
	if step.Command, step.Args = req.Command, nil; req.Timeout > 0 {
		step.Timeout = req.Timeout.Milliseconds()
	}
	return json.Unmarshal(req.Args, &step.Args)
}
