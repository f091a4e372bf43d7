package e2e

import (
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/voice/standin"
)

func TestDoctorTriesEachServiceThatHasAKey(t *testing.T) {
	t.Parallel()
	v := standin.New(t)
	v.Recognize(func([]byte) string { return "" })
	v.Synthesize(func(string) []byte { return make([]byte, 24_000) })
	v.Model(func(p standin.Prompt) standin.Move {
		if p.Results == nil {
			return standin.Use("read")
		}
		return standin.Answer(p.Results[0])
	})
	s := testkit.Browserless(t, v.Env()...)
	testkit.Contains(t, s.Fails(fault.Credentials, "doctor", "--models").Next, "ANTHROPIC_API_KEY")
	s = s.WithEnv("MISTRAL_API_KEY="+standin.MistralKey+standin.Free, "OPENAI_API_KEY="+standin.OpenAIKey, "ANTHROPIC_API_KEY="+standin.AnthropicKey, "ELEVENLABS_API_KEY="+standin.ElevenLabsKey)
	testkit.Contains(t, s.OK("doctor", "--models"), "✓ model: Mistral: mistral-medium-latest called a tool", "✓ model: Anthropic (not the first choice)",
		"✓ listening: ElevenLabs:", "✓ listening: OpenAI", "✓ speaking: ElevenLabs: it sent 0.5 s", "✓ speaking: Mistral", "✓ speaking: OpenAI")
	v.Model(func(standin.Prompt) standin.Move { return standin.Answer("Hello.") })
	out := s.WithEnv("GEMINI_API_KEY=not-a-key").Run("doctor", "--models")
	testkit.Contains(t, out.Stdout+out.Stderr, "Gemini refused the key", "check GEMINI_API_KEY", "gpt-6.1-terra: the model answered, but called no tool")
	if out.Exit != 1 {
		t.Error(out)
	}
}
