package voice_test

import (
	"bufio"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skeg/internal/agent"
	"skeg/internal/agent/remote"
	"skeg/internal/demo"
	"skeg/internal/testkit"
	"skeg/internal/voice/speech"
	. "skeg/internal/voice/standin"
)

// serveModels starts Whisper and Piper, and returns their base address.
func serveModels(t *testing.T) string {
	python := os.Getenv("SPEECH_MODELS_PYTHON")
	if python == "" {
		t.Skip("`make test-models` runs this, with models from Hugging Face")
	}
	server := exec.CommandContext(t.Context(), python, "-B", filepath.Join(testkit.Root(), "scripts", "speech-models", "serve.py"), "--port", "0")
	server.Stderr = os.Stderr
	out, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the context has killed it
	address, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	return strings.TrimSpace(address)
}

// Piper speaks each command into Chrome's microphone, Whisper transcribes it with no grammar, and
// Piper answers. Only the chat model is scripted.
func TestRealModels(t *testing.T) {
	models := serveModels(t)
	piper := &speech.OpenAI{Service: remote.Service{Name: "Piper", URL: models}, Path: "/audio/speech", Model: "piper"}
	whisper := &speech.Uploader{Service: remote.Service{Name: "Whisper", URL: models}, Path: "/audio/transcriptions", Model: "whisper", Language: "en"}
	shop := demo.NewSite()
	server := httptest.NewServer(shop)
	t.Cleanup(server.Close)
	v := New(t)
	v.Model(browse(server.URL))
	r := startVoice(t, true, append(v.Env(), "SKEG_STT_URL="+models, "SKEG_TTS_URL="+models,
		"SKEG_MODEL_URL="+v.OpenAIURL, "SKEG_MODEL=scripted", "SKEG_MODEL_API_KEY="+OpenAIKey)...)
	r.then("state: asleep")
	r.skeg.OK("open", server.URL+"/")
	card := r.audioTab()
	card.tap()

	page := func(script string) func() bool { return func() bool { return r.skeg.Eval(script) == "true" } }
	at := func(path string) func() bool { return page("location.pathname == '" + path + "'") }
	for _, command := range []struct {
		words, event string
		holds        func() bool
	}{
		{"Click the shop link.", "ignored: ", at("/")},
		{"Hey browser, click reject all.", "step: ", page("!document.querySelector('[data-cookies]')")},
		{"Click on articles.", "step: ", at("/articles")},
		{"Scroll down.", "step: ", page("scrollY > 0")},
		{"Scroll to the top.", "step: ", page("scrollY == 0")},
		{"Scroll down and click on the second article.", "said: Done.", func() bool { return len(shop.ArticlesOpened()) == 1 }},
		{"Reload the page.", "step: reload", func() bool { return len(shop.ArticlesOpened()) == 2 }},
		{"Go back.", "step: ", at("/articles")},
		{"Go forward.", "step: ", page("location.pathname.startsWith('/articles/')")},
		{"Show numbers.", "step: show numbers", page("location.pathname.startsWith('/articles/')")},
		{"Open a new tab.", "step: ", page("location.href == 'about:blank'")},
		{"Search the site for artificial intelligence.", "said: Artificial intelligence is", func() bool { return len(shop.Searches()) == 1 }},
		{"Actually, cancel that and go to the shop.", "said: Done.", at("/shop")},
		{"Just stop.", "said: Going to sleep.", at("/shop")},
	} {
		var sound []byte
		testkit.Must(t, piper.Speak(t.Context(), command.words, func(pcm []byte) { sound = append(sound, pcm...) }))
		card.take()
		r.play(Resample(t, sound, speech.OutputRate, microphoneRate))
		r.then(command.event)
		testkit.Eventually(t, command.words+" has had its effect", command.holds)
	}

	r.then("state: asleep")
	_, played := card.take()
	var goodbye speech.Utterance
	goodbye.Append(Resample(t, played, speech.OutputRate, speech.InputRate))
	goodbye.End()
	if text, err := whisper.Transcribe(t.Context(), &goodbye, nil); !slices.Contains(agent.Words(text), "sleep") {
		t.Errorf("the loudspeaker said %q: %v", text, err)
	}
	for line := range strings.Lines(r.String()) {
		if strings.HasPrefix(line, "heard") || strings.HasPrefix(line, "ignored") {
			t.Log(strings.TrimSpace(line))
		}
	}
}
