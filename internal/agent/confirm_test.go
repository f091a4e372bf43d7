package agent_test

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"skeg/internal/testkit"
	. "skeg/internal/voice/standin"
)

// The model in these tests never asks by itself, so each question comes from the check in code.
func TestItAsksBeforeWhatIsHardToUndo(t *testing.T) {
	const acts = ` onsubmit="deed(); return false"`
	type moves = []func(Prompt) Move
	typeAndEnter := moves{on("type", `(textbox|searchbox)`, "text", "hi", "submit", true)}
	clickIt := moves{on("click", `(button|link)`)}
	for name, c := range map[string]struct {
		html  string
		moves moves
		asks  string
	}{
		"buy":                  {`<button onclick="deed()">Buy now</button>`, clickIt, `click button "Buy now"`},
		"a row's delete":       {`<ul><li>Invoice 7 <button onclick="deed()">Delete</button><li>Invoice 8 <button>Delete</button></ul>`, clickIt, "Invoice 7"},
		"a bare icon":          {`<button onclick="deed()"><svg width="9" height="9"></svg></button>`, clickIt, "unnamed button"},
		"a post in Finnish":    {`<form method="post"` + acts + `><button>Lähetä</button></form>`, clickIt, "Lähetä"},
		"a link that deletes":  {`<a href="/posts/3/delete" onclick="deed(); return false">x</a>`, clickIt, `link "x"`},
		"Enter in an order":    {`<form` + acts + `><input aria-label="Note"><button>Place order</button></form>`, typeAndEnter, "Place order"},
		"Enter in a chat":      {`<textarea aria-label="Message" onkeydown="event.key == 'Enter' && deed()"></textarea>`, typeAndEnter, "Message"},
		"Space on a button":    {`<button onclick="deed()">Pay</button>`, moves{use("press", "key", "Tab"), use("press", "key", "Space")}, `button "Pay"`},
		"a shortcut":           {`<body onkeydown="event.key == 'Delete' && deed()">Inbox`, moves{use("press", "key", "Delete")}, "press Delete"},
		"an action in a list":  {`<select aria-label="Do" onchange="deed()"><option>-<option>Delete all</select>`, moves{on("select", "combobox", "option", "Delete all")}, "Delete all"},
		"the page's own check": {`<button onclick="confirm('Wipe it?') && deed()">Tidy</button>`, append(clickIt, use("dialog", "accept", true)), "Wipe it?"},

		"a search":   {`<form` + acts + `><input type="search" aria-label="Find"><button>Go</button></form>`, typeAndEnter, ""},
		"a headline": {`<a href="/wiki/Delete_key" onclick="deed(); return false">How to buy a house</a>`, clickIt, ""},
		"logging in": {`<form method="post"` + acts + `><button>Log in</button></form>`, clickIt, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, v := scripted(t)
			try := func(reply string) (out testkit.Output, deeds string) {
				v.Model(Script(t, append(c.moves[:len(c.moves):len(c.moves)], done)...))
				s.Open(c.html + `<script>deeds = 0; deed = () => deeds++</script>`)
				out = s.WithStdin(reply).Run("do", "go ahead")
				s.Run("dialog", "dismiss")
				return out, s.Eval("deeds")
			}
			out, deeds := try("")
			if c.asks == "" {
				if out.Exit != 0 || deeds != "1" {
					t.Fatalf("%s deeds\n%s", deeds, out)
				}
				return
			}
			_, question, _ := strings.Cut(out.Stderr, "Shall I ")
			if out.Exit != 1 || deeds != "0" || !strings.Contains(question, c.asks) {
				t.Fatalf("without a yes: %s deeds\n%s", deeds, out)
			}
			if out, deeds = try("Yes.\n"); out.Exit != 0 || deeds != "1" {
				t.Fatalf("with a yes: %s deeds\n%s", deeds, out)
			}
		})
	}
}

func TestAReflexAsksTooAndAnotherRequestIsNoYes(t *testing.T) {
	s, v := scripted(t)
	site := s.Open(`<button onclick="note('sent')">Send</button><button onclick="note('saved')">Save draft</button>`)
	site.Handle("/account/delete", func(http.ResponseWriter, *http.Request) { t.Error("the address was opened") })
	out := s.WithStdin("click send\nno\ngo to " + site.URL + "/account/delete\nno thanks\nclick send\nno, click save draft\n").Run("chat")
	site.Saw("saved")
	if out.Exit != 0 || out.Stdout != "Okay, I left it.\nOkay, I left it." || len(site.Notes())+len(v.Log(Chat)) > 0 {
		t.Errorf("the page saw %q\n%s", site.Notes(), out)
	}
}

func TestAYesIsForTheAmountThatWasAskedAbout(t *testing.T) {
	const pays = ` onclick="note('paid ' + sum.textContent)"`
	for name, html := range map[string]string{
		"on the button": `<button` + pays + `>Pay <span id=sum>€9</span></button>`,
		"elsewhere":     `<header><h1>Basket</h1><p>Total <b id=sum>€9</b></header><main><h2>Pay</h2><form><input aria-label=Note><p><button type=button` + pays + `>Pay</button></form></main>`,
		"beside it":     `<p>Total <b id=sum>€9</b></p><button` + pays + `>Pay</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := scripted(t, on("click", "button"), done)
			site := s.Open(html)
			cmd := s.Command(t.Context(), "do", "pay")
			answers, err := cmd.StdinPipe()
			testkit.Must(t, err)
			questions, err := cmd.StderrPipe()
			testkit.Must(t, err)
			testkit.Must(t, cmd.Start())
			reader := bufio.NewReader(questions)
			for _, amount := range []string{"€9", "€94"} {
				said, _ := reader.ReadString('?') // without a question, the check below fails
				_, question, _ := strings.Cut(said, "Shall I")
				if s.Eval(`sum.textContent = '€94'`); !strings.Contains(question, amount) || len(site.Notes()) > 0 {
					t.Errorf("no question about %s in %q; the page saw %q", amount, said, site.Notes())
				}
				_, _ = io.WriteString(answers, "yes\n") // likewise
			}
			testkit.Must(t, cmd.Wait())
			site.Saw("paid €94")
		})
	}
}

func TestAQuestionIsNoYes(t *testing.T) {
	s, _ := scripted(t)
	site := s.Open(`<button onclick="note('sent')">Send</button>`)
	out := s.WithEnv("MISTRAL_API_KEY=").WithStdin("click send\nsure?\nclick send\nConfirm?\nclick send\nsure\n").Run("chat")
	s.Eval("note('last')")
	if site.Saw("sent", "last"); len(site.Notes()) > 0 {
		t.Errorf("the page also saw %q\n%s", site.Notes(), out)
	}
}
