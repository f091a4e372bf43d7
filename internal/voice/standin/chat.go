package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

type chatRequest struct {
	Model         string
	Stream        bool
	ToolChoice    string    `json:"tool_choice"`
	StreamOptions *struct{} `json:"stream_options"`
	Messages      []chatMessage
	Tools         []struct {
		Type     string
		Function struct {
			Name       string
			Parameters *schema
		}
	}
}

type chatMessage struct {
	Role      string
	Content   blocks
	CallID    string                                   `json:"tool_call_id"`
	Reasoning *string                                  `json:"reasoning_content"`
	Details   []struct{ Type, Text, Signature string } `json:"reasoning_details"`
	Calls     []struct {
		ID, Type string
		Function Call
		Extra    *struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

// blocks are a message's content. A string is one block of text.
type blocks []block

type block struct {
	Type, Text string
	Thinking   blocks
	Image      struct{ URL string } `json:"image_url"`
}

func (b *blocks) UnmarshalJSON(raw []byte) error {
	if raw[0] != '"' {
		return json.Unmarshal(raw, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return json.Unmarshal(raw, &(*b)[0].Text)
}

func (b blocks) text() (text string) {
	for _, part := range b {
		text += part.Text
	}
	return text
}

func (b blocks) image() string {
	for _, part := range b {
		if part.Type == "image_url" {
			return part.Image.URL
		}
	}
	return ""
}

// check applies the strictest rules of any dialect.
func (c chatRequest) check(vendor string) error {
	if c.Model == "" || !c.Stream || !slices.Contains([]string{"", "auto", "none", "required"}, c.ToolChoice) {
		return errors.New("model, stream or tool_choice is wrong")
	}
	for _, tool := range c.Tools {
		if checkTool(tool.Function.Name, tool.Function.Parameters) != nil || tool.Type != "function" {
			return fmt.Errorf("tool %q is malformed", tool.Function.Name)
		}
	}
	follows := map[string]string{"system": "start", "user": "start system assistant", "assistant": "user tool", "tool": "assistant tool"}
	previous := "start"
	var open, used []string
	for _, m := range c.Messages {
		switch {
		case !slices.Contains(strings.Fields(follows[m.Role]), previous):
			return fmt.Errorf("unexpected role %q after role %q", m.Role, previous)
		case m.Role == "tool" && (len(open) == 0 || open[0] != m.CallID), m.Role != "tool" && len(open) > 0:
			return errors.New("not the same number of function calls and responses")
		case m.Content.image() != "" && (m.Role != "user" || jpegOf(m.Content.image()) == nil):
			return errors.New("an image must be valid, and in a user's message")
		case m.Role == "tool":
			open = open[1:]
		case (m.Content.text() == "") == (len(m.Calls) == 0):
			return fmt.Errorf("a message of %s needs either content or tool calls", m.Role)
		}
		for _, call := range m.Calls {
			if slices.Contains(used, call.ID) || call.Type != "function" || !isToolName(call.Function.Name) || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("tool call %+v is malformed", call)
			}
			open, used = append(open, call.ID), append(used, call.ID)
		}
		if err := m.checkState(vendor); err != nil {
			return err
		}
		previous = m.Role
	}
	if len(open) > 0 || previous != "user" && previous != "tool" {
		return fmt.Errorf("the last role is %q, with %d calls unanswered", previous, len(open))
	}
	return nil
}

// checkState holds each vendor's own rules for a message with a call.
func (m chatMessage) checkState(vendor string) error {
	if len(m.Calls) == 0 {
		return nil
	}
	call := m.Calls[0]
	switch {
	case vendor != "gemini" && call.Extra != nil, vendor != "deepseek" && m.Reasoning != nil, vendor != "openrouter" && m.Details != nil:
		return errors.New("a message has another vendor's field")
	case vendor == "gemini" && (call.Extra == nil || !slices.Contains([]string{signature(call.ID), "skip_thought_signature_validator"}, call.Extra.Google.Signature)):
		return errors.New("Function call is missing a thought_signature in functionCall parts")
	case vendor == "deepseek" && (m.Reasoning == nil || *m.Reasoning != thought(call.ID)):
		return errors.New("the thinking of a call has not been passed back")
	case vendor == "openrouter" && (len(m.Details) != 1 || m.Details[0].Text != thought(call.ID) || m.Details[0].Signature != signature(call.ID)):
		return errors.New("the reasoning details are not those that were sent")
	case vendor == "bedrock" && m.Content != nil && m.Content.text() == "":
		return errors.New("The text field in the ContentBlock object is blank")
	case vendor == "mistral" && !regexp.MustCompile(`^[a-zA-Z0-9]{9}$`).MatchString(call.ID):
		return fmt.Errorf("the id %q is not nine letters and digits", call.ID)
	case vendor == "mistral" && (len(m.Content) != 1 || m.Content[0].Thinking.text() != Thinking+". "):
		return errors.New("the thinking of a call has not been passed back")
	}
	return nil
}

// refuses answers what a client cannot know beforehand, and must get around.
func (c chatRequest) refuses(x *exchange) bool {
	has := func(test func(chatMessage) bool) bool { return slices.ContainsFunc(c.Messages, test) }
	switch {
	case x.vendor == "mistral" && x.plan == Free && c.Model == "mistral-large-latest":
		x.refuse(http.StatusForbidden, "tier_not_allowed", "Not available in your subscription tier")
	case x.vendor == "openai" && regexp.MustCompile(`^gpt-(5\.6|6)`).MatchString(c.Model):
		x.refuse(http.StatusBadRequest, "", "Function tools with reasoning_effort are not supported for "+c.Model+
			" in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.")
	case x.vendor == "deepseek" && has(func(m chatMessage) bool { return m.Role == "assistant" && m.Reasoning == nil }):
		x.refuse(http.StatusBadRequest, "invalid_request_error", "The `reasoning_content` in the thinking mode must be passed back to the API.")
	case c.Model == Blind && has(func(m chatMessage) bool { return m.Content.image() != "" }):
		x.refuse(http.StatusBadRequest, "invalid_request_error", "unknown variant `image_url`, expected `text`")
	default:
		return false
	}
	return true
}

func (x *exchange) chat() {
	fields := "model messages tools tool_choice stream parallel_tool_calls temperature top_p max_tokens stop"
	if x.vendor == "mistral" {
		fields += " prompt_cache_key"
	} else {
		fields += " stream_options"
	}
	var request chatRequest
	body, ok := x.decode(&request, fields)
	if !ok || request.refuses(x) {
		return
	}
	x.record(Chat, string(body))
	if err := request.check(x.vendor); err != nil {
		x.reject("%v", err)
		return
	}
	prompt := Prompt{Body: string(body), Gone: x.r.Context().Done()}
	for _, m := range request.Messages {
		if image := m.Content.image(); image != "" {
			prompt.Picture = jpegOf(image)
		} else if m.Role == "user" || m.Role == "tool" {
			prompt.hear(m.Role, m.Content.text())
		}
	}
	move := x.model(prompt)
	usage := object{"prompt_tokens": len(body) / 4, "completion_tokens": 12}
	finish := "stop"
	if len(move.Calls) > 0 && x.vendor != "gemini" {
		finish = "tool_calls"
	}
	if x.vendor == "mistral" {
		x.streamAsMistral(move)
		x.event(object{"choices": []object{{"index": 0, "delta": object{"content": ""}, "finish_reason": finish}}, "usage": usage})
	} else {
		x.streamAsOpenAI(move)
		x.event(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}, "usage": nil})
		if request.StreamOptions != nil || x.vendor == "openrouter" {
			x.event(object{"choices": []object{}, "usage": usage})
		}
	}
	fmt.Fprint(x.w, "data: [DONE]\n\n")
}

func (x *exchange) delta(delta object) {
	x.event(object{"id": "1", "choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

// streamAsMistral uses all that its dialect allows: parts, thinking, whole calls without an index, and arguments as objects.
func (x *exchange) streamAsMistral(move Move) {
	x.delta(object{"role": "assistant", "content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": Thinking + ". "}}}}})
	x.words(move.Text, func(word string) { x.delta(object{"content": []object{{"type": "text", "text": word}}}) })
	var calls []object
	for _, call := range move.Calls {
		var arguments any = call.Arguments
		if strings.HasPrefix(call.Arguments, "{") && json.Valid([]byte(call.Arguments)) {
			arguments = json.RawMessage(call.Arguments)
		}
		calls = append(calls, object{"id": "null", "function": object{"name": call.Name, "arguments": arguments}})
	}
	x.delta(object{"content": nil, "tool_calls": calls})
}

