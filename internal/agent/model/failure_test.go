package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skeg/internal/fault"
	"skeg/internal/voice/standin"
)

func events(data ...string) http.HandlerFunc {
	return standin.Respond(200, "data: "+strings.Join(data, "\n\ndata: ")+"\n\n")
}

func text(content string) string {
	quoted, _ := json.Marshal(content)
	return `{"choices":[{"delta":{"content":` + string(quoted) + `}}]}`
}

func ends(reason string) string { return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}` }

func TestABadReplyIsAFailureThatSaysWhatToChange(t *testing.T) {
	const begun, block = `{"type":"response.output_text.delta","delta":"It costs"}`, `{"type":"content_block_delta","delta":{"text":"It costs"}}`
	stops := func(reason string) string { return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"}}` }
	incomplete := func(reason string) string {
		return `{"type":"response.incomplete","response":{"incomplete_details":{"reason":"` + reason + `"}}}`
	}
	for i, c := range []struct {
		protocol Protocol
		reply    http.HandlerFunc
		want     string
	}{
		{Chat, events(text("It costs"), ends("length")), "cut off"},
		{Chat, events(text("It costs"), ends("content_filter")), "content filter"},
		{Chat, events(`{"choices":[{"delta":{"refusal":"I cannot."}}]}`, ends("stop")), "refused: I cannot."},
		{Chat, events(text("<think>Hm. Well.</think>"), ends("stop")), "markup"},
		{Chat, events(text("<think>Hm. Well."), ends("stop")), "markup"},
		{Chat, events(text("Clicking <tool_"), text(`call>{"name":"click"}</tool_call>`), ends("stop")), "markup"},
		{Chat, events(text("```json\n{\"name\": \"click\", \"arguments\": {}}\n```"), ends("stop")), "markup"},
		{Chat, events(text(`[TOOL_CALLS]click{}`), ends("stop")), "markup"},
		{Chat, events(text("<answer></answer>"), ends("stop")), "markup"},
		{Chat, standin.Respond(400, `[{"error":{"code":400,"message":"No such field.","status":"INVALID_ARGUMENT"}}]`), "failed: No such field. (HTTP 400)"},
		{Chat, standin.Respond(400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`), "refused the key"},
		{Chat, standin.Respond(403, `{"message":"Not in your tier","type":"tier_not_allowed","code":"1910"}`), "set SKEG_MODEL"},
		{Chat, standin.Respond(429, `[{"error":{"message":"Quota exceeded for metric: requests, limit: 0, model: m"}}]`), "set SKEG_MODEL"},
		{Chat, standin.Respond(400, `{"error":{"message":"too big","type":"exceed_context_size_error"}}`), "a context of 8,000"},
		{Responses, events(begun, incomplete("max_output_tokens")), "cut off"},
		{Responses, events(begun, incomplete("content_filter")), "content filter"},
		{Responses, events(`{"type":"response.refusal.delta","delta":"No."}`, `{"type":"response.completed"}`), "refused: No."},
		{Responses, events(`{"type":"response.failed","response":{"error":{"code":"insufficient_quota","message":"Pay."}}}`), "quota"},
		{Messages, events(block, stops("max_tokens")), "cut off"},
		{Messages, events(block, stops("refusal")), "refused"},
		{Messages, standin.Respond(400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`), "quota"},
	} {
		v := standin.New(t)
		v.Spoil(standin.Chat, c.reply)
		client := mistral(v)
		client.Protocol, client.Service.URL = c.protocol, map[Protocol]string{Chat: v.MistralURL, Responses: v.OpenAIURL, Messages: v.AnthropicURL}[c.protocol]
		reply, said, err := complete(t.Context(), client)
		if err == nil || reply.Text != "" || said != nil {
			t.Errorf("case %d: answered %q and said %q", i, reply.Text, said)
		} else if problem := fault.From(err); !strings.Contains(problem.Message+problem.Next, c.want) || strings.Contains(problem.Next, "try again") {
			t.Errorf("case %d: got %s / %s, want %q", i, problem.Message, problem.Next, c.want)
		}
	}
}

func TestThinkingWithNoOpeningTagIsNotSaid(t *testing.T) {
	v := standin.New(t)
	client := mistral(v)
	client.Unparsed = true
	for range 2 {
		v.Spoil(standin.Chat, events(text("They ask. I know. "), text("</think>It is 3 < 4."), ends("stop")))
		if reply, said, err := complete(t.Context(), client); reply.Text != "It is 3 < 4." || !slices.Equal(said, []string{reply.Text}) {
			t.Errorf("answered %q and said %q: %v", reply.Text, said, err)
		}
	}
}

func TestProseIsTheSameHoweverItArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.RuneFrom([]rune("ab <[/>é.")))
		tags := rapid.SampledFrom(thinkingTags).Draw(t, "tags")
		before, after := words.Draw(t, "before"), words.Draw(t, "after")
		var p prose
		for rest := before + tags[0] + words.Draw(t, "thought") + tags[1] + after; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			p.write(rest[:n])
			rest = rest[n:]
		}
		if p.end(); string(p.text) != before+after {
			t.Fatalf("kept %q", p.text)
		}
	})
}

func TestASlowServersProgressIsShown(t *testing.T) {
	v := standin.New(t)
	shown := make(chan string)
	v.Spoil(standin.Chat, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `data: {"choices":[],"prompt_progress":{"total":900,"cache":0,"processed":512}}`+"\n\n")
		w.(http.Flusher).Flush()
		for !strings.HasSuffix(<-shown, "it has read 512 of 900 tokens") {
		}
		events(text("Here."), ends("stop"))(w, r)
	})
	client := mistral(v)
	client.Service.WaitingEvery, client.Service.Waiting = time.Millisecond, func(progress string) {
		select {
		case shown <- progress:
		default:
		}
	}
	if reply, _, err := complete(t.Context(), client); reply.Text != "Here." {
		t.Error(err)
	}
}
