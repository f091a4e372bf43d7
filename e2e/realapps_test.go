package e2e

import (
	"net/http"
	"path/filepath"
	"testing"

	"skeg/internal/testkit"
)

// diagram has a box that follows the pointer.
const diagram = `<body style="margin:0"><div id=box style="position:absolute;left:10px;top:10px;width:60px;height:30px;cursor:move">Pump</div>
	<script>let held; box.onpointerdown = () => held = true; onpointerup = e => { held = false; note('up ' + e.x + ',' + e.y) }
	onpointermove = e => { if (held && !window.stuck) { box.style.left = e.x - 30 + 'px'; box.style.top = e.y - 15 + 'px' } }</script>`

// TestFaultsFromRealApps holds what make test-apps has shown, each cut down to a small page.
func TestFaultsFromRealApps(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "a drag to a point", html: diagram, script: `
			$ drag '#box' 400,200
			~ ^✓ Dragged generic "Pump" \[ref=e\d+\] to 400,200, on
			- not confirmed
			saw up 400,200
			$ eval 'window.stuck = true'
			$ drag '#box' 100,300
			+ sent, not confirmed
			$! drag '#box' 9000,10
			+ outside the viewport`},
		{name: "a pane that a drawing fills is not aimed at by its scroll bar", html: diagram + `
			<div id=pane style="position:absolute;left:200px;top:0;width:400px;height:200px;overflow:scroll"><svg width=900 height=900 onclick="0"></svg></div>`, script: `
			$ snapshot -i
			$ drag '#box' '#pane'
			saw up 400,100`},
		{name: "a shape is pressed on the body that bears its label", html: `<svg width=400 height=200><g style="cursor:move" transform="translate(50,50)">
			<rect width=100 height=30 fill=tan onclick="note('body')"/><text x=20 y=20 style="pointer-events:none">Valve</text>
			<circle cx=92 cy=-4 r=8 /></g></svg>`, script: `
			$ snapshot -i
			~ generic "Valve" \[ref=(?P<valve>e\d+)
			$ click @{valve}
			saw body`},
		{name: "a new control that only a listener marks", html: `<button>Wire</button><svg width=400 height=200></svg><script>
			document.querySelector('button').onclick = () => { const wire = document.createElementNS('http://www.w3.org/2000/svg', 'rect')
			wire.setAttribute('width', 80); wire.setAttribute('height', 20); wire.addEventListener('click', () => {}); document.querySelector('svg').append(wire) }</script>`, script: `
			$ snapshot -i
			$ click button
			~ new: generic \[ref=e\d+\] \[clickable\]`},
		{name: "a script's animation that has ended is not pending", html: `<button>More</button><div id=d style="height:0;overflow:hidden">Details</div><script>
			document.querySelector('button').onclick = function step() { const h = d.offsetHeight + 5; d.style.height = h + 'px'; if (h < 40) requestAnimationFrame(step) }</script>`, script: `
			$ click button
			+ Details
			- pending:`},
		{name: "a message that was there has only gone", html: `<div id=m role=alert>Want news? <button onclick="m.className = 'leaving'; m.animate({opacity: [1, 0.5]}, 300).onfinish = () => m.remove()">No</button></div>`, script: `
			$ snapshot -i
			$ click button
			+ gone: alert
			- came and went`},
		{name: "a floating list is no message", html: `<button role=combobox>Pick</button><script>const b = document.querySelector('button')
			b.onclick = () => { const pop = document.createElement('div'); pop.style = 'position:fixed;top:40px'
			pop.innerHTML = '<div role=listbox><p role=option>Dry<p role=option>Cold</div>'
			pop.onclick = e => { b.innerText = e.target.innerText; pop.remove() }; document.body.append(pop); pop.animate({opacity: [0.9, 1]}, 200) }</script>`, script: `
			$ select button Cold
			+ ✓ Selected "Cold"
			- came and went`},
		{name: "a result amid many new controls", html: `<button onclick="o.innerHTML = '<p>Total 59700</p>' + Array.from({length: 40}, (_, n) => '<button>Tool ' + n + '</button>').join('')">Run</button><div id=o></div>`, script: `
			$ click button
			+ Total 59700
			+ more new lines`},
		{name: "a result amid a status bar's counters", html: `<button id=b>Run</button><p id=o></p><footer id=f></footer><script>
			f.innerHTML = [...'abcdefghijklmnop'].map(name => '<button>Gauge ' + name + ' reads <b>100</b></button>').join('')
			b.onclick = () => { o.innerText = 'KeyError: there is no column of that name in this table'; for (const n of f.querySelectorAll('b')) n.innerText = 200 }</script>`, script: `
			$ snapshot -i
			$ click '#b'
			+ KeyError
			+ more new lines`},
		{name: "cards that change places are named without their parts", html: `<button onclick="l.append(l.firstChild)">Turn</button><div id=l></div><script>
			l.innerHTML = ['Rope', 'Paint'].map(n => '<div draggable=true>Card <a href=/' + n + '>' + n + '</a> by <a href=/by' + n + '>' + n + 'maker</a></div>').join('')</script>`, script: `
			$ snapshot -i
			$ click button
			~ order now: Card Paint[^|]*\| Card Rope[^|]*$`},
		{name: "a terminal that is only pixels", html: `<div class=xterm><div class=xterm-screen style="position:relative"><textarea aria-label=Shell style="position:absolute;opacity:0;width:1px;height:1px"
			onkeydown="c.getContext('2d').fillRect(50, 20, 30, 30); this.style.left = '40px'; return false"></textarea><canvas id=c width=300 height=100></canvas></div></div>`, script: `
			$ snapshot -i
			+ (terminal; drawn, skeg screenshot shows it)
			$! get value textarea
			+ draws its text on a canvas
			$ focus textarea
			$ press Enter
			+ picture changed: textbox "Shell"
			- moved`},
		{name: "a drawn grid is told by rows", html: `<button onclick="r.innerHTML = '<td>Notus<td>12'">Next</button><canvas width=240 height=60><table role=grid><tr id=r><td>Boreas<td>49</table></canvas>`, script: `
			$ snapshot
			$ click button
			+ Notus | 12`},
		{name: "a field that comes back with other text", html: `<button onclick="tray.innerHTML = '<label>Name <input value=' + names.shift() + '></label>'">Edit</button>
			<button onclick="tray.innerHTML = ''">Close</button><aside id=tray></aside><script>const names = ['pump', 'valve']</script>`, script: `
			$ click text=Edit
			~ textbox "Name" \[ref=(?P<name>e\d+)
			$ click text=Close
			$ click text=Edit
			$! fill @{name} drain
			+ stale_ref`},
		{name: "a field that follows a file after a pause", html: `<input type=file id=f onchange="setTimeout(() => t.value = 'from ' + this.files[0].name, 150)"><input id=t aria-label=Title>`, script: `
			$ upload '#f' ` + filepath.Join(testkit.Root(), "go.mod") + `
			+ "from go.mod"`},
		{name: "a picture that says that work goes on", html: `<button onclick="o.innerHTML = '<svg role=img aria-label=Running... width=20 height=20></svg>'; requestAnimationFrame(() => setTimeout(() => o.innerText = 'Booked', 700))">Book</button><p id=o></p>`, script: `
			$ click button
			+ Booked`},
		{name: "a clickable note that says that work goes on", html: `<button onclick="o.innerHTML = '<span style=cursor:pointer>Saving…</span>'; requestAnimationFrame(() => setTimeout(() => o.innerText = 'Stored', 700))">Go</button><p id=o></p>`, script: `
			$ click button
			+ Stored`},
		{name: "what a ticker has thrown out can come back", html: `<button onclick="pane.append(help)">Help</button><main id=pane></main><aside id=feed></aside><script>
			const help = document.createElement('h3'); help.textContent = 'No properties'; let turns = 0;
			const turn = () => { feed.replaceChildren(++turns % 2 ? help : 'Feed'); if (turns < 12) setTimeout(turn, 30); else document.title = 'Over' }</script>`, script: `
			$ snapshot
			$ eval 'void setTimeout(turn)'
			$ wait --fn 'document.title === "Over"'
			$ snapshot
			$ click button
			+ new: heading "No properties"`},
		{name: "an edit that a running timer finds", html: `<input id=t aria-label=Title><p id=o role=status></p><script>
			let [kept, at] = ['', 0]; t.oninput = () => { at = Date.now() };
			setInterval(() => { if (t.value !== kept && Date.now() - at > (kept ? 250 : 800)) o.innerText = 'Kept ' + (kept = t.value) }, 30)</script>`, script: `
			$ fill #t one
			$ wait --text 'Kept one'
			$ snapshot
			$ fill #t two
			+ Kept two`},
		{name: "a dropdown that is drawn anew with its choice", html: `<div id=w></div><script>
			const draw = (held) => { w.innerHTML = '<section><h3>' + (held ? 'Some' : 'None') + '</h3><div role=combobox tabindex=0 aria-label=Port aria-controls=all onclick="document.getElementById(\'all\').hidden = false">' + held + '&nbsp;</div>' +
				'<div id=all role=listbox hidden onclick="draw(event.target.textContent)"><div role=option>Oslo</div></div></section>' }; draw('')</script>`, script: `
			$ select '@combobox "Port"' Oslo
			+ Selected "Oslo"
			- not confirmed`},
		{name: "a shared worker's script is not pending", html: `<button onclick="new SharedWorker('/worker.js'); this.after('Started')">Go</button>`, pages: testkit.Pages{"/worker.js": ""}, script: `
			$ click button
			+ Started
			- pending:`},
		{name: "a file that is read before anything shows", html: `<input type=file id=f><p id=o></p><script>
			f.onchange = async () => { const text = await f.files[0].text(); await scheduler.postTask(() => {}, {delay: 150}); o.innerText = 'Read ' + text.slice(0, 6) }</script>`, script: `
			$ upload '#f' ` + filepath.Join(testkit.Root(), "go.mod") + `
			+ Read module`},
		{name: "requests that do not fit are counted", html: `<button onclick="for (let n = 0; n < 8; n++) fetch('/row/' + 'abcdefgh'[n], {method: 'PUT'})">Save</button>`, script: `
			$ click button
			+ and 3 more requests`},
		{name: "waiting for a text to go", html: `<p id=p>Adding flows</p>`, script: `
			$! wait --text Adding --state hidden --timeout 300
			+ is still showing
			$ eval 'p.remove()'
			$ wait --text Adding --state hidden
			+ The text is not showing`},
		{name: "a new page's message keeps the words of its links", html: `<a href=/saved>Save</a>`,
			pages: map[string]string{"/saved": `<a href=/>Home</a><div role=alert>The book “<a href=/1>Tides</a>” was <a href=/2>not added</a></div><a href=/3>Next</a>`}, script: `
			$ click a
			~ (?m)alert: The book “Tides” was not added$`},
		{name: "a checkbox is extracted as ticked or not", html: `<ul><li><b>Tides</b><input type=checkbox checked><li><b>Knots</b><input type=checkbox><li><b>Maps</b><input type=checkbox value=7></ul>`, script: `
			$ extract --rows li title=b stocked=input --csv
			+ Tides,true
			+ Knots,false
			+ Maps,7`},
		{name: "what lies off the page and changes its colour has not come", html: `<style>a{position:absolute;top:-999px;transition:color 60s;color:blue}.dark a{color:red}</style>
			<a href=#main>Skip</a><button onclick="document.body.className = 'dark'; this.append('!')">Theme</button>`, script: `
			$ click button
			+ Theme!
			- Skip`},
		{name: "an option that moves to another list", html: `<select multiple id=a aria-label=Available><option selected>sea<option>maps</select>
			<button onclick="b.append(...a.selectedOptions); b.selectedIndex = -1; this.disabled = true">Choose</button><select multiple id=b aria-label=Chosen><option>tides</select>`, script: `
			$ click button
			~ option "sea" .*Chosen
			- pending`},
		{name: "a list to search may have more than it showed", html: `<input role=combobox aria-label=Author aria-controls=l onclick="l.hidden = false" oninput="l.innerHTML = ''">
			<ul role=listbox id=l hidden><li role=option>Ann Lee</ul>`, script: `
			$! select input Nobody
			+ "Ann Lee"; it is a list to search, so it may have others`},
		{name: "a list that saves by reloading is not left open", html: `<div role=combobox tabindex=0 aria-expanded=false id=c onclick="toggle()">Labels</div>
			<div role=listbox aria-multiselectable=true id=l hidden><p role=option aria-selected=false onclick="this.ariaSelected = true">bug</div><script>
			c.ariaControlsElements = [l]; function toggle() { if (l.hidden) { l.hidden = false; c.ariaExpanded = true } else location.reload() }</script>`, script: `
			$ select '#c' bug
			+ navigated:
			- still open`},
	})
}

func TestAnswerThatMakesThePageLeaveIsTold(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button onclick="fetch('/save', {method: 'POST'}).then(() => location.reload())">Save</button>`)
	site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		w.(http.Flusher).Flush()
		<-r.Context().Done() // the body never ends
	})
	testkit.Contains(t, s.OK("click", "button"), "navigated:", "POST /save → 500")
}
