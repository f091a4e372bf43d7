package agent

import (
	"context"
	"encoding/json"
	"strings"

	"skeg/internal/agent/model"
	"skeg/internal/fault"
)

// Check has a model call one tool and report its result, which is where most mismatches show: in the second request.
func Check(ctx context.Context, client *model.Client) (tokens model.Tokens, err error) {
	const word = "halibut"
	tools := []model.Tool{{Name: "read", Description: "Read the page.", Parameters: json.RawMessage(`{"type":"object","properties":{"say":{"type":"string"}}}`)}}
	messages := []model.Message{
		{Role: "system", Content: "You operate a web browser."},
		{Role: "user", Content: "Call the tool read, then reply with the one word that the page holds."},
	}
	reply, err := client.Complete(ctx, messages, tools, func(string) {})
	if tokens.Add(reply.Tokens); err != nil {
		return tokens, err
	} else if len(reply.Calls) == 0 {
		return tokens, unfit("called no tool")
	}
	call := &model.Call{ID: "call00001", Function: model.Function{Name: "read", Arguments: "{}"}, State: reply.State}
	messages = append(messages, model.Message{Role: "assistant", Call: call}, model.Message{Role: "tool", Call: call, Content: word})
	reply, err = client.Complete(ctx, messages, tools, func(string) {})
	if tokens.Add(reply.Tokens); err == nil && !strings.Contains(strings.ToLower(reply.Text), word) {
		err = unfit("did not report the tool's result")
	}
	return tokens, err
}

func unfit(what string) error {
	return fault.New(fault.Provider, "the model answered, but %s", what).WithNext("set SKEG_MODEL to one that is good with tools")
}
