package standin

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Prompt is what the scripted model is shown.
type Prompt struct {
	// Request is the person's last message, and Page the page state that was sent with it.
	Request, Page string
	// Results are those of the request's latest tool calls, as far as the history keeps them whole.
	Results []string
	// Picture is the image that came with the last result, if one did.
	Picture []byte
	// Body is the whole request as JSON, and Gone closes if the client gives up on it.
	Body string
	Gone <-chan struct{}
}

// Refs returns the refs of the page's lines that match a pattern.
func (p Prompt) Refs(pattern string) (refs []string) {
	for _, match := range regexp.MustCompile(pattern+`.*?\[ref=(e\d+)\]`).FindAllStringSubmatch(p.Page, -1) {
		refs = append(refs, match[len(match)-1])
	}
	return refs
}

// Ref returns the first of Refs, or a text that is no ref.
func (p Prompt) Ref(pattern string) string { return append(p.Refs(pattern), "missing")[0] }

// Move is the scripted model's reply.
type Move struct {
	Text  string
	Calls []Call
}

// Call is a tool's name and arguments, which need not be JSON.
type Call struct{ Name, Arguments string }

// Answer is a reply without a tool.
func Answer(text string) Move { return Move{Text: text} }

// Use calls a tool, with arguments as name and value in turn.
func Use(tool string, pairs ...any) Move {
	arguments := object{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0].(string)] = pair[1]
	}
	raw, _ := json.Marshal(arguments) // tests pass strings, numbers and booleans
	return Move{Calls: []Call{{tool, string(raw)}}}
}

// Script is a model that makes these moves in turn.
func Script(t testing.TB, moves ...func(Prompt) Move) func(Prompt) Move {
	var made atomic.Int64
	return func(p Prompt) Move {
		if n := int(made.Add(1)); n <= len(moves) {
			return moves[n-1](p)
		}
		t.Errorf("the model was asked once too often: %s", p.Request)
		return Answer("I have nothing more to say.")
	}
}

// hear adds a message of the person's or of a tool to the prompt.
func (p *Prompt) hear(role, text string) {
	text, page, _ := strings.Cut(text, "\n\nThe page now:\n")
	if p.Page = page; role == "user" {
		p.Request, p.Results = text, nil
	} else {
		p.Results = append(p.Results, text)
	}
}
