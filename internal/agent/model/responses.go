package model

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"

	"skeg/internal/agent/remote"
)

// responsesRequest has OpenAI store nothing, so the model's reasoning travels in the request, encrypted.
func responsesRequest(messages []Message, tools []Tool) object {
	var input []any
	for _, m := range messages {
		switch {
		case m.Role == "tool":
			var output any = m.Content
			if m.Picture != nil {
				output = []object{{"type": "input_text", "text": m.Content}, {"type": "input_image", "image_url": dataURL(m.Picture)}}
			}
			input = append(input, object{"type": "function_call_output", "call_id": m.Call.id(), "output": output})
		case m.Call != nil:
			call := object{"type": "function_call", "call_id": m.Call.id(), "name": m.Call.Name, "arguments": m.Call.Arguments}
			maps.Copy(call, m.Call.State.call)
			input = append(append(input, m.Call.State.before...), call)
		default:
			input = append(input, object{"type": "message", "role": m.Role, "content": m.Content})
		}
	}
	var offers []object
	for _, tool := range tools {
		// A strict tool would have to be given every optional argument.
		offers = append(offers, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "strict": false})
	}
	return object{"input": input, "tools": offers, "parallel_tool_calls": false, "store": false}
}

type responsesEvent struct {
	Type     string
	Delta    any
	Item     object
	Response struct {
		Error      json.RawMessage
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"input_tokens_details"`
		}
	}
}

func readResponses(events io.Reader, d *draft) error {
	var failure error
	err := decodeEvents(events, d, func(event responsesEvent) {
		delta, _ := event.Delta.(string)
		switch usage := event.Response.Usage; event.Type {
		case "response.output_text.delta":
			d.write(delta)
		case "response.refusal.delta":
			d.refusal += delta
		case "response.output_item.done": // only now is its encrypted content whole
			addItem(d, event.Item)
		case "response.completed":
			d.ending, d.Tokens = "completed", Tokens{usage.Input, usage.Output, usage.Details.Cached}
		case "response.incomplete":
			d.ending = cmp.Or(event.Response.Incomplete.Reason, "incomplete")
		case "response.failed":
			failure = remote.InStream(event.Response.Error)
		}
	})
	return cmp.Or(err, failure)
}

func addItem(d *draft, item object) {
	text := func(field string) string {
		value, _ := item[field].(string)
		return value
	}
	first := len(d.Calls) == 0
	if text("type") == "message" {
		d.write("\n") // the next one begins another sentence
	}
	if text("type") != "function_call" {
		if first {
			d.State.before = append(d.State.before, item)
		}
		return
	}
	d.beginCall(text("name")).Arguments = text("arguments")
	if first && text("id") != "" {
		d.State.callID, d.State.call = text("call_id"), object{"id": text("id")} // by which its reasoning is tied to it
	}
}
