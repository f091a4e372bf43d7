package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"skeg/internal/testkit"
)

// restless has a little of everything that a walk reads, and stir(), which changes it by seeded chance and without a mutation.
const restless = `<style id="sheet"></style><nav><a href="/a">Home</a> <a href="/b"><span>Big</span> <b>news</b></a> <a href="c"><img alt="" width="9" height="9"></a></nav>
<h1>Orders <small>today</small></h1><span id="word">Send</span><button aria-labelledby="word">x</button>
<label for="far">Far</label><p>Some <em>text</em> <span>here</span></p><button id="far">Near</button>
<table><tr><th>Name</th><th>Do</th></tr><tr><th>Alder</th><td><button>Delete</button></td></tr><tr><th>Birch</th><td><button>Delete</button></td></tr></table>
<form><label>Note <input></label><label><input type="checkbox"> <span>Agree</span></label><select size="2"><option>One<option>Two</select></form>
<div><div><div>Tile <span>one</span></div><div>Tile <span>two</span></div></div></div><div></div>
<ul><li><a href="/1">More</a> Ash<li><a href="/2">More</a> Elm<li><a href="/3">More</a> Oak</ul>
<details><summary>Terms</summary><p>Long terms</p></details><div role="textbox" aria-label="Body"><span>Dear</span> all</div>
<div role="status"><span>Saved</span></div><button><x-icon></x-icon><span>Star</span></button><iframe title="Ad"></iframe>
<div><template shadowrootmode="open"><p>Before <slot></slot></p></template><a href="/s">Slotted</a></div>
<script>
const styles = ['display:none', 'display:block', 'display:inline', 'display:contents', 'visibility:hidden', 'visibility:visible', 'opacity:0',
  'opacity:0;pointer-events:none', 'cursor:pointer', 'cursor:grab', 'text-transform:uppercase', 'position:absolute;left:-999px;width:50px',
  'position:fixed;inset:0;background:white', 'position:absolute;clip:rect(0,0,0,0)', 'display:block;height:0;overflow:hidden',
  'display:block;height:8px;overflow:auto', 'display:block;width:0;height:0;padding:0;border:0;overflow:hidden', 'content-visibility:hidden'];
const all = [...document.body.querySelectorAll(':not(script)')];
all.forEach((el, i) => el.dataset.n = i);
let seed = 1;
const any = (list) => list[(seed = seed * 48271 % 2147483647) % list.length];
const one = (selector) => document.querySelector(selector);
const rule = (text) => sheet.sheet.insertRule(text, sheet.sheet.cssRules.length);
const restyle = () => rule('[data-n="' + any(all).dataset.n + '"]{' + any(styles) + '}');
const changes = [restyle, restyle, restyle, restyle, restyle, restyle,
  () => rule('[data-n="' + any(all).dataset.n + '"]::before{content:"New "}'),
  () => { one('input').value += 'a'; one('[type=checkbox]').checked ^= true; any(one('select').options).selected = true; },
  () => { const host = any(all.filter((el) => el.matches('x-icon,span,p') && !el.shadowRoot)); host.attachShadow({mode: 'open'}).append('Shadow'); },
  () => history.pushState(null, '', '/' + seed + '/')];
function stir() {
  while (sheet.sheet.cssRules.length > 6) sheet.sheet.deleteRule(0);
  for (let i = 0; i < 8; i++) any(changes)();
}
// A new style sheet makes the engine forget all that it has kept.
const forget = () => document.head.appendChild(document.createElement('style')).remove();
</script>`

func TestASnapshotMadeFromKeptPartsEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Open(restless)
	distinct := map[string]bool{}
	look := func(script string, args ...string) string {
		s.Eval(script)
		var page struct{ Snapshot string }
		s.Data(&page, append([]string{"snapshot", "--all"}, args...)...)
		return page.Snapshot
	}
	look("forget()")
	const rounds = 16
	for round := range rounds {
		args := [][]string{nil, {"-i"}}[round%2]
		kept := look("stir()", args...)
		if fresh := look("forget()", args...); kept != fresh {
			t.Fatal(udiff.Unified(fmt.Sprint("kept, round ", round), "fresh", kept, fresh))
		}
		distinct[kept] = true
	}
	if len(distinct) < rounds-2 {
		t.Fatalf("only %d of %d rounds changed what is shown", len(distinct), rounds)
	}
}

func TestAMapMadeFromKeptPartsEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	// Selectors are kept only on a page without shadow roots.
	a.Open(strings.NewReplacer(`shadowrootmode="open"`, "", "host.attachShadow({mode: 'open'})", "host").Replace(restless))
	look := func(script string) string {
		a.Eval(script)
		var page struct{ Elements json.RawMessage }
		a.post("/recon", body{}).into(&page)
		return strings.ReplaceAll(string(page.Elements), "},{", "},\n{")
	}
	edits := []string{
		`one('nav').insertAdjacentHTML('beforeend', '<a href=near>Plain</a>')`, `history.pushState(null, '', '/deep/')`, `one('nav a').href += 'x'`,
		`one('nav b').append('!')`, `one('table').before(document.createElement('table'))`,
		`one('td button').id = 'first'`, `one('nav').insertAdjacentHTML('afterend', '<a href=/1>More</a>')`, `one('ul').append(one('li'))`, `0`,
	}
	distinct := map[string]bool{look("0"): true}
	testkit.Contains(t, look("one('input').value = 'Typed'"), `"text":"Typed"`)
	for round, edit := range edits {
		if round%3 == 2 {
			a.post("/recon", body{"mode": "slim"})
		}
		kept := look("stir(), " + edit + ", 0")
		// So many new elements make it forget its selectors too.
		if fresh := look("forget(), document.head.appendChild(document.createElement('div')).innerHTML = '<meta>'.repeat(60), 0"); kept != fresh {
			t.Fatal(udiff.Unified(fmt.Sprint("kept, round ", round), "fresh", kept, fresh))
		}
		distinct[kept] = true
	}
	if len(distinct) < len(edits) {
		t.Fatalf("only %d of %d rounds changed the map", len(distinct), len(edits))
	}
}

func TestABlankFrameIsWatchedUntilItIsFilled(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{name: "written by its parent", html: `<iframe title="Preview"></iframe><p id="n">Draft</p>
<button onclick="n.textContent = 'Shown'; frames[0].document.body.innerHTML = '<button>Print</button>'">Show</button>`, script: `
		$ snapshot
		~ iframe "Preview" \[ref=e\d+\] \[empty\]
		$ click 'text="Show"'
		~ button "Print" \[ref=
		$ snapshot
		+ button "Print"
		- [empty]`}})
}
