// Package standin plays the vendors of models and speech on loopback, for tests. It refuses whatever
// their published protocols would, and a refusal that the test did not ask for fails the test.
package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The keys that the stand-ins take.
const (
	MistralKey    = "mistral-test-key"
	OpenAIKey     = "openai-test-key"
	ElevenLabsKey = "elevenlabs-test-key"
	AnthropicKey  = "anthropic-test-key"
	GeminiKey     = "gemini-test-key"
	OpenRouterKey = "openrouter-test-key"
	DeepSeekKey   = "deepseek-test-key"
	BedrockKey    = "bedrock-test-key"
	// Free, after a key, makes it one of a free plan: with no large model at Mistral, and no voice at ElevenLabs.
	Free = "-free"
	// Restricted, after ElevenLabs' key, takes away its permission to list voices.
	Restricted = "-restricted"
)

// Vendors is one server for them all.
type Vendors struct {
	// These are base addresses. OpenAIURL also plays a compatible server, for a model that is not one of OpenAI's.
	MistralURL, OpenAIURL, ElevenLabsURL   string
	AnthropicURL, GeminiURL, OpenRouterURL string
	DeepSeekURL, BedrockURL                string

	t     testing.TB
	mu    sync.Mutex
	parts parts
	// mishaps replace the next replies of a route.
	mishaps map[Route][]http.HandlerFunc
	log     []Entry
	lines   []func()
	heard   int
	calls   atomic.Int64
}

// parts are what a test supplies.
type parts struct {
	model      func(Prompt) Move
	recognize  func(pcm []byte) string
	synthesize func(text string) []byte
	partials   bool
}

func (v *Vendors) locked(work func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	work()
}

// Model scripts the chat model.
func (v *Vendors) Model(model func(Prompt) Move) { v.locked(func() { v.parts.model = model }) }

// Recognize says how 16 kHz audio is transcribed.
func (v *Vendors) Recognize(with func(pcm []byte) string) {
	v.locked(func() { v.parts.recognize = with })
}

// Synthesize says how 24 kHz audio is made.
func (v *Vendors) Synthesize(with func(text string) []byte) {
	v.locked(func() { v.parts.synthesize = with })
}

// GivePartials makes Scribe guess after every 0.8 s of an utterance.
func (v *Vendors) GivePartials() { v.locked(func() { v.parts.partials = true }) }

// Route names what was asked for or, as Transcript and Sentence, sent.
type Route string

// The routes.
const (
	Chat       Route = "chat"
	Listen     Route = "listen"
	Speak      Route = "speak"
	Upload     Route = "upload"
	Transcript Route = "transcript"
	Sentence   Route = "sentence"
)

// Entry is one thing that happened. Text is the chat request's body, the text to speak, or what was sent.
type Entry struct {
	Route Route
	Text  string
	At    time.Time
}

// New starts the stand-ins, until the test ends.
func New(t testing.TB) *Vendors {
	v := &Vendors{t: t, mishaps: map[Route][]http.HandlerFunc{}}
	mux := http.NewServeMux()
	handle := func(pattern string, route Route, serve func(*exchange)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			x := &exchange{Vendors: v, w: w, r: r, vendor: strings.Split(r.URL.Path, "/")[1]}
			v.locked(func() { x.parts = v.parts })
			if mishap := v.nextMishap(route); mishap != nil {
				_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client that leaves
				mishap(w, r)
			} else if x.vendor == "elevenlabs" && r.Header.Get("Upgrade") != "" || x.authorized() {
				serve(x)
			}
		})
	}
	for _, vendor := range []string{"mistral", "openai", "gemini", "openrouter", "deepseek", "bedrock"} {
		handle("POST /"+vendor+"/v1/chat/completions", Chat, (*exchange).chat)
	}
	handle("POST /openai/v1/responses", Chat, (*exchange).responses)
	handle("POST /anthropic/v1/messages", Chat, (*exchange).messages)
	for _, vendor := range []string{"/mistral/v1", "/openai/v1"} {
		handle("POST "+vendor+"/audio/transcriptions", Listen, (*exchange).transcribe)
	}
	handle("POST /openai/v1/audio/speech", Speak, (*exchange).openAISpeech)
	handle("POST /mistral/v1/audio/speech", Speak, (*exchange).mistralSpeech)
	handle("GET /openai/v1/realtime", Speak, (*exchange).realtime)
	handle("GET /mistral/v2/audio/voices", "", (*exchange).mistralVoices)
	handle("GET /elevenlabs/v1/speech-to-text/realtime", Listen, (*exchange).scribe)
	handle("POST /elevenlabs/v1/text-to-speech/{voice}/stream", Speak, (*exchange).elevenLabsSpeech)
	handle("GET /elevenlabs/v2/voices", "", (*exchange).elevenLabsVoices)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("no vendor has %s %s", r.Method, r.URL)
		http.NotFound(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		v.HangUp()
		server.CloseClientConnections()
		server.Close()
	})
	v.MistralURL, v.OpenAIURL, v.ElevenLabsURL = server.URL+"/mistral/v1", server.URL+"/openai/v1", server.URL+"/elevenlabs"
	v.AnthropicURL, v.GeminiURL, v.OpenRouterURL = server.URL+"/anthropic/v1", server.URL+"/gemini/v1", server.URL+"/openrouter/v1"
	v.DeepSeekURL, v.BedrockURL = server.URL+"/deepseek/v1", server.URL+"/bedrock/v1"
	return v
}

