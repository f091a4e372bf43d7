package voice_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"skeg/internal/agent"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/testkit"
	"skeg/internal/voice"
	"skeg/internal/voice/speech"
	. "skeg/internal/voice/standin"
)

func TestMain(m *testing.M) {
	status := testkit.Main(m)
	if err := goleak.Find(); err != nil && status == 0 {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// transcript collects a conversation's events as "kind: text".
type transcript struct {
	t     testing.TB
	mu    sync.Mutex
	lines []string
	next  int
}

func (tr *transcript) add(kind, text string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.lines = append(tr.lines, kind+": "+text)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return strings.Join(tr.lines, "\n")
}

// then waits for lines that start like these, in order, after those waited for before.
func (tr *transcript) then(starts ...string) {
	tr.t.Helper()
	for _, start := range starts {
		testkit.Eventually(tr.t, "the conversation has "+start, func() bool {
			tr.mu.Lock()
			defer tr.mu.Unlock()
			at := slices.IndexFunc(tr.lines[tr.next:], func(line string) bool { return strings.HasPrefix(line, start) })
			tr.next += at + 1
			return at >= 0
		})
	}
}

func newTranscript(t testing.TB) *transcript {
	tr := &transcript{t: t}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + tr.String())
		}
	})
	return tr
}

// room is a conversation with a real browser, in which the test decides the moment of every sound.
// It is also the loudspeaker, which finishes a line only when told to.
type room struct {
	*transcript
	*voice.Conversation
	skeg    *testkit.Skeg
	vendors *Vendors
	words   atomic.Value
	mark    atomic.Int64
}

func (r *room) Play([]byte) {}
func (r *room) Mark(id int) { r.mark.Store(int64(id)); r.add("speaker", "queued") }
func (r *room) Pause()      { r.add("speaker", "pause") }
func (r *room) Resume()     { r.add("speaker", "resume") }
func (r *room) Clear()      { r.add("speaker", "clear") }

func newRoom(t *testing.T, moves ...func(Prompt) Move) *room {
	v := New(t)
	r := &room{transcript: newTranscript(t), skeg: testkit.New(t), vendors: v}
	v.Model(Script(t, moves...))
	v.GivePartials()
	v.Recognize(func([]byte) string { return r.words.Load().(string) })
	v.Synthesize(func(string) []byte { return Tone(time.Second/10, speech.OutputRate, -20) })
	keys := map[string]string{"MISTRAL_API_KEY": MistralKey, "ELEVENLABS_API_KEY": ElevenLabsKey}
	setup := agent.Setup{
		Agent:  config.Agent{MistralURL: v.MistralURL, ElevenLabsURL: v.ElevenLabsURL, Voice: OwnVoice},
		Getenv: func(name string) string { return keys[name] },
	}
	r.skeg.OK("open", "about:blank")
	browsing := &agent.Agent{Browser: r.skeg.Client(), Base: engine.Request{Tab: r.skeg.Tab}}
	browsing.Model, _ = setup.NewModel()
	recognizer, _, _ := speech.NewRecognizer(setup)
	synthesizer, _, _ := speech.NewSynthesizer(setup)
	r.Conversation = voice.Start(voice.Parts{Agent: browsing, Recognizer: recognizer, Synthesizer: synthesizer, Loudspeaker: r, Show: func(e voice.Event) {
		if e.Kind != voice.Level {
			r.add(string(e.Kind), e.Text)
		}
	}})
	t.Cleanup(r.Close)
	r.Devices(true, true)
	return r
}

// begin starts an utterance that is long enough for a guess, if it is to have one.
func (r *room) begin(words string, length time.Duration, level float64) {
	r.words.Store(words)
	r.Audio(Silence(time.Second/2, speech.InputRate))
	r.Audio(Tone(length, speech.InputRate, cmp.Or(level, -20)))
}

func (r *room) finish() { r.Audio(Silence(time.Second, speech.InputRate)) }

func (r *room) say(words string) {
	r.begin(words, time.Second/4, 0)
	r.finish()
}

func (r *room) wake() {
	r.say("Hey, browser!")
	r.then("said: I'm listening.", "speaker: queued")
	r.Played(int(r.mark.Load()))
}

func answer(text string) func(Prompt) Move { return func(Prompt) Move { return Answer(text) } }

func TestAsleepItActsOnNothingAndOnlySpeechIsSent(t *testing.T) {
	r := newRoom(t)
	site := r.skeg.Open(`<button onclick="note('a')">Apples</button><button onclick="note('b')">Beans</button>`)
	r.Audio(Tone(time.Minute, speech.InputRate, -60))
	r.say("Click apples.")
	r.then("ignored: Click apples.")
	if sent := r.vendors.Heard(); sent > 4*time.Second {
		t.Errorf("%s of audio was sent for a quarter of a second of speech", sent)
	}
	r.say("HEY BROWSER... click beans")
	site.Saw("b")
	r.say("Okay, just stop!")
	r.then("said: Going to sleep.")
	r.say("Click apples.")
	r.then("ignored: Click apples.")

	before := r.vendors.Heard()
	r.Mute(true)
	r.say("Hey browser, click apples.")
	r.Type("click beans")
	site.Saw("b")
	if r.vendors.Heard() != before || len(site.Notes()) > 0 {
		t.Errorf("muted, %s was sent, and the page saw %q", r.vendors.Heard()-before, site.Notes())
	}
}

