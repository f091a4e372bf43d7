package speech

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"skeg/internal/agent"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/voice/standin"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type env = map[string]string

func setup(t *testing.T, v *standin.Vendors, vars env) agent.Setup {
	getenv := func(name string) string { return cmp.Or(vars[name], v.Getenv()(name)) }
	settings, err := config.Load(nil, getenv)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Setup{Agent: settings.Agent, Getenv: getenv}
}

func spoken(pcm []byte) *Utterance {
	u := &Utterance{}
	u.Append(pcm)
	u.End()
	return u
}

func TestEveryProviderHearsAndSpeaksRealSpeech(t *testing.T) {
	v := standin.New(t)
	sound := standin.Tone(time.Second/2, OutputRate, -10)
	v.Recognize(standin.Sphinx(t, "go back", "scroll down", "just stop"))
	v.Synthesize(func(string) []byte { return sound })
	for name, vars := range map[string]env{
		"ElevenLabs":                  {"ELEVENLABS_API_KEY": standin.ElevenLabsKey, "MISTRAL_API_KEY": standin.MistralKey},
		"ElevenLabs, voice withdrawn": {"ELEVENLABS_API_KEY": standin.ElevenLabsKey, "ELEVENLABS_VOICE_ID": "gone"},
		"Mistral, one key":            {"MISTRAL_API_KEY": standin.MistralKey, "ELEVENLABS_VOICE_ID": "not-mistrals"},
		"Mistral, by choice":          {"MISTRAL_API_KEY": standin.MistralKey, "ELEVENLABS_API_KEY": "unused", "SKEG_SPEECH": "Mistral"},
		"OpenAI":                      {"OPENAI_API_KEY": standin.OpenAIKey},
		"the server": {"SKEG_STT_URL": v.OpenAIURL + "/audio/transcriptions", "SKEG_TTS_URL": v.OpenAIURL + "/", "SKEG_VOICE": standin.OwnVoice,
			"SKEG_STT_API_KEY": standin.OpenAIKey, "SKEG_TTS_API_KEY": standin.OpenAIKey},
	} {
		t.Run(name, func(t *testing.T) {
			recognizer, who, err := NewRecognizer(setup(t, v, vars))
			if want, _, _ := strings.Cut(name, ","); err != nil || !strings.HasPrefix(who, want) {
				t.Fatalf("chose %q: %v", who, err)
			}
			defer recognizer.Close()
			if text, err := recognizer.Transcribe(t.Context(), spoken(standin.Flite(t, "scroll down", InputRate)), nil); text != "scroll down" {
				t.Errorf("heard %q: %v", text, err)
			}
			synthesizer, _, _ := NewSynthesizer(setup(t, v, vars))
			var got []byte
			if err := synthesizer.Speak(t.Context(), "Hello.", func(pcm []byte) { got = append(got, pcm...) }); err != nil || len(got) != len(sound) {
				t.Fatalf("got %d of %d bytes: %v", len(got), len(sound), err)
			}
			for i := 0; i < len(got); i += 2 {
				if off := int16(binary.LittleEndian.Uint16(got[i:]) - binary.LittleEndian.Uint16(sound[i:])); off < -1 || off > 1 {
					t.Fatalf("sample %d is off by %d", i/2, off)
				}
			}
		})
	}
}

func scribe(t *testing.T, key string) (*standin.Vendors, *Scribe) {
	v := standin.New(t)
	v.Recognize(func(pcm []byte) string { return fmt.Sprint(len(bytes.Trim(pcm, "\x00")), " bytes") })
	recognizer, _, _ := NewRecognizer(setup(t, v, env{"ELEVENLABS_API_KEY": key}))
	s := recognizer.(*Scribe)
	s.Service.Backoff = time.Millisecond
	t.Cleanup(s.Close)
	return v, s
}

