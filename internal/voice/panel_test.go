package voice_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"skeg/internal/testkit"
	. "skeg/internal/voice/standin"
)

// panelView is a person at the panel.
type panelView struct{ *testkit.Skeg }

func (r *rig) openPanel(t *testing.T) panelView {
	view := panelView{r.skeg.For(t).WithTab("panel")}
	view.OK("open", "about:blank")
	view.OK("set", "viewport", "390", "400")
	view.OK("open", r.panelURL)
	view.until(`state.innerText !== 'Connecting'`)
	return view
}

func (p panelView) until(condition string) { p.OK("wait", "--fn", condition) }

func (p panelView) reads(selector, text string) {
	p.until(fmt.Sprintf("[...document.querySelectorAll(%q)].at(-1)?.innerText.includes(%q)", selector, text))
}

func (p panelView) types(line string) {
	p.Eval(fmt.Sprintf("text.value = %q; form.requestSubmit()", line))
}

func TestThePanelWithoutKeys(t *testing.T) {
	r := startVoice(t, false, New(t).Env()...)
	site := testkit.Serve(t, testkit.Pages{"/": `<button onclick="note('more')">More</button><button onclick="note('paid')">Pay €9</button>
		<a href=/lost>Lost</a><button onclick="confirm('Really?')">Ask</button>`,
		"/long": `<button onclick="note('near')">Near</button><button style="margin-top:3000px;display:block" onclick="note('far')">Far</button>`})
	site.Handle("/lost", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Nothing here", http.StatusNotFound) })
	r.skeg.OK("open", site.URL)
	panel := r.openPanel(t)
	scene := func(name string, play func(t *testing.T, view panelView, s *testkit.Skeg)) {
		t.Run(name, func(t *testing.T) { play(t, panelView{panel.For(t)}, r.skeg.For(t)) })
	}

	scene("it says what can be said, and fits a small window", func(t *testing.T, view panelView, _ *testkit.Skeg) {
		view.until("document.activeElement === text && log.clientHeight > 200 && document.documentElement.scrollHeight <= innerHeight")
		view.OK("click", `@button "help"`)
		view.reads(".said", "needs a model")
	})
	scene("it does not claim to listen", func(t *testing.T, view panelView, _ *testkit.Skeg) {
		view.types("hey browser")
		view.reads(".said", "I cannot hear you")
		view.OK("click", "#mute")
		view.reads("#mute", "Unmute")
		view.types("hey browser")
		view.reads(".said", "muted")
		view.OK("click", "#mute")
	})
	scene("the question is pinned, with buttons", func(t *testing.T, view panelView, _ *testkit.Skeg) {
		view.types("click pay")
		view.reads("#question", "€9")
		view.reads("#state", "Waiting for you")
		view.OK("click", `@button "No"`)
		view.reads(".said", "I left it")
		view.types("click pay")
		view.until("yes.checkVisibility() && yes.getBoundingClientRect().bottom < innerHeight")
		testkit.Must(t, r.panel.Write(t.Context(), websocket.MessageText, []byte(`{"type":"answer","id":1}`))) // a late No to the first question
		view.OK("click", `@button "Yes"`)
		site.Saw("paid")
	})
	scene("a step shows its outcome, and the log follows", func(t *testing.T, view panelView, s *testkit.Skeg) {
		view.types("scroll down")
		view.reads("summary", "did not move")
		view.Eval(`document.querySelectorAll('details').forEach((step) => { step.open = true })`)
		view.types("click ask")
		view.reads("summary", `confirm dialog "Really?"`)
		s.OK("dialog", "dismiss")
		view.types("click lost")
		view.reads("summary", "error 404")
		view.until("log.scrollHeight - log.scrollTop - log.clientHeight < 2")
	})
	scene("only a number that is drawn clicks", func(t *testing.T, view panelView, s *testkit.Skeg) {
		s.OK("open", site.URL+"/long")
		page := s.OK("snapshot")
		near, far := testkit.Ref(t, page, "button", "Near")[2:], testkit.Ref(t, page, "button", "Far")[2:]
		view.types("click " + near)
		view.reads(".problem", "no numbers are showing")
		view.types("show numbers")
		view.reads("summary", "show numbers")
		view.types("click " + far)
		view.reads(".problem", "number "+far+" is not showing")
		view.types(near)
		site.Saw("near")
		if others := site.Notes(); len(others) > 0 {
			t.Errorf("the page also saw %q", others)
		}
	})
}

func TestPushToTalk(t *testing.T) {
	v := New(t)
	v.Model(answer("Hello."))
	v.Recognize(func([]byte) string { return "greet me" })
	v.Synthesize(func(string) []byte { return make([]byte, 480) })
	r := startVoiceWith(t, []string{"--push-to-talk"}, true, append(v.Env(), "MISTRAL_API_KEY="+MistralKey)...)
	view := r.openPanel(t)
	view.reads("#hint", "Hold Space")

	v.Spoil(Chat, Respond(503, `{"message":"overloaded"}`, "Retry-After", "20"))
	view.Eval(`tenths = 0; new MutationObserver(() => tenths++).observe(level, {attributes: true}); 0`)
	view.OK("hover", "#talk")
	view.OK("mouse", "down")
	view.until("tenths > 3")
	view.OK("mouse", "up")
	r.then("heard: greet me")
	view.reads("#state", "Trying again")
	view.reads("#hint", "trying again in 20s")
	view.types("stop")
	view.reads("#state", "Ready")

	view.OK("keydown", "Space")
	r.then("state: held")
	view.OK("open", "about:blank") // the key never comes up
	r.then("state: ready")
	testkit.Must(t, r.panel.Write(t.Context(), websocket.MessageText, []byte(`{"type":"hold","on":true}`))) // and a page that freezes
	r.then("state: held", "state: ready")
}