func TestMutingDropsWhatWasBeingSaid(t *testing.T) {
	r := newRoom(t)
	r.begin("Hey browser, go back.", time.Second, 0)
	r.then("partial: Hey browser")
	r.Mute(true)
	r.Mute(false)
	r.wake()
	testkit.Lacks(t, r.String(), "heard: Hey browser, go back.")
}

func TestANoiseANodOrItsOwnVoiceOnlyPausesIt(t *testing.T) {
	r := newRoom(t, answer("Tides are the regular rise and fall of the sea."))
	r.wake()
	r.say("What are tides?")
	r.then("said: Tides", "speaker: queued")
	for _, sound := range []string{"", "(coughs)", "Okay.", "the regular rise and"} {
		r.begin(sound, time.Second, -10)
		r.then("speaker: pause")
		r.finish()
		r.then("speaker: resume")
	}
	// By now it has learnt how loud its echo is.
	pauses := strings.Count(r.String(), "speaker: pause")
	r.begin("fall of the sea", time.Second, -30)
	if strings.Count(r.String(), "speaker: pause") != pauses || strings.Contains(r.String(), "speaker: clear") {
		t.Error("it interrupted itself")
	}
}

func TestALookTakenEarlyIsNotUsedAfterAnAction(t *testing.T) {
	r := newRoom(t, func(p Prompt) Move { return Use("click", "ref", p.Ref("button")) }, func(p Prompt) Move {
		return Answer(fmt.Sprint("Fresh ", strings.Contains(p.Page, "After")))
	}, func(p Prompt) Move { return Answer(fmt.Sprint("Still ", strings.Contains(p.Page, "After"))) })
	r.skeg.Open(`<button onclick="textContent = 'After'">Before</button>`)
	r.wake()
	r.begin("Press it.", time.Second/4, 0)
	r.Audio(Silence(time.Second/2, speech.InputRate))
	r.skeg.OK("snapshot") // it queues behind the early look
	r.finish()
	r.then("said: Fresh true")
	r.Type("And now?")
	r.then("said: Still true")
}

func TestWordsCancelTheModelCall(t *testing.T) {
	asked, abandoned := make(chan struct{}), make(chan struct{})
	r := newRoom(t, func(p Prompt) Move {
		close(asked)
		<-p.Gone
		close(abandoned)
		return Move{}
	}, func(p Prompt) Move { return Answer("You said: " + p.Request) })
	r.wake()
	r.say("Think hard.")
	<-asked
	r.begin("Something else", time.Second, 0)
	<-abandoned // by the guess alone, before the utterance has ended
	r.finish()
	r.then("said: You said: Something else")
}

func TestWordsStopTheRunningActionAndTheHistoryKeepsWhatWasDone(t *testing.T) {
	for name, slow := range map[string]func(Prompt, string) Move{
		"typing": func(p Prompt, _ string) Move {
			return Use("type", "ref", p.Ref("textbox"), "text", strings.Repeat("a", 5000), "key_by_key", true, "say", "Busy.")
		},
		"waiting": func(Prompt, string) Move { return Use("wait", "text", "never there", "say", "Busy.") },
		"loading": func(_ Prompt, site string) Move { return Use("open", "url", site+"/slow", "say", "Busy.") },
	} {
		t.Run(name, func(t *testing.T) {
			var site *testkit.Site
			r := newRoom(t,
				func(p Prompt) Move { return Use("click", "ref", p.Ref(`button "First"`)) },
				func(p Prompt) Move { return slow(p, site.URL) },
				func(p Prompt) Move {
					if !strings.Contains(p.Body, `click button \"First\"`) || !strings.Contains(p.Body, "interrupted me") || !strings.Contains(p.Request, "cut off") ||
						name != "waiting" && !strings.Contains(p.Body, "partly or wholly done") {
						t.Errorf("the history is not what happened:\n%s", p.Body)
					}
					return Answer("Fine.")
				})
			site = r.skeg.Open(`<button>First</button><input aria-label="Text" oninput="value.length == 3 && note('typing'); for (t = Date.now(); Date.now() < t + 5;);">`)
			dropped := make(chan struct{})
			site.Handle("/slow", func(_ http.ResponseWriter, request *http.Request) {
				<-request.Context().Done()
				close(dropped)
			})
			r.wake()
			r.say("Do the slow thing.")
			r.then("said: Busy.")
			switch name {
			case "typing":
				site.Saw("typing")
			case "loading":
				site.Requested("/slow")
			}
			r.say("Tell me a joke instead.")
			r.then("speaker: clear", "said: Fine.")
			if name == "loading" {
				select {
				case <-dropped:
				case <-time.After(testkit.Patience):
					t.Error("the page went on loading")
				}
			}
			if r.skeg.Eval("document.querySelector('input').value.length < 5000") != "true" {
				t.Error("typing ran to its end")
			}
		})
	}
}

