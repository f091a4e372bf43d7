package cli

import (
	"context"
	"encoding/json"

	"skeg/internal/command"
	"skeg/internal/fault"
)

type callArgs struct {
	Command string `json:"command" arg:"COMMAND" jsonschema:"a command of the table; its arguments are the JSON on standard input"`
}

// Call is how the TypeScript and Python clients run a command. They ship with the binary, so it is private.
func Call() *Local {
	return Define(command.Spec{Name: "call", Hidden: true, Summary: "Run one command for a client library."}, runCall)
}

func runCall(ctx context.Context, app *App, args callArgs) (command.Result, error) {
	found := command.Find(args.Command)
	if found == nil || found.Hidden {
		return nil, fault.New(fault.UnknownCommand, "Unknown command: %s", args.Command)
	}
	input, err := app.Input(ctx)
	if err != nil {
		return nil, err
	}
	req := app.Request(found.Name, json.RawMessage(input))
	req.Face = "client"
	reply, err := app.Caller.Call(ctx, req)
	if err != nil {
		return command.Told{Value: command.Fields{"data": fault.From(err).Data}}, err
	}
	if reply.Data, err = command.Marshal(command.Fields{"data": reply.Data, "text": reply.Text}); err != nil {
		return nil, err
	}
	return nil, app.Print(found.With(req.Args), reply)
}
