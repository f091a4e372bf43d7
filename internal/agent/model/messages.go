package model

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// maxReply leaves room for thinking. Anthropic requires a limit.
const maxReply = 16_000

// MessagesOptions has Anthropic drop thinking that is signed for other earlier messages, where it would refuse
// the request. Earlier messages change at every step, since each loses its page.
func MessagesOptions() map[string]any {
	return object{"thinking": object{"type": "adaptive", "block_binding": object{"prefix_mismatch_behavior": "drop_block"}}}
}

func messagesHeader(thinking bool) http.Header {
	header := http.Header{"Anthropic-Version": {"2023-06-01"}}
	if thinking {
		header.Set("Anthropic-Beta", "thinking-binding-controls-2026-08-01")
	}
	return header
}

func messagesRequest(messages []Message, tools []Tool) object {
	body := object{"max_tokens": maxReply, "tool_choice": object{"type": "auto", "disable_parallel_tool_use": true}}
	var sent, offers []object
	for _, m := range messages {
		text := object{"type": "text", "text": m.Content}
		switch {
		case m.Role == "system":
			text["cache_control"] = object{"type": "ephemeral"} // it covers the tools too
			body["system"] = []object{text}
		case m.Role == "tool":
			result := []object{text}
			if m.Picture != nil {
				result = append(result, object{"type": "image", "source": object{"type": "base64", "media_type": "image/jpeg", "data": m.Picture}})
			}
			sent = append(sent, object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": m.Call.id(), "content": result}}})
		case m.Call != nil:
			use := object{"type": "tool_use", "id": m.Call.id(), "name": m.Call.Name, "input": json.RawMessage(m.Call.Arguments)}
			sent = append(sent, object{"role": m.Role, "content": append(append([]any{}, m.Call.State.before...), use)})
		default:
			sent = append(sent, object{"role": m.Role, "content": []object{text}})
		}
	}
	for _, tool := range tools {
		offers = append(offers, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters})
	}
	body["messages"], body["tools"] = sent, offers
	return body
}

type messagesEvent struct {
	Type  string
	Block object `json:"content_block"`
	Delta struct {
		Text, Thinking, Signature string
		JSON                      string `json:"partial_json"`
		Ending                    string `json:"stop_reason"`
	}
	Message struct{ Usage messagesUsage }
	Usage   messagesUsage
}

type messagesUsage struct {
	Fresh   int `json:"input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Cached  int `json:"cache_read_input_tokens"`
	Output  int `json:"output_tokens"`
}

// count takes the larger figures, because each report is a running total and may leave some out.
func (u messagesUsage) count(t *Tokens) {
	*t = Tokens{max(t.Input, u.Fresh+u.Written+u.Cached), max(t.Output, u.Output), max(t.Cached, u.Cached)}
}

// readMessages relies on the blocks arriving one after another.
func readMessages(events io.Reader, d *draft) error {
	block := object{}
	grow := func(field, more string) {
		if begun, _ := block[field].(string); more != "" {
			block[field] = begun + more
		}
	}
	return decodeEvents(events, d, func(event messagesEvent) {
		event.Message.Usage.count(&d.Tokens)
		event.Usage.count(&d.Tokens)
		d.ending = cmp.Or(event.Delta.Ending, d.ending)
		switch {
		case event.Type == "content_block_start" && event.Block != nil:
			if block = event.Block; block["type"] == "tool_use" {
				name, _ := block["name"].(string)
				if d.beginCall(name); len(d.Calls) == 1 {
					d.State.callID, _ = block["id"].(string)
				}
			}
		case event.Type == "content_block_delta" && block["type"] == "tool_use":
			d.Calls[len(d.Calls)-1].Arguments += event.Delta.JSON
		case event.Type == "content_block_delta":
			d.write(event.Delta.Text)
			grow("text", event.Delta.Text)
			grow("thinking", event.Delta.Thinking)
			grow("signature", event.Delta.Signature)
		case event.Type == "content_block_stop" && len(d.Calls) == 0 && !isBlank(block):
			d.State.before = append(d.State.before, block)
		}
	})
}

// isBlank spots a text block that Anthropic sends, but would not take back.
func isBlank(block object) bool {
	text, _ := block["text"].(string)
	return block["type"] == "text" && strings.TrimSpace(text) == ""
}
