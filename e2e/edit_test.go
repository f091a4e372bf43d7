package e2e

import "testing"

// story reports the input events that it gets, as a framework would take them.
const story = `<div id=story contenteditable role=textbox aria-label=Story><h2>Tides</h2>
	<p>The quick <b>brown</b> fox sees
	a <a href="/boats">small boat</a>.</p><ul><li>one tide</li><li>two tides 🌊 high</li></ul></div>`

func TestEditing(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "replace in fields", html: `<textarea id=memo aria-label=Memo oninput="note('memo ' + event.isTrusted)">🌊 a cat&#10;a Dog, a cat</textarea>
			<input id=mail type=email value=ann@old.example><input id=word type=password value=hunter2>
			<input id=fixed value="as it is" oninput="value = defaultValue"><input id=short maxlength=5 value="a b">`, script: `
			$! replace #memo cat cow
			+ 2 times
			+ line 2:
			$! replace #memo dog cow
			~ nearest to it:\s+line 2: .*Dog
			$ replace #memo Dog cow
			saw memo true
			$ replace #memo ", a cat" ""
			$ eval JSON.stringify(memo.value)
			+ 🌊 a cat\\na cow\"
			$ replace #mail old new
			+ "ann@new.example"
			$! replace #word hunter x
			- hunter2
			$! replace #fixed it he
			+ not_applied
			$ replace #short b bcdefg
			+ changed or cut the text: it holds "a bcd"`},
		{name: "replace in rich text", html: story, script: `
			$ replace #story "quick brown" "slow red"
			+ The slow red fox
			$ replace #story "fox sees a" "cat saw one"
			- format
			$ replace #story "small boat" ship
			$ replace #story high low
			$ get value #story --markdown
			~ ^## Tides\n\nThe slow \*\*red\*\* cat saw one \[ship\]\(/boats\)\.\n\n- one tide\n- two tides 🌊 low\n
			$ replace #story "slow red" grey
			+ some of the old ones were bold`},
		{name: "markdown", html: story + `<input id=plain><div id=bare contenteditable onpaste="event.preventDefault(); this.textContent = event.clipboardData.getData('text/plain')">Old</div>`, script: `
			$ fill #story --markdown "Some **bold** <i>⏎⏎1. [first](/a)⏎2. *second*"
			- changed the text
			$ eval "story.querySelector('ol a').pathname + ' ' + story.querySelectorAll('h2, i').length"
			+ /a 0
			$ fill #bare --markdown "**Bold** words"
			+ changed the text or its formatting: it holds "Bold words"
			$! fill #plain --markdown x
			+ not a rich editor`},
		{name: "selecting", html: story + `<input id=city value="Old Bergen"><p id=prose onmouseup="note('marked ' + getSelection())">Low water comes at six today</p>`, script: `
			$ selecttext #prose comes at
			saw marked comes at
			$ dblclick text=today
			saw marked today
			$ selecttext #city Bergen
			$ keyboard type Oslo
			$ get value #city
			+ Old Oslo
			$ selecttext #story fox sees a small
			$ press Control+i
			$ get value #story --markdown
			+ *fox sees a*
			$! selecttext #story tide
			+ 2 times`},
		{name: "pointer and keys", html: `<body style="margin:0"><div id=chip style="position:absolute;left:100px;top:100px;width:40px;height:40px;background:red"
			onpointerdown="setPointerCapture(event.pointerId); this.from = [event.x - offsetLeft, event.y - offsetTop]" onpointerup="this.from = null"
			onpointermove="if (this.from) style.cssText += 'left:' + Math.min(event.x - from[0], 300) + 'px;top:' + (event.y - from[1]) + 'px'; else note('over ' + event.x)">A</div>
			<button onclick="note('shift ' + event.shiftKey)">Pick</button><input id=count type=number value=1>`, script: `
			$ hover 110,110
			saw over 110
			$ drag #chip --by 50,-20
			- moved by
			$ drag 160,90 200,200
			$ get box #chip
			+ "x": 190
			$ drag #chip --by 400,0
			+ it has moved by 110,0
			$! drag #chip --by far
			$ click button --with Shift
			saw shift true
			$ click button
			saw shift false
			$! click button --with a
			$ focus #count
			$ press ArrowUp --times 7
			+ 7 times
			$ get value #count
			+ 8
			$ screenshot
			- scale
			$ set viewport 600 400 2
			$ screenshot
			+ scale 2:`},
	})
}
