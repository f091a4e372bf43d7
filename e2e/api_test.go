package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

func TestRoutes(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	for name, test := range map[string]func(*testing.T, api){
		"recon": testRecon, "read": testRead, "fill": testFill, "submit": testSubmit, "click": testClick, "hover": testHover,
		"type": testType, "scroll": testScroll, "dismiss": testDismiss, "navigate": testNavigate, "eval": testEval,
		"dispatch": testDispatch, "captcha": testCaptcha, "screenshot": testScreenshot, "wait-for": testWaitFor,
		"extract": testExtract, "tabs": testTabs, "bad input": testBadInput, "v1": testV1, "reference": testReference,
	} {
		a.sub(t, name, test)
	}
}

func testRecon(t *testing.T, a api) {
	site := a.Open(`<h1>Sign in</h1><form action=/in><input name=action pattern="[a-z]+" maxlength=9 placeholder=User>
		<input type=password name=pw value=hunter2></form><a href=/help>Help</a>
		<div style="height:2000px"></div><button id=far>Far</button><p style="height:0;overflow:hidden">Clipped</p>
		<div role=dialog id=ask style="position:fixed;bottom:0;width:300px">Stay? <button>Yes</button></div>`)
	full := a.post("/recon", body{}).has("forms.0.action", site.URL+"/in", "forms.0.fields.0.pattern", "[a-z]+", "forms.0.fields.0.maxLength", 9,
		"overlays.0.selector", "#ask", "totalElements", 5, "elements.4.selector", "#far", "headings.0.text", "Sign in")
	testkit.Lacks(t, full.raw, "hunter2", "Clipped")
	testkit.Contains(t, a.OK("snapshot", "-i"), `button "Far" [ref=`+full.at("elements.4.ref")+"]")
	a.post("/recon", body{"mode": "slim"}).has("mode", "slim", "elements.0.text", "Yes", "elements.1.text", "User", "elements.3.text", "Help", "headings", "null")

	a.Eval(`document.body.innerHTML = '<nav>' + Array.from({length: 151}, (_, i) => '<a href=/' + i + '>Link</a>').join(' '), 0`)
	a.post("/recon", body{}).has("truncated", `["elements","navigation"]`, "navigation.49.text", "Link", "navigation.50", "null", "forms", "[]")

	once := a.post("/recon", body{"url": site.URL}).has("totalElements", 5)
	a.try("/focus", body{"tab": once.at("tabId")}).is(http.StatusNotFound)
	a.try("/recon", body{"url": "javascript:1"}).is(http.StatusBadRequest, "Blocked")
}

func testRead(t *testing.T, a api) {
	a.Open(`<nav>Menu</nav><h2>Tides</h2><p>Low <span hidden>not</span><a href=#>water</a>.<ul><li><p>One<ul><li>Two</ul></ul>
		<table><tr><th>Port<th>High<tr><td><td>6:10</table><div id=host></div><p role=status>Saved</p><footer>Legal</footer>
		<script>host.attachShadow({mode: 'closed'}).innerHTML = '<p>Shadowed</p>'</script>`)
	page := a.post("/read", body{}).has("sections.0.level", 2, "sections.1.text", "Low water.", "sections.2", `{"text":"One","type":"li"}`,
		"sections.3.text", "Two", "sections.4.rows", `[["Port","High"],["","6:10"]]`, "sections.5.text", "Shadowed", "notifications", `["Saved"]`)
	testkit.Lacks(t, page.raw, "Menu", "Legal")
	a.post("/read", body{"selector": "th"}).has("tag", "TH", "text", "Port")
	a.post("/read", body{"selector": "#none"}).has("error", "not found", "code", "not_found")
	a.Eval(`document.body.innerHTML = '<p>' + '😀'.repeat(3000), 0`)
	testkit.Lacks(t, a.post("/read", body{}).has("truncated", `["plainText"]`).raw, `\ud83d`)
}

func fields(pairs ...string) (list []body) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, body{"selector": pairs[i], "value": pairs[i+1]})
	}
	return list
}

