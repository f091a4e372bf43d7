package e2e

import "testing"

// windowedPicker draws six of forty cities at a time, and opens scrolled to City 20, which is ticked.
const windowedPicker = `<button id=cities aria-haspopup=listbox aria-controls=list>Cities</button>
<div id=list role=listbox aria-multiselectable=true hidden style="height:100px;overflow:auto"><div id=rows style="height:800px;position:relative"></div></div>
<script>
const ticked = new Set([20]);
const draw = () => rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => i + Math.floor(list.scrollTop / 20)).filter((i) => i < 40).map((i) =>
  '<div role=option aria-selected=' + ticked.has(i) + ' data-n=' + i + ' style="position:absolute;top:' + 20 * i + 'px">City ' + i + '</div>').join('');
cities.onclick = () => { if (list.hidden = !list.hidden) return note('saved ' + [...ticked]); list.scrollTop = 400; draw() };
list.onscroll = draw;
rows.onclick = ({target}) => { target.ariaSelected = !ticked.delete(+target.dataset.n) && !!ticked.add(+target.dataset.n) };
</script>`

func TestSelectInListsThatShowOnlyAPart(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "an option above where the list opens", html: windowedPicker, script: `
			$ select #cities --add 'City 3'
			saw saved 20,3
			- not confirmed`},
		{name: "a tick that has been scrolled away", html: windowedPicker, script: `
			$ select #cities 'City 33'
			saw saved 33
			+ deselected "City 20"
			+ sent, not confirmed: the list draws only a part of its options`},
		{name: "a tick that the search has hidden", html: `<button id=ports aria-controls=offers onclick="(pop.hidden = !pop.hidden) ? note('saved ' + offers.querySelectorAll('[aria-selected=true]').length) : seek.focus()">Ports</button>
			<div id=pop hidden style="position:absolute"><input id=seek aria-label=Search oninput="for (const one of offers.children) one.hidden = !one.textContent.startsWith(value)">
			<ul id=offers role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'"><li role=option aria-selected=true>Oslo<li role=option aria-selected=false hidden>Bergen</ul></div>`, script: `
			$ select #ports Bergen
			saw saved 1
			+ deselected "Oslo"
			- not confirmed`},
	})
}
