package e2e

import (
	"fmt"
	"testing"
)

// windowedPicker draws six cities at a time, opens scrolled to City 20, and does not declare that it takes several.
// Numbers 4 and 30 are both Springfield, 21 is York Harbor and 35 York.
func windowedPicker(count int, ticked string) string {
	return fmt.Sprintf(`<button id=cities aria-expanded=false aria-controls=list>Cities</button>
<div id=list role=listbox hidden style="height:100px;overflow:auto"><div id=rows style="position:relative"></div></div>
<script>
const count = %d, ticked = new Set([%s]), names = {4: 'Springfield', 30: 'Springfield', 21: 'York Harbor', 35: 'York'};
rows.style.height = 20 * count + 'px';
const draw = () => rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => i + Math.floor(list.scrollTop / 20)).filter((i) => i < count).map((i) =>
  '<div role=option aria-selected=' + ticked.has(i) + ' data-n=' + i + ' style="position:absolute;top:' + 20 * i + 'px">' + (names[i] ?? 'City ' + i) + '</div>').join('');
cities.onclick = () => { cities.ariaExpanded = list.hidden; if (list.hidden = !list.hidden) return; list.scrollTop = 400; draw() };
list.onscroll = draw;
rows.onclick = ({target}) => { target.ariaSelected = !ticked.delete(+target.dataset.n) && !!ticked.add(+target.dataset.n) };
const saved = () => 'saved ' + [...ticked].sort() + '.';
</script>`, count, ticked)
}

// pillPicker has no roles: its rows mark the highlight by a class and the tick by a named icon, and it counts the pills past the limit.
func pillPicker(limit int) string {
	return fmt.Sprintf(`<div style="width:400px"><span id=pills></span><input id=ports role=combobox aria-label=Ports readonly onclick="menu.hidden = !menu.hidden" onblur="menu.hidden = true"></div>
<div id=menu hidden onmousedown="return false" style="position:absolute;cursor:pointer"></div>
<script>
const held = new Set(['Oslo', 'Bergen']), limit = %d, icon = (name) => '<span role=img aria-label=' + name + '><svg width=12 height=12><path d="M0 0h12v12z"/></svg></span>';
const toggle = (port) => { held.delete(port) || held.add(port); draw() };
function draw() {
  pills.innerHTML = [...held].slice(0, limit).map((port) => '<span style="background:#ccc">' + port + '<span onclick="toggle(\'' + port + '\')">' + icon('close') + '</span></span>').join('') +
    (held.size > limit ? '<span>+ ' + (held.size - limit) + ' ...</span>' : '');
  menu.innerHTML = ['Molde', 'Oslo', 'Bergen', 'Oslo Fjord'].map((port, i) => '<div onclick="toggle(\'' + port + '\')" aria-selected=' + held.has(port) +
    (i ? '' : ' class=row-active') + '>' + port + (held.has(port) ? icon('check') : '') + '</div>').join('');
}
draw();
const saved = () => 'saved ' + [...held].sort() + '.';
</script>`, limit)
}

const searchedPicker = `<button id=ports aria-controls=offers onclick="(pop.hidden = !pop.hidden) || seek.focus()">Ports</button>
<div id=pop hidden style="position:absolute"><input id=seek aria-label=Search oninput="for (const one of offers.children) one.hidden = !one.textContent.startsWith(value)">
<ul id=offers role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'"><li role=option aria-selected=true>Oslo<li role=option aria-selected=false hidden>Bergen<li role=option aria-selected=false>Bodø</ul></div>
<script>const saved = () => 'saved ' + [...offers.querySelectorAll('[aria-selected=true]')].map((one) => one.textContent) + '.'</script>`

func TestSelectInListsThatShowOnlyAPart(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "an option above where the list opens", html: windowedPicker(40, "20"), script: `
			$ select #cities --add 'City 3'
			- not confirmed
			- now holds
			$ eval saved()
			+ saved 20,3.`},
		{name: "ticks that were never in view", html: windowedPicker(40, "1, 20, 39"), script: `
			$ select #cities 'City 22'
			+ deselected "City 39", "City 20", "City 1"
			- not confirmed
			$ eval saved()
			+ saved 22.`},
		{name: "a list too long to look through", html: windowedPicker(5000, "4999"), script: `
			$ select #cities 'City 22'
			+ sent, not confirmed: the list draws only a part of its options`},
		{name: "options named alike", html: windowedPicker(40, "4, 30, 20"), script: `
			$ select #cities --remove Springfield
			- not confirmed
			$ eval saved()
			+ saved 20.
			$ select #cities --remove Springfield
			+ it was not selected
			$ eval saved()
			+ saved 20.`},
		{name: "the very name, out of view, wins over one that begins with it", html: windowedPicker(40, "21"), script: `
			$ select #cities --remove York
			$ select #cities --add York
			$ eval saved()
			+ saved 21,35.`},
		{name: "the first words of one name, out of view", html: windowedPicker(34, ""), script: `
			$ select #cities --add York
			+ Selected "York Harbor"`},
		{name: "a tick that the search has hidden", html: searchedPicker, script: `
			$ select #ports Bergen
			+ deselected "Oslo"
			- not confirmed
			$ eval saved()
			+ saved Bergen.`},
		{name: "a search box that has kept its words", html: searchedPicker, script: `
			$ eval 'seek.value = "B"; seek.oninput()'
			$ select #ports Bodø
			$ eval saved()
			+ saved Bodø.`},
		{name: "a new pill is no list, and a highlight no tick", html: pillPicker(9), script: `
			$ select #ports --add Molde
			- not confirmed
			- now holds
			$ eval saved()
			+ saved Bergen,Molde,Oslo.`},
		{name: "a pill that only begins with the name stays", html: pillPicker(9), script: `
			$ select #ports 'Oslo Fjord'
			$ select #ports --remove Oslo
			$ eval saved()
			+ saved Oslo Fjord.`},
		{name: "pills that are only counted", html: pillPicker(1), script: `
			$ select #ports --add Molde
			- pending
			$ select #ports Oslo
			+ deselected "Molde", "Bergen";
			$ eval saved()
			+ saved Oslo.`},
	})
}