func TestScribeLosesNothingWhenTheSocketDrops(t *testing.T) {
	v, s := scribe(t, standin.ElevenLabsKey)
	v.GivePartials()
	u := &Utterance{}
	u.Append(bytes.Repeat([]byte{1}, second))
	dropped := false
	text, err := s.Transcribe(t.Context(), u, func(string) {
		if !dropped {
			dropped = true
			v.HangUp()
			return
		}
		u.End()
	})
	if text != "32000 bytes" || len(v.Log(standin.Listen)) != 2 {
		t.Fatalf("%q over %d connections: %v", text, len(v.Log(standin.Listen)), err)
	}

	noPartial := func(text string) { t.Errorf("the repeat of a transcript came as the partial %q", text) }
	s.Service.Retrying = func(reason string) { t.Errorf("an idle line's end was reported: %s", reason) }
	for range 2 { // on the same line, then after it has dropped while idle
		if text, err := s.Transcribe(t.Context(), spoken([]byte{1, 1}), noPartial); text != "2 bytes" {
			t.Fatalf("%q: %v", text, err)
		}
		v.HangUp()
	}
}

func says(messages ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, _ := websocket.Accept(w, r, nil)
		defer conn.CloseNow() //nolint:errcheck // it is over either way
		conn.SetReadLimit(1 << 20)
		for _, message := range messages {
			_ = conn.Write(r.Context(), websocket.MessageText, []byte(message))
		}
		for err := error(nil); err == nil; {
			_, _, err = conn.Read(r.Context())
		}
	}
}

func TestScribeFailures(t *testing.T) {
	const started = `{"message_type":"session_started"}`
	v, s := scribe(t, "wrong")
	if err := s.Check(t.Context()); !fault.Is(err, fault.Credentials) || !strings.Contains(fault.From(err).Next, "ELEVENLABS_API_KEY") {
		t.Errorf("a wrong key gave %v", err)
	}
	s.Service.Key, s.Service.Stall = standin.ElevenLabsKey, time.Second
	v.Spoil(standin.Listen, says(started, `{"message_type":"quota_exceeded","error":"no credits"}`))
	if _, err := s.Transcribe(t.Context(), spoken([]byte{1, 1}), nil); !strings.Contains(fmt.Sprint(err), "quota at ElevenLabs is used up") {
		t.Errorf("no quota gave %v", err)
	}
	v.Spoil(standin.Listen, says(started), says(`{"message_type":"rate_limited","error":"slow down"}`), standin.Respond(503, ""))
	if text, err := s.Transcribe(t.Context(), spoken([]byte{1, 1}), nil); text != "2 bytes" {
		t.Errorf("a stall, a rate limit and an outage gave %q, %v", text, err)
	}
}

