package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"skeg/internal/agent/remote"
)

type chunk struct {
	Error   json.RawMessage
	Choices []struct {
		Delta struct {
			Content content
			Calls   []callDelta `json:"tool_calls"`
		}
		Finish string `json:"finish_reason"`
	}
	Usage *struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
	}
}

type callDelta struct {
	ID       string
	Index    int
	Function struct {
		Name      string
		Arguments arguments
	}
}

// content is a string, or from Mistral a list of parts, of which only text is for the person.
type content string

func (c *content) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		return json.Unmarshal(raw, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	if err := json.Unmarshal(raw, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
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

// stream joins the deltas of one completion.
type stream struct {
	reply     Reply
	text      strings.Builder
	sentences Sentences
	open      map[int]openCall
	finish    string
}

type openCall struct {
	id string
	at int
}

func readStream(events io.Reader, say func(string)) (Reply, error) {
	s := stream{sentences: Sentences{Emit: say}, open: map[int]openCall{}}
	done := false
	err := remote.Events(events, func(data []byte) error {
		if string(data) == "[DONE]" {
			done = true
			return nil
		}
		return s.add(data)
	})
	s.reply.Text = strings.TrimSpace(s.text.String())
	switch {
	case err != nil:
		return Reply{}, err
	case s.finish == "" && !done:
		return Reply{}, errors.New("the reply broke off, or was not a stream of chat events")
	case s.finish == "error":
		return Reply{}, errors.New("the model ended its reply with an error")
	case strings.HasSuffix(s.finish, "length") && (len(s.reply.Calls) > 0 || s.reply.Text == ""):
		return Reply{}, &remote.Failure{Message: "the reply was cut off at the model's length limit; give it a larger context"}
	case s.reply.Text == "" && len(s.reply.Calls) == 0:
		return Reply{}, errors.New("the model's reply was empty")
	}
	s.sentences.Flush()
	return s.reply, nil
}

func (s *stream) add(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("the reply is not valid JSON: %w", err)
	}
	if len(c.Error) > 0 && string(c.Error) != "null" {
		failure := remote.ParseError(data)
		failure.Passing = true
		return failure
	}
	if c.Usage != nil {
		s.reply.Tokens = Tokens(*c.Usage)
	}
	for _, choice := range c.Choices {
		s.text.WriteString(string(choice.Delta.Content))
		s.sentences.Write(string(choice.Delta.Content))
		for _, delta := range choice.Delta.Calls {
			s.sentences.Flush()
			s.addCall(delta)
		}
		s.finish = cmp.Or(choice.Finish, s.finish)
	}
	return nil
}

// addCall joins OpenAI's fragments by index. Mistral sends whole calls, maybe with no index and the id "null".
func (s *stream) addCall(delta callDelta) {
	call, ok := s.open[delta.Index]
	if !ok || delta.ID == "null" || delta.ID != "" && delta.ID != call.id {
		call = openCall{delta.ID, len(s.reply.Calls)}
		s.open[delta.Index] = call
		s.reply.Calls = append(s.reply.Calls, Function{})
	}
	function := &s.reply.Calls[call.at]
	function.Name = cmp.Or(function.Name, delta.Function.Name)
	function.Arguments += string(delta.Function.Arguments)
}
