package e2e

import "testing"

// tagPicker keeps its ticks in a class, and saves only as it closes.
const tagPicker = `<style>.on::before{content:"✓ "}</style>
<div id=box><button id=opener aria-haspopup=listbox aria-expanded=false>Tags</button>
<div id=menu hidden><div class="on">red</div><div>green</div><div>blue</div></div></div><p>Elsewhere</p>
<script>
const close = () => { if (menu.hidden) return; menu.hidden = true; opener_.ariaExpanded = false;
  note('saved ' + [...menu.querySelectorAll('.on')].map((el) => el.textContent)) };
const opener_ = document.getElementById('opener');
opener_.onclick = () => menu.hidden ? (menu.hidden = false, opener_.ariaExpanded = true) : close();
for (const item of menu.children) { item.style.cursor = 'pointer'; item.onclick = () => item.classList.toggle('on') }
document.onclick = (e) => box.contains(e.target) || close();
</script>`

func TestVerbsReportWhatTheyReadBack(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "the four outcomes are data", html: `<input id=plain><input id=upper oninput="value = value.toUpperCase()">
			<input id=deaf oninput="value = ''"><canvas id=pad tabindex=0></canvas>`, script: `
			$ fill #plain ann --json
			+ "outcome":"confirmed"
			$ fill #upper ann --json
			+ "outcome":"adjusted"
			$ type #pad ann --json
			+ "outcome":"sent"
			$! fill #deaf ann --json
			+ "code":"not_applied"
			+ "acted":true`},
		{name: "select makes a list that saves on closing equal the request", html: tagPicker, script: `
			$ select #opener green blue
			+ deselected "red"
			- not confirmed
			saw saved green,blue`},
		{name: "add and remove leave the rest", html: tagPicker, script: `
			$ select #opener blue --add
			saw saved red,blue
			$ select #opener blue --add
			unseen saved red,green
			$ select #opener red --remove
			saw saved blue`},
		{name: "add and remove in a native list", html: `<select multiple><option selected>a<option>b<option>c</select><select id=one><option>x<option>y</select>`, script: `
			$ select [multiple] c --add
			$ get value [multiple]
			+ a
			$ select [multiple] a --remove --json
			+ "outcome":"confirmed"
			$ select [multiple] b
			+ deselected "c"
			$! select #one y --add
			+ always holds one option`},
		{name: "options come from the control's own list", html: `<input id=city role=combobox aria-label=City aria-controls=towns value=Bergen
			onclick="towns.hidden = advert.hidden = false"><button id=advert hidden onclick="note('advert')">Oslo</button>
			<ul id=towns role=listbox hidden onclick="city.value = event.target.textContent; hidden = true"><li role=option>Bergen<li role=option>Oslo</ul>`, script: `
			$ select #city Oslo --json
			+ "outcome":"confirmed"
			unseen advert`},
		{name: "a dropdown that keeps its old choice", html: `<div id=size role=combobox tabindex=0 aria-label=Size aria-controls=list onclick="list.hidden = !list.hidden">Small</div>
			<ul id=list role=listbox hidden onclick="hidden = true"><li role=option aria-selected=true>Small<li role=option aria-selected=false>Large</ul>`, script: `
			$! select #size Large
			+ holds "Small", not "Large"`},
		{name: "a native slider is released by a real key", html: `<input type=range aria-label=Heat step=5 onkeyup="note(event.isTrusted + ' ' + value)">`, script: `
			$ fill input 85
			saw true 85
			$ fill input 22
			+ it holds "20"`},
		{name: "a part of a date that is filled twice", html: `<span id=year role=spinbutton contenteditable aria-label=Year onfocus="digits = ''">2027</span>
			<script>year.addEventListener('beforeinput', (e) => { e.preventDefault(); year.innerText = digits += e.data })</script>`, script: `
			$ fill '#year' 83
			$ fill '#year' 6
			- it holds
			$ get text '#year'
			- 83`},
		{name: "a field that was out of the page is no password", html: `<button id=away onclick="kept.remove()">Away</button><button id=back onclick="document.body.append(kept)">Back</button>
			<div id=pane><label>City <input value=Oslo></label></div><script>kept = pane</script>`, script: `
			$ snapshot -i
			$ click '#away'
			$ click '#back'
			$ get value input
			+ Oslo`},
		{name: "pills whose remover is a word in an icon font", html: `<div><span id=pills></span><input role=combobox aria-label=Crew onclick="crew.hidden = false"></div>
			<ul id=crew role=listbox hidden style="position:absolute;top:30px"><li role=option>Bob<li role=option>Eve</ul><script>crew.onclick = ({target}) => { crew.hidden = true
			pills.insertAdjacentHTML('beforeend', '<b style="background:#ccc"><span>' + target.textContent + '</span> <i role=button aria-label=Remove onclick="parentNode.remove()"><span aria-hidden=true>cancel</span></i></b>') }</script>`, script: `
			$ select input Bob Eve
			- not confirmed
			$ select input --remove Bob
			$ get text '#pills'
			+ Eve
			- Bob`},
		{name: "pills that an option brings in other words stay", html: `<div><span id=pills></span><input role=combobox aria-label=Crew onclick="crew.hidden = false"></div>
			<ul id=crew role=listbox hidden style="position:absolute;top:30px"><li role=option data-adds="Bob,Eve,Ida">Everyone<li role=option data-adds=Bob>Bob
			<li role=option data-adds=Eve>Eve<li role=option data-adds=Ida>Ida Berg (purser)</ul><script>crew.onclick = ({target}) => { crew.hidden = true
			for (const name of target.dataset.adds.split(',')) if (!pills.innerText.includes(name))
			pills.insertAdjacentHTML('beforeend', '<b style="background:#ccc">' + name + ' <button aria-label=Remove onclick="parentNode.remove()">×</button></b>') }</script>`, script: `
			$ select input Bob
			$ select input 'Ida Berg (purser)'
			+ it now holds "Ida"
			+ deselected "Bob"
			$ select input Everyone
			+ it now holds "Ida", "Bob", "Eve"
			- deselected
			$ select input Eve
			+ deselected "Ida", "Bob"
			- it now holds`},
		{name: "an option that ticks the others", html: `<button role=combobox aria-controls=ports onclick="ports.hidden = !ports.hidden">Ports</button>
			<ul id=ports role=listbox aria-multiselectable=true hidden><li role=option aria-selected=false>All<li role=option aria-selected=true>Oslo<li role=option aria-selected=false>Bergen</ul>
			<script>ports.onclick = ({target}) => { const on = target.ariaSelected !== 'true'
			for (const one of target.innerText === 'All' ? ports.children : [target]) one.ariaSelected = on }</script>`, script: `
			$ select button All
			+ it now holds "All", "Oslo", "Bergen"
			- deselected`},
		{name: "a box for all that follows the others", html: `<button id=ports onclick="menu.hidden = !menu.hidden">Ports</button><div id=menu hidden style="position:absolute">
			<label><input type=checkbox id=every checked>All</label><label><input type=checkbox name=p checked>Oslo</label><label><input type=checkbox name=p checked>Bergen</label></div>
			<script>const boxes = [...document.getElementsByName('p')]
			menu.onchange = ({target}) => target === every ? boxes.forEach(box => box.checked = every.checked) : every.checked = boxes.every(box => box.checked)</script>`, script: `
			$ select #ports Oslo
			+ deselected "Bergen";
			- not confirmed
			$ select #ports --add Bergen
			+ it now holds "All", "Oslo", "Bergen"
			$ select #ports --remove Oslo
			+ it now holds "Bergen"`},
		{name: "a control whose one button clears all, and whose search keeps its words", html: `<div role=combobox id=ports aria-controls=offers style="width:300px">
			<div style="border:1px solid" onclick="pop.hidden = !pop.hidden; pop.hidden || seek.focus()"><span id=face></span><button aria-label=Clear onclick="event.stopPropagation(); [...offers.children].forEach(one => one.ariaSelected = false); draw()">×</button></div>
			<div id=pop hidden style="position:absolute"><input id=seek aria-label=Search oninput="for (const one of offers.children) one.hidden = !value || !one.textContent.startsWith(value)">
			<ul id=offers role=listbox aria-multiselectable=true><li role=option aria-selected=false>Any<li role=option aria-selected=false hidden>Oslo<li role=option aria-selected=false hidden>Bergen</ul></div></div>
			<script>const draw = () => face.innerText = [...offers.querySelectorAll('[aria-selected=true]')].map(one => one.textContent.trim()).join(', ')
			offers.onclick = ({target}) => { target.ariaSelected = target.ariaSelected !== 'true'; draw() }</script>`, script: `
			$ select #ports Oslo Bergen
			- not confirmed
			$ select #ports --remove Oslo
			$ get text #face
			~ ^Bergen\n`},
		{name: "pills for some values and a count of the rest", html: `<div><b style="background:#ccc">Oslo <button aria-label=Remove>×</button></b><b id=rest>+ 1</b>
			<input role=combobox aria-label=Ports aria-controls=offers onclick="offers.hidden = false" onblur="offers.hidden = true"></div>
			<ul id=offers role=listbox hidden onmousedown="return false" onclick="event.target.ariaSelected = true; rest.innerText = '+ 2'">
			<li role=option aria-selected=true>Oslo<li role=option aria-selected=true>Bergen<li role=option aria-selected=false>Bodø</ul>`, script: `
			$ select input --add Bodø
			- holds
			- not confirmed`},
		{name: "a pill in other words than the select behind it", html: `<select multiple style="display:none"><option value=osl selected>Oslo<option value=bgo selected>Bergen</select><div>
			<b data-value=osl style="background:#ccc">OSL <button aria-label=Remove>×</button></b><b data-value=bgo style="background:#ccc">BGO <button aria-label=Remove
			onclick="document.querySelector('[value=bgo]').selected = false; parentNode.remove()">×</button></b><input role=combobox aria-label=Ports></div>`, script: `
			$ select input --remove Bergen
			+ gone: text: BGO
			- not confirmed`},
		{name: "keys go to the end unless the caller has placed the caret", html: `<input aria-label=Place value="north pier">`, script: `
			$ focus input
			$ type input ' 7'
			$ press Home
			$ type input 'the '
			$ get value input
			+ the north pier 7`},
		{name: "a drawn slider", html: `<div role=slider tabindex=0 aria-label=Seats aria-valuemin=1 aria-valuemax=9 aria-valuenow=2 style="width:90px;height:20px"
			onkeydown="this.ariaValueNow = Math.min(6, Number(this.ariaValueNow) + ({ArrowRight: 1, ArrowLeft: -1}[event.key] ?? 0))"></div>`, script: `
			$ snapshot -i
			+ (1 to 9)
			$ fill [role=slider] 5 --json
			+ "outcome":"confirmed"
			$ fill [role=slider] 8
			+ it holds "6"`},
		{name: "a field that passes its keys on is not said to refuse them", html: `<pre id=screen_>$ </pre>
			<textarea aria-label=Console oninput="screen_.append(value); value = ''"></textarea>`, script: `
			$ type textarea ls
			+ sent, not confirmed
			- refused`},
		{name: "a rich editor", html: `<div contenteditable role=textbox aria-label=Body><p>Bring a <b>ticket</b></p></div>`, script: `
			$ fill [role=textbox] one⏎two
			+ formatting was dropped: bold
			$ eval "document.querySelector('[role=textbox]').children.length"
			+ 2`},
		{name: "a drop that moves nothing", html: `<p id=a style="cursor:grab;user-select:none">Crate</p><p id=b>Shelf</p>`, script: `
			$ drag #a #b --json
			+ "outcome":"sent"`},
		{name: "a box that two controls fill has no place to press", html: `<div id=pair style="display:inline-flex;cursor:pointer" onclick=";">
			<button style="width:200px;border-radius:0" onclick="note('starred')">Star</button><a href=#stars style="display:block">0</a></div>`, script: `
			$! click #pair
			+ no place of its own
			unseen starred`},
		{name: "a twin that no words name is not followed to its neighbour", html: `<p><button id=a>0</button></p><p><button id=b>0</button> Feed</p>`, script: `
			$ snapshot -i
			~ ref=(?P<first>e\d+)
			$ eval 'document.body.replaceChildren()'
			$ snapshot -i
			$ eval 'document.body.innerHTML = "<button>0</button>"'
			$! click @{first}
			+ stale_ref`},
		{name: "a press keeps clear of a control inside its target", html: `<div id=tab role=tab style="width:200px;text-align:center" onclick="note('tab')">
			<button style="width:120px" onclick="note('closed'); event.stopPropagation()">Close</button></div>`, script: `
			$ click #tab
			saw tab
			unseen closed`},
	})
}