func TestSpeakingFailures(t *testing.T) {
	v := standin.New(t)
	v.Synthesize(func(string) []byte { return []byte{1, 2} })
	synthesizer, _, _ := NewSynthesizer(setup(t, v, env{"ELEVENLABS_API_KEY": standin.ElevenLabsKey, "SKEG_VOICE": standin.OwnVoice}))
	service := &synthesizer.(*ElevenLabs).Service
	service.Backoff, service.Stall = time.Millisecond, time.Second
	for want, mishap := range map[string]http.HandlerFunc{
		"<nil>":           standin.Respond(429, `{"detail":{"status":"too_many_concurrent_requests","message":"wait"}}`),
		"quota":           standin.Respond(401, `{"detail":{"status":"quota_exceeded","message":"0 credits left"}}`),
		"audio broke off": standin.Stall("\x00\x01\x02\x03"),
	} {
		v.Spoil(standin.Speak, mishap)
		if err := synthesizer.Speak(t.Context(), "Hello.", func([]byte) {}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	synthesizer, _, _ = NewSynthesizer(setup(t, v, env{"SKEG_TTS_URL": v.OpenAIURL, "SKEG_TTS_API_KEY": standin.OpenAIKey}))
	if err := synthesizer.Speak(t.Context(), "Hello.", nil); !strings.Contains(fault.From(err).Next, "SKEG_VOICE") {
		t.Errorf("no voice gave %+v", fault.From(err))
	}
}

func TestAVendorsKeyStaysWithTheVendor(t *testing.T) {
	v := standin.New(t)
	keys := env{"SKEG_STT_URL": v.OpenAIURL, "OPENAI_API_KEY": "a", "MISTRAL_API_KEY": "b", "ELEVENLABS_API_KEY": "c"}
	if recognizer, _, _ := NewRecognizer(setup(t, v, keys)); recognizer.(*Uploader).Service.Key != "" {
		t.Error("a vendor's key would go to another server")
	}
}

func TestOnlyWholeSamplesArePlayed(t *testing.T) {
	var got []string
	err := copySamples(iotest.OneByteReader(strings.NewReader("abcdefg")), func(pcm []byte) { got = append(got, string(pcm)) })
	if played := strings.Fields(strings.Join(got, " ")); err != nil || fmt.Sprint(played) != "[abcd ef]" {
		t.Errorf("%q, %v", played, err)
	}
}

func TestNoDefaultModelHasAnAnnouncedEnd(t *testing.T) {
	v := standin.New(t)
	v.Recognize(func([]byte) string { return "hello" })
	recognizer, _, _ := NewRecognizer(setup(t, v, env{"OPENAI_API_KEY": standin.OpenAIKey}))
	if _, err := recognizer.Transcribe(t.Context(), spoken([]byte{1, 1}), nil); fmt.Sprint(v.Texts(standin.Upload)) != "[gpt-transcribe en]" {
		t.Errorf("sent %q: %v", v.Texts(standin.Upload), err)
	}
	byAddress := setup(t, v, env{"SKEG_STT_URL": openAIAddress + "v1", "SKEG_TTS_URL": openAIAddress + "v1/audio/speech"})
	recognizer, _, _ = NewRecognizer(byAddress)
	synthesizer, _, _ := NewSynthesizer(byAddress)
	if realtime, ok := synthesizer.(*Realtime); !ok || realtime.Service.URL != openAIAddress+"v1" || recognizer.(*Uploader).Model != "gpt-transcribe" {
		t.Errorf("OpenAI's address chose %+v and %+v", recognizer, synthesizer)
	}
}

func TestAnotherServiceSpeaksWhenOneHasNoVoice(t *testing.T) {
	v := standin.New(t)
	v.Synthesize(func(string) []byte { return []byte{1, 2} })
	for _, plan := range []string{standin.Free, standin.Restricted} {
		vars := env{"ELEVENLABS_API_KEY": standin.ElevenLabsKey + plan, "MISTRAL_API_KEY": standin.MistralKey, "SKEG_TTS_MODEL": "eleven_flash_v2_5"}
		given, told, played := setup(t, v, vars), "", 0
		given.Retrying = func(reason string) { told = reason }
		synthesizer, _, _ := NewSynthesizer(given)
		if err := synthesizer.Speak(t.Context(), "Hello.", func(pcm []byte) { played += len(pcm) }); played != 2 || !strings.HasSuffix(told, "so Mistral speaks") {
			t.Errorf("%s: played %d bytes and told %q: %v", plan, played, told, err)
		}
		vars["SKEG_SPEECH"] = "elevenlabs" // the text then goes to nobody else
		synthesizer, _, _ = NewSynthesizer(setup(t, v, vars))
		if err := synthesizer.Speak(t.Context(), "Hello.", nil); err == nil || !strings.Contains(fault.From(err).Next, "SKEG_VOICE") {
			t.Errorf("%s alone gave %v", plan, err)
		}
	}
}

func TestAudioOfAnotherTypeIsNotPlayed(t *testing.T) {
	v := standin.New(t)
	for want, reply := range map[string]http.HandlerFunc{
		"audio/mpeg": standin.Respond(200, "\xff\xfb\x90\x00", "Content-Type", "audio/mpeg"),
		"text/html":  standin.Respond(200, "<html>Log in to the Wi-Fi"),
		"rate=16000": standin.Respond(200, "\x00\x01\x02\x03", "Content-Type", "audio/pcm; rate=16000"),
		"a WAV file": standin.Respond(200, string(WAV(make([]byte, 8), 22_050)), "Content-Type", "application/octet-stream"),
	} {
		for _, vars := range []env{{"SKEG_TTS_URL": v.OpenAIURL}, {"ELEVENLABS_API_KEY": standin.ElevenLabsKey, "SKEG_VOICE": standin.OwnVoice}} {
			v.Spoil(standin.Speak, reply)
			synthesizer, _, _ := NewSynthesizer(setup(t, v, vars))
			if err := synthesizer.Speak(t.Context(), "Hello.", func([]byte) { t.Errorf("%s was played", want) }); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}
