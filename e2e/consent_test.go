package e2e

import (
	"regexp"
	"strings"
	"testing"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestConfirmHoldsAgainWhenTheAmountHasChanged(t *testing.T) {
	t.Parallel()
	shared := testkit.New(t)
	const pays = ` onclick="note('paid ' + sum.textContent)"`
	idIn := func(held testkit.Envelope) string { return regexp.MustCompile(`c_\w+`).FindString(held.Next) }
	for name, c := range map[string]struct{ html, change, command string }{
		"on the button":      {`<button` + pays + `>Pay <span id=sum>€9</span></button>`, `sum.textContent = '€94'`, "click button"},
		"beside it":          {`<p>Total <b id=sum>€9</b></p><button` + pays + `>Pay</button>`, `sum.textContent = '€94'`, "click button"},
		"under a key":        {`<button autofocus` + pays + `>Pay <span id=sum>€9</span></button>`, `sum.textContent = '€94'`, "press Enter"},
		"behind a finder":    {`<button` + pays + `>Pay <span id=sum>€9</span></button>`, `sum.textContent = '€94'`, "find role button click"},
		"as the press nears": {`<button onpointerenter="sum.textContent = '€94'" style="margin:200px"` + pays + `>Pay <span id=sum>€9</span></button>`, `0`, "click button"},
	} {
		t.Run(name, func(t *testing.T) {
			s := shared.For(t).NewTab()
			site := s.Open(c.html)
			held := s.Fails(fault.Unconfirmed, strings.Fields("--confirm-actions click,press "+c.command)...)
			s.Eval(c.change)
			again := s.Fails(fault.Unconfirmed, "confirm", idIn(held))
			testkit.Contains(t, held.Error, "€9")
			testkit.Contains(t, again.Error, "nothing was done", "€94")
			s.OK("confirm", idIn(again))
			if site.Saw("paid €94"); len(site.Notes()) > 0 {
				t.Errorf("the page also saw %q", site.Notes())
			}
		})
	}
}

func TestAnAnswerToADialogThatAnotherHasAnsweredFailsOnce(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button onclick="note(confirm('Delete it?') ? 'deleted' : 'kept')">Delete</button>`)
	viewer, tab := dialViewer(t, s), shownTab(s)
	cancelled := func() {
		testkit.Contains(t, s.OK("click", "button"), "is open")
		viewer.send(`{"tab":"` + tab + `","type":"dialog","accept":false}`)
		site.Saw("kept")
	}
	const told = `the confirm dialog "Delete it?" was dismissed by a person in the viewer`
	cancelled()
	testkit.Contains(t, s.Fails(fault.Code("terms_changed"), "dialog", "accept").Error, told)
	testkit.Contains(t, s.OK("log"), "viewer "+s.Tab, "answered", `confirm dialog "Delete it?": dismissed`)
	cancelled() // so the answer has not become a standing one
	testkit.Contains(t, s.Run("get", "title").Stderr, told)

	s.OK("click", "button")
	if code := callAs(s, "http", config.Guards{}, "dialog dismiss", "{}"); code != "" {
		t.Fatal(code)
	}
	site.Saw("kept")
	testkit.Contains(t, s.Fails(fault.Code("terms_changed"), "dialog", "accept").Error, "dismissed by another caller")
	testkit.Contains(t, s.OK("dialog", "accept"), "No dialog is open")
}
