package model

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/agent/remote"
	"skeg/internal/fault"
	"skeg/internal/voice/standin"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func mistral(v *standin.Vendors) *Client {
	return &Client{Model: "m", Protocol: Chat, Service: remote.Service{Name: "Mistral", ModelSetting: "SKEG_MODEL", URL: v.MistralURL, Key: standin.MistralKey, KeySetting: "MISTRAL_API_KEY", Backoff: time.Millisecond}}
}

func complete(ctx context.Context, c *Client) (reply Reply, said []string, err error) {
	tools := []Tool{{Name: "click", Parameters: json.RawMessage(`{"type":"object"}`)}}
	reply, err = c.Complete(ctx, []Message{{Role: "user", Content: "hello"}}, tools, func(s string) { said = append(said, s) })
	return reply, said, err
}

func TestEveryDialectGivesTheSameReply(t *testing.T) {
	v := standin.New(t)
	v.Model(func(standin.Prompt) standin.Move {
		return standin.Move{Text: "It is 3.5 km. Clicking now", Calls: []standin.Call{{Name: "click", Arguments: `{"ref":"e1"}`}, {Name: "click", Arguments: `{"ref":"é2"}`}}}
	})
	for _, at := range []struct {
		address, key, header string
		protocol             Protocol
	}{
		{v.MistralURL, standin.MistralKey, "", Chat}, {v.OpenAIURL, standin.OpenAIKey, "", Chat}, {v.GeminiURL, standin.GeminiKey, "", Chat},
		{v.DeepSeekURL, standin.DeepSeekKey, "", Chat}, {v.OpenRouterURL, standin.OpenRouterKey, "", Chat},
		{v.OpenAIURL, standin.OpenAIKey, "", Responses}, {v.AnthropicURL, standin.AnthropicKey, "x-api-key", Messages},
	} {
		client := &Client{Model: "m", Protocol: at.protocol, Service: remote.Service{URL: at.address, Key: at.key, KeyHeader: at.header}}
		client.Options = object{"stream_options": object{"include_usage": true}} // those that refuse it must still work
		reply, said, err := complete(t.Context(), client)
		if err != nil || reply.Tokens.Input == 0 || reply.Tokens.Output != 12 ||
			!reflect.DeepEqual(reply.Calls, []Function{{"click", `{"ref":"e1"}`}, {"click", `{"ref":"é2"}`}}) ||
			!slices.Equal(said, []string{"It is 3.5 km.", "Clicking now"}) {
			t.Errorf("%s: %+v, said %q, %v", at.address+string(at.protocol), reply, said, err)
		}
	}
}

const begun = `data: {"choices":[{"delta":{"content":"One. "}}]}` + "\n\n"

func TestPassingFailuresAreRetriedWithoutRepeatingASentence(t *testing.T) {
	for name, mishap := range map[string]http.HandlerFunc{
		"rate limit":     standin.Respond(429, `{"message":"Requests rate limit exceeded"}`),
		"overload":       standin.Respond(503, "<html>busy</html>"),
		"broken off":     standin.Respond(200, begun),
		"error in a 200": standin.Respond(200, begun+`data: {"choices":[{"delta":{},"finish_reason":"error"}]}`+"\n\ndata: [DONE]\n\n"),
		"error event":    standin.Respond(200, `data: {"error":{"message":"upstream"}}`+"\n\n"),
		"not JSON":       standin.Respond(200, "data: {\n\n"),
		"empty":          standin.Respond(200, "data: [DONE]\n\n"),
		"stalled":        standin.Stall(begun),
	} {
		t.Run(name, func(t *testing.T) {
			v := standin.New(t)
			v.Model(func(standin.Prompt) standin.Move { return standin.Answer("One. Two.") })
			v.Spoil(standin.Chat, mishap)
			client, retries := mistral(v), 0
			client.Service.Stall, client.Service.Retrying = time.Second, func(string) { retries++ }
			if _, said, err := complete(t.Context(), client); err != nil || retries != 1 || !slices.Equal(said, []string{"One.", "Two."}) {
				t.Errorf("said %q after %d retries: %v", said, retries, err)
			}
		})
	}
}

