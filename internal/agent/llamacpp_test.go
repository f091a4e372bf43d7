package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"skeg/internal/agent"
	"skeg/internal/agent/model"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// serveLlama starts a server whose replies are short and always the same, and returns its address.
func serveLlama(t *testing.T) string {
	if os.Getenv("LLAMA_MODEL") == "" {
		t.Skip("`make test-models` runs this, with a model from Hugging Face")
	}
	port := fmt.Sprint(ports.Free(t))
	var log strings.Builder
	server := exec.CommandContext(t.Context(), os.Getenv("LLAMA_SERVER"), "--model", os.Getenv("LLAMA_MODEL"), "--host", "127.0.0.1", "--port", port,
		"--jinja", "--chat-template-file", "testdata/tools.jinja", "--ctx-size", "4096", "--batch-size", "128", "--parallel", "1", "--threads", "1",
		"--temp", "0", "--predict", "96")
	server.Stdout, server.Stderr = &log, &log
	testkit.Must(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() { // the context has killed it
			t.Log(log.String()[max(0, log.Len()-3000):])
		}
	})
	address := "http://127.0.0.1:" + port
	testkit.Eventually(t, "llama.cpp has loaded the model", func() bool {
		response, err := http.Get(address + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return address + "/v1"
}

func clientAt(t *testing.T, address string) *model.Client {
	client, err := agent.Setup{Agent: config.Agent{ModelURL: address, Model: "tiny"}, Getenv: func(string) string { return "" }}.NewModel()
	testkit.Must(t, err)
	return client
}

// The model is too small to do a task. What is tested is that skeg and a real server understand each other.
func TestLlamaCpp(t *testing.T) {
	address := serveLlama(t)
	tools := []model.Tool{{Name: "scroll", Description: "Scroll the page.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"direction":{"type":"string","enum":["down"]}},"required":["direction"]}`)}}
	asks := func(request string) []model.Message {
		return []model.Message{{Role: "system", Content: "You operate a web browser."}, {Role: "user", Content: request}}
	}
	quiet := func(string) {}

	for _, protocol := range []model.Protocol{model.Chat, model.Responses, model.Messages} {
		t.Run("a call and its result over "+string(protocol), func(t *testing.T) {
			client := clientAt(t, address+string(protocol))
			// Examples make even this model call the tool.
			messages := asks("Scroll down.")
			for i := range 3 {
				call := &model.Call{ID: fmt.Sprint("call0000", i), Function: model.Function{Name: "scroll", Arguments: `{"direction":"down"}`}, State: &model.State{}}
				messages = append(messages, model.Message{Role: "assistant", Call: call}, model.Message{Role: "tool", Call: call, Content: "Scrolled."},
					model.Message{Role: "assistant", Content: "I have scrolled."}, model.Message{Role: "user", Content: "Scroll down."})
			}
			reply, err := client.Complete(t.Context(), messages, tools, quiet)
			if err != nil || len(reply.Calls) == 0 || reply.Calls[0].Name != "scroll" || !json.Valid([]byte(reply.Calls[0].Arguments)) {
				t.Fatalf("%+v: %v", reply, err)
			}
			call := &model.Call{ID: "call00009", Function: reply.Calls[0], State: reply.State}
			messages = append(messages, model.Message{Role: "assistant", Call: call}, model.Message{Role: "tool", Call: call, Content: "Scrolled."})
			if reply, err = client.Complete(t.Context(), messages, tools, quiet); reply.Text != "I have scrolled." || reply.Tokens.Input == 0 || reply.Tokens.Output == 0 {
				t.Errorf("%+v: %v", reply, err)
			}
		})
	}

	t.Run("limits", func(t *testing.T) {
		client, progress := clientAt(t, address), ""
		client.Service.WaitingEvery, client.Service.Waiting = time.Millisecond, func(text string) { progress += text }
		client.Options["max_tokens"] = 2
		_, err := client.Complete(t.Context(), asks(strings.Repeat("The tide is high. ", 60)+"Tell me about tides."), tools, func(said string) { t.Errorf("said %q", said) })
		testkit.Contains(t, fmt.Sprint(err), "cut off")
		if !strings.Contains(progress, "it has read") {
			t.Error("no progress was shown")
		}
		_, err = client.Complete(t.Context(), asks(strings.Repeat("The tide is high. ", 1000)), tools, quiet)
		testkit.Contains(t, fault.From(err).Next, "a context of 8,000 tokens")
	})

	t.Run("a second run of skeg do finds its prompt in the cache", func(t *testing.T) {
		s := testkit.New(t).WithEnv("SKEG_MODEL_URL="+address, "SKEG_MODEL=tiny", "SKEG_MAX_STEPS=1")
		s.Open(`<p>The door is green.</p>`)
		var result struct {
			Data  agent.Outcome
			Error string
		}
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
			out, _ := s.Command(ctx, "--json", "do", "Say hello.").Output() // whether the task is done is not the point
			cancel()
			testkit.Must(t, json.Unmarshal(out, &result))
			t.Logf("%s", out)
		}
		if tokens := result.Data.Tokens; tokens.Cached*10 < tokens.Input*8 || tokens.Input == 0 {
			t.Errorf("%+v", result)
		}
	})
}
