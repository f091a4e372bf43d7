package work

import (
	"testing"
	"time"
)

func TestADelayIsLearnedAndForgotten(t *testing.T) {
	// edit ends an action whose input has set a timer. The page last stirred so long after the input.
	edit := func(t *tab, kind string, stirredMs int) {
		t.act()
		t.pass(400)
		t.Watched(kind, t.inputAt, t.inputAt.Add(time.Duration(stirredMs)*time.Millisecond), t.now)
		t.EndAction()
	}
	late := func(t *tab) {
		edit(t, "title", 0)
		t.pass(400)
		t.CameLate(t.now)
	}
	inVain := func(t *tab, times int) {
		for range times {
			edit(t, "title", 0)
		}
	}
	for name, c := range map[string]struct {
		history func(t *tab)
		wantMs  int64
	}{
		"nothing came late":  {func(t *tab) { edit(t, "title", 0) }, 0},
		"a change came late": {late, 1000},
		"a request came late": {func(t *tab) {
			edit(t, "title", 0)
			t.pass(100)
			t.answer(t.send("POST /draft"), 200)
		}, 700},
		"another site's request":    {func(t *tab) { edit(t, "title", 0); t.answer(t.send("POST https://count.example/hit"), 200) }, 0},
		"after another kind":        {func(t *tab) { edit(t, "search", 0); t.CameLate(t.now) }, 0},
		"too late to be its answer": {func(t *tab) { edit(t, "title", 0); t.pass(1700); t.CameLate(t.now) }, 0},
		"three waits in vain":       {func(t *tab) { late(t); inVain(t, 3) }, 1000},
		"four waits in vain":        {func(t *tab) { late(t); inVain(t, 4) }, 0},
		"a wait that paid between":  {func(t *tab) { late(t); inVain(t, 3); edit(t, "title", 800); inVain(t, 3) }, 1000},
	} {
		tab := newTab()
		c.history(tab)
		tab.act()
		if got := tab.Patience(tab.mark, tab.inputAt, Signs{Changed: true, Timed: "title"}).Milliseconds(); got != c.wantMs {
			t.Errorf("%s: it waits %d ms, want %d", name, got, c.wantMs)
		}
	}
}
