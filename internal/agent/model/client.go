// Package model streams chat completions from Mistral and from OpenAI-compatible servers. It sends
// only what both dialects accept, and reads either's replies.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"skeg/internal/agent/remote"
)

// Message is one entry of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []Call `json:"tool_calls,omitempty"`
	CallID  string `json:"tool_call_id,omitempty"`
}

// Call is a use of a tool.
type Call struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function Function `json:"function"`
}

// Function names a tool, and holds its arguments as JSON text that may be malformed.
type Function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Tool is something that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Tokens is what a server says that it counted.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Reply is a whole completion.
type Reply struct {
	Text   string
	Calls  []Function
	Tokens Tokens
}

// Client talks to one model. It serves one call at a time.
type Client struct {
	Service remote.Service
	Model   string
	// AskForUsage sends stream_options, without which OpenAI counts no tokens. Mistral refuses the field.
	AskForUsage bool
}

type (
	request struct {
		Model         string         `json:"model"`
		Messages      []Message      `json:"messages"`
		Tools         []offer        `json:"tools"`
		ToolChoice    string         `json:"tool_choice"`
		Stream        bool           `json:"stream"`
		StreamOptions *streamOptions `json:"stream_options,omitempty"`
	}
	offer struct {
		Type     string `json:"type"`
		Function Tool   `json:"function"`
	}
	streamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	}
)

// Complete returns the model's next message, and calls say with each sentence as soon as it is whole.
func (c *Client) Complete(ctx context.Context, messages []Message, tools []Tool, say func(sentence string)) (Reply, error) {
	body := request{Model: c.Model, Messages: messages, ToolChoice: "auto", Stream: true}
	for _, tool := range tools {
		body.Tools = append(body.Tools, offer{"function", tool})
	}
	if c.AskForUsage {
		body.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	req := remote.JSON("/chat/completions", body)
	var reply Reply
	said := map[string]int{} // by the attempt that said it, so that a retry repeats nothing aloud
	attempt := 0
	err := c.Service.Do(ctx, req, func(events io.Reader) (err error) {
		attempt++
		reply, err = readStream(events, func(sentence string) {
			if by, ok := said[sentence]; !ok || by == attempt {
				said[sentence] = attempt
				say(sentence)
			}
		})
		return err
	})
	if refusal, ok := errors.AsType[*remote.Failure](err); ok && c.AskForUsage && strings.Contains(refusal.Message, "stream_options") {
		c.AskForUsage = false // Mistral's dialect behind another address
		return c.Complete(ctx, messages, tools, say)
	}
	return reply, err
}
