package voice_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"skeg/internal/demo"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/voice/speech"
	. "skeg/internal/voice/standin"
)

const (
	searchRequest    = "search the site for artificial intelligence"
	formRequest      = "enter my name as muhammad and select priority shipping"
	articleRequest   = "scroll down and click on the second article"
	storyRequest     = "read this to me"
	elsewhereRequest = "actually cancel that and go to the shop"
)

// browse stands in for a model. Whatever it types or clicks, and whatever it reports, comes from the prompt.
func browse(site string) func(Prompt) Move {
	return func(p Prompt) Move {
		words := func(pattern, text string) []string {
			return regexp.MustCompile("(?i)" + pattern).FindStringSubmatch(text)
		}
		var plan []Move
		if m := words(`search .*for ([\w ]+)`, p.Request); m != nil {
			plan = []Move{Use("open", "url", site+"/articles"), Use("type", "ref", p.Ref("searchbox"), "text", m[1], "submit", true, "say", "Searching.")}
			if found := words(m[1]+` is [^,.]*? of \w+`, p.Page); found != nil {
				plan = append(plan, Answer(found[0]+"."))
			}
		} else if m := words(`name as (\w+),? and select (\w+)`, p.Request); m != nil {
			plan = []Move{Use("type", "ref", p.Ref(`textbox "Name"`), "text", m[1]), Use("select", "ref", p.Ref(`combobox "Shipping"`), "option", m[2])}
		} else if words(`second article`, p.Request) != nil {
			plan = []Move{Use("scroll", "direction", "down"), Use("click", "ref", append(articleLinks(p), "", "")[1])}
		} else if words(`go to the shop`, p.Request) != nil {
			plan = []Move{Use("click", "ref", p.Ref(`link "Shop"`))}
		} else if words(`read this`, p.Request) != nil {
			story := strings.Repeat("This is a long story about the sea. ", 8)
			plan = []Move{Use("wait", "text", "never there", "say", story), Use("click", "ref", p.Ref(`link "Orders"`))}
		}
		return append(plan, Answer("Done."))[min(len(p.Results), len(plan))]
	}
}

// articleLinks are the links in view that lie inside articles.
func articleLinks(p Prompt) []string { return p.Refs(`- article.*\n(.*heading.*\n)?.*link`) }

func TestTheFourScenariosByVoice(t *testing.T) {
	shop := demo.NewSite()
	server := httptest.NewServer(shop)
	t.Cleanup(server.Close)
	v := New(t)
	prompts := make(chan Prompt, 100)
	v.Model(func(p Prompt) Move { prompts <- p; return browse(server.URL)(p) })
	v.Recognize(Sphinx(t, "hey browser "+searchRequest, formRequest, articleRequest, storyRequest, elsewhereRequest, "just stop", "go back", "scroll down"))
	v.Synthesize(func(text string) []byte { return Flite(t, text, speech.OutputRate) })
	r := startVoice(t, true, append(v.Env(), "MISTRAL_API_KEY="+MistralKey, "ELEVENLABS_API_KEY="+ElevenLabsKey, "SKEG_DEFAULT_TIMEOUT=60000")...)
	r.then("state: asleep")
	card := r.audioTab()
	card.tap()

	t.Log("search and read out")
	r.say("hey browser " + searchRequest)
	r.then("heard: hey browser "+searchRequest, "said: Searching.", "said: Artificial intelligence is the study of machines.", "state: listening")
	if got := shop.Searches(); !slices.Equal(got, []string{"artificial intelligence"}) {
		t.Fatalf("the site was searched for %q", got)
	}
	_, played := card.take()
	const reading = "artificial intelligence is the study of machines"
	overhear := Sphinx(t, "[searching] "+reading, "[searching] tides are the rise and fall of the sea", "searching", "done")
	testkit.Contains(t, overhear(Resample(t, played, speech.OutputRate, speech.InputRate)), reading)

	t.Log("fill a form with a dropdown")
	r.skeg.OK("dismiss")
	r.skeg.OK("open", server.URL+"/checkout")
	r.say(formRequest)
	r.then("said: Done.", "state: listening")
	testkit.Eventually(t, "the site has the draft", func() bool { return shop.Draft().Name == "muhammad" && shop.Draft().Shipping == "priority" })

	t.Log("scroll and click the second article")
	r.skeg.OK("open", server.URL+"/articles")
	for len(prompts) > 0 {
		<-prompts
	}
	r.say(articleRequest)
	r.then("step: scroll down", "step: click link", "said: Done.", "state: listening")
	before, scrolled := <-prompts, <-prompts
	second := articleLinks(scrolled)[1]
	if opened := shop.ArticlesOpened(); len(opened) != 1 || second == articleLinks(before)[1] || scrolled.Ref(`link "`+opened[0]+`"`) != second {
		t.Fatalf("the site served %q, for this view:\n%s", opened, scrolled.Page)
	}

	t.Log("interrupt and go elsewhere")
	r.say(storyRequest)
	r.then("heard: "+storyRequest, "state: speaking")
	card.take()
	r.say(elsewhereRequest)
	r.then("heard: "+elsewhereRequest, `step: click link "Shop"`, "said: Done.", "state: listening")
	r.skeg.Want(server.URL+"/shop", "get", "url")
	testkit.Lacks(t, r.String(), "Orders")
	spoken, played := card.take()
	// From the middle of the person's words to their end, the loudspeaker is silent.
	start, end := soundSpan(spoken)
	if len(bytes.Trim(played[:start], "\x00")) == 0 || len(bytes.Trim(played[(start+end)/2:end], "\x00")) > 0 {
		t.Error("the narration did not play before the interruption, or went on through it")
	}
	if len(shop.Orders()) > 0 {
		t.Error("an order was placed")
	}
}