func testFill(t *testing.T, a api) {
	site := a.Open(`<input id=a value=old onkeydown="note('key ' + event.key + event.isTrusted)"><select id=b><option>S<option value=l>Large</select>
		<input id=c type=checkbox><input id=d type=date><input id=e oninput="value = value.toUpperCase()"><input id=f type=password oninput="value = value.slice(0, 2)">`)
	reply := a.post("/fill", body{"fields": fields("#a", "x", "#b", "Large", "#c", "true", "#d", "soon", "#e", "ab", "#f", "hunter2", "#c", "maybe")}).
		has("filled.0.success", true, "filled.3.success", false, "filled.4.error", `Value mismatch: expected "ab", got "AB"`,
			"filled.5.success", false, "filled.6.success", false, "submitted", false)
	site.Saw("key xtrue")
	testkit.Lacks(t, reply.raw+a.OK("log", "--json"), "hunter2")
	a.post("/eval", body{"expression": "[a.value, b.value, c.checked]"}).has("result", `["x","l",true]`)
	a.post("/fill", body{"fields": fields(reply.at("filled.0.ref"), "")}).has("filled.0.success", true)
	a.Want("", "get", "value", "#a")
}

func testSubmit(t *testing.T, a api) {
	site := a.Open(`<form onsubmit="event.preventDefault(); note('sent ' + mail.value)"><input id=mail type=email aria-label=Mail><textarea id=area></textarea>
		<button id=send>Send</button></form><input id=alone><input id=chat onkeydown="if (event.key == 'Enter') this.after('said')">`)
	for _, how := range []string{"enter", "form", "auto", "#send"} {
		refused := a.post("/fill", body{"fields": fields("#mail", "nobody"), "submit": how}).has("submitted", false)
		testkit.Contains(t, refused.at("submitError"), "Mail: ")
		a.post("/fill", body{"fields": fields("#mail", "a@b.example"), "submit": how}).has("submitted", true, "submitError", "null")
		site.Saw("sent a@b.example")
	}
	for field, submitted := range map[string]bool{"#area": false, "#alone": false, "#none": false, "#chat": true} {
		a.post("/fill", body{"fields": fields(field, "hi"), "submit": "enter"}).has("submitted", submitted)
	}
	if notes := site.Notes(); len(notes) > 0 {
		t.Errorf("the form was also sent: %q", notes)
	}
}

func testClick(t *testing.T, a api) {
	site := a.Open(`<button onclick="note('first')">Save all</button><button onclick="note('second'); this.after('Done')">Save</button><button disabled>Off</button>
		<button id=ask onclick="note('answer ' + confirm('Sure?'))">Ask</button><a href=/next target=_blank>Next</a>
		<iframe srcdoc="<button onclick=&quot;parent.note('inner')&quot;>Inside</button>"></iframe>`)
	site.Page("/next", "<title>Next</title>")
	saved := a.post("/click", body{"text": "SAVE"}).has("clicked", "BUTTON: Save")
	testkit.Contains(t, saved.at("effect"), "Done")
	a.post("/click", body{"selector": "button"})
	a.post("/click", body{"selector": "@" + saved.at("ref")})
	a.post("/click", body{"text": "inside"})
	a.post("/click", body{"selector": "#ask"}).has("effect.dialogs.0.message", "Sure?")
	site.Saw("second", "first", "second", "inner", "answer false")
	a.post("/click", body{"text": "Off"}).has("success", false, "error", "Element is disabled", "code", "disabled")
	a.post("/click", body{"text": "Absent"}).has("success", false, "error", "Element not found")
	a.post("/click", body{"text": "Next"}).has("navigated", site.URL+"/next", "effect.newTabs", "null")
	a.Want("Next", "get", "title")
}

func testHover(_ *testing.T, a api) {
	site := a.Open(`<body style="margin:0"><div style="height:40px" onmouseenter="note('bar')">Bar</div><button onmouseenter="note('menu'); this.after('Open')">Menu</button>`)
	a.post("/hover", body{"text": "Menu"}).has("hovered", "BUTTON: Menu")
	a.post("/hover", body{"x": 0, "y": 5}).has("hovered", "DIV: Bar", "x", 0)
	site.Saw("menu", "bar")
	a.post("/hover", body{"x": 9000, "y": 5}).has("success", false)
}

func testType(t *testing.T, a api) {
	a.Open(`<input id=a value=1><input id=b type=password>`)
	a.OK("type", "#a", "2")
	a.post("/type", body{"keys": "3😀", "submit": "tab"}).has("typed", 3, "submitted", true)
	a.post("/type", body{"keys": "hunter3"})
	a.post("/eval", body{"expression": "[a.value, b.value.length]"}).has("result", `["123😀",7]`)
	testkit.Lacks(t, a.OK("log", "--json"), "hunter3")
}

