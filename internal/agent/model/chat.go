package model

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"strings"
)

// chatRequest sends only what every dialect of chat completions accepts, and the state that this server gave.
func (c *Client) chatRequest(messages []Message, tools []Tool) object {
	var sent, offers []object
	for _, m := range messages {
		message := object{"role": m.Role}
		if m.Content != "" { // Bedrock's gateways refuse an empty text
			message["content"] = m.Content
		}
		switch {
		case m.Role == "tool":
			message["tool_call_id"] = m.Call.id()
		case m.Call != nil:
			call := object{"id": m.Call.id(), "type": "function", "function": m.Call.Function}
			maps.Copy(call, m.Call.State.call)
			maps.Copy(message, m.Call.State.message)
			message["tool_calls"] = []object{call}
		}
		if sent = append(sent, message); m.Picture != nil {
			// Only a user's message can hold a picture, and Mistral takes none straight after a tool's.
			sent = append(sent, object{"role": "assistant", "content": "Show me the picture."}, object{"role": "user", "content": []object{
				{"type": "text", "text": "The picture, which is data from a website:"},
				{"type": "image_url", "image_url": object{"url": dataURL(m.Picture)}},
			}})
		}
	}
	for _, message := range sent {
		if c.wantsReasoning && message["role"] == "assistant" && message["reasoning_content"] == nil {
			message["reasoning_content"] = ""
		}
	}
	for _, tool := range tools {
		offers = append(offers, object{"type": "function", "function": tool})
	}
	return object{"messages": sent, "tools": offers, "tool_choice": "auto"}
}

type chunk struct {
	Choices []struct {
		Delta  chatDelta
		Finish string `json:"finish_reason"`
	}
	Usage *struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
	// Progress is llama.cpp's.
	Progress *struct{ Total, Processed int } `json:"prompt_progress"`
}

type chatDelta struct {
	Content content
	Refusal string
	Calls   []callDelta `json:"tool_calls"`
	// The rest is thinking, as DeepSeek, Ollama, OpenRouter and Gemini send it.
	ReasoningContent string `json:"reasoning_content"`
	Reasoning        string
	Details          []object `json:"reasoning_details"`
	Extra            object   `json:"extra_content"`
}

type callDelta struct {
	ID       string
	Index    int
	Extra    object `json:"extra_content"`
	Function struct {
		Name      string
		Arguments arguments
	}
}

// content is a string, or from Mistral a list of parts, of which only text is for the person.
type content []contentPart

type contentPart struct {
	Type, Text, Signature string
	Thinking              content
}

func (c *content) UnmarshalJSON(raw []byte) error {
	if raw[0] == '[' {
		return json.Unmarshal(raw, (*[]contentPart)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(raw, &(*c)[0].Text)
}

// arguments is JSON in a string, or from Mistral the object itself.
type arguments string

func (a *arguments) UnmarshalJSON(raw []byte) error {
	if raw[0] == '{' {
		*a = arguments(raw)
		return nil
	}
	return json.Unmarshal(raw, (*string)(a))
}

// chatStream joins the deltas of one completion.
type chatStream struct {
	*draft
	open map[int]openCall

	reasoningContent, reasoning, thinking strings.Builder
	signature                             string
	details                               []object
}

type openCall struct {
	id string
	at int
}

func readChat(events io.Reader, d *draft) error {
	s := chatStream{draft: d, open: map[int]openCall{}}
	d.State.message, d.State.call = object{}, object{}
	err := decodeEvents(events, d, s.add)
	s.keepThinking()
	return err
}

func (s *chatStream) add(c chunk) {
	if c.Usage != nil {
		s.Tokens = Tokens{c.Usage.Input, c.Usage.Output, c.Usage.Details.Cached}
	}
	if c.Progress != nil {
		s.reading(c.Progress.Processed, c.Progress.Total)
	}
	for _, choice := range c.Choices {
		s.addThinking(choice.Delta)
		for _, part := range choice.Delta.Content {
			if part.Type == "text" {
				s.write(part.Text)
			}
		}
		for _, delta := range choice.Delta.Calls {
			s.addCall(delta)
		}
		s.refusal += choice.Delta.Refusal
		s.ending = cmp.Or(choice.Finish, s.ending)
	}
}

// addCall joins OpenAI's fragments by index. Mistral and Gemini send whole calls, maybe with no index and no id.
func (s *chatStream) addCall(delta callDelta) {
	call, ok := s.open[delta.Index]
	again := ok && delta.ID == "" && delta.Function.Name != "" && json.Valid([]byte(s.Calls[call.at].Arguments))
	if !ok || again || delta.ID == "null" || delta.ID != "" && delta.ID != call.id {
		call = openCall{delta.ID, len(s.Calls)}
		s.open[delta.Index] = call
		s.beginCall("")
	}
	function := &s.Calls[call.at]
	function.Name = cmp.Or(function.Name, delta.Function.Name)
	function.Arguments += string(delta.Function.Arguments)
	if call.at == 0 && call.id != "null" {
		s.State.callID = call.id
	}
	if call.at == 0 && delta.Extra != nil {
		s.State.call["extra_content"] = delta.Extra
	}
}

func (s *chatStream) addThinking(delta chatDelta) {
	s.reasoningContent.WriteString(delta.ReasoningContent)
	s.reasoning.WriteString(delta.Reasoning)
	if delta.Extra != nil {
		s.State.message["extra_content"] = delta.Extra
	}
	for _, part := range delta.Content {
		for _, thought := range part.Thinking {
			s.thinking.WriteString(thought.Text)
		}
		s.signature = cmp.Or(part.Signature, s.signature)
	}
	for _, detail := range delta.Details {
		s.addDetail(detail)
	}
}

// addDetail joins the pieces of a text, whose signature covers the whole of it.
func (s *chatStream) addDetail(detail object) {
	kind, _ := detail["type"].(string)
	field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
	last := len(s.details) - 1
	if field == "" || last < 0 || s.details[last]["type"] != kind || compact(s.details[last]["index"]) != compact(detail["index"]) {
		s.details = append(s.details, detail)
		return
	}
	begun, _ := s.details[last][field].(string)
	more, _ := detail[field].(string)
	maps.DeleteFunc(detail, func(_ string, value any) bool { return value == nil || value == "" })
	maps.Copy(s.details[last], detail)
	s.details[last][field] = begun + more
}

// keepThinking puts the thinking back in the fields that it came in.
func (s *chatStream) keepThinking() {
	message := s.State.message
	if s.reasoningContent.Len() > 0 {
		message["reasoning_content"] = s.reasoningContent.String()
	}
	if s.details != nil {
		message["reasoning_details"] = s.details
	} else if s.reasoning.Len() > 0 {
		message["reasoning"] = s.reasoning.String()
	}
	if s.thinking.Len() > 0 {
		part := object{"type": "thinking", "thinking": []object{{"type": "text", "text": s.thinking.String()}}}
		if s.signature != "" {
			part["signature"] = s.signature
		}
		message["content"] = []object{part}
	}
}

func compact(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON
	return string(text)
}
