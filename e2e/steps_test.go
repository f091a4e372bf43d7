package e2e

import (
	"testing"

	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

const signUp = `<form onsubmit="event.preventDefault(); note('sent ' + new URLSearchParams(new FormData(this))); out.textContent = 'Welcome'">
	<input id=who name=who aria-label=Name maxlength=5><input id=word name=word type=password aria-label=Word>
	<input id=digits name=digits aria-label=Digits oninput="value = value.replace(/\D/g, '')">
	<select id=land name=land aria-label=Country onchange="zip.value = ''"><option>Chile<option>Norway</select><input id=zip name=zip aria-label=Postcode>
	<input id=firm name=firm type=checkbox aria-label=Firm onchange="setTimeout(() => this.insertAdjacentHTML('afterend', '<input id=vat name=vat aria-label=VAT>'), 50)">
	<fieldset id=size><legend>Size</legend><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label></fieldset>
	<input id=day name=day type=date aria-label=Day><input id=loud name=loud type=range aria-label=Loudness>
	<button onclick="return false">Show</button><button type=submit>Join</button></form><p id=out role=status></p>`

func TestForm(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "every kind", html: signUp, script: `
			$ form #who Annabel #word hunter2 #land Norway #firm true #vat NO1 #size large #day 2030-01-02 #loud 70 --submit
			+ Set 8 fields
			+ textbox "Name"; truncated by maxlength=5: it holds "Annab"
			+ combobox "Country": "Norway"
			+ radio "Large": checked
			+ Clicked button "Join"
			+ Welcome
			- hunter2
			saw sent who=Annab&word=hunter2&digits=&land=Norway&zip=&firm=on&vat=NO1&size=l&day=2030-01-02&loud=70`},
		{name: "a last field that is judged as it is left", html: `<form onsubmit="event.preventDefault(); note('sent')">
			<input id=most aria-label=Most onchange="value = Math.min(value, 10)"><button>Send</button></form>`, script: `
			$! form #most 50 --submit
			~ Most.* now holds "10"
			+ not submitted
			$ form #most 5 --submit
			saw sent`},
		{name: "a dropdown that is drawn for a hidden select", html: `<label for=real>Ports</label>
			<select id=real multiple hidden><option selected>Oslo<option>Bergen<option>Bodø</select>
			<div><span id=said>Oslo</span><input id=box role=combobox aria-label=Ports aria-controls=ports onclick="ports.hidden = false"></div>
			<style>[aria-selected=true]::after {content: "Press to choose"; display: block}</style>
			<div id=ports role=listbox aria-multiselectable=true hidden
				onclick="[...real.options].find((o) => o.text === event.target.textContent).selected = true; said.append(' ', event.target.textContent); ports.hidden = true">
				<div role=option aria-selected=true>Bergen</div><div role=option>Bodø</div></div>`, script: `
			$ select #box Bergen --add
			+ Selected "Bergen"
			- not confirmed
			$ get value #box
			+ Oslo, Bergen
			$! select #box Bodø
			+ holds "Oslo", "Bergen", "Bodø", not "Bodø"
			$ select #real Oslo
			+ this select is hidden`},
		{name: "refusals", html: signUp, script: `
			$! form #who Ann #digits abc #zip 5003 --submit
			+ the page refused the text
			+ set: textbox "Name": "Ann"
			+ not set: #digits, #zip
			+ not submitted
			$! form #zip 5003 #land Norway --submit
			~ Postcode.* now holds ""
			- "5003"
			$! form #size huge
			+ "Small", "Large"
			$! form #who Bo #zip
			+ a value after each target
			$ get value #who
			+ Ann
			unseen sent`},
		{name: "look", html: `<button>Stay</button><form action=/next><input name=q></form>`, pages: testkit.Pages{"/next": `<button>Onward</button>`}, script: `
			$ click button --look
			- page "
			$ form input tides --submit --look --json
			~ "snapshot":".*Onward.*"submitted":true
			$ open {{URL}}/start --look
			~ - button "Stay" \[ref=(?P<stay>e\d+)
			- HTTP 200
			$ click @{stay}`},
		{name: "ways to submit", html: `<input id=lone aria-label=Find onkeydown="event.key == 'Enter' && note('found ' + value)">
			<form onsubmit="note('posted'); return false"><input id=title aria-label=Title><button>Delete</button><button>Save</button></form>
			<form><input id=nick aria-label=Nick><input required aria-label=Mail><button>Join</button></form>`, script: `
			$ form #lone tides --submit
			+ Pressed Enter
			saw found tides
			$! form #title Tides --submit
			+ several submit buttons
			$! form #nick Bo --submit
			~ did not send the form.*Mail
			unseen posted`},
	})
}

func TestStepsAreGuardedLoggedAndSaved(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := s.Open(signUp)
	s.WithStdin("tide-4471").OK("secret", "set", "club", "--origin", site.URL, "--no-keychain")
	s.OK("fill", "#who", "a b")
	s.OK("replace", "#who", "a", "c")
	s.OK("selecttext", "#who", " b")
	s.OK("press", "Backspace")
	seen := s.OK("form", "#word", "club", "#land", "Norway", "--secret", "#word") + s.OK("form", "#word", "hunter2", "#size", "Small", "--submit")
	s.Fails(fault.MissingArguments, "form", "#word", "hunter2", "#who")
	testkit.Lacks(t, seen+s.OK("log", "--json"), "tide-4471", "hunter2")
	s.OK("flow", "save", "join.flow")
	s.OK("flow", "run", "join.flow", "--var", "word=again")
	site.Saw("sent who=c&word=again&digits=&land=Norway&zip=&size=s&day=&loud=50")

	policy := func(text string) *testkit.Skeg {
		return s.WithEnv("SKEG_ACTION_POLICY=" + s.Write("policy.json", text))
	}
	policy(`{"deny": ["click"]}`).Fails(fault.Refused, "form", "#who", "No", "--submit")
	s.Want("c", "get", "value", "#who")
	testkit.Lacks(t, policy(`{"deny": ["snapshot"]}`).OK("reload", "--look"), "Postcode")
	testkit.Contains(t, policy(`{"deny": ["select"]}`).Fails(fault.Refused, "form", "#who", "Ann", "#land", "Chile").Error, "not set: #land")

	a := startAPI(t, policy(`{"deny": ["eval"]}`).WithTab(engine.DefaultTab))
	step := func(name string, args body) body { return body{"command": name, "args": args} }
	fill, path := step("fill", body{"target": "#who", "text": "Bo"}), "/v1/batch"
	a.try(path, body{"steps": []body{fill, step("click", body{"ref": "e1"})}}).is(400, "nothing was run", "step 2")
	a.try(path, body{"steps": []body{fill, step("confirm", body{"id": "c_1"})}}).has("code", "unknown_command")
	s.Want("Ann", "get", "value", "#who")
	a.try(path, body{"steps": []body{fill, step("eval", body{"script": "who.value = 'Cy'"}), step("fill", body{"target": "#who", "text": "Di"})}}).
		has("code", "refused", "acted", "true", "data.steps.0.data.outcome", "confirmed", "data.steps.1.success", "false")
	a.post(path, body{"steps": []body{step("get value", body{"target": "#who"}), step("tab new", nil), step("get url", nil)}}).
		has("data.steps.0.text", "Bo", "data.steps.2.text", "about:blank")
}