func (x *exchange) streamAsOpenAI(move Move) {
	id := x.newID("call_")
	x.delta(object{"role": "assistant", "content": nil})
	x.thinkAloud(id)
	x.words(move.Text, func(word string) { x.delta(object{"content": word}) })
	for i, call := range move.Calls {
		if x.vendor == "gemini" { // whole, and with no index
			x.delta(object{"tool_calls": []object{{"id": id, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments},
				"extra_content": object{"google": object{"thought_signature": signature(id)}}}}})
		} else {
			x.delta(object{"tool_calls": []object{{"index": i, "id": id, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}})
			fragments(call.Arguments, func(fragment string) {
				x.delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": fragment}}}})
			})
		}
		id = x.newID("call_")
	}
}

func (x *exchange) thinkAloud(id string) {
	switch x.vendor {
	case "deepseek":
		fragments(thought(id), func(piece string) { x.delta(object{"content": nil, "reasoning_content": piece}) })
	case "openrouter":
		fragments(thought(id), func(piece string) {
			x.delta(object{"reasoning": piece, "reasoning_details": []object{{"type": "reasoning.text", "index": 0, "text": piece, "signature": ""}}})
		})
		x.delta(object{"reasoning": nil, "reasoning_details": []object{{"type": "reasoning.text", "index": 0, "signature": signature(id)}}})
	}
}
