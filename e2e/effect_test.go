package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestEffects(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "a failed request, an alert and an invalid field", html: `<input id=p aria-label=Postcode><button onclick="fetch('/api/missing?token=s3cret', {method: 'POST'}).then(() => { p.ariaInvalid = true; document.body.insertAdjacentHTML('beforeend', '<p role=alert>We do not ship there</p>') })">Save</button>`, script: `
			$ click button
			+ POST /api/missing → 404
			+ new: alert: We do not ship there
			~ changed: textbox "Postcode" .*\[invalid\]
			- s3cret`},
		{name: "the browser's own validation", html: `<form><input aria-label=Email required><button>Join</button></form>`, script: `
			$ click button
			+ [invalid]
			+ Please fill out this field`},
		{name: "a broken handler", html: `<button onclick="missing()">Go</button>`, script: `
			$ click button
			+ page error: ReferenceError: missing is not defined
			+ no change within 400 ms`},
		{name: "a page that never goes quiet", html: `<p>Time <b id=c>0</b></p><ul id=f></ul><button id=idle>Idle</button><button id=late onclick="setTimeout(() => { o.innerText = 'Done' }, 200)">Late</button><p id=o></p>
			<script>let n = 0; setInterval(() => { c.innerText = ++n; f.innerHTML = '<li>' + Math.random().toString(36); fetch('/start?' + n) }, 40)</script>`, script: `
			$ snapshot -i
			$ eval 'window.from = n'
			$ wait --fn 'n > from + 5'
			$ click '#idle'
			~ Idle.*\n(  earlier, changed: button.*\n)*  no change within 400 ms\n$
			$ click '#late'
			~ Late.*\n  new: paragraph: Done|Late.*\n  new: text: Done\n$`},
		{name: "a running counter does not hide the record beside it", html: `<p><span id=o>Order 41</span> waits <b id=c>0 s</b></p><button>Serve</button>
			<script>let n = 0; setInterval(() => { c.innerText = ++n + ' s' }, 40)</script>`, script: `
			$ snapshot -i
			$ eval 'window.from = n'
			$ wait --fn 'n > from + 8'
			$ snapshot -i
			~ ref=(?P<serve>e\d+)
			$ eval 'window.from = n'
			$ wait --fn 'n > from + 2'
			$ hover @{serve}
			$ eval 'o.innerText = "Order 42"'
			$! hover @{serve}
			+ stale`},
		{name: "a toast that came and went", html: `<button>Idle</button><script>function toast() { const t = document.createElement('div'); t.className = 'toast'; t.innerText = 'Upload failed'; document.body.append(t); setTimeout(() => { t.remove(); window.over = true }, 500) }</script>`, script: `
			$ snapshot -i
			$ eval 'toast()'
			$ wait --fn window.over
			$ snapshot -i
			+ came and went: Upload failed
			$ snapshot -i
			- Upload failed`},
		{name: "text and cells that came late and that -i leaves out", html: `<p id=count></p><table id=log><tr><th>Action<th>Date</table>`, script: `
			$ snapshot -i
			$ eval 'count.innerText = "One entry"; log.insertRow().innerHTML = "<td>Unpublished<td><button>Today</button>"; 1'
			$ snapshot -i
			+ earlier, new: text: One entry
			+ earlier, new: cell "Unpublished"`},
		{name: "loading is waited for", html: `<button onclick="o.innerText = 'Loading…'; setTimeout(() => { o.innerText = 'Three results' }, 500)">Go</button><p id=o></p>`, script: `
			$ click button
			+ Three results
			- new: text: Loading`},
		{name: "a large change is bounded", html: `<button onclick="o.innerHTML = '<p role=alert>Look</p>'.padStart(20019, '<a href=#>Link</a> ')">Go</button><div id=o></div>`, script: `
			$ click button
			+ alert: Look
			+ more new lines
			~ ^(?s:.{0,1000}.{0,500})$`},
		{name: "a change on a large page", html: strings.Repeat("<div><span>filler</span></div>", 2000) + `<style>#t + p {display:none} #t:checked + p {display:block}</style><input id=t type=checkbox><p>Gift note</p><button onclick="document.body.append('Added')">Add</button>`, script: `
			$ check '#t'
			+ Gift note
			$ click button
			+ new: text: Added
			- filler`},
		{name: "a frame answers its parent, and another appears", pages: testkit.Pages{"/f": `<script>onmessage = () => document.body.append('Card declined')</script><body>`, "/code": `<input aria-label=Code>`},
			html: `<iframe src={{OTHER}}/f></iframe><button id=a onclick="frames[0].postMessage(1, '*')">Pay</button><button id=b onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src={{OTHER}}/code></iframe>')">Verify</button>`, script: `
			$ snapshot -i
			$ click '#a'
			+ Card declined
			$ click '#b'
			+ new: textbox "Code"`},
		{name: "routes, focus and new tabs", pages: testkit.Pages{"/help": "<title>Help</title><button onclick='close()'>Done</button><script>document.querySelector('button').onclick = () => window.close()</script>"},
			html: `<button onclick="history.pushState(0, '', '/inbox')">Inbox</button><a href=/help target=_blank>Help</a>`, script: `
			$ click button
			+ address: {{URL}}/inbox
			$ press Tab
			+ focus: link "Help"
			$ press Enter
			~ new tab: (?P<help>t\d+) \S+/help
			$ tab {help}
			$ click button
			+ the tab closed itself
			$ get url
			+ /inbox
			$ click a --new-tab
			$ tab list
			~ → .*/help
			$ tab close
			$ tab new --label spare
			$ window new
			$ tab close
			$ tab close spare
			$ get url
			+ /inbox`},
		{name: "dialogs", html: `<button id=a onclick="alert('Hi'); o.innerText = 'After'">A</button><button id=p onmousedown="o.innerText = prompt('Name?')">P</button><p id=o></p>`, script: `
			$ click '#a'
			+ alert dialog "Hi": accepted
			+ After
			$ click '#p'
			+ prompt dialog "Name?" is open
			$! snapshot
			+ dialog_open
			$ dialog status
			+ Name?
			$ dialog accept Ann
			+ Ann
			$ dialog dismiss
			+ No dialog is open
			$ click '#p'
			+ dismissed`},
		{name: "waits", html: `<h1>Here</h1>`, script: `
			$ eval 'setTimeout(() => { document.querySelector("h1").hidden = true; document.body.append("Arrived"); location.hash = "done" }, 200)'
			$ wait h1 --state hidden
			$ wait --text arrived
			$ wait --url '**#done'
			$ wait --load networkidle
			$ wait 1
			$! wait --fn false --timeout 100
			+ timeout
			$! wait`},
	})
}