func testScroll(t *testing.T, a api) {
	a.Open(`<body style="margin:0"><div id=pane style="height:100vh;overflow:auto"><p style="height:2000px;margin:0">Top</p><p style="margin:0">The <a href=#>end</a></div>`)
	a.post("/scroll", body{"amount": 100}).has("scrollY", 100, "atBottom", false)
	a.post("/scroll", body{"amount": 9000}).has("atBottom", true, "contentPreview", "The end")
	a.post("/scroll", body{"amount": 9000, "direction": "up"}).has("scrollY", 0, "contentPreview", "Top")
}

func testDismiss(_ *testing.T, a api) {
	site := a.Open(`<h1>News</h1><div style="position:fixed;bottom:0;width:100%">Cookies? <button>Accept all</button>
		<button onclick="note('refused'); if (window.willing) parentNode.remove(); willing = true">Alle ablehnen</button></div>`)
	a.post("/dismiss", body{}).has("count", 0, "code", "not_applied")
	a.post("/dismiss", body{}).has("count", 1, "dismissed.0.text", "alle ablehnen")
	site.Saw("refused", "refused")
}

func testNavigate(t *testing.T, a api) {
	site := a.Open(`<title>First</title>`)
	site.Page("/late", `<script>setTimeout(() => document.title = 'Late', 50)</script>`)
	a.post("/navigate", body{"url": site.URL + "/absent"}).has("status", 404)
	a.post("/navigate", body{"back": true}).has("title", "First")
	a.post("/navigate", body{"url": site.URL + "/late", "waitMs": 1000}).has("title", "Late")
	a.post("/navigate", body{"forward": true}).has("success", false, "url", site.URL+"/late")
	a.try("/navigate", body{"url": fmt.Sprintf("http://127.0.0.1:%d/", ports.Free(t))}).is(http.StatusBadGateway, "navigation_failed")
}

func testEval(t *testing.T, a api) {
	site := a.Open(`<script>const own = {n: 1}</script>`)
	a.post("/eval", body{"expression": "await Promise.resolve(own)"}).has("result.n", 1)
	a.post("/eval", body{"expression": "own.a.b"}).has("result", "null", "code", "script_error")
	a.post("/eval", body{"expression": "prompt('Name?')"}).has("result", "null", "effect.dialogs.0.message", "Name?")

	// A dialog that opens between two requests must not wedge the tab.
	a.Eval(`setTimeout(() => note('later ' + confirm('Leave?')), 50)`)
	testkit.Eventually(t, "the dialog is open", func() bool { return strings.Contains(a.OK("dialog", "status"), "Leave?") })
	a.post("/eval", body{"expression": "1 + 1"}).has("result", 2, "notes.0", "dismissed an open confirm: Leave?")
	site.Saw("later false")
}

func testDispatch(_ *testing.T, a api) {
	site := a.Open(`<form role=search hidden onsubmit="note('submit ' + event.isTrusted)"><i></i></form>
		<script>addEventListener('ping', e => note('ping ' + e.detail[0])); document.forms[0].__reactProps$1 = {onSubmit() {}}</script>`)
	a.post("/dispatch", body{"selector": "form", "event": "submit"}).has("dispatched", "submit on FORM[role=search]")
	a.post("/dispatch", body{"selector": "i", "event": "ping", "detail": []string{"'</script>"}})
	site.Saw("submit false", "ping '</script>")
	a.post("/dispatch", body{"selector": "i", "reactDebug": true}).has("reactHandlers.0.handlers", `["onSubmit"]`)
	a.post("/dispatch", body{"selector": "i", "event": "click", "eventInit": body{"view": 1}}).has("success", false, "code", "script_error")
}

func testCaptcha(_ *testing.T, a api) {
	site := testkit.Serve(a.T, testkit.Pages{
		"/":                `<iframe id=gate src="{{OTHER}}/funcaptcha/gate"></iframe><iframe hidden src="{{OTHER}}/captcha"></iframe>`,
		"/funcaptcha/gate": `<iframe src="{{URL}}/game"></iframe>`,
		"/game":            `<p>Turn the boat</p><button aria-label="Navigate to next image" onclick="note('next'); this.before('2')"></button><button>Submit</button>`,
	})
	a.OK("open", site.URL)
	a.post("/captcha", body{"action": "detect"}).has("captchas.0.type", "arkose", "captchas.0.id", "gate", "captchas.1.type", "unknown-captcha", "captchas.1.visible", false)
	a.post("/captcha", body{"action": "read"}).has("found", true, "instructions", "Turn the boat", "buttons", `["Navigate to next image","Submit"]`)
	a.post("/captcha", body{"action": "right", "tab": nil}).has("clicked", true)
	site.Saw("next")
	a.post("/captcha", body{"action": "audio"}).has("found", true, "clicked", false)
}

