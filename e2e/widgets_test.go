package e2e

import (
	"fmt"
	"testing"
)

// tagField leaves what it holds out of its list, marks the highlight as selected, and takes words left in it for a new tag.
func tagField(tags string) string {
	return fmt.Sprintf(`<div style="width:400px"><span id=pills></span><input id=tags role=combobox aria-label=Tags aria-controls=list></div>
<div id=list role=listbox hidden onmousedown="return false"></div>
<script>
const held = new Set([%s]);
let at = 0;
function draw(open) {
  pills.innerHTML = [...held].map((tag) => '<span style="background:#ccc">' + tag + '<button onclick="held.delete(\'' + tag + '\'); draw(false)">×</button></span>').join('');
  list.hidden = !(tags.ariaExpanded = open);
  list.innerHTML = ['Ash', 'Elm', 'Oak', 'Yew'].filter((tag) => !held.has(tag) && tag.startsWith(tags.value))
    .map((tag, i) => '<div role=option aria-selected=' + (i === at) + '>' + tag + '</div>').join('');
}
tags.onclick = tags.oninput = () => { at = 0; draw(true) };
tags.onkeydown = ({key}) => { if (key === 'ArrowDown') { at++; draw(true) } };
tags.onblur = () => { if (tags.value) held.add(tags.value); tags.value = ''; draw(false) };
list.onclick = ({target}) => { held.add(target.textContent); tags.value = ''; draw(false) };
draw(false);
const saved = () => 'saved ' + [...held].sort() + '.';
</script>`, tags)
}

// plainMenu has no roles. Its second option is disabled only to the eye, and its third opens further ones.
const plainMenu = `<div id=city style="cursor:pointer;width:200px" onclick="pop.hidden = !pop.hidden"><div id=face>Choose</div><span role=img aria-label=loading><svg width=9 height=9></svg></span></div>
<div id=pop hidden style="position:absolute;cursor:pointer"><div onclick="face.innerText = innerText; pop.hidden = true">Lima</div><div onclick=0 style="cursor:not-allowed">Quito</div>
<div onclick="more.hidden = false">Europe</div><div id=more hidden onclick=0>Rome</div></div>`

func TestSelectTellsAHighlightFromAChoice(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "beside a pill", html: tagField("'Ash'"), script: `
			$ select #tags --add Yew
			- now holds
			$ select #tags --add Elm
			$ eval saved()
			+ saved Ash,Elm,Yew.`},
		{name: "adding it to nothing", html: tagField(""), script: `
			$ select #tags --add Ash
			$ eval saved()
			+ saved Ash.`},
		{name: "adding another to nothing", html: tagField(""), script: `
			$ select #tags --add Oak
			$ eval saved()
			+ saved Oak.`},
		{name: "removing it", html: tagField(""), script: `
			$ select #tags --remove Ash
			$ eval saved()
			+ saved .`},
	})
}

func TestARefusedSelectSaysWhatStays(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "the search makes no tag", html: tagField("'Ash'"), script: `
			$! select #tags --add Fir
			- now holds
			$ eval 'tags.blur(); saved()'
			+ saved Ash.`},
		{name: "a part of the request, as pills", html: tagField("'Ash'"), script: `
			$! select #tags Oak Fir
			+ it now holds "Ash", "Oak"`},
		{name: "a part of the request, as ticks", html: searchedPicker, script: `
			$! select #ports Bodø Narvik
			+ skeg had pressed "Bodø"`},
		{name: "an option that only looks disabled", html: plainMenu, script: `
			$! select #city Quito
			+ is disabled
			$ is visible #pop
			+ false`},
		{name: "an option that only opens others", html: plainMenu, script: `
			$! select #city Europe
			+ only opens further options`},
	})
}