func TestNoActionStartsWhileThePersonSpeaks(t *testing.T) {
	asked, speaking := make(chan struct{}), make(chan struct{})
	r := newRoom(t, func(p Prompt) Move {
		close(asked)
		<-speaking
		return Move{Text: "Here goes.", Calls: Use("click", "ref", p.Ref("button")).Calls}
	})
	r.skeg.Open(`<button onclick="document.title = 'clicked'">Go on</button>`)
	r.wake()
	r.say("Press it.")
	<-asked
	r.begin("Stop.", time.Second/4, 0)
	close(speaking)
	r.then("said: Here goes.")
	r.skeg.OK("snapshot") // time enough for the click, if nothing held it
	r.finish()
	r.then("said: Stopped.")
	if r.skeg.Eval("document.title") != "" {
		t.Error("it clicked over the person's words")
	}
}

func TestATaskGoesOnIfTheGuessWasWrong(t *testing.T) {
	asked := make(chan struct{})
	r := newRoom(t, func(p Prompt) Move { close(asked); <-p.Gone; return Move{} }, func(p Prompt) Move {
		return Answer(fmt.Sprint("Resumed ", strings.Contains(p.Body, "Find the price.") && strings.Contains(p.Request, "Carry on")))
	})
	r.wake()
	r.say("Find the price.")
	<-asked
	r.begin("coffee", time.Second, 0)
	r.then("partial: coffee")
	r.words.Store("[cough]")
	r.finish()
	r.then("said: Resumed true")
}

func TestItAsksAloudAndItsOwnVoiceCannotAgree(t *testing.T) {
	r := newRoom(t)
	site := r.skeg.Open(`<button onclick="note('bought')">Yes, buy</button>`)
	r.wake()
	r.say("Click yes buy.")
	r.then(`said: Shall I click button "Yes, buy"?`, "speaker: queued")
	r.say("yes")
	r.then("ignored: yes")
	r.begin("Go ahead.", time.Second, -10)
	r.finish()
	site.Saw("bought")
}

func TestTheConversationOutlivesItsServices(t *testing.T) {
	r := newRoom(t, answer("Unheard."), func(p Prompt) Move { return Answer(fmt.Sprint("Told ", strings.Contains(p.Request, "not heard"))) })
	r.wake()
	r.vendors.HangUp()
	r.vendors.Spoil(Listen, Respond(401, `{"detail":{"status":"quota_exceeded","message":"0 credits"}}`))
	r.say("Lost words.")
	r.then("problem: the quota at ElevenLabs is used up", "speaker: queued")

	r.vendors.Spoil(Chat, Respond(401, `{"message":"Unauthorized"}`))
	r.say("First try.")
	r.then("problem: Mistral refused the key", "speaker: queued")
	if said := r.vendors.Texts(Speak); said[len(said)-1] != "Sorry, Mistral refused the key." {
		t.Errorf("it said %q", said)
	}

	r.vendors.Spoil(Speak, Respond(403, `{"detail":{"status":"model_access_denied","message":"not on this plan"}}`))
	r.say("Second try.")
	r.then("said: Unheard.", "problem: ElevenLabs failed: not on this plan")
	r.say("Third try.")
	r.then("said: Told true")
}

func TestPushToTalkSendsOnlyWhatIsHeld(t *testing.T) {
	r := newRoom(t)
	site := r.skeg.Open(`<button onclick="note('a')">Apples</button><button onclick="note('b')">Beans</button>`)
	r.PushToTalk(true)
	r.say("Hey browser, click apples.")
	r.Mute(true)
	r.Hold(true)
	r.say("Click apples.")
	r.Mute(false)
	r.say("Click apples.")

	r.Hold(true)
	r.say("Click beans.") // 1.75 s, with a pause that would end an utterance
	r.Audio(Tone(time.Second/4, speech.InputRate, -20))
	r.Hold(false)
	r.Audio(Tone(5*time.Second, speech.InputRate, -20))
	site.Saw("b")
	// A new connection begins with 2 s of zeros, and a short last chunk is filled up with more.
	if sent := r.vendors.Heard(); sent > 4250*time.Millisecond || len(site.Notes()) > 0 {
		t.Errorf("%s was sent for 2 s of holding, and the page saw %q", sent, site.Notes())
	}
}

func TestItsStateTellsOfAQuestionAndOfARefusedKey(t *testing.T) {
	r := newRoom(t)
	r.skeg.Open(`<button>Buy</button>`)
	r.Type("click buy") // asleep
	r.then("said: Shall I", "speaker: queued")
	r.Played(int(r.mark.Load()))
	r.then("state: asking")
	r.Type("no")
	r.then("said: Okay", "speaker: queued")
	r.Played(int(r.mark.Load()))

	r.vendors.HangUp()
	r.vendors.Spoil(Listen, Respond(401, `{"detail":{"status":"invalid_api_key","message":"Invalid API key"}}`))
	r.say("Hey browser.")
	r.then("problem: ", "speaker: queued")
	r.Played(int(r.mark.Load()))
	r.then("state: refused")
	r.wake()
	r.then("state: listening")
}
