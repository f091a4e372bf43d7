package e2e

import (
	"io"
	"net/http"
	"testing"

	"github.com/coder/websocket"
)

type handlers = map[string]http.HandlerFunc

// answerFrames answers "book" and ignores the rest.
func answerFrames(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	for err == nil {
		var frame []byte
		if _, frame, err = conn.Read(r.Context()); string(frame) == "book" {
			err = conn.Write(r.Context(), websocket.MessageText, []byte("Booked seat 12"))
		}
	}
}

func neverEnds(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"rows":[`) // the page may have gone
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func refuses(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }

func TestNoChangeNeedsProof(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "the pressed look is no change", html: `<style>.down{color:red}</style>
			<button onpointerdown="className = 'down'" onpointerup="className = ''">Idle</button>`, script: `
			$ click button
			+ no change`},
		{name: "changes without a line", html: `<style>.lit{background:gold}</style><p id=lamp>Lamp</p><p id=boat style="position:relative">Boat</p>
			<div id=pane style="height:40px;overflow:auto"><p style="height:400px">Log</p></div>
			<button id=light onclick="lamp.className = 'lit'">Light</button><button id=row onclick="boat.style.left = '80px'">Row</button>
			<button id=mark onclick="getSelection().selectAllChildren(lamp)">Mark</button><button id=down onclick="pane.scrollTop = 200">Down</button>`, script: `
			$ click #light
			+ restyled:
			- no change
			$ click #row
			+ moved:
			$ click #down
			+ scrolled:
			$ click #mark
			+ selected text: "Lamp"`},
		{name: "a canvas", html: `<canvas id=chart aria-label=Chart></canvas><p><button id=idle>Idle</button>
			<button id=draw onclick="chart.getContext('2d').fillRect(9, 9, 40, 40)">Draw</button>`, script: `
			$ click #idle
			+ no change
			$ click #draw
			+ picture changed: canvas "Chart"`},
		{name: "what only the pointer reveals", html: `<style>button{opacity:0} p:hover button{opacity:1}</style><p style="margin-top:90px"><b>Crate</b> <button>Edit</button></p>`, script: `
			$ hover b
			+ shown: button "Edit"`},
		{name: "a checkbox that shows only under the pointer", html: `<h1>Crates</h1><style>input{opacity:0} p:hover input{opacity:1}</style><p style="margin-top:90px"><input type=checkbox aria-label=Pick> Crate</p>`, script: `
			$ hover input
			+ shown: checkbox "Pick"
			$ hover h1
			+ faded: checkbox "Pick"`},
		{name: "the active descendant", html: `<ul role=listbox tabindex=0 aria-label=Port aria-activedescendant=a onkeydown="setAttribute('aria-activedescendant', 'b')">
			<li id=a role=option>Oslo<li id=b role=option>Bodø</ul>`, script: `
			$ focus ul
			$ press ArrowDown
			~ option "Bodø".*\[active\]`},
		{name: "the pointer leaves a row of a large page", html: `<style>.row a{display:inline-block;width:0;overflow:hidden} .row:hover a{width:60px}</style>
			<div><p class=row><b id=first>First</b> <a href=#one>Copy</a></p></div><main id=rows></main><div><button>Last</button></div>
			<script>rows.innerHTML = '<p><b>Row</b> <i>of goods</i></p>'.repeat(300)</script>`, script: `
			$ hover #first
			+ link "Copy"
			$ hover button
			+ gone: link "Copy"`},
		{name: "CSS alone shows something far away on a large page", html: `<style>aside{display:none} body:has(:checked) aside{display:block}</style>
			<p><label><input type=radio> Gift</label></p><main id=rows></main><aside>Wrapping costs €2</aside>
			<script>rows.innerHTML = '<p><b>Row</b> <i>of goods</i></p>'.repeat(2500)</script>`, script: `
			$ click label
			+ Wrapping costs €2`},
		{name: "a hidden slider that its grip gives the keys", html: `<label style="display:block;width:30px;height:30px;background:gray">
			<input type=range aria-label=Width style="position:absolute;width:0;height:0;opacity:0;pointer-events:none"></label>`, script: `
			$ click input
			+ focus: slider "Width"`},
		{name: "a row that a list moved while it loaded", html: `<ul id=tabs><li id=help hidden><a href=#help>Help</a></ul><button onclick="help.hidden = false">Show</button>
			<script>async function load() { for (let i = 0; i < 6; i++) await new Promise((done) => setTimeout(() => done(tabs.append(help)), 20)); window.rested = performance.now() }</script>`, script: `
			$ snapshot -i
			$ eval 'load()'
			$ wait --fn 'performance.now() - window.rested > 1500'
			$ click button
			+ new: link "Help"`},
	})
}

func TestWorkIsOverOnlyWhenSeenToEnd(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "a socket", handlers: handlers{"/live": answerFrames}, html: `<p id=out></p>
			<button id=book onclick="live.send('book')">Book</button><button id=log onclick="live.send('log')">Log</button>
			<script>const live = new WebSocket('/live'); live.onopen = () => note('open'); live.onmessage = ({data}) => out.append(data)</script>`, script: `
			saw open
			$ click #book
			+ Booked seat 12
			$ click #log
			+ sent on a WebSocket
			+ pending: an answer on the WebSocket
			- no change`},
		{name: "a body that has not ended", handlers: handlers{"/rows": neverEnds}, html: `<button onclick="fetch('/rows').then((r) => r.json())">Load</button>`, script: `
			$ click button
			+ pending: GET /rows → 200, and its body is still coming
			- no change`},
		{name: "a worker's request", handlers: handlers{"/save": refuses, "/worker.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, `onmessage = () => fetch('/save', {method: 'PUT'}); postMessage('up')`)
		}}, html: `<button onclick="helper.postMessage(1)">Save</button><script>const helper = new Worker('/worker.js'); helper.onmessage = () => note('up')</script>`, script: `
			saw up
			$ click button
			+ PUT /save → 503`},
		{name: "a write that looks like a poll", pages: map[string]string{"/orders/1": ""}, handlers: handlers{"/orders/2": refuses},
			html: `<button onclick="fetch('/orders/2', {method: 'POST'})">Ship</button>
			<script>let n = 0; setInterval(() => fetch('/orders/1', {method: 'POST'}).then(() => note('poll ' + ++n)), 100)</script>`, script: `
			saw poll 5
			$ click button
			+ POST /orders/2 → 503
			- background`},
		{name: "a message after a page load", pages: map[string]string{"/login": `<div class="flash-error">Wrong password</div><input aria-label=Password aria-invalid=true>`},
			html: `<form action=/login><button>Sign in</button></form>`, script: `
			$ click button
			+ Wrong password
			+ invalid: textbox "Password"`},
		{name: "an empty shell", pages: map[string]string{"/shell": `<div id=root></div><script>void 0</script>`}, html: `<p>Start</p>`, script: `
			$ open {{URL}}/shell
			+ still an empty shell`},
		{name: "a timer that has once come late is waited for", html: `<input aria-label=Title oninput="clearTimeout(window.due); due = setTimeout(() => out.innerText = 'Kept ' + value, 700)"><p id=out></p>`, script: `
			$ fill input one
			$ wait --text 'Kept one'
			$ fill input two
			+ Kept two`},
		{name: "a site whose form has once saved itself is waited for on its other pages", pages: map[string]string{"/other": savesItself, "/draft": ""}, html: savesItself, script: `
			$ fill '#title' one
			$ wait --text 'Kept one'
			$ open {{URL}}/other
			$ check '#public'
			+ POST /draft → 200`},
		{name: "a tooltip that comes after another has gone", html: `<button onmouseenter="old.hidden = true; setTimeout(() => tip.hidden = false, 400)">?</button>
			<p id=old>Opens the menu</p><p id=tip hidden>Opens the help</p>`, script: `
			$ hover button
			+ Opens the help`},
		{name: "a page that leaves while the report is made", pages: map[string]string{"/next": "<p>Next"}, handlers: handlers{"/save": refuses,
			"/file": func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Disposition", "attachment; filename=tides.bin")
				_, _ = w.Write(make([]byte, 4096))
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
			}},
			html: `<a href=/file download onclick="fetch('/save', {method: 'POST'}); setTimeout(() => location = '/next', 600)">Export</a>`, script: `
			$ click a
			+ POST /save → 503
			+ tides.bin`},
		{name: "a picker that a timer opens on focus", html: `<input aria-label=Day onfocus="setTimeout(() => days.hidden = false, 100)"><p id=days hidden><button>Today</button></p>`, script: `
			$ focus input
			+ button "Today"`},
		{name: "a name that always trails off is no sign of work", html: `<button aria-expanded=false onclick="this.ariaExpanded = true">More…</button>`, script: `
			$ click button
			- pending`},
		{name: "a slow tooltip", html: `<button onmouseenter="setTimeout(() => tip.hidden = false, 700)">?</button><p id=tip hidden>Opens the help</p>`, script: `
			$ hover button
			+ Opens the help`},
		{name: "a slow tooltip whose timer is set as the pointer leaves the last element, as React does",
			html: `<h1 onpointerout="setTimeout(() => tip.hidden = false, 700)">Cargo</h1><button>?</button><p id=tip hidden>Opens the help</p>`, script: `
			$ hover h1
			$ hover button
			+ Opens the help`},
		{name: "a menu that goes a moment after its button says so", html: `<button aria-expanded=true>Reports</button><a id=menu href=/a>Locked pages</a><input aria-label=Search
			onfocus="document.querySelector('button').ariaExpanded = false; requestAnimationFrame(() => setTimeout(() => menu.remove(), 150))">`, script: `
			$ click input
			+ gone: link "Locked pages"`},
		{name: "a radio button's timer", html: `<form onchange="setTimeout(() => out.innerText = 'No entries', 200)"><label><input type=radio name=r checked>All</label>
			<label><input type=radio name=r id=none>None</label></form><p id=out></p>`, script: `
			$ check #none
			+ No entries`},
		{name: "what has blinked and stopped is no ticker", html: `<p id=mark>Flow</p><button onclick="blink(3)">Find</button>
			<script>let shade = 0; function blink(n, then) { setTimeout(() => { mark.style.color = n % 2 ? 'red' : 'rgb(0,0,' + ++shade + ')'; n ? blink(n - 1, then) : then?.() }, 30) }</script>`, script: `
			$ snapshot -i
			$ eval 'window.began = performance.now(); blink(8, () => window.rested = performance.now())'
			$ wait --fn 'performance.now() - window.rested > 1000 + 3 * (window.rested - window.began)'
			$ click button
			- no change`},
		{name: "a class that blinks from the action on", html: `<p id=mark>Flow</p><button onclick="setInterval(() => mark.classList.toggle('lit'), 50)">Find</button>`, script: `
			$ snapshot -i
			$ eval 'window.seen = performance.now()'
			$ wait --fn 'performance.now() - window.seen > 600'
			$ click button
			+ restyled:`},
		{name: "a pane that has loaded in parts is no ticker", html: `<div id=pane><button role=tab aria-selected=false onclick="requestAnimationFrame(() => this.ariaSelected = true)">Notes</button></div>
			<script>function load(n) { pane.append('.'); n ? setTimeout(load, 20, n - 1) : window.rested = performance.now() }</script>`, script: `
			$ snapshot -i
			$ eval 'window.began = performance.now(); load(6)'
			$ wait --fn 'performance.now() - window.rested > 1000 + 3 * (window.rested - window.began)'
			$ click button
			~ changed: tab "Notes" .*\[selected\]`},
		{name: "a debounced check behind a count of letters", html: `<input aria-label=Handle oninput="count.innerText = value + ' is short'; setTimeout(() => out.innerText = 'Taken', 200)"><p id=count></p><p id=out></p>`, script: `
			$ fill input ann
			+ Taken`},
		{name: "a live region that is made first and filled later", html: `<p id=list hidden>Oslo</p><button onclick="list.hidden = false;
			const region = document.body.appendChild(document.createElement('div')); region.ariaLive = 'polite'; setTimeout(() => region.innerText = 'One port', 150)">Ports</button>`, script: `
			$ click button
			+ One port`},
		{name: "work that has ended is not pending", html: `<input id=crates type=number value=1 aria-label=Crates><p id=out></p>
			<button id=less onclick="crates.value--; disabled = true">Less</button><button id=save onclick="out.innerText = 'Saving completed'">Save</button>`, script: `
			$ click '#less'
			+ spinbutton "Crates"
			- pending
			$ click '#save'
			+ Saving completed
			- pending`},
		{name: "a slow filter that only its label calls one", html: `<label>Filter <input oninput="setTimeout(() => bob.remove(), 600)"></label><p>Ann</p><p id=bob>Bob</p>`, script: `
			$ fill input Ann
			+ gone: text: Bob`},
		{name: "a nameless control that has gone", html: `<div id=x class=icon-star style="cursor:pointer;width:20px;height:20px"></div><button onclick="x.remove()">Clear</button>`, script: `
			$ click button
			+ gone: generic (icon: star)`},
		{name: "debounced suggestions", html: `<input role=combobox aria-label=Town oninput="setTimeout(() => hints.innerHTML = '<li role=option>Tromsø', 250)"><ul id=hints role=listbox></ul>`, script: `
			$ fill input tro
			+ option "Tromsø"`},
	})
}

// savesItself looks for edits at intervals, so that no input sets a timer.
const savesItself = `<form method=post><input id=title name=title aria-label=Title><input id=public name=public type=checkbox aria-label=Public></form><p id=out></p><script>
	const held = () => String(new URLSearchParams(new FormData(document.forms[0]))); let saved = held()
	setInterval(() => { if (saved !== (saved = held())) setTimeout(() => fetch('/draft', {method: 'POST'}).then(() => out.innerText = 'Kept ' + title.value), 900) }, 100)</script>`
