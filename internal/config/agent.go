package config

import (
	"errors"
	"net/url"
	"strings"
)

// Agent holds the settings of skeg do, chat and voice. Keys are not among them, so that settings can be shown.
type Agent struct {
	Model, ModelURL           string
	MaxSteps                  int
	Speech, Language, Voice   string
	STTURL, STTModel          string
	TTSURL, TTSModel          string
	MistralURL, ElevenLabsURL string
	OpenAIURL, AnthropicURL   string
	GeminiURL, OpenRouterURL  string
}

func agentSettings() []Setting {
	return []Setting{
		{Env: "MODEL", Value: "NAME", Otherwise: "the vendor's usual one", Help: "The agent's chat model.",
			Set: to(text, func(s *Settings) *string { return &s.Agent.Model })},
		{Env: "MODEL_URL", Value: "URL", Otherwise: "the first vendor with a key", Help: "An OpenAI-compatible chat server, such as http://localhost:11434/v1. End it in /responses or /messages for those protocols.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.ModelURL })},
		{Env: "MAX_STEPS", Value: "N", Otherwise: "60", Help: "How many actions the agent may take for one request.",
			Set: to(count, func(s *Settings) *int { return &s.Agent.MaxSteps })},
		{Env: "SPEECH", Value: "VENDOR", Otherwise: "the first with a key", Help: "Who listens and speaks: elevenlabs, mistral or openai.",
			Set: to(oneOf("elevenlabs", "mistral", "openai"), func(s *Settings) *string { return &s.Agent.Speech })},
		{Env: "LANGUAGE", Value: "CODE", Default: "en", Help: "The language that is spoken to the agent, or auto.",
			Set: to(text, func(s *Settings) *string { return &s.Agent.Language })},
		{Env: "VOICE", Value: "ID", Otherwise: "the account's first", Help: "The voice that speaks.",
			Set: to(text, func(s *Settings) *string { return &s.Agent.Voice })},
		{Env: "STT_URL", Value: "URL", Help: "An OpenAI-compatible transcription server, in place of the vendor.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.STTURL })},
		{Env: "STT_MODEL", Value: "NAME", Otherwise: "the service's usual one", Help: "The transcription model.",
			Set: to(text, func(s *Settings) *string { return &s.Agent.STTModel })},
		{Env: "TTS_URL", Value: "URL", Help: "An OpenAI-compatible speech server, in place of the vendor.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.TTSURL })},
		{Env: "TTS_MODEL", Value: "NAME", Otherwise: "the service's usual one", Help: "The speech model.",
			Set: to(text, func(s *Settings) *string { return &s.Agent.TTSModel })},
		{Env: "MISTRAL_URL", Value: "URL", Default: "https://api.mistral.ai/v1", Help: "The address of Mistral's API.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.MistralURL })},
		{Env: "OPENAI_URL", Value: "URL", Default: "https://api.openai.com/v1", Help: "The address of OpenAI's API.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.OpenAIURL })},
		{Env: "ANTHROPIC_URL", Value: "URL", Default: "https://api.anthropic.com/v1", Help: "The address of Anthropic's API.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.AnthropicURL })},
		{Env: "GEMINI_URL", Value: "URL", Default: "https://generativelanguage.googleapis.com/v1beta/openai", Help: "The address of Gemini's API.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.GeminiURL })},
		{Env: "OPENROUTER_URL", Value: "URL", Default: "https://openrouter.ai/api/v1", Help: "The address of OpenRouter's API.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.OpenRouterURL })},
		{Env: "ELEVENLABS_URL", Value: "URL", Default: "https://api.elevenlabs.io", Help: "The address of ElevenLabs' API, such as a regional one.",
			Set: to(serviceURL, func(s *Settings) *string { return &s.Agent.ElevenLabsURL })},
	}
}

func serviceURL(value string) (string, error) {
	parsed, err := url.Parse(value)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", errors.New("an address that starts with http:// or https://")
	}
	return strings.TrimRight(value, "/"), nil
}
