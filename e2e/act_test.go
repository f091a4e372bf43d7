package e2e

import (
	"fmt"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

func TestPointer(t *testing.T) {
	t.Parallel()
	const pay = `<div style="height:90px"></div><button style="margin-left:150px" onclick="note('paid'); innerText = 'Paid'">Pay</button>`
	play(t, []scenario{
		{name: "scaled and rotated frames", pages: testkit.Pages{"/pay": pay},
			html: `<iframe id=a src=/pay style="transform:scale(.5) rotate(30deg);border:9px solid"></iframe><div style="height:900px"></div><div style="zoom:1.4"><iframe id=b src={{OTHER}}/pay style="scale:.7"></iframe></div>`, script: `
			$ click '#a >> button'
			saw paid
			$ click '#b >> button'
			+ changed: button "Paid"`},
		{name: "a frame covered by its parent", pages: testkit.Pages{"/pay": pay},
			html: `<iframe src={{OTHER}}/pay></iframe><div role=dialog aria-label=Offer style="position:fixed;inset:0;background:#fff"><button>Close</button></div>`, script: `
			$! click 'iframe >> button'
			+ blocked by another element: dialog "Offer"
			+ click button "Close"
			unseen paid`},
		{name: "a spinner is waited out", html: `<button onclick="note('go')">Go</button><div id=s style="position:fixed;inset:0"></div>`, script: `
			$ eval 'setTimeout(() => s.remove(), 1200)'
			$ click button
			saw go`},
		{name: "a tooltip of the last target, over the next, in a menu that needs the pointer", html: `<style>#menu:not(:hover) div{display:none} #copy:not(:hover)+p{display:none}</style>
			<div id=menu style="width:300px">Edit<div style="position:relative;height:80px"><button id=copy>Copy</button><p role=tooltip style="position:absolute;z-index:1;margin:0;top:24px;width:90px;height:50px;background:#000">Copies it</p>
			<button id=paste style="position:absolute;left:0;top:30px" onclick="note('pasted')">Paste</button></div></div>`, script: `
			$ hover #menu
			$ click #copy
			+ Copies it
			$ click #paste
			saw pasted`},
		{name: "the pointer does not leave a floating menu to be rid of a tooltip", html: `<style>#menu:not(:hover) div{display:none} #copy:not(:hover)+p{display:none} div button{display:block;width:90px;height:30px}</style>
			<div id=menu style="width:90px">Edit<div style="position:absolute"><button id=copy>Copy</button><p role=tooltip style="position:absolute;margin:0;width:90px;height:30px;background:#000">Copies it</p><button id=paste>Paste</button></div></div><p style="height:300px">`, script: `
			$ hover #menu
			$ hover #copy
			$! --timeout 1000 click #paste
			+ blocked by another element: tooltip "Copies it"`},
		{name: "a sliding target", html: `<button id=b onclick="note(getBoundingClientRect().x > 500)">Go</button>`, script: `
			$ eval 'b.animate({translate: ["0px", "600px"]}, {duration: 900, fill: "forwards"}); 0'
			$ click button
			saw true`},
		{name: "a blur error pushes the button away mid-click", html: `<input autofocus onblur="e.style.height = '80px'"><div id=e></div><button onclick="note('sent')">Send</button>`, script: `
			$ focus input
			$ click button
			saw sent`},
		{name: "a card is not clicked through its delete button", html: `<div id=c style="cursor:pointer;width:200px;padding:20px;text-align:center" onclick="note(event.target.localName)">Card<br><button>Delete</button><br>end</div>`, script: `
			$ click '#c'
			saw div`},
		{name: "wrapped, zero-size and mapped links", html: `<p style="width:120px">Some words and <a href=# onclick="note('wrapped')">a wrapped link</a> here and more</p>
			<a id=z href=# onclick="note('zero')"><span style="float:left">Floated</span></a><br><img usemap=#m width=99 height=99 src="data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="><map name=m><area alt=North coords=0,0,40,40 href=# onclick="note('north')"></map>`, script: `
			$ click 'text=wrapped link'
			saw wrapped
			$ click '#z'
			saw zero
			$ click '@link "North"'
			saw north`},
		{name: "a CSS menu opens on hover", html: `<style>ul{display:none}div:hover ul{display:block}</style><div><span>Products</span><ul><li><a href=# onclick="note('tea')">Tea</a></ul></div>`, script: `
			$ hover text=Products
			~ new: link "Tea" \[ref=(?P<tea>e\d+)
			$ click @{tea}
			saw tea`},
		{name: "coordinates, buttons and a canvas", html: `<body style="margin:0"><canvas tabindex=0 width=300 height=200 onclick="note(event.x + ',' + event.y)" ondblclick="note('twice')" oncontextmenu="note('menu'); return false" onkeydown="note(event.key + event.shiftKey)"></canvas>`, script: `
			$ click 40,50
			+ canvas
			saw 40,50
			$ dblclick canvas
			saw twice
			$ click canvas --button right
			saw menu
			$ type canvas 'Aé'
			saw Atrue
			saw éfalse
			$! click 9000,5`},
		{name: "a pointer-driven board", html: `<div id=card style="cursor:grab;width:80px">Card</div><div style="height:1200px"></div><div id=done style="height:80px">Done</div><script>let held;
			card.onpointerdown = () => { held = true }; onpointerup = (e) => { if (held && document.elementFromPoint(e.x, e.y) == done) done.append(card) }</script>`, script: `
			$ drag '#card' '#done'
			$ eval card.parentNode.id
			+ "done"`},
		{name: "HTML5 drag reports the new order", html: `<ul><li draggable=true id=a>Wash<li draggable=true>Chop<li draggable=true id=c>Fry</ul><script>let held;
			ondragstart = (e) => { held = e.target }; ondragover = (e) => e.preventDefault(); ondrop = (e) => e.target.before(held)</script>`, script: `
			$ drag '#c' '#a'
			+ order now: Fry | Wash | Chop`},
		{name: "scroll moves the top layer and says how far", html: `<div style="height:3000px"><button onclick="d.showModal()">Terms</button></div><dialog id=d><div id=p style="height:100px;overflow:auto"><p style="height:500px;margin:0">Long</p></div></dialog>`, script: `
			$ scroll 120
			+ the page down 120 px
			$ click button
			$ scroll down 900
			+ 400 px, to 400 of 400
			$ scroll
			+ Did not move
			$ scroll up 50 -s '#p'
			+ to 350`},
		{name: "bad input leaves the tab usable", html: `<button>A</button><button>A</button><button hidden id=h>H</button>`, script: `
			$! click 'button:visible'
			+ matched 2 elements
			$! click 'a['
			+ bad_selector
			$! click 'p:nope'
			+ bad_selector
			$! click role=button
			+ role= engine
			$! click '#none' --timeout 100
			+ not found
			$! click '#h' --timeout 100
			+ is not visible
			$! press Entr
			+ bad_key
			$! open 'two words'
			+ bad_url
			$! fill 'button >> nth=0' x
			+ not a text field
			$ click 'button >> nth=1'`},
	})
}

// The redraw races the release, so some clicks arrive all the same.
func TestARedrawBetweenPressAndReleaseIsTold(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(`<div id=w><button onclick="clicked = true">Go</button></div><script>let clicked
		onmousedown = () => { clicked = false; scheduler.postTask(() => { w.innerHTML = w.innerHTML }, {priority: 'user-blocking'}) }</script>`)
	testkit.Eventually(t, "a click is said to have slipped", func() bool {
		told := strings.Contains(s.OK("click", "button"), "it got no click")
		if told && s.Eval("clicked") == "true" {
			t.Fatal("a click that arrived was said to have slipped")
		}
		return told
	})
}

func TestFields(t *testing.T) {
	t.Parallel()
	var options strings.Builder
	for i := range 40 {
		fmt.Fprintf(&options, "<div role=option>Level %d</div>", i+1)
	}
	play(t, []scenario{
		{name: "any Unicode, and text that looks like a flag", html: `<textarea id=t>old</textarea><input id=e type=email value=a@b>`, script: `
			$ fill '#t' '👩‍👩‍👧 שלום e⏎- milk'
			$ eval 't.value == "👩‍👩‍👧 שלום e\n- milk"'
			+ true
			$ type '#e' .no
			+ "a@b.no"
			$ type '#t' '😀日'
			+ milk😀日`},
		{name: "the page changes or refuses the text", html: `<input id=u oninput="value = value.replace(/\D/g, '')"><input id=n type=number><input id=s onfocus="o.focus()"><input id=o value=kept>`, script: `
			$ fill '#u' a1b2
			+ the page changed the text: it holds "12"
			$! fill '#u' abc
			+ refused
			$! fill '#n' abc
			$! type '#n' xyz
			$! fill '#s' secret
			+ nothing was typed
			$ get value '#o'
			+ kept`},
		{name: "pickers", html: `<input id=d type=date value=2030-01-02><input id=t type=time><input id=r type=range step=10 onchange="note(value)"><input id=c type=color>`, script: `
			$! fill '#d' 19/07/2031
			+ YYYY-MM-DD
			$ get value '#d'
			+ 2030-01-02
			$ fill '#t' 09:30
			$ fill '#r' 74
			+ it holds "70"
			saw 70
			$ fill '#c' '#FF8800'`},
		{name: "code boxes that pass the focus on", html: strings.Repeat(`<input maxlength=1 oninput="nextElementSibling?.focus()">`, 4), script: `
			$ type 'input >> nth=0' 4821
			$ eval '[...document.querySelectorAll("input")].map((i) => i.value).join("")'
			+ 4821`},
		{name: "keys that nothing hears keep their order, and a later listener gets time for each", html: `<input id=a><input id=b><input id=c><input id=d>`, script: `
			$ type '#a' 'The Quick brown fox, æøå 日本, jumps over the lazy dog: 1234567890!'
			$ get value '#a'
			+ The Quick brown fox, æøå 日本, jumps over the lazy dog: 1234567890!
			$ eval 'addEventListener("input", ({target}) => setTimeout(() => target.nextElementSibling?.focus()))'
			$ type '#b' 482
			$ eval '[b.value, c.value, d.value].join()'
			+ 4,8,2`},
		{name: "editors", pages: testkit.Pages{"/doc": `<body contenteditable>old</body>`},
			html: `<div id=r contenteditable><p>Old</p><p>draft</p></div><iframe src=/doc></iframe>
			<div class=CodeMirror style="position:relative;height:60px"><div style="position:absolute;width:3px;height:0;overflow:hidden"><textarea aria-label=Code style="position:absolute" oninput="code.innerText = value"></textarea></div><pre id=code class=CodeMirror-code>x = 1</pre></div>`, script: `
			$ fill '#r' 'One⏎Two'
			+ "One\nTwo"
			$ fill '#r' ''
			$ fill 'iframe >> body' fresh
			+ "fresh"
			$ fill '@textbox "Code"' 'y = 2'
			+ "y = 2"`},
		{name: "a code editor that draws late, recycles its rows and indents what is typed", html: `<div class=monaco-editor style="position:relative;height:60px">
			<textarea aria-label=Code style="position:absolute;width:1px;height:1px"></textarea><div style="cursor:pointer">1</div><div class=view-lines></div><button>Find</button></div><script>
			const [sink, layer] = document.querySelectorAll('textarea,.view-lines')
			const draw = (text) => layer.replaceChildren(...text.split('\n').slice(-3).map((row, i) => Object.assign(document.createElement('div'),
				{className: 'view-line', textContent: row, style: 'position:absolute;left:40px;white-space:pre;top:' + 18 * i + 'px'})).reverse())
			draw('old')
			sink.oninput = () => draw(sink.value.replaceAll('{', '{}'))
			sink.onpaste = (e) => { e.preventDefault(); setTimeout(draw, 120, e.clipboardData.getData('text/plain')) }</script>`, script: `
			$ snapshot -i
			~ textbox "Code" \[ref=e\d+\]: "old" \(code editor\)
			+ button "Find"
			- generic
			$ fill .monaco-editor 'if (a) {⏎  b⏎}'
			+ "if (a) {\n  b\n}"
			$ fill .monaco-editor 'one⏎two⏎three⏎four'
			+ sent, not confirmed: the editor draws only a part`},
		{name: "a code editor inside a shadow root", html: `<div><template shadowrootmode=open><div class=CodeMirror style="position:relative;height:60px">
			<textarea aria-label=Code style="position:absolute;width:1px;height:1px"></textarea><pre class=CodeMirror-code><div class=CodeMirror-line>x = 1</div></pre></div></template></div>`, script: `
			$ snapshot
			~ textbox "Code" \[ref=e\d+\]: x = 1 \(code editor\)
			- code:`},
		{name: "code boxes that pass the focus on in the next frame", html: strings.Repeat(`<input oninput="value = value[0]; requestAnimationFrame(() => nextElementSibling?.focus())">`, 4), script: `
			$ type 'input >> nth=0' 4821
			$ eval '[...document.querySelectorAll("input")].map((i) => i.value).join("")'
			+ 4821`},
		{name: "code boxes that pass the focus on now at once, now in the next frame", html: `<input oninput="nextElementSibling.focus()">` +
			strings.Repeat(`<input oninput="value = value[0]; requestAnimationFrame(() => nextElementSibling?.focus())"><input oninput="nextElementSibling?.focus()">`, 4), script: `
			$ type 'input >> nth=0' 482195736
			$ eval '[...document.querySelectorAll("input")].map((i) => i.value).join("")'
			+ 482195736`},
		{name: "a floating label and a label as target", html: `<div style="position:relative"><input id=i><span style="position:absolute;inset:0">Town</span></div><label>City <input id=j></label>`, script: `
			$ fill '#i' Ghent
			$ fill label Oslo
			$ get value '#j'
			+ Oslo`},
		{name: "checks", html: `<label><input id=h type=checkbox style="display:none"> News</label><input id=no type=checkbox onclick="return false"><input id=r type=radio checked>
			<div id=s role=switch aria-checked=false onclick="setTimeout(() => { ariaChecked = true }, 100)">Dark</div>`, script: `
			$ check '@checkbox "News"'
			$ uncheck '#h'
			$ is checked '#h'
			+ false
			$! check '#no'
			+ still unchecked
			$! uncheck '#r'
			$ check '#s'`},
		{name: "a custom dropdown", html: `<button id=b role=combobox aria-label=Floor aria-expanded=false onclick="ariaExpanded = !(l.hidden = !l.hidden)">Choose</button>
			<div id=l role=listbox hidden style="height:90px;overflow:auto" onclick="b.innerText = event.target.innerText; b.click()">` + options.String() + `</div><script>onkeydown = () => b.click()</script>`, script: `
			$ select '#b' 'level 31'
			~ changed: combobox "Floor".*"Level 31"
			$! select '#b' Roof
			+ "Level 1", "Level 2"
			$ is visible '#l'
			+ false`},
		{name: "a virtual list that hides its overflow", html: `<button role=combobox aria-label=City onclick="l.hidden = false; draw()">Choose</button>
			<div id=l hidden style="height:100px;overflow:hidden" onscroll="draw()"><div id=rows style="height:800px;position:relative" onclick="note(event.target.textContent)"></div></div><script>
			const draw = () => rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => i + Math.floor(l.scrollTop / 20)).map((i) => '<div role=option style="position:absolute;top:' + 20 * i + 'px">City ' + i + '</div>').join('')</script>`, script: `
			$ select button 'City 17'
			saw City 17`},
		{name: "a slider hidden in its thumb, and a name that a style has put in capitals", html: `<span style="position:relative;display:block;width:20px;height:20px">
			<input type=range aria-label=Volume onchange="note(value)" style="position:absolute;clip:rect(0,0,0,0);width:100%;height:100%;margin:0"></span><button style="text-transform:uppercase" onclick="note('sent')">Send</button>`, script: `
			$ fill '@slider "Volume"' 70
			saw 70
			$ click '@button "Send"'
			saw sent
			$! --timeout 200 click '@button "send"'`},
		{name: "a dropdown that must be searched", html: `<input id=q role=combobox aria-label=Country oninput="setTimeout(() => { l.innerHTML = ['Norway', 'Nepal'].filter((c) => c.startsWith(value)).map((c) => '<li role=option>' + c).join('') }, 150)"><ul id=l role=listbox onclick="note(event.target.innerText); innerHTML = ''"></ul>`, script: `
			$ select '#q' Nepal
			saw Nepal`},
		{name: "native selects", html: `<select id=m multiple><option>x<option>y<option>z</select><select id=back onchange="value = 'a'"><option>a<option>b</select><select id=go onchange="location = '/' + value"><option>a<option>next</select>`,
			pages: testkit.Pages{"/next": "<title>Next</title>"}, script: `
			$ select '#m' x z
			$! select '#back' b
			+ the page set
			$ select '#go' next
			+ navigated: "Next"`},
		{name: "uploads", html: `<input id=f type=file onchange="note(files[0].name)"><button onclick="g.click()">Attach</button><input id=g type=file hidden onchange="note('chooser')">`, script: `
			$! upload '#f' missing.png
			$ screenshot a.png
			$! upload '#f' a.png a.png
			$ upload '#f' a.png
			saw a.png
			$ click button
			+ skeg upload
			$ upload button a.png
			saw chooser`},
	})
}