func TestDismiss(t *testing.T) {
	t.Parallel()
	banner := func(text string, buttons ...string) string {
		html := `<div style="position:fixed;bottom:0;left:0;right:0;background:#eee" onclick="if (event.target != this) { note(event.target.innerText); this.remove() }">` + text
		for _, label := range buttons {
			html += "<button>" + label + "</button>"
		}
		return html + "</div>"
	}
	var scenarios []scenario
	for _, words := range [][3]string{
		{"We use cookies", "Accept all", "Only necessary cookies"}, {"Wir verwenden Cookies", "Alle akzeptieren", "Alle ablehnen"},
		{"Gestion des cookies", "Tout accepter", "Continuer sans accepter"}, {"Usamos cookies", "Aceptar", "Rechazar todas"},
		{"Vi bruker informasjonskapsler", "Godta alle", "Avvis alle"}, {"クッキーを使用します", "同意する", "すべて拒否"},
		{"We use cookies", "Reject and subscribe", "Got it!"},
	} {
		scenarios = append(scenarios, scenario{name: words[2], html: "<button>Reject</button>" + banner(words[0], words[1], words[2]),
			script: fmt.Sprintf("+ cookie banner\n$ dismiss\n+ %[1]s\nsaw %[1]s", words[2])})
	}
	play(t, append(scenarios,
		scenario{name: "in a frame", html: `<h1>News</h1><div id=w style="position:fixed;inset:0"><iframe src={{OTHER}}/cmp style="width:100%;height:100%"></iframe></div><script>onmessage = () => w.remove()</script>`,
			pages: testkit.Pages{"/cmp": `<p>We need your consent</p><button>Accept</button><button onclick="parent.postMessage(1, '*')">Reject all</button>`}, script: `
			$ dismiss
			+ Pressed button "Reject all"`},
		scenario{name: "in a closed shadow root", html: "<h1>News</h1><div id=h></div><script>h.attachShadow({mode:'closed'}).innerHTML = `" + banner("Cookies?", "Decline") + "`</script>", script: `
			$ dismiss
			saw Decline`},
		scenario{name: "never outside an overlay", html: `<p>About cookies</p><button onclick="note('no')">Accept</button><header style="position:fixed;top:99px;width:100%"><a href=/c>Cookie recipes</a><button onclick="note('no')">Close</button></header>`, script: `
			$ dismiss
			+ Nothing to dismiss
			unseen no`},
		scenario{name: "a question is not answered", html: `<h1>Files</h1><dialog id=d><p>Delete all?</p><button onclick="note('no')">OK</button></dialog><script>d.showModal()</script>`, script: `
			$! dismiss
			+ nothing was pressed
			unseen no`},
		scenario{name: "a banner that stays", html: `<h1>A</h1><div style="position:fixed;bottom:0;width:100%">Cookies <button>Reject</button></div>`, script: `
			$! dismiss
			+ still there`},
	))
}

func TestAnAnswerThatThePageNeverReadsIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button onclick="fetch('/unread' + innerText.length); innerText += '!'">S</button>`)
	for path, chunked := range map[string]bool{"/unread1": false, "/unread2": true} {
		site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Content-Type", "application/json")
			if fmt.Fprint(w, `{"ok":true}`); chunked {
				testkit.Must(t, http.NewResponseController(w).Flush())
			}
		})
	}
	testkit.Lacks(t, s.OK("click", "button")+s.OK("click", "button"), "pending")
}

func TestOpenTellsWhatTheServerDid(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/hop": `<script>location.replace('/page')</script>`, "/page": `<title>Page</title><a href=/file>Get</a><a href=/drop>Drop</a>`})
	site.Handle("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	site.Handle("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
		fmt.Fprint(w, "figures")
	})
	testkit.Contains(t, s.OK("open", site.URL+"/broken"), "HTTP 500")
	testkit.Contains(t, s.Fails(fault.Navigation, "open", site.URL+"/drop").Error, "net::ERR_EMPTY_RESPONSE")
	testkit.Contains(t, s.OK("open", site.URL+"/hop"), "✓ Page", "/page")
	testkit.Contains(t, s.OK("open", site.URL+"/file"), `download: "report.txt"`)
	s.OK("download", "text=Get", "saved.txt")
	if saved, _ := os.ReadFile(s.Path("saved.txt")); string(saved) != "figures" {
		t.Errorf("saved %q", saved)
	}
	testkit.Contains(t, s.OK("click", "text=Drop"), "navigation failed", "ERR_EMPTY_RESPONSE")
}

func TestAStandingAnswerEndsWithItsSite(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t, "SKEG_ARGS=--host-resolver-rules=MAP *.co.uk 127.0.0.1")
	site := testkit.Serve(t, testkit.Pages{"/": `<button onclick="confirm('Sure?')">Go</button>`})
	at := func(host string) string { return strings.Replace(site.URL, "127.0.0.1", host, 1) }
	s.OK("open", at("shop.co.uk"))
	s.OK("dialog", "accept")
	s.OK("open", at("www.shop.co.uk"))
	testkit.Contains(t, s.OK("click", "button"), "accepted")
	s.OK("open", at("bank.co.uk"))
	testkit.Contains(t, s.OK("click", "button"), "is open")
}