func TestWhatAWidgetHoldsIsRead(t *testing.T) {
	t.Parallel()
	const overField = `<div style="position:relative;width:200px"><input id=%s role=combobox readonly style="color:#222"><div style="position:absolute;top:2px;left:4px;color:%s">%s</div></div>`
	play(t, []scenario{
		{name: "a caption beside an icon's name", html: plainMenu, script: `
			$ select #city Lima
			- not confirmed`},
		{name: "buttons of pills are no list", html: `<div style="width:300px"><div id=pills style="position:absolute;left:200px"></div><input id=ports role=combobox readonly aria-controls=offers aria-expanded=false onclick="offers.hidden = !offers.hidden; ariaExpanded = !offers.hidden"></div>
			<ul id=offers role=listbox aria-multiselectable=true hidden onclick="event.target.ariaSelected = true; pills.innerHTML = '<button>Remove</button>'"><li role=option aria-selected=false>Oslo<li role=option aria-selected=false>Bodø</ul>`, script: `
			$ select #ports Bodø
			- not confirmed
			- still open`},
		{name: "the value of a dropdown whose field is empty", html: tagField("'Ash', 'Oak'") +
			fmt.Sprintf(overField, "chosen", "#222", "Lima") + fmt.Sprintf(overField, "unchosen", "#aaa", "Choose"), script: `
			$ get value #tags
			+ Ash, Oak
			$ get value #chosen
			+ Lima
			$ get value #unchosen
			- Choose`},
		{name: "a switch that keeps only aria-checked", html: `<input id=mail type=checkbox role=switch aria-label=Mail aria-checked=false onclick="ariaChecked = ariaChecked === 'false'; return false">`, script: `
			$ check #mail
			$ is checked #mail
			+ true
			$ uncheck #mail
			- Already
			$ get attr #mail aria-checked
			+ false`},
		{name: "a box whose tick changes its own row", html: `<ul><li><input type=checkbox aria-label=All> Top bar</li>
			<li><input id=all type=checkbox aria-label=All onclick="tally.innerText = 'Everything is chosen'"> <b>Bulk actions</b> <p id=tally>1 page chosen</p></li></ul>`, script: `
			$ check #all
			- not confirmed`},
		{name: "a box whose node passes to the next record", html: `<ul><li><input id=first type=checkbox aria-label=Done onclick="task.innerText = 'Paint'; last.remove()"> <b id=task>Sweep</b></li>
			<li id=last><input type=checkbox aria-label=Done checked> <b>Paint</b></li></ul>`, script: `
			$ check #first
			+ not confirmed`},
		{name: "a code that a clear field refuses", html: `<input id=code aria-label=Code maxlength=6 style="color:transparent" oninput="if (/\D/.test(value)) value = ''">`, script: `
			$! fill #code 12ab56
			+ not_applied`},
		{name: "an editor whose text is a link", html: `<div><div id=note contenteditable><a href=/tides>Tides</a> today</div></div><div><div contenteditable>Other</div></div>`, script: `
			$ fill #note plain
			- not confirmed
			- row: Tides`},
		{name: "formatting that outlasts the text", html: `<div id=note contenteditable><h1>Tides</h1></div>`, script: `
			$ fill #note plain
			+ still has the old text's formatting: headings`},
		{name: "the column that a grid is sorted by", html: `<div role=grid><div role=row><div role=columnheader aria-sort=descending><button>Size</button></div></div></div>`, script: `
			$ snapshot -i
			+ [sort=descending]`},
		{name: "a row's hidden word, which passes for one to come until it is scrolled to", html: `<ul style="margin-top:200vh">
			<li>Copy <div style="opacity:0">or</div> <button id=copy>Edit</button></li><li>Cut <div style="opacity:0">or</div> <button>Edit</button></li></ul>`, script: `
			$ snapshot -i
			~ \[ref=(?P<edit>e\d+)\] \(row: Copy
			$ scrollintoview #copy
			$ snapshot -i
			+ [ref={edit}]`},
		{name: "a row's word that was seen and then fades", html: `<ul><li>Slide <div id=one>Alder</div> <div id=two style="opacity:0">Birch</div> <button>Edit</button></li><li>Other <button>Edit</button></li></ul>
			<p style="margin-top:200vh;opacity:0">Later</p>`, script: `
			$ snapshot -i
			~ \[ref=(?P<edit>e\d+)\] \(row: Slide
			$ eval 'one.style.opacity = 0; two.style.opacity = 1'
			$! click @{edit}
			+ stale_ref`},
		{name: "a switch that never touches it", html: `<input id=mail type=checkbox role=switch aria-label=Mail aria-checked=true checked>`, script: `
			$ uncheck #mail
			$ snapshot -i
			- [checked]
			$ check #mail
			- Already`},
	})
}

func TestFormHasThePageJudgeItsLastField(t *testing.T) {
	t.Parallel()
	play(t, []scenario{
		{name: "with nothing to submit", html: `<input id=count aria-label=Count onblur="value = Math.min(10, value)">`, script: `
			$! form #count 25
			+ now holds "10"
			$ form #count 7
			$ eval document.activeElement.id
			+ count`},
		{name: "a date with a calendar is typed", html: `<input id=day role=combobox aria-haspopup=dialog aria-label=Day>`, script: `
			$ form #day 2027-03-04
			+ "2027-03-04"`},
	})
}

func TestHoverEndsOnItsTarget(t *testing.T) {
	t.Parallel()
	const target = `<button id=cold style="position:absolute;left:0;top:0;width:200px;height:40px" onmouseenter="pop.style.top = 0; pop.hidden = false">Cold</button>`
	play(t, []scenario{
		{name: "a popup that slides over a part of it", html: target + `<div id=pop style="position:absolute;left:80px;top:300px;width:200px;height:60px">January</div>`, script: `
			$ hover #cold
			$ eval 'cold.matches(":hover")'
			+ true`},
		{name: "what the hover itself brings may cover it", html: target + `<div id=pop hidden style="position:absolute;left:0;width:200px;height:60px">Below zero</div>`, script: `
			$ hover #cold
			+ Below zero`},
	})
}
