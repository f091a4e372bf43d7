package standin

import (
	"encoding/json"
	"errors"
	"fmt"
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

type chatRequest struct {
	Model         string
	Stream        bool
	ToolChoice    string    `json:"tool_choice"`
	StreamOptions *struct{} `json:"stream_options"`
	Messages      []struct {
		Role, Content string
		CallID        string `json:"tool_call_id"`
		Calls         []struct {
			ID, Type string
			Function Call
		} `json:"tool_calls"`
	}
	Tools []struct {
		Type     string
		Function struct {
			Name       string
			Parameters *struct{ Type string }
		}
	}
}

// check applies the strictest rules of either dialect.
func (c chatRequest) check() error {
	name, id := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`), regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)
	if c.Model == "" || !c.Stream || !slices.Contains([]string{"", "auto", "none", "required"}, c.ToolChoice) {
		return errors.New("model, stream or tool_choice is wrong")
	}
	for _, tool := range c.Tools {
		if tool.Type != "function" || !name.MatchString(tool.Function.Name) || tool.Function.Parameters == nil || tool.Function.Parameters.Type != "object" {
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
		case m.Role == "tool":
			open = open[1:]
		case (m.Content == "") == (len(m.Calls) == 0):
			return fmt.Errorf("a message of %s needs either content or tool calls", m.Role)
		}
		for _, call := range m.Calls {
			if !id.MatchString(call.ID) || slices.Contains(used, call.ID) || call.Type != "function" ||
				!name.MatchString(call.Function.Name) || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("tool call %+v is malformed", call)
			}
			open, used = append(open, call.ID), append(used, call.ID)
		}
		previous = m.Role
	}
	if len(open) > 0 || previous != "user" && previous != "tool" {
		return fmt.Errorf("the last role is %q, with %d calls unanswered", previous, len(open))
	}
	return nil
}

func (x *exchange) chat() {
	fields := "model messages tools tool_choice stream parallel_tool_calls temperature top_p max_tokens stop"
	if x.vendor == "openai" {
		fields += " stream_options max_completion_tokens seed user"
	}
	var request chatRequest
	body, ok := x.decode(&request, fields)
	if !ok {
		return
	}
	x.record(Chat, string(body))
	if err := request.check(); err != nil {
		x.reject("%v", err)
		return
	}
	prompt := Prompt{Body: string(body), Gone: x.r.Context().Done()}
	for _, m := range request.Messages {
		content, page, _ := strings.Cut(m.Content, "\n\nThe page now:\n")
		switch prompt.Page = page; m.Role {
		case "user":
			prompt.Request, prompt.Results = content, nil
		case "tool":
			prompt.Results = append(prompt.Results, content)
		}
	}
	move := x.model(prompt)
	usage := object{"prompt_tokens": len(body) / 4, "completion_tokens": 12}
	finish := "stop"
	if len(move.Calls) > 0 {
		finish = "tool_calls"
	}
	if x.vendor == "mistral" {
		x.streamAsMistral(move)
		x.event(object{"choices": []object{{"index": 0, "delta": object{"content": ""}, "finish_reason": finish}}, "usage": usage})
	} else {
		x.streamAsOpenAI(move)
		x.event(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}, "usage": nil})
		if request.StreamOptions != nil {
			x.event(object{"choices": []object{}, "usage": usage})
		}
	}
	fmt.Fprint(x.w, "data: [DONE]\n\n")
}

func (x *exchange) delta(delta object) {
	x.event(object{"id": "1", "choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

// words streams the text word by word, and records when each sentence's last word goes out.
func (x *exchange) words(text string, content func(string) any) {
	for word := range strings.SplitAfterSeq(text, " ") {
		if strings.HasSuffix(word, ". ") {
			x.record(Sentence, word)
		}
		x.delta(object{"content": content(word)})
	}
}

// streamAsMistral uses all that its dialect allows: parts, thinking, whole calls without an index, and arguments as objects.
func (x *exchange) streamAsMistral(move Move) {
	x.delta(object{"role": "assistant", "content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": "Let me think. "}}}}})
	x.words(move.Text, func(word string) any { return []object{{"type": "text", "text": word}} })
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
	x.delta(object{"role": "assistant", "content": nil})
	x.words(move.Text, func(word string) any { return word })
	for i, call := range move.Calls {
		x.delta(object{"tool_calls": []object{{"index": i, "id": fmt.Sprint("call_Zx81hW", i), "type": "function", "function": object{"name": call.Name, "arguments": ""}}}})
		for fragment := range slices.Chunk([]rune(call.Arguments), 7) {
			x.delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": string(fragment)}}}})
		}
	}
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
