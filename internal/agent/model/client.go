package model

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"skeg/internal/agent/remote"
)

// Protocol is the path, under a service's address, that names a way to talk to a model.
type Protocol string

// The protocols.
const (
	Chat      Protocol = "/chat/completions"
	Responses Protocol = "/responses"
	Messages  Protocol = "/messages"
)

// Client talks to one model. It serves one call at a time.
type Client struct {
	Service  remote.Service
	Protocol Protocol
	Model    string
	// Fallbacks are tried in turn if the account may not use Model.
	Fallbacks []string
	// Options are more fields for each request. One that the server refuses by name is left out from then on.
	Options map[string]any
	// Unparsed is set while the server may leave a model's thinking in its text with no tag before it.
	// Nothing is then said until the reply is whole.
	Unparsed bool
	// Blind is set once the server has refused a picture.
	Blind bool

	// wantsReasoning is set for a server that refuses an assistant's message without reasoning_content.
	wantsReasoning bool
}

// Complete returns the model's next message, and calls say with each sentence as soon as it is whole.
func (c *Client) Complete(ctx context.Context, messages []Message, tools []Tool, say func(sentence string)) (Reply, error) {
	for {
		if c.Blind {
			messages = withoutPictures(messages)
		}
		reply, err := c.ask(ctx, messages, tools, say)
		if refusal, ok := errors.AsType[*remote.Failure](err); !ok || !c.adapt(refusal, messages) {
			return reply, err
		}
	}
}

func (c *Client) ask(ctx context.Context, messages []Message, tools []Tool, say func(string)) (reply Reply, err error) {
	write, read := c.chatRequest, readChat
	switch c.Protocol {
	case Responses:
		write, read = responsesRequest, readResponses
	case Messages:
		write, read = messagesRequest, readMessages
	}
	body := write(messages, tools)
	body["model"], body["stream"] = c.Model, true
	maps.Copy(body, c.Options)
	request := remote.JSON(string(c.Protocol), body)
	if c.Protocol == Messages {
		request.Header = messagesHeader(c.Options["thinking"] != nil)
	}

	said := map[string]int{} // by the attempt that said it, so that a retry repeats nothing aloud
	attempt := 0
	wait := watch(&c.Service)
	defer wait.end()
	err = c.Service.Do(ctx, request, func(events io.Reader) error {
		attempt++
		d := newDraft(c.Unparsed, func(sentence string) {
			if by, ok := said[sentence]; !ok || by == attempt {
				said[sentence] = attempt
				say(sentence)
			}
		})
		d.reading = wait.reading
		if err := read(events, d); err != nil {
			return err
		}
		if reply, err = d.finish(); err == nil {
			c.Unparsed = d.prose.untagged
		}
		return err
	})
	return reply, err
}

// adapt changes what a refusal names, and reports whether the request is then worth sending again.
// No change can be made twice.
func (c *Client) adapt(refusal *remote.Failure, messages []Message) bool {
	switch {
	case refusal.Status == 0:
		return false
	case slices.ContainsFunc(messages, hasPicture) && refusal.Says("image", "vision", "multimodal"):
		c.Blind = true
		c.Service.Tell("%s takes no pictures, so the task goes on without them", c.Model)
		return true
	case refusal.LacksModel() && len(c.Fallbacks) > 0:
		c.Service.Tell("%s does not offer %s to this account, so %s is used; SKEG_MODEL chooses another", c.Service.Name, c.Model, c.Fallbacks[0])
		c.Model, c.Fallbacks = c.Fallbacks[0], c.Fallbacks[1:]
		return true
	case refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusUnprocessableEntity && refusal.Status != http.StatusNotFound:
		return false
	case c.Protocol == Chat && refusal.Says("v1/responses"):
		c.Protocol, c.Options = Responses, nil
		return true
	case c.Protocol == Chat && !c.wantsReasoning && refusal.Says("reasoning_content"):
		c.wantsReasoning = true
		return true
	}
	before := len(c.Options)
	maps.DeleteFunc(c.Options, func(name string, _ any) bool { return refusal.Says(name) })
	return len(c.Options) < before
}

func hasPicture(m Message) bool { return m.Picture != nil }

func withoutPictures(messages []Message) []Message {
	messages = slices.Clone(messages)
	for i, m := range messages {
		if hasPicture(m) {
			messages[i].Picture, messages[i].Content = nil, "The picture is left out, because you cannot be shown pictures.\n"+m.Content
		}
	}
	return messages
}

// SplitProtocol takes a protocol's path off the end of an address. Without one it is Chat.
func SplitProtocol(address string) (base string, protocol Protocol) {
	for _, protocol := range []Protocol{Chat, Responses, Messages} {
		if base, ok := strings.CutSuffix(address, string(protocol)); ok {
			return base, protocol
		}
	}
	return address, Chat
}