// onePet is a dropdown of one choice. A press on the chosen option clears it, and so does emptying the field.
func onePet(attributes, script string) string {
	return `<input id=pet role=combobox aria-label=Pet aria-expanded=false aria-controls=list value=Cat ` + attributes + `><div id=list role=listbox hidden onmousedown="return false"></div>
<script>
let held = 'Cat';
const show = (open, words = '') => { pet.ariaExpanded = open; list.hidden = !open;
  list.innerHTML = ['Ant', 'Cat', 'Fox'].filter((one) => one.startsWith(words)).map((one) => '<div role=option aria-selected=' + (one === held) + '>' + one + '</div>').join('') };
pet.onclick = () => show(list.hidden);
pet.onblur = () => { show(false); pet.value = held };
pet.oninput = () => { if (!pet.value) held = ''; show(true, pet.value) };
list.onclick = ({target}) => { pet.value = held = held === target.textContent ? '' : target.textContent; show(false) };
const saved = () => 'saved ' + held + '.';
` + script + `</script>`
}

func TestSelectLeavesNoOtherChange(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "the option that is chosen already", html: onePet("readonly", ""), script: `
			$ select #pet Cat
			- not confirmed
			$ eval saved()
			+ saved Cat.`},
		{name: "the same in a field that takes text", html: onePet("", ""), script: `
			$ select #pet Cat
			- not confirmed
			$ eval saved()
			+ saved Cat.`},
		{name: "a search in vain", html: onePet("", ""), script: `
			$! select #pet Zebra
			+ not found
			$ eval saved()
			+ saved Cat.`},
		{name: "a field that chooses by its keys is not searched", html: onePet("inputmode=none", "pet.onkeypress = () => held = 'Ant'"), script: `
			$! select #pet Zebra
			$ eval saved()
			+ saved Cat.`},
		{name: "a list that opens only for a key", html: onePet("readonly", "pet.onclick = null; pet.onkeydown = ({key}) => show(key === 'ArrowDown')"), script: `
			$ select #pet Fox
			$ eval saved()
			+ saved Fox.`},
		{name: "a list with no role in an anchor far away", html: `<div style="position:absolute;top:0"><div id=pop hidden style="translate:0 330px;height:0;cursor:pointer" onclick="pet.innerText = event.target.innerText; hidden = true"><div onclick=0>Ant</div><div onclick=0>Fox</div></div></div>
			<button id=pet style="margin-top:300px" onclick="pop.hidden = false">Choose</button>`, script: `
			$ select #pet Fox
			+ button "Fox"`},
		{name: "a hidden select whose options have only values", html: `<div id=pet role=combobox aria-label=Pet aria-controls=list onclick="list.hidden = !list.hidden">Pets<select id=own multiple hidden><option value=Ant selected><option value=Fox></select></div>
			<ul id=list role=listbox aria-multiselectable=true aria-live=polite hidden onclick="own.querySelector('[value=' + event.target.innerText + ']').selected ^= 1"><li role=option>Ant<li role=option>Fox</ul>`, script: `
			$ select #pet Fox
			+ deselected "Ant"
			- not confirmed`},
		{name: "a list that scrolls away as the pointer comes", html: windowedPicker(40, "") +
			`<script>list.addEventListener('mouseover', () => { list.scrollTop = 0; draw() }, {once: true})</script>`, script: `
			$ select #cities --add 'City 22'
			$ eval saved()
			+ saved 22.`},
		{name: "a list of several that shows only what is searched for", html: `<input id=pet role=combobox aria-label=Pet aria-controls=found oninput="found.hidden = false">
			<ul id=found role=listbox aria-multiselectable=true hidden><li role=option aria-selected=false onclick="ariaSelected = true">Fox</ul>`, script: `
			$ select #pet Fox
			+ sent, not confirmed`},
		{name: "a list that is a live region", html: windowedPicker(40, "") + `<script>list.ariaLive = 'polite'</script>`, script: `
			$ select #cities --add 'City 38'
			- came and went`},
	})
}
