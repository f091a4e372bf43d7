package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

type messagesRequest struct {
	Model    string
	Stream   bool
	Max      int `json:"max_tokens"`
	System   []messagesBlock
	Thinking *struct {
		Type    string
		Binding *struct {
			Mismatch string `json:"prefix_mismatch_behavior"`
		} `json:"block_binding"`
	}
	Messages []struct {
		Role    string
		Content []messagesBlock
	}
	Tools []struct {
		Name   string
		Schema *schema `json:"input_schema"`
	}
}

type messagesBlock struct {
	Type, Text, ID, Name, Thinking, Signature string
	UseID                                     string `json:"tool_use_id"`
	Input                                     object
	Content                                   []messagesBlock
	Source                                    struct {
		Media string `json:"media_type"`
		Data  []byte
	}
}

// binding stands for all that came before message n. Anthropic signs thinking together with it.
func (r messagesRequest) binding(n int) string {
	before, _ := json.Marshal([]any{r.System, r.Tools, r.Messages[:n]}) // it was decoded from JSON
	return fmt.Sprintf("@%x", sha256.Sum256(before))
}

// read checks the request against Anthropic's Messages API, and finds the prompt in it.
func (r messagesRequest) read(header http.Header, prompt *Prompt) error {
	drops := r.Thinking != nil && r.Thinking.Binding != nil && r.Thinking.Binding.Mismatch == "drop_block"
	switch {
	case r.Model == "" || !r.Stream || r.Max == 0 || header.Get("Anthropic-Version") != "2023-06-01" || len(r.Messages)%2 == 0:
		return errors.New("model, stream, max_tokens, the version or the last role is wrong")
	case drops && !strings.Contains(header.Get("Anthropic-Beta"), "thinking-binding-controls-2026-08-01"):
		return errors.New("thinking.adaptive.block_binding: Extra inputs are not permitted")
	}
	for _, tool := range r.Tools {
		if err := checkTool(tool.Name, tool.Schema); err != nil {
			return err
		}
	}
	open := ""
	for n, m := range r.Messages {
		if m.Role != []string{"user", "assistant"}[n%2] || len(m.Content) == 0 || m.Content[0].UseID != open {
			return fmt.Errorf("messages.%d has the wrong role, no content, or not the result of the tool_use before it", n)
		}
		open = ""
		for _, b := range m.Content {
			switch first := m.Content[0]; {
			case b.Type == "text" && strings.TrimSpace(b.Text) == "":
				return errors.New("text content blocks must be non-empty")
			case b.Type == "text" && m.Role == "user":
				prompt.hear("user", b.Text)
			case b.Type == "tool_result":
				if prompt.hear("tool", b.Content[0].Text); len(b.Content) > 1 {
					prompt.Picture = jpegOf("data:" + b.Content[1].Source.Media + ";base64," + base64.StdEncoding.EncodeToString(b.Content[1].Source.Data))
				}
			case b.Type != "tool_use":
			case b.Input == nil || !isToolName(b.Name):
				return fmt.Errorf("messages.%d has a malformed tool_use", n)
			case r.thinks() && (first.Thinking != thought(b.ID) || !strings.HasPrefix(first.Signature, signature(b.ID)+"@")):
				return errors.New("a thinking block is missing or was modified")
			case r.thinks() && first.Signature != signature(b.ID)+r.binding(n) && !drops:
				return errors.New("Invalid `signature` in `thinking` block. The block is bound to a different conversation")
			default:
				open = b.ID
			}
		}
	}
	return nil
}

// thinks is false for an older model, which has no adaptive thinking.
func (r messagesRequest) thinks() bool { return r.Model != "claude-haiku-4-5" }

func (x *exchange) messages() {
	var request messagesRequest
	body, ok := x.decode(&request, "model messages system tools tool_choice max_tokens stream thinking output_config cache_control")
	if !ok {
		return
	}
	if request.Thinking != nil && !request.thinks() {
		x.refuse(http.StatusBadRequest, "invalid_request_error", "adaptive thinking is not supported on this model")
		return
	}
	x.record(Chat, string(body))
	prompt := Prompt{Body: string(body), Gone: x.r.Context().Done()}
	if err := request.read(x.r.Header, &prompt); err != nil {
		x.reject("%v", err)
		return
	}
	move, id := x.model(prompt), x.newID("toolu_")
	index := 0
	delta := func(kind, field string) func(string) {
		return func(piece string) {
			x.event(object{"type": "content_block_delta", "index": index, "delta": object{"type": kind, field: piece}})
		}
	}
	stream := func(block object, deltas func()) {
		x.event(object{"type": "content_block_start", "index": index, "content_block": block})
		deltas()
		x.event(object{"type": "content_block_stop", "index": index})
		index++
	}
	x.event(object{"type": "message_start", "message": object{"usage": object{"input_tokens": len(body) / 8, "cache_read_input_tokens": len(body) / 8, "output_tokens": 1}}})
	x.event(object{"type": "ping"})
	if request.thinks() {
		stream(object{"type": "thinking", "thinking": "", "signature": ""}, func() {
			fragments(thought(id), delta("thinking_delta", "thinking"))
			delta("signature_delta", "signature")(signature(id) + request.binding(len(request.Messages)))
		})
	}
	stream(object{"type": "text", "text": ""}, func() { x.words(move.Text, delta("text_delta", "text")) })
	ending := "end_turn"
	for _, call := range move.Calls {
		stream(object{"type": "tool_use", "id": id, "name": call.Name, "input": object{}}, func() { fragments(call.Arguments, delta("input_json_delta", "partial_json")) })
		id, ending = x.newID("toolu_"), "tool_use"
	}
	x.event(object{"type": "message_delta", "delta": object{"stop_reason": ending}, "usage": object{"output_tokens": 12}})
	x.event(object{"type": "message_stop"})
}
