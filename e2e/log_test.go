package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestLogTellsWhoDidWhatAndTheEffect(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button onclick="out.textContent='Saved'">Save</button><p id=out role=status></p><p id=read>Only read</p>`)
	s.OK("click", testkit.Ref(t, s.OK("snapshot", "-i"), "button", "Save"))
	s.OK("get", "text", "#read")
	s.Fails(fault.NotFound, "click", "#none", "--timeout", "50")

	text := s.OK("log")
	testkit.Contains(t, text, "cli "+s.Tab+" t", "open "+site.URL, `click button "Save"`, "Saved", "✗ Element not found: #none (not_found)")
	testkit.Lacks(t, text, "Only read")
	testkit.Lacks(t, s.OK("log", "--failed"), "Save")
	testkit.Lacks(t, s.NewTab().OK("log"), "Save")

	var log struct{ Records []actionlog.Record }
	s.Data(&log, "log", "--last", "3")
	if click := log.Records[0]; len(log.Records) != 3 || click.Element.Name != "Save" || click.URL != site.URL+"/" || click.Ms <= 0 || click.Time.IsZero() {
		t.Errorf("%+v", log.Records)
	}
}

func TestLogKeepsNoPassword(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<form action=/in><input id=user aria-label=User><input id=word name=password type=password aria-label=Word>
		<input id=card aria-label="Card number"><input id=pin aria-label=PIN></form><button onclick="pin.value = '73' + '91 x'">Recall</button>`)
	site.Page("/in", "In")
	s.OK("fill", "#user", "plain-name")
	s.OK("fill", "#card", "4111 1111")
	s.OK("fill", "#word", "filled-pw")
	s.OK("type", "#word", "typed-pw")
	s.OK("press", "~")
	testkit.Contains(t, s.OK("click", "button"), "7391 x")
	s.Fails(fault.NotFound, "fill", "#missing", "astray-pw", "--timeout", "50")
	s.Eval("document.forms[0].submit()")
	s.OK("wait", "--url", "**/in?*")
	s.OK("open", strings.Replace(site.URL, "://", "://ann:url-pw@", 1))
	s.OK("fill", "#user", strings.Repeat("long", 5000))

	file, err := os.ReadFile(actionlog.Path(s.Layout))
	testkit.Must(t, err)
	testkit.Contains(t, string(file), "plain-name")
	testkit.Lacks(t, string(file), "4111 1111", "7391 x", "filled-pw", "typed-pw", `"~"`, "astray-pw", "url-pw", strings.Repeat("long", 100))
}

func TestLogKnowsPrivateFieldsInAnyLanguage(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(`<input id=karte aria-label=Kartennummer><input id=code aria-label=確認コード autocomplete=one-time-code>
		<input id=cvc type=number aria-label=Prüfziffer autocomplete="billing cc-csc"><input id=order aria-label=Bestellung>
		<button onclick="karte.value = '5555 5555 ' + '5555 4444'; cvc.value = 86000 + 421">Einsetzen</button>
		<input id=stubborn aria-label=Ort value=Bergen oninput="value = 'Bergen'; code.value = 'zq' + 'x-77'">`)
	s.OK("fill", "#karte", "4242 4242 4242 4242")
	s.OK("fill", "#code", "kw-314")
	s.OK("keyboard", "type", "jv-159")
	s.OK("fill", "#order", "4242 4242 4242 4243")
	testkit.Contains(t, s.OK("click", "button"), "5555 4444", "86421")
	testkit.Contains(t, s.Fails(fault.NotApplied, "fill", "#stubborn", "Oslo").Error, "zqx-77")

	log := s.OK("log", "--json")
	testkit.Contains(t, log, "4242 4243", "the page refused the text")
	testkit.Lacks(t, log, "4242 4242 4242 4242", "kw-314", "jv-159", "5555 4444", `"86421`, "zqx-77")
}

func TestAFullDiskForTheLogFailsNoCommand(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("skipped, because this system has no /dev/full")
	}
	s := testkit.Private(t)
	path := actionlog.Path(s.Layout)
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(t, os.Symlink("/dev/full", path))
	s.OK("stream", "status")
	testkit.Must(t, os.Remove(path))
	s.OK("stream", "disable")
	text := s.OK("log")
	testkit.Contains(t, text, "stream disable")
	testkit.Lacks(t, text, "stream status")
}