// soundSpan is where audio is first and last above -40 dB.
func soundSpan(pcm []byte) (start, end int) {
	for i := 0; i < len(pcm); i += 2 {
		if sample := int16(pcm[i]) | int16(pcm[i+1])<<8; sample > 327 || sample < -327 {
			if end == 0 {
				start = i
			}
			end = i
		}
	}
	return start, end
}

func TestThePanelAndTheAudioTab(t *testing.T) {
	v := New(t)
	v.Model(answer("<b>Bold</b> stays text."))
	v.Recognize(Sphinx(t, "go back", "hey browser"))
	v.Synthesize(func(string) []byte { return make([]byte, 480) })
	r := startVoice(t, true, append(v.Env(), "MISTRAL_API_KEY="+MistralKey)...) // one key is enough
	r.then("state: asleep")
	r.say("go back")
	r.then("ignored: go back")
	testkit.Lacks(t, r.skeg.OK("tab", "list"), "skeg voice", "?audio")

	t.Log("a closed audio tab comes back")
	r.record(nil)
	r.audioTab().call("Page.close", nil)
	r.then("state: deaf", "state: asleep")

	t.Log("the panel works by keyboard, and names its parts")
	view := r.skeg.WithTab("panel")
	view.OK("open", r.panelURL)
	view.OK("wait", "--text", "Asleep")
	testkit.Contains(t, view.OK("snapshot"), `button "Mute"`, `"Microphone level"`, `"Conversation"`, `textbox "Type a request"`, "status", "also when asleep")
	view.OK("press", "Alt+m")
	r.then("state: muted")
	for _, key := range []string{"h", "i", "Enter"} {
		view.OK("press", key)
	}
	r.then("heard: hi", "state: speaking", "state: muted")
	view.OK("wait", "--text", "<b>Bold</b> stays text.")
	view.OK("press", "Alt+m")
	r.then("state: asleep")

	t.Log("only its own pages may connect")
	socket := strings.Replace(r.panelURL, "#", "socket?token=", 1)
	for address, options := range map[string]*websocket.DialOptions{
		socket + "x":      nil,
		socket:            {HTTPHeader: http.Header{"Origin": {"http://localhost:1"}}},
		socket + "&audio": {Host: "localhost"},
	} {
		if _, response, err := websocket.Dial(t.Context(), address, options); err == nil || response.StatusCode != http.StatusForbidden {
			t.Errorf("%s with %+v gave %v", address, options, err)
		}
	}

	r.quit()
	r.then("exit: <nil>")
	testkit.Eventually(t, "the audio tab is gone", func() bool { return len(r.audioTargets()) == 0 })
}

func TestItHearsAndSpeaksWhenItsOwnAddressIsNotAllowed(t *testing.T) {
	v := New(t)
	v.Model(answer("Hello."))
	v.Recognize(func([]byte) string { return "hey browser greet me" })
	v.Synthesize(func(string) []byte { return make([]byte, 480) })
	r := startVoice(t, true, append(v.Env(), "MISTRAL_API_KEY="+MistralKey, "SKEG_ALLOWED_DOMAINS=shop.localhost")...)
	r.then("state: asleep")
	r.say("hey browser greet me")
	r.then("heard: hey browser greet me", "said: Hello.", "state: listening")
	r.skeg.Fails(fault.Refused, "open", r.panelURL) // or an agent could answer its own questions
}

func TestWithoutKeysOrAMicrophoneTypingStillWorks(t *testing.T) {
	r := startVoice(t, false, New(t).Env()...)
	r.then("problem: skeg cannot listen", "problem: skeg cannot speak", "problem: skeg has no model", "problem: no microphone")
	site := r.skeg.Open(`<button onclick="note('clicked')">More</button>`)
	testkit.Must(t, r.panel.Write(t.Context(), websocket.MessageText, []byte(`{"type":"typed","text":"click more"}`)))
	site.Saw("clicked")

	r.skeg.OK("kill")
	r.then("exit: exit status 1")
	if running, _ := r.skeg.Client().Probe(t.Context()); running != nil {
		t.Error("the browser was started again")
	}
}
