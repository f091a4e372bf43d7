package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type responsesRequest struct {
	Model  string
	Stream bool
	Store  *bool
	Input  []struct {
		Type, Role, ID, Name, Arguments, Phase string
		CallID                                 string `json:"call_id"`
		Encrypted                              string `json:"encrypted_content"`
		Summary                                []object
		Content                                blocks
		Output                                 json.RawMessage
	}
	Tools []struct {
		Type, Name string
		Parameters *schema
		Strict     *bool
	}
}

// read checks the request against OpenAI's Responses API, and finds the prompt in it.
func (r responsesRequest) read(prompt *Prompt) error {
	if r.Model == "" || !r.Stream || r.Store == nil || *r.Store {
		return errors.New("model, stream or store is wrong")
	}
	for _, tool := range r.Tools {
		if checkTool(tool.Name, tool.Parameters) != nil || tool.Type != "function" || tool.Strict == nil || *tool.Strict {
			return fmt.Errorf("tool %q is malformed, or strict with optional arguments", tool.Name)
		}
	}
	reasoned, open := "", "" // the ids of the calls that the last reasoning led to, and that has no output yet
	for _, item := range r.Input {
		switch {
		case open != "" && (item.Type != "function_call_output" || item.CallID != open):
			return fmt.Errorf("No tool output found for function call %s", open)
		case item.Type == "reasoning":
			if reasoned = strings.TrimPrefix(item.ID, "rs_"); item.Encrypted != signature(reasoned) || item.Summary == nil {
				return fmt.Errorf("the encrypted content of item %s could not be verified", item.ID)
			}
		case item.Type == "function_call":
			if item.CallID != reasoned || item.ID != "fc_"+reasoned || !isToolName(item.Name) || !json.Valid([]byte(item.Arguments)) {
				return fmt.Errorf("Item %q of type 'function_call' is malformed, or was provided without its required 'reasoning' item", item.ID)
			}
			reasoned, open = "", item.CallID
		case item.Type == "function_call_output" && open != "":
			open = ""
			if err := readOutput(item.Output, prompt); err != nil {
				return err
			}
		case item.Type == "message" && item.Phase == "commentary" && reasoned != "":
		case item.Type != "message" || reasoned != "" || item.Content.text() == "":
			return fmt.Errorf("an item of type %q and role %q is empty or out of place", item.Type, item.Role)
		case item.Role == "user":
			prompt.hear("user", item.Content.text())
		}
	}
	if open+reasoned != "" {
		return errors.New("the input ends in the middle of a call")
	}
	return nil
}

func readOutput(output json.RawMessage, prompt *Prompt) error {
	var text string
	var parts []struct {
		Type, Text string
		Image      string `json:"image_url"`
	}
	if json.Unmarshal(output, &text) != nil {
		if json.Unmarshal(output, &parts) != nil || len(parts) != 2 || parts[0].Type != "input_text" || parts[1].Type != "input_image" {
			return errors.New("an output is neither text nor text and an image")
		}
		text, prompt.Picture = parts[0].Text, jpegOf(parts[1].Image)
	}
	prompt.hear("tool", text)
	return nil
}

func (x *exchange) responses() {
	var request responsesRequest
	body, ok := x.decode(&request, "model input instructions tools tool_choice parallel_tool_calls stream store include reasoning max_output_tokens prompt_cache_key")
	if !ok {
		return
	}
	x.record(Chat, string(body))
	prompt := Prompt{Body: string(body), Gone: x.r.Context().Done()}
	if err := request.read(&prompt); err != nil {
		x.reject("%v", err)
		return
	}
	move, id := x.model(prompt), x.newID("call_")
	send := func(kind, field string, value any) { x.event(object{"type": "response." + kind, field: value}) }
	send("created", "response", object{"status": "in_progress", "error": nil, "usage": nil})
	send("output_item.added", "item", object{"type": "reasoning", "id": "rs_" + id, "summary": []object{}, "encrypted_content": "incomplete"})
	send("reasoning_summary_text.delta", "delta", thought(id))
	send("output_item.done", "item", object{"type": "reasoning", "id": "rs_" + id, "summary": []object{}, "encrypted_content": signature(id)})
	if move.Text != "" {
		x.words(move.Text, func(word string) { send("output_text.delta", "delta", word) })
		send("output_item.done", "item", object{"type": "message", "id": "msg_" + id, "role": "assistant", "status": "completed", "phase": "commentary",
			"content": []object{{"type": "output_text", "text": move.Text, "annotations": []object{}}}})
	}
	for _, call := range move.Calls {
		fragments(call.Arguments, func(fragment string) { send("function_call_arguments.delta", "delta", fragment) })
		send("output_item.done", "item", object{"type": "function_call", "id": "fc_" + id, "call_id": id, "name": call.Name, "arguments": call.Arguments})
		id = x.newID("call_")
	}
	send("completed", "response", object{"status": "completed", "usage": object{"input_tokens": len(body) / 4, "output_tokens": 12}})
}
