package speech

import (
	"cmp"
	"strings"
	"time"

	"skeg/internal/agent"
	"skeg/internal/agent/remote"
	"skeg/internal/fault"
)

// vendorStall is short because a person is waiting. A local server keeps the longer default, as it may run on a slow CPU.
const vendorStall = 10 * time.Second

// vendor returns ElevenLabs' or Mistral's service, and the name of the setting's value for it.
func vendor(s agent.Setup, job, ownServer string) (name string, service remote.Service, err error) {
	name, service = "elevenlabs", s.Service("ElevenLabs", s.ElevenLabsURL, "ELEVENLABS_API_KEY", "SKEG_ELEVENLABS_API_KEY")
	service.KeyHeader = "xi-api-key"
	if s.Speech == "mistral" || s.Speech == "" && service.Key == "" {
		name, service = "mistral", s.Mistral()
	}
	service.Stall = vendorStall
	if service.Key != "" {
		return name, service, nil
	}
	wanted := service.KeySetting
	if s.Speech == "" {
		wanted = "ELEVENLABS_API_KEY or MISTRAL_API_KEY"
	}
	return name, service, fault.New(fault.Credentials, "skeg cannot %s: there is no key for a speech service", job).
		WithNext("put %s in .env, or export %s for an OpenAI-compatible server", wanted, ownServer)
}

// endpoint lets the setting be a base address or the whole one, which whisper.cpp needs.
func endpoint(address, path string) string {
	if strings.HasSuffix(address, path) || strings.HasSuffix(address, "/inference") {
		return ""
	}
	return path
}

// NewRecognizer returns the recogniser that the settings choose, and the name of who will get the audio.
func NewRecognizer(s agent.Setup) (Recognizer, string, error) {
	const path = "/audio/transcriptions"
	language := strings.ToLower(s.Language)
	if language == "auto" {
		language = ""
	}
	if s.STTURL != "" {
		service := s.Compatible(s.STTURL, "SKEG_STT_API_KEY")
		return &Uploader{service, endpoint(s.STTURL, path), cmp.Or(s.STTModel, "whisper-1"), language}, service.Name, nil
	}
	name, service, err := vendor(s, "listen", "SKEG_STT_URL")
	switch {
	case err != nil:
		return nil, "", err
	case name == "mistral":
		return &Uploader{service, path, cmp.Or(s.STTModel, "voxtral-mini-latest"), language}, service.Name, nil
	}
	return &Scribe{Service: service, Model: cmp.Or(s.STTModel, "scribe_v2_realtime"), Language: language}, service.Name, nil
}

// NewSynthesizer returns the synthesizer that the settings choose, and the name of who will get the text.
func NewSynthesizer(s agent.Setup) (Synthesizer, string, error) {
	const path = "/audio/speech"
	if s.TTSURL != "" {
		service := s.Compatible(s.TTSURL, "SKEG_TTS_API_KEY")
		return &OpenAI{service, endpoint(s.TTSURL, path), cmp.Or(s.TTSModel, "tts-1"), s.Voice}, service.Name, nil
	}
	name, service, err := vendor(s, "speak", "SKEG_TTS_URL")
	switch {
	case err != nil:
		return nil, "", err
	case name == "mistral":
		return &Mistral{service, cmp.Or(s.TTSModel, "voxtral-mini-tts-2603"), s.Voice}, service.Name, nil
	}
	voice := cmp.Or(s.Voice, strings.TrimSpace(s.Getenv("ELEVENLABS_VOICE_ID")))
	return &ElevenLabs{Service: service, Model: cmp.Or(s.TTSModel, "eleven_flash_v2_5"), Voice: voice}, service.Name, nil
}