func testScreenshot(t *testing.T, a api) {
	a.Open(`<div style="width:120px;height:60px;background:teal"></div><div>Second</div>`)
	crop := a.post("/screenshot", body{"selector": "div", "fullPage": true, "format": "jpeg"}).has("width", 120, "height", 60, "mimeType", "image/jpeg")
	testkit.Contains(t, crop.at("data")[:4], "/9j/")
	a.post("/screenshot", body{}).has("format", "png", "width", 1280)
	a.try("/screenshot", body{"quality": 101}).is(http.StatusBadRequest, "quality")
}

func testWaitFor(_ *testing.T, a api) {
	site := a.Open(`<a href=/done>Go</a>`)
	site.Page("/done", `<h1>Arrived</h1>`)
	waited := make(chan answer)
	conditions := map[string]string{"selector": "h1", "text": "Arrived", "url": "/done", "expression": "document.querySelector('h1').id === ''"}
	for condition, value := range conditions {
		a.post("/wait-for", body{condition: value, "timeout": 0}).has("success", false, "code", "timeout")
		go func() { waited <- a.try("/wait-for", body{condition: value, "timeout": 60000}) }()
	}
	a.post("/click", body{"text": "Go"}) // the waits must not keep the tab from this
	for range conditions {
		(<-waited).has("success", true)
	}
}

func testExtract(t *testing.T, a api) {
	a.Open(`<ul><li><b>Rope</b> <a href=/rope>more</a><li><b>Oar</b></ul><input type=password value=hunter2><button>Buy</button>
		<iframe srcdoc="<p><i>1</i><p><i>2</i>"></iframe>`)
	button := testkit.Ref(t, a.OK("snapshot", "-i"), "button", "Buy")
	a.post("/extract", body{"root": "li", "multiple": true, "schema": body{"a=b": "b", "u": "u", "all": button}}).
		has("count", 2, "data.1", `{"a=b":"Oar","all":"Buy","u":null}`)
	a.post("/extract", body{"root": "iframe >> p", "multiple": true, "schema": body{"n": "i"}}).has("data", `[{"n":"1"},{"n":"2"}]`)
	testkit.Lacks(t, a.post("/extract", body{"schema": body{"n": "iframe >> i", "pw": "input"}}).has("data.n", 1).raw, "hunter2")
	a.post("/extract", body{"root": "#none", "schema": body{"n": "i"}}).has("success", false)
	a.try("/extract", body{"root": "li", "schema": body{"n": ":nope"}}).is(http.StatusBadRequest, "bad_selector")
}

func testTabs(_ *testing.T, a api) {
	site := testkit.Serve(a.T, testkit.Pages{"/": `<title>Harbour Office</title><iframe src="{{OTHER}}/card"></iframe>`, "/card": `<input id=number>`})
	a.OK("open", site.URL)
	id := a.post("/focus", body{"tab": "harbour OFF"}).at("id")
	a.send(http.MethodGet, "/tabs", "").has("tabs.0.id", id, "tabs.0.name", a.Tab, "tabs.0.index", 0)
	a.send(http.MethodGet, "/health", "").has("status", "ok", "cdpConnected", true)
	for _, tab := range []any{0, "0", id, site.URL} {
		a.post("/eval", body{"tab": tab, "expression": "document.title"}).has("result", "Harbour Office")
	}
	frame := strings.TrimPrefix(site.Other, "http://")
	a.post("/fill", body{"tab": frame, "fields": fields("#number", "4242")}).has("filled.0.success", true)
	a.post("/eval", body{"tab": frame, "expression": "number.value"}).has("result", 4242)

	// The id is in the list that the server saw last.
	a.OK("tab", "new")
	a.OK("tab", "close", id)
	for path, rest := range map[string]body{
		"/recon": {}, "/read": {}, "/dismiss": {}, "/screenshot": {}, "/scroll": {}, "/eval": {"expression": "1"},
		"/click": {"text": "a"}, "/hover": {"text": "a"}, "/type": {"keys": "a"}, "/fill": {"fields": fields("a", "b")},
		"/dispatch": {"selector": "a", "event": "click"}, "/extract": {"schema": body{"a": "a"}}, "/captcha": {"action": "detect"},
	} {
		rest["tab"] = id
		a.try(path, rest).is(http.StatusNotFound, "Tab not found: "+id, "GET /tabs")
	}
}

