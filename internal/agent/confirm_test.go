package agent_test

import (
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