func TestLastingFailuresNameTheirCause(t *testing.T) {
	busy := standin.Respond(429, `{"object":"error","message":"slow down","code":"1300"}`)
	for want, mishaps := range map[string][]http.HandlerFunc{
		"the quota at Mistral is used up": {standin.Respond(429, `{"error":{"message":"no credit","code":"insufficient_quota"}}`)},
		"Mistral is busy: slow down":      {busy, busy, busy, busy},
		"try again in 2m0s":               {standin.Respond(429, "", "Retry-After", "120")},
		"no such model (HTTP 404)":        {standin.Respond(404, `{"error":"no such model"}`)},
		"Found (HTTP 302)":                {standin.Respond(302, "", "Location", "/elsewhere")},
		"length limit":                    {standin.Respond(200, `data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"click"}}]},"finish_reason":"length"}]}`+"\n\n")},
		"it sent nothing for 1s":          {standin.Stall(""), standin.Stall("")},
	} {
		v := standin.New(t)
		v.Spoil(standin.Chat, mishaps...)
		client := mistral(v)
		client.Service.Stall = time.Second
		_, _, err := complete(t.Context(), client)
		if problem := fault.From(err); !strings.Contains(problem.Message+problem.Next, want) {
			t.Errorf("got %+v, want %q", problem, want)
		}
	}
}

func TestARefusedKeyIsNamedButNotShown(t *testing.T) {
	client := mistral(standin.New(t))
	client.Service.Key = "sk-wrong"
	_, _, err := complete(t.Context(), client)
	if problem := fault.From(err); problem.Code != fault.Credentials || !strings.Contains(problem.Next, "MISTRAL_API_KEY") || strings.Contains(problem.Message, "sk-wrong") {
		t.Errorf("%+v", problem)
	}
}

func TestRetryAfterSetsThePauseAndCancellingEndsIt(t *testing.T) {
	v := standin.New(t)
	v.Spoil(standin.Chat, standin.Respond(429, "", "Retry-After", "20"))
	ctx, cancel := context.WithCancel(t.Context())
	client, told := mistral(v), ""
	client.Service.Retrying = func(reason string) { told = reason; cancel() }
	if _, _, err := complete(ctx, client); !fault.Is(err, fault.Canceled) || !strings.HasSuffix(told, "trying again in 20s") {
		t.Errorf("told %q, then %v", told, err)
	}
}

func split(pieces ...string) (sentences []string) {
	s := Sentences{Emit: func(sentence string) { sentences = append(sentences, sentence) }}
	for _, piece := range pieces {
		s.Write(piece)
	}
	s.Flush()
	return sentences
}

func TestSentences(t *testing.T) {
	want := []string{"Dr. J. Smith paid $3.50 at example.com.", `He said "no!"`, "It was 1956.", "1. Why?", "好。", "Done"}
	if got := split(strings.Join(want, " ")); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("aB1 .!\n\"é")))).Draw(t, "pieces")
		whole := strings.Join(pieces, "")
		got := split(pieces...)
		if !slices.Equal(got, split(whole)) || strings.Join(strings.Fields(strings.Join(got, "")), "") != strings.Join(strings.Fields(whole), "") {
			t.Fatalf("%q lost text, or depends on how it arrived", got)
		}
	})
}

func TestAnyFragmentingOfACallJoinsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fragments := rapid.SliceOfN(rapid.String(), 1, 8).Draw(t, "fragments")
		end := rapid.SampledFrom([]string{"\n\n", "\r\n\r\n", "\n\n: keep-alive\n\n"}).Draw(t, "end")
		events := `data:{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"click"}}]}}]}` + end
		for _, fragment := range fragments {
			quoted, _ := json.Marshal(fragment)
			events += `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":` + string(quoted) + `}}]}}]}` + end
		}
		reply := newDraft(false, nil)
		err := readChat(strings.NewReader(events+"data: [DONE]"+end), reply)
		if err != nil || !slices.Equal(reply.Calls, []Function{{"click", strings.Join(fragments, "")}}) {
			t.Fatalf("%+v, %v", reply, err)
		}
	})
}
