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

// draft is a reply as it arrives, in any protocol.
type draft struct {
	Reply
	prose     prose
	sentences Sentences
	// spoken is how much of the prose has gone to sentences, and held keeps all of it back until the end.
	spoken int
	held   bool
	// ending is the vendor's word for why the reply ended, and refusal the model's own words for not replying.
	ending, refusal string
	reading         func(done, total int)
}

func newDraft(held bool, say func(string)) *draft {
	return &draft{Reply: Reply{State: &State{}}, sentences: Sentences{Emit: say}, held: held, reading: func(int, int) {}}
}

func (d *draft) write(text string) {
	d.prose.write(text)
	if !d.held && !d.prose.untagged && !d.prose.mayBeData() {
		d.speak()
	}
}

func (d *draft) speak() {
	if d.prose.untagged { // what was taken for prose has been dropped
		d.spoken, d.sentences.pending = 0, nil
	}
	d.sentences.Write(string(d.prose.text[d.spoken:]))
	d.spoken = len(d.prose.text)
}

// beginCall ends the narration, which need not wait for the call's arguments.
func (d *draft) beginCall(name string) *Function {
	if !d.held && !d.prose.untagged {
		d.sentences.Flush()
	}
	d.Calls = append(d.Calls, Function{Name: name})
	return &d.Calls[len(d.Calls)-1]
}

const anotherModel = "set SKEG_MODEL to another model"

// finish judges the reply. Only an ending that is known to be good lets it pass.
func (d *draft) finish() (Reply, error) {
	d.prose.end()
	d.Text = strings.TrimSpace(string(d.prose.text))
	if err := d.judge(); err != nil {
		return Reply{}, err
	}
	if d.prose.onlyMarkup() {
		d.Text = ""
		return d.Reply, nil
	}
	d.speak()
	d.sentences.Flush()
	return d.Reply, nil
}

func (d *draft) judge() error {
	if d.refusal != "" || d.ending == "refusal" {
		return &remote.Failure{Message: strings.TrimSuffix(fmt.Sprintf("the model refused: %.300s", d.refusal), ": "), Next: "reword the task, or " + anotherModel}
	}
	switch strings.ToLower(d.ending) {
	case "stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "tool_use", "stop_sequence", "completed":
	case "":
		return errors.New("the reply broke off, or was not a stream of a model's events")
	case "length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded":
		return &remote.Failure{Message: "the reply was cut off at the model's length limit", Next: "give the model a larger context, or " + anotherModel}
	case "content_filter":
		return &remote.Failure{Message: "its content filter stopped the reply", Next: "reword the task, or " + anotherModel}
	default:
		return fmt.Errorf("the model ended its reply with %.80q", d.ending)
	}
	switch {
	case len(d.Calls) > 0:
	case d.prose.toolMarkup || d.prose.onlyMarkup():
		return &remote.Failure{
			Message: "the model wrote markup in place of an answer or a tool call",
			Next:    "give the server the model's tool template (llama.cpp: --jinja), or set SKEG_MODEL to one that supports tools",
		}
	case d.Text == "":
		return errors.New("the model's reply was empty")
	}
	return nil
}

// decodeEvents calls each with every event of the stream. An error inside the stream ends it.
func decodeEvents[E any](stream io.Reader, d *draft, each func(E)) error {
	return remote.Events(stream, func(data []byte) error {
		switch string(data) {
		case "":
			return nil
		case "[DONE]":
			d.ending = cmp.Or(d.ending, "stop")
			return nil
		}
		var head struct {
			Type  string
			Error any
		}
		if json.Unmarshal(data, &head) == nil && (head.Error != nil || head.Type == "error") {
			return remote.InStream(data)
		}
		var event E
		if err := json.Unmarshal(data, &event); err != nil {
			return fmt.Errorf("the reply is not the expected JSON: %w", err)
		}
		each(event)
		return nil
	})
}
