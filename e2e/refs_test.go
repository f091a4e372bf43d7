package e2e

import (
	"testing"

	"skeg/internal/testkit"
)

// keyedByIndex redraws a list into the same nodes, as a framework without keys does.
const keyedByIndex = `<ul></ul><script>
	function draw(rows) {
		const ul = document.querySelector('ul');
		window.rows = rows;
		while (ul.children.length > rows.length) ul.lastChild.remove();
		while (ul.children.length < rows.length) ul.insertAdjacentHTML('beforeend', '<li><span></span> <button>Delete</button>');
		rows.forEach((row, i) => {
			ul.children[i].firstChild.textContent = row;
			ul.children[i].lastChild.onclick = () => { note(row); draw([...rows.filter((r) => r != row), ...(window.more?.splice(0, 1) ?? [])]) };
		});
	}</script>`

func TestRefs(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "the row that moves up after a delete", html: keyedByIndex + `<script>draw(['Order 1041', 'Order 1042', 'Order 1043'])</script>`, script: `
			$ snapshot -i
			~ ref=(?P<first>e\d+).*1041\)\n.*ref=(?P<second>e\d+).*1042
			$ click @{first}
			saw Order 1041
			$! click @{first}
			+ stale_ref
			+ row: Order 1042
			unseen Order 1042
			$ click @{second}
			saw Order 1042`},
		{name: "the last row, refilled from the server", html: keyedByIndex + `<script>more = ['Task 3', 'Zed']; draw(['Task 1', 'Task 2'])</script>`, script: `
			$ snapshot -i
			~ ref=(?P<last>e\d+).*Task 2
			$ click @{last}
			$! click @{last}
			unseen Task 3`},
		{name: "a queue of one", html: keyedByIndex + `<script>more = ['Birch']; draw(['Alder'])</script>`, script: `
			$ snapshot -i
			~ ref=(?P<only>e\d+)
			$ click @{only}
			$! click @{only}
			unseen Birch`},
		{name: "a detail pane that shows another order", html: `<div><h2 id=h>Order 1041</h2><button onclick="note(h.innerText)">Refund</button></div>`, script: `
			$ snapshot -i
			~ "Refund" \[ref=(?P<refund>e\d+)
			$ eval 'h.innerText = "Order 1042"'
			$! click @{refund}`},
		{name: "a cart that is rebuilt by its own plus", html: `<div id=c></div><script>const n = {Tea: 1, Rice: 1};
			const draw = () => { c.innerHTML = Object.keys(n).map((k) => '<div class=r><b>' + k + '</b><p><span>' + n[k] + '</span><button onclick="n.' + k + '++; draw()">+</button></p><p>$' + n[k] * 120 + '</p></div>').join('') }; draw()</script>`, script: `
			$ snapshot -i
			~ ref=(?P<rice>e\d+).*Rice
			$ click @{rice}
			- new: button
			$ click @{rice}
			$ eval 'n.Tea + " " + n.Rice'
			+ "1 3"`},
		{name: "a switch that renames itself, and a counter", html: `<button onclick="innerText = innerText == 'Play' ? 'Pause' : 'Play'; cart.innerText = 'Cart (' + ++cart.n + ')'">Play</button><button id=cart>Cart (0)</button><script>cart.n = 0</script>`, script: `
			$ snapshot -i
			~ "Play" \[ref=(?P<play>e\d+).*\n.*ref=(?P<cart>e\d+)
			$ click @{play}
			+ changed: button "Pause" [ref={play}] (was "Play")
			$ click @{play}
			+ changed: button "Cart (2)" [ref={cart}]`},
		{name: "a node that loses its line and is reused", html: `<ul id=files><li><span id=a style="cursor:pointer">notes.txt</span><li><span id=b style="cursor:pointer">plan.txt</span></ul>`, script: `
			$ snapshot -i
			~ "notes.txt" \[ref=(?P<notes>e\d+)(?s:.*)"plan.txt" \[ref=(?P<plan>e\d+)
			$ eval "a.style = b.style = ''; a.textContent = 'keep.txt'"
			$! click @{notes}
			+ stale_ref
			$ get text @{plan}
			+ plan.txt`},
		{name: "a lone row whose record moves down", html: `<h1>Bookings</h1><div id=all><div><div id=day>2026-03-09</div><div><button>Drop</button></div></div></div>`, script: `
			$ snapshot -i
			~ "Drop" \[ref=(?P<drop>e\d+)
			$ eval "all.append(all.firstChild.cloneNode(true)); all.querySelector('#day').textContent = '2026-03-07'"
			$! click @{drop}
			+ stale_ref`},
		{name: "recycled names and links", html: `<button id=a>Ticket 45</button><button>Ticket 46</button><a id=b href=/delete/1>Delete</a>`, script: `
			$ snapshot -i
			~ "Ticket 45" \[ref=(?P<ticket>e\d+)(?s:.*)"Delete" \[ref=(?P<link>e\d+)
			$ eval 'a.innerText = "Ticket 60"; b.href = "/delete/2"'
			$! click @{ticket}
			$! click @{link}`},
		{name: "identical rows are never guessed", html: `<div id=l></div><script>const draw = () => { l.innerHTML = '<p>Row <button onclick="note(1)">Go</button></p>'.repeat(2) }; draw()</script>`, script: `
			$ snapshot -i
			~ ref=(?P<go>e\d+)
			$ eval 'draw()'
			$! click @{go}`},
		{name: "an error does not spoil a form's refs", html: `<form onsubmit="event.preventDefault(); e.innerText = e.innerText ? '' : 'is required'"><h2>Join</h2><label>Name <i id=e></i><input></label><button>Send</button></form>`, script: `
			$ snapshot -i
			~ "Name" \[ref=(?P<name>e\d+).*\n.*ref=(?P<send>e\d+)
			$ click @{send}
			$ fill @{name} Ann
			$ click @{send}
			$ fill @{name} Bo`},
		{name: "no ref outlives its page", html: `<a href=/next>Next</a>`, pages: testkit.Pages{"/next": `<a href=/start>Next</a>`}, script: `
			$ snapshot -i
			~ ref=(?P<next>e\d+)
			$ click @{next}
			+ navigated: {{URL}}/next (200)
			$! click @{next}
			+ stale_ref
			$ back
			+ /start
			$ snapshot -i
			- ref={next}]
			$ forward
			+ /next
			$! forward
			$ reload
			$! click @e999999999
			+ unknown_ref`},
	})
}