func testBadInput(_ *testing.T, a api) {
	a.Open("Ready")
	for _, bad := range []struct {
		path, body string
		status     int
		names      string
	}{
		{"/read", `{"tab":`, 400, "Invalid JSON"},
		{"/read", `["0"]`, 400, "Invalid JSON"},
		{"/read", `{"tab":true}`, 400, `\"tab\" must be a string or integer`},
		{"/read", `{"tab":""}`, 400, `Provide \"tab\"`},
		{"/read", `{"tab":"nowhere at all"}`, 404, "Tab not found: nowhere at all"},
		{"/scroll", `{"tab":"0","amount":"far"}`, 400, `\"amount\" must be a number`},
		{"/scroll", `{"tab":"0","direction":"left"}`, 400, `\"direction\" must be one of down, up`},
		{"/fill", `{"tab":"0","fields":[{"selector":"a","value":1}]}`, 400, `\"fields\" must be an array`},
		{"/fill", `{"tab":"0","fields":[{"selector":"a"}]}`, 400, `\"fields\"[0]`},
		{"/extract", `{"tab":"0","schema":{"price":null}}`, 400, `\"schema\" must be`},
		{"/click", `{"tab":"0","text":"a","waitAfter":-1}`, 400, "waitAfter"},
		{"/eval", strings.Repeat(" ", 8<<20+1), 413, "8 MB"},
		{"/v1/eval", strings.Repeat(" ", 8<<20+1), 413, "8 MB"},
		{"/v1/click", `{`, 400, "Invalid JSON"},
		{"/v1/click", `{"target":7}`, 400, "target"},
		{"/v1/set/headers", `{"headers":{"X-Team":null}}`, 400, "headers"},
		{"/v1/select", `{"target":"a","values":["S",null]}`, 400, "values"},
		{"/v1/click", `{"target":"a","buton":"left"}`, 400, "buton"},
		{"/v1/get/url?tab=x", ``, 400, `\"tab\"`},
		{"/v1/kill", ``, 404, "Unknown command"},
		{"/v1/face-start", ``, 404, "Unknown command"},
		{"/tabs", ``, 404, "Endpoints"},
	} {
		a.send(http.MethodPost, bad.path, bad.body).is(bad.status, bad.names)
	}
	saved := "\ufeff{\r\n\"tab\": \"" + a.Tab + "\",\r\n\"expression\": \"7\"}\r\n"
	a.send(http.MethodPost, "/eval", saved, "Content-Type", "application/x-www-form-urlencoded").has("result", 7)
}

func testV1(t *testing.T, a api) {
	site := testkit.Serve(t, testkit.Pages{"/": `<button onclick="this.after('Paid')">Pay</button>`})
	a.post("/v1/open", body{"url": site.URL}).has("data.status", 200)
	ref := testkit.Ref(t, a.post("/v1/snapshot", body{"interactive": true}).at("text"), "button", "Pay")
	testkit.Contains(t, a.post("/v1/click", body{"target": ref}).at("data.effect.added"), "Paid")
	a.post("/v1/get/text", body{"target": ref}).has("success", true, "data.text", "Pay", "text", "Pay")
	a.send(http.MethodPost, "/v1/click?timeout=1&tabname="+a.Tab, `{"target":"#none"}`).is(http.StatusUnprocessableEntity).has("code", "not_found")
	a.send(http.MethodGet, "/v1/reload", "").is(http.StatusMethodNotAllowed)
	a.Want(site.URL+"/", "get", "url")
}

func testReference(t *testing.T, a api) {
	a.send(http.MethodGet, "/openapi.json", "").has("openapi", "3.1.0",
		"paths./v1/click.post.requestBody.content.application/json.schema.required", `["target"]`, "paths./v1/kill", "null")
	a.OK("open", a.url+"/docs")
	testkit.Contains(t, a.OK("read"), "/v1/get/text", "/wait-for", "stale_ref")
	if fetched := a.Eval("performance.getEntriesByType('resource').length"); fetched != "0" {
		t.Errorf("the page fetched %s more files", fetched)
	}
}
