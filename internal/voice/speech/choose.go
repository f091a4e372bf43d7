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

const (
	transcriptionsPath, speechPath = "/audio/transcriptions", "/audio/speech"
	openAIAddress                  = "https://api.openai.com/"
	// OpenAI's other models for these jobs have an announced end.
	openAIListener, openAISpeaker = "gpt-transcribe", "gpt-realtime-2.1-mini"
)

// vendors returns those that have a key, in order of preference, or the one that SKEG_SPEECH names.
func vendors(s agent.Setup, job, ownServer, modelSetting string) ([]remote.Service, error) {
	elevenLabs := s.Service("ElevenLabs", s.ElevenLabsURL, "ELEVENLABS_API_KEY", "SKEG_ELEVENLABS_API_KEY")
	elevenLabs.KeyHeader = "xi-api-key"
	var services []remote.Service
	var wanted []string
	for _, service := range []remote.Service{elevenLabs, s.Vendor("Mistral"), s.Vendor("OpenAI")} {
		if s.Speech != "" && !strings.EqualFold(s.Speech, service.Name) {
			continue
		}
		service.Stall, service.ModelSetting = vendorStall, modelSetting
		if wanted = append(wanted, service.KeySetting); service.Key != "" {
			services = append(services, service)
		}
	}
	if services == nil {
		return nil, fault.New(fault.Credentials, "skeg cannot %s: there is no key for a speech service", job).
			WithNext("put %s in .env, or export %s for an OpenAI-compatible server", strings.Join(wanted, " or "), ownServer)
	}
	return services, nil
}

// endpoint lets the setting be a base address or the whole one, which whisper.cpp needs.
func endpoint(address, path string) string {
	if strings.HasSuffix(address, path) || strings.HasSuffix(address, "/inference") {
		return ""
	}
	return path
}

// Named is a recogniser or a synthesizer, with the name of its service.
type Named[T any] struct {
	Name   string
	Client T
}

// NewRecognizer returns the recogniser that the settings choose, and the name of who will get the audio.
func NewRecognizer(s agent.Setup) (Recognizer, string, error) {
	all, err := Recognizers(s)
	if err != nil {
		return nil, "", err
	}
	return all[0].Client, all[0].Name, nil
}

// Recognizers returns one for each service that is set up, the chosen one first. SKEG_STT_MODEL is for that one.
func Recognizers(s agent.Setup) (all []Named[Recognizer], err error) {
	language, model := strings.ToLower(s.Language), s.STTModel
	if language == "auto" {
		language = ""
	}
	if s.STTURL != "" {
		service := s.Compatible(s.STTURL, "SKEG_STT_API_KEY")
		if service.ModelSetting = "SKEG_STT_MODEL"; strings.HasPrefix(service.URL, openAIAddress) {
			model = cmp.Or(model, openAIListener)
		}
		return []Named[Recognizer]{{service.Name, &Uploader{service, endpoint(s.STTURL, transcriptionsPath), model, language}}}, nil
	}
	services, err := vendors(s, "listen", "SKEG_STT_URL", "SKEG_STT_MODEL")
	for _, service := range services {
		var recognizer Recognizer
		switch service.Name {
		case "ElevenLabs":
			recognizer = &Scribe{Service: service, Model: cmp.Or(model, "scribe_v2_realtime"), Language: language}
		case "Mistral":
			recognizer = &Uploader{service, transcriptionsPath, cmp.Or(model, "voxtral-mini-latest"), language}
		default:
			recognizer = &Uploader{service, transcriptionsPath, cmp.Or(model, openAIListener), language}
		}
		all, model = append(all, Named[Recognizer]{service.Name, recognizer}), ""
	}
	return all, err
}

// NewSynthesizer returns the synthesizer that the settings choose, and the name of who will get the text.
// If that service has no usable voice, it turns to the next that has a key.
func NewSynthesizer(s agent.Setup) (Synthesizer, string, error) {
	all, err := Synthesizers(s)
	switch {
	case err != nil:
		return nil, "", err
	case len(all) == 1:
		return all[0].Client, all[0].Name, nil
	}
	return &firstWithVoice{all, s.Retrying}, all[0].Name, nil
}

// Synthesizers returns one for each service that is set up, the chosen one first. SKEG_TTS_MODEL and SKEG_VOICE are for that one.
func Synthesizers(s agent.Setup) (all []Named[Synthesizer], err error) {
	model, voice := s.TTSModel, s.Voice
	if s.TTSURL != "" {
		service := s.Compatible(s.TTSURL, "SKEG_TTS_API_KEY")
		if service.ModelSetting = "SKEG_TTS_MODEL"; strings.HasPrefix(service.URL, openAIAddress) && !strings.Contains(model, "tts") {
			service.URL = strings.TrimSuffix(service.URL, speechPath)
			return []Named[Synthesizer]{{service.Name, &Realtime{service, cmp.Or(model, openAISpeaker), voice}}}, nil
		}
		return []Named[Synthesizer]{{service.Name, &OpenAI{service, endpoint(s.TTSURL, speechPath), model, voice}}}, nil
	}
	services, err := vendors(s, "speak", "SKEG_TTS_URL", "SKEG_TTS_MODEL")
	for _, service := range services {
		var synthesizer Synthesizer
		switch service.Name {
		case "ElevenLabs":
			synthesizer = &ElevenLabs{Service: service, Model: cmp.Or(model, "eleven_flash_v2_5"), Voice: cmp.Or(voice, strings.TrimSpace(s.Getenv("ELEVENLABS_VOICE_ID")))}
		case "Mistral":
			synthesizer = &Mistral{service, cmp.Or(model, "voxtral-mini-tts-2603"), voice}
		default:
			synthesizer = &Realtime{service, cmp.Or(model, openAISpeaker), voice}
		}
		all, model, voice = append(all, Named[Synthesizer]{service.Name, synthesizer}), "", ""
	}
	return all, err
}
