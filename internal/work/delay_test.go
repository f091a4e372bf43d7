package work

import (
	"testing"
	"time"
)

func TestADelayIsLearnedAndForgotten(t *testing.T) {
	on := func(page string) Cause { return Cause{Kind: page, Kin: "shop"} }
	// edit ends an action whose input has set a timer. The page last stirred so long after the input.
	edit := func(t *tab, c Cause, stirredMs int) {
		t.act()
		t.pass(400)
		t.Watched(c, t.inputAt, t.inputAt.Add(time.Duration(stirredMs)*time.Millisecond), t.now)
		t.EndAction()
	}
	lateOn := func(t *tab, c Cause) {
		edit(t, c, 0)
		t.pass(400)
		t.CameLate(t.now)
	}
	late := func(t *tab) { lateOn(t, on("order")) }
	inVain := func(t *tab, times int) {
		for range times {
			edit(t, on("order"), 0)
		}
	}
	sends := func(request string) func(t *tab) {
		return func(t *tab) {
			edit(t, on("order"), 0)
			t.pass(100)
			t.answer(t.send(request), 200)
		}
	}
	for name, c := range map[string]struct {
		history func(t *tab)
		wantMs  int64
	}{
		"nothing came late":         {func(t *tab) { inVain(t, 1) }, 0},
		"a change came late":        {late, 1000},
		"a read came late":          {sends("GET /hints"), 700},
		"a write came late":         {sends("POST /draft"), 2000},
		"another site's request":    {sends("POST https://count.example/hit"), 0},
		"after another kind":        {func(t *tab) { lateOn(t, Cause{Kind: "search"}) }, 0},
		"too late to be its answer": {func(t *tab) { inVain(t, 1); t.pass(1700); t.CameLate(t.now) }, 0},
		"three waits in vain":       {func(t *tab) { late(t); inVain(t, 3) }, 1000},
		"four waits in vain":        {func(t *tab) { late(t); inVain(t, 4) }, 0},
		"a wait that paid between":  {func(t *tab) { late(t); inVain(t, 3); edit(t, on("order"), 800); inVain(t, 3) }, 1000},
		"late on another page":      {func(t *tab) { lateOn(t, on("invoice")) }, 1000},
		"and twice in vain here":    {func(t *tab) { lateOn(t, on("invoice")); inVain(t, 2) }, 0},
		"and in vain on four more": {func(t *tab) {
			lateOn(t, on("invoice"))
			for _, page := range []string{"login", "help", "account", "team"} {
				edit(t, on(page), 0)
			}
		}, 0},
	} {
		tab := newTab()
		c.history(tab)
		tab.act()
		if got := tab.Patience(tab.mark, tab.inputAt, Signs{Changed: true, Timed: on("order")}).Milliseconds(); got != c.wantMs {
			t.Errorf("%s: it waits %d ms, want %d", name, got, c.wantMs)
		}
	}

	tab := newTab()
	sends("POST /draft")(tab)
	tab.act()
	tab.answer(tab.send("POST /draft"), 200)
	if got := tab.Patience(tab.mark, tab.inputAt, Signs{Changed: true, Timed: on("order")}).Milliseconds(); got != 700 {
		t.Errorf("once the write has come it waits %d ms, want 700", got)
	}
}

func TestAQuickLateWriteIsExpectedOfEveryControlOnItsPage(t *testing.T) {
	press := func(t *tab, control string, afterMs int, request string) {
		t.act()
		t.Watched(Cause{Kind: control, Page: "editor"}, t.inputAt, t.inputAt, t.now)
		t.EndAction()
		if t.pass(afterMs); request != "" {
			t.answer(t.send(request), 200)
		}
	}
	saves := func(t *tab) { press(t, "Sidebar", 300, "POST /layout") }
	for name, c := range map[string]struct {
		history func(t *tab)
		page    string
		wantMs  int64
	}{
		"after a write":   {saves, "editor", 400},
		"on another page": {saves, "list", 0},
		"after many presses that saved nothing": {func(t *tab) {
			saves(t)
			for range 20 {
				press(t, "Zoom", 1000, "")
			}
		}, "editor", 400},
		"after a read":       {func(t *tab) { press(t, "Sidebar", 300, "GET /help") }, "editor", 0},
		"after a slow write": {func(t *tab) { press(t, "Sidebar", 900, "POST /layout") }, "editor", 0},
		"after a poll":       {func(t *tab) { saves(t); t.pass(1000); t.poll(3, "POST /layout", 200) }, "editor", 0},
	} {
		tab := newTab()
		c.history(tab)
		tab.act()
		if got := tab.Patience(tab.mark, tab.inputAt, Signs{Changed: true, Timed: Cause{Kind: "Palette", Page: c.page}}).Milliseconds(); got != c.wantMs {
			t.Errorf("%s: it waits %d ms, want %d", name, got, c.wantMs)
		}
	}
}
