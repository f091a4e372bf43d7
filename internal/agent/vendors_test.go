package agent_test

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"strings"
	"testing"

	"skeg/internal/agent"
	"skeg/internal/config"
	"skeg/internal/testkit"
	. "skeg/internal/voice/standin"
)

func server(address, key, name string) []string {
	return []string{"SKEG_MODEL_URL=" + address, "SKEG_MODEL_API_KEY=" + key, "SKEG_MODEL=" + name}
}

// A reflex comes first and a question last, so that the history holds steps and answers that no vendor has signed.
func TestATaskOfSeveralStepsPassesWithEachVendor(t *testing.T) {
	v, s := New(t), testkit.New(t)
	site := s.Open(`<input aria-label=Name><button onclick="note(document.querySelector('input').value)">More</button>
		<canvas width=60 height=40></canvas><script>document.querySelector('canvas').getContext('2d').fillRect(0, 0, 60, 40)</script>`)
	for name, env := range map[string][]string{
		"Mistral":            {"MISTRAL_API_KEY=" + MistralKey},
		"Mistral for free":   {"MISTRAL_API_KEY=" + MistralKey + Free},
		"OpenAI":             {"OPENAI_API_KEY=" + OpenAIKey},
		"OpenAI by address":  server(v.OpenAIURL, OpenAIKey, "gpt-6-astra"),
		"Anthropic":          {"ANTHROPIC_API_KEY=" + AnthropicKey},
		"an older Anthropic": server(v.AnthropicURL+"/messages", AnthropicKey, "claude-haiku-4-5"),
		"Gemini":             {"GEMINI_API_KEY=" + GeminiKey},
		"OpenRouter":         {"OPENROUTER_API_KEY=" + OpenRouterKey},
		"DeepSeek":           server(v.DeepSeekURL, DeepSeekKey, Blind),
		"Bedrock":            server(v.BedrockURL, BedrockKey, "any"),
	} {
		t.Run(name, func(t *testing.T) {
			v.Model(Script(t,
				on("type", `textbox "Name"`, "text", name),
				after(t, "Filled", func(p Prompt) Move {
					return Move{Text: "Now the button.", Calls: on("click", `button "More"`)(p).Calls}
				}),
				after(t, "Clicked", on("screenshot", "canvas")),
				func(p Prompt) Move {
					size, err := jpeg.DecodeConfig(bytes.NewReader(p.Picture))
					if blind := strings.Contains(p.Results[2], "picture is left out"); blind != (name == "DeepSeek") || !blind && size.Width != 60 {
						t.Errorf("the picture is %d wide after %q: %v", size.Width, p.Results[2], err)
					}
					return Use("read")
				},
				func(p Prompt) Move {
					if p.Picture != nil {
						t.Error("the picture was sent again")
					}
					return Answer("Done.")
				},
				func(Prompt) Move { return Answer("Nothing else.") }))
			out := s.For(t).WithEnv(v.Env()...).WithEnv(env...).WithStdin("scroll down\ndo it all\nanything else?").Run("chat")
			if out.Exit != 0 || out.Stdout != "Done.\nNothing else." || strings.Contains(out.Stderr, Thinking) || strings.Contains(out.Stderr, "✗") ||
				strings.Contains(out.Stderr, "so mistral-medium-latest is used") != (name == "Mistral for free") {
				t.Fatal(out)
			}
			site.Saw(name)
		})
	}
}

func TestWhichModelIsChosen(t *testing.T) {
	v := New(t)
	for want, env := range map[string][]string{
		"Mistral mistral-large-latest": nil,
		"Mistral codestral-latest":     {"SKEG_MODEL=codestral-latest"},
		"Anthropic claude-opus-5":      {"SKEG_MODEL=claude-opus-5"},
		"OpenRouter openai/gpt-6-sol":  {"SKEG_MODEL=openai/gpt-6-sol"},
		"OpenAI gpt-6.1-terra":         {"MISTRAL_API_KEY="},
		"OpenAI's key /responses":      {"SKEG_MODEL_URL=https://api.openai.com/v1", "SKEG_MODEL=/responses"},
	} {
		getenv := v.Getenv(append([]string{"MISTRAL_API_KEY=Mistral", "OPENAI_API_KEY=OpenAI", "ANTHROPIC_API_KEY=Anthropic", "OPENROUTER_API_KEY=OpenRouter"}, env...)...)
		settings, err := config.Load(nil, getenv)
		testkit.Must(t, err)
		client, err := agent.Setup{Agent: settings.Agent, Getenv: getenv}.NewModel()
		testkit.Must(t, err)
		got := client.Service.Key + " " + client.Model
		if settings.Agent.ModelURL != "" {
			got = client.Service.Key + "'s key " + string(client.Protocol)
		}
		if got != want {
			t.Errorf("chose %s, want %s", got, want)
		}
	}
}

func TestThePromptBeginsAlikeInEveryRun(t *testing.T) {
	s, v := scripted(t, done, done)
	s.OK("do", "one")
	s.OK("do", "two")
	var starts []string
	for _, request := range v.Texts(Chat) {
		var body struct {
			Tools    json.RawMessage
			Messages []json.RawMessage
		}
		testkit.Must(t, json.Unmarshal([]byte(request), &body))
		starts = append(starts, string(body.Messages[0])+string(body.Tools))
	}
	if starts[0] != starts[1] {
		t.Errorf("no cache can hold both:\n%s\n%s", starts[0], starts[1])
	}
}

func TestFormReplaceAndHeadings(t *testing.T) {
	form := func(pairs ...string) func(Prompt) Move {
		return func(p Prompt) Move {
			var fields []map[string]string
			for i := 0; i < len(pairs); i += 2 {
				fields = append(fields, map[string]string{"ref": p.Ref(pairs[i]), "value": pairs[i+1]})
			}
			return Use("form", "fields", fields)
		}
	}
	s, _ := scripted(t,
		func(p Prompt) Move {
			if !strings.Contains(p.Page, `heading "Crew"`) || p.Refs(`heading "Crew"`) != nil || p.Refs(`heading "Opens"`) == nil {
				t.Errorf("only a heading that can be clicked should have a ref:\n%s", p.Page)
			}
			return form(`textbox "Name"`, "Ada King", `combobox "Size"`, "Large", `checkbox "Gift"`, "true")(p)
		},
		after(t, "Set 3 fields", on("replace", `textbox "Name"`, "old", "King", "new", "Byron")),
		after(t, "Replaced", form(`textbox "Name"`, "x", `textbox "Password"`, "hunter2")),
		after(t, "use type", on("screenshot", `textbox "Name"`)),
		after(t, "not a canvas", form(`textbox "Name"`, "x", `combobox "Size"`, "Delete account")),
		after(t, "the person must agree", done))
	s.Open(`<h1>Crew</h1><h2 style="cursor:pointer" onclick="0">Opens</h2><input id=n aria-label=Name><input type=password aria-label=Password>
		<select id=z aria-label=Size><option>Small<option>Large<option>Delete account</select><input id=g type=checkbox aria-label=Gift>`)
	testkit.Lacks(t, s.OK("--json", "do", "fill it in"), "hunter2")
	if got := s.Eval("[n.value, z.value, g.checked].join()"); !strings.Contains(got, "Ada Byron,Large,true") {
		t.Error(got)
	}
}
