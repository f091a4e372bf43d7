package e2e

import (
	"encoding/json"
	"testing"

	"skeg/internal/testkit"
)

type mapped struct {
	Selector, Ref, Tag string
	Positional         bool
	X, Y               *int
}

// byChrome resolves each selector without skeg, and remembers the element. It returns how many match, or -1 for the wrong one.
const byChrome = `(list => list.map((it, i) => {
	const found = it.Selector.includes('>>') ? [] : document.querySelectorAll(it.Selector), el = found[0];
	if (found.length !== 1) return found.length;
	window.seen ??= [];
	if (seen[i]) return seen[i] === el ? 1 : -1;
	seen[i] = el;
	const box = el.getBoundingClientRect(), placed = it.X === null || !box.width || Math.abs(box.x - it.X) + Math.abs(box.y - it.Y) <= 2;
	return el.tagName.toUpperCase() === it.Tag.toUpperCase() && placed ? 1 : -1;
}))`

const insertBanner = `for (const box of [document.body.querySelector('div'), document.body]) box?.insertAdjacentHTML('afterbegin',
	'<div class="offer"><p>Half price <a href="/offer">today</a></p><input type="email"><button>Close</button></div>')`

// checkSelectors returns what /recon has listed.
func checkSelectors(t *testing.T, a api) []mapped {
	var page struct {
		Elements []mapped
		Forms    []struct{ Fields []mapped }
	}
	a.post("/recon", body{}).into(&page)
	all := page.Elements
	for _, form := range page.Forms {
		all = append(all, form.Fields...)
	}
	list, err := json.Marshal(append([]mapped{}, all...))
	testkit.Must(t, err)
	for _, moved := range []bool{false, true} {
		if moved {
			a.post("/eval", body{"expression": insertBanner})
		}
		var counts struct{ Result []int }
		a.post("/eval", body{"expression": byChrome + "(" + string(list) + ")"}).into(&counts)
		for i, element := range all {
			switch count := counts.Result[i]; {
			case moved && element.Positional:
			// Chrome's own matching stops at shadow roots and frames. skeg's is also tried on a sample of the rest.
			case count == 0 || count == 1 && (i%40 == 0 || len(all) < 25):
				a.try("/v1/describe", body{"target": element.Selector}).has("data.ref", element.Ref)
			case count != 1:
				t.Errorf("%s does not lead to its element alone (%d), banner %t", element.Selector, count, moved)
			}
		}
	}
	return all
}

func TestReconSelectorsOnSavedPages(t *testing.T) {
	t.Parallel()
	server, listed, positional := startAPI(t, testkit.New(t)), 0, 0
	eachSavedPage(t, []string{"wpt/name", "wpt/role", "real", "more"}, func(t *testing.T, s *testkit.Skeg, _ string) {
		for _, element := range checkSelectors(t, api{s, server.url}) {
			if listed++; element.Positional {
				positional++
			}
		}
	})
	t.Logf("%d selectors, %d of them positional", listed, positional)
	if listed < 1500 || positional > listed/2 {
		t.Errorf("%d selectors, %d of them positional", listed, positional)
	}
}

func TestReconSelectorsOnAwkwardMarkup(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	a.Open(`<button id=twin>A</button><button id=twin>B</button><button id="1 a.b ">C</button><button id=":r1:">D</button>
		<button aria-label='a >> "b" \ ], :visible'>E</button><button aria-label="two&#10;lines">F</button><x:y onclick=";">G</x:y>
		<p id=one><button class=go>H</button></p><p id=two><button class=go>I</button></p>
		<input type=radio name=r value=1><input type=radio name=r value=2><svg><a href=#s><text y=20>J</text></a></svg>
		<section><button>Light</button></section><section></section><iframe srcdoc="<button id=twin>K</button><button>L</button>"></iframe>
		<script>document.querySelectorAll('section').forEach((host, i) => {
			host.attachShadow({mode: i ? 'closed' : 'open'}).innerHTML = '<button>Dark</button><button id=same>Same</button><slot></slot>'
		})</script>`)
	if all := checkSelectors(t, a); len(all) != 19 {
		t.Errorf("%d elements, want 19: %v", len(all), all)
	}
}

func TestReconSelectorsStayUniqueAsThePageChanges(t *testing.T) {
	t.Parallel()
	a := startAPI(t, testkit.New(t))
	a.Open(`<p id=one><button class=go>A</button></p><p id=two><button class=go>B</button></p>
		<button id=pay>C</button><a href=/x>D</a><span>E</span><div id=host></div>`)
	for _, change := range []string{
		`0`,
		`document.body.insertAdjacentHTML('afterbegin', '<button>F</button>')`,
		`one.append(two.firstChild)`,
		`document.body.insertAdjacentHTML('afterbegin', '<div hidden><b><i id=pay></i></b></div>')`,
		`document.querySelector('span').id = 'one'`,
		`document.querySelector('a').href = '/y'`,
		`document.querySelector('p').id = 'three'`,
		`host.attachShadow({mode: 'open'}).innerHTML = '<a hidden href=/y></a>'`,
		`host.shadowRoot.innerHTML = '<p id=three hidden><button></button></p>'`,
	} {
		var page struct{ Elements []mapped }
		a.post("/eval", body{"expression": change + ", 0"})
		a.post("/recon", body{}).into(&page)
		if len(page.Elements) < 4 {
			t.Fatalf("after %s, only %v", change, page.Elements)
		}
		for _, element := range page.Elements {
			a.post("/v1/get/count", body{"target": element.Selector}).has("data.count", 1)
			a.post("/v1/describe", body{"target": element.Selector}).has("data.ref", element.Ref)
		}
	}
}
