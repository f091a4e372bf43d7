// Package model streams a model's replies in three protocols: chat completions, OpenAI's Responses and
// Anthropic's Messages. Callers see one kind of message and one kind of reply.
package model

import (
	"encoding/base64"
	"encoding/json"
)

// Message is one entry of a conversation. Its role is system, user, assistant or tool.
type Message struct {
	Role    string
	Content string
	// Call is what an assistant's message asks for, or what a tool's message answers.
	Call *Call
	// Picture is a JPEG that belongs to a tool's result.
	Picture []byte
}

// Call is a use of a tool that the model asked for.
type Call struct {
	ID string
	Function
	State *State
}

// Function names a tool, and holds its arguments as JSON text that may be malformed.
type Function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// State is what came with a reply's first call and must go back with it, such as signed thinking.
type State struct {
	// callID is the vendor's own, which its signatures may cover.
	callID string
	// message and call are more fields for those two objects.
	message, call object
	// before are the items or blocks that led up to the call.
	before []any
}

// id prefers the caller's, which every server takes, unless there is state that may be tied to the vendor's.
func (c *Call) id() string {
	if s := c.State; s.callID != "" && len(s.message)+len(s.call)+len(s.before) > 0 {
		return s.callID
	}
	return c.ID
}

// Tool is something that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Tokens is what a server says that it counted. Cached is the part of Input that it did not read anew.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	Cached int `json:"cached,omitempty"`
}

// Add counts more tokens.
func (t *Tokens) Add(more Tokens) {
	t.Input += more.Input
	t.Output += more.Output
	t.Cached += more.Cached
}

// Reply is a whole completion. State is nil only in one that no model made.
type Reply struct {
	Text   string
	Calls  []Function
	State  *State
	Tokens Tokens
}

type object = map[string]any

func dataURL(jpeg []byte) string {
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg)
}