// Env points skeg's vendor addresses here. It sets no key.
func (v *Vendors) Env() []string {
	return []string{
		"SKEG_MISTRAL_URL=" + v.MistralURL, "SKEG_ELEVENLABS_URL=" + v.ElevenLabsURL, "SKEG_OPENAI_URL=" + v.OpenAIURL,
		"SKEG_ANTHROPIC_URL=" + v.AnthropicURL, "SKEG_GEMINI_URL=" + v.GeminiURL, "SKEG_OPENROUTER_URL=" + v.OpenRouterURL,
	}
}

// Getenv looks a name up in Env and in these entries, of which the last counts.
func (v *Vendors) Getenv(entries ...string) func(string) string {
	env := map[string]string{}
	for _, entry := range append(v.Env(), entries...) {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return func(name string) string { return env[name] }
}

// Spoil has the next requests to a route answered by these handlers, one each.
func (v *Vendors) Spoil(route Route, mishaps ...http.HandlerFunc) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.mishaps[route] = append(v.mishaps[route], mishaps...)
}

// Respond is a mishap with a status, a body, and headers as name and value in turn.
func Respond(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// Stall is a mishap that sends the start of a reply and then nothing.
func Stall(start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, start)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
}

func (v *Vendors) nextMishap(route Route) (mishap http.HandlerFunc) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if queue := v.mishaps[route]; len(queue) > 0 {
		mishap, v.mishaps[route] = queue[0], queue[1:]
	}
	return mishap
}

func (v *Vendors) record(route Route, text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.log = append(v.log, Entry{route, text, time.Now()})
}

// Log returns what has happened on a route, oldest first.
func (v *Vendors) Log(route Route) []Entry {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(v.log), func(e Entry) bool { return e.Route != route })
}

// Texts returns the texts of Log.
func (v *Vendors) Texts(route Route) (texts []string) {
	for _, entry := range v.Log(route) {
		texts = append(texts, entry.Text)
	}
	return texts
}

// exchange is one request.
type exchange struct {
	*Vendors
	parts
	w      http.ResponseWriter
	r      *http.Request
	vendor string
	// plan is what follows the key.
	plan string
}

func (x *exchange) authorized() bool {
	key := strings.TrimPrefix(x.r.Header.Get("Authorization"), "Bearer ")
	if header, own := map[string]string{"elevenlabs": "xi-api-key", "anthropic": "x-api-key"}[x.vendor]; own {
		key = x.r.Header.Get(header)
	}
	var known bool
	switch x.plan, known = strings.CutPrefix(key, x.vendor+"-test-key"); {
	case known:
	case x.vendor == "gemini":
		x.refuse(http.StatusBadRequest, "INVALID_ARGUMENT", "Please pass a valid API key")
	default:
		x.refuse(http.StatusUnauthorized, "invalid_api_key", "Invalid API key "+key)
	}
	return known
}

type object = map[string]any

func (x *exchange) refuse(status int, code, message string) {
	x.w.WriteHeader(status)
	switch x.vendor {
	case "mistral":
		x.reply(object{"object": "error", "message": message, "type": code, "param": nil, "code": "1910"})
	case "elevenlabs":
		x.reply(object{"detail": object{"status": code, "message": message}})
	case "anthropic":
		x.reply(object{"type": "error", "error": object{"type": code, "message": message}})
	case "gemini":
		x.reply([]object{{"error": object{"code": status, "message": message, "status": code}}})
	default:
		x.reply(object{"error": object{"message": message, "type": "invalid_request_error", "param": nil, "code": code}})
	}
}

// reject refuses a request that breaks the protocol.
func (x *exchange) reject(format string, args ...any) {
	x.t.Errorf("%s would refuse %s: %s", x.vendor, x.r.URL.Path, fmt.Sprintf(format, args...))
	x.refuse(http.StatusBadRequest, "invalid_request", fmt.Sprintf(format, args...))
}

func (x *exchange) reply(value any) {
	_ = json.NewEncoder(x.w).Encode(value) // the client may have left
}

func (x *exchange) event(value any) {
	x.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(x.w, "data: ")
	x.reply(value)
	fmt.Fprint(x.w, "\n")
	x.w.(http.Flusher).Flush()
}

// decode reads a JSON body that has none but the listed fields.
func (x *exchange) decode(into any, allowed string) (body []byte, ok bool) {
	body, err := io.ReadAll(x.r.Body)
	if err != nil {
		return nil, false
	}
	var fields map[string]json.RawMessage
	if x.r.Header.Get("Content-Type") != "application/json" || json.Unmarshal(body, &fields) != nil || json.Unmarshal(body, into) != nil {
		x.reject("the body is not the expected JSON: %s", body)
		return nil, false
	}
	for name := range maps.Keys(fields) {
		if !slices.Contains(strings.Fields(allowed), name) {
			x.w.WriteHeader(http.StatusUnprocessableEntity)
			x.reply(object{"object": "error", "message": object{"detail": []object{{"type": "extra_forbidden", "loc": []string{"body", name}}}}})
			return nil, false
		}
	}
	return body, true
}
