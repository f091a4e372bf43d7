package work

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"skeg/internal/effect"
)

const shop = "https://shop.co.uk"

// tab plays events into a ledger, on a clock of its own.
type tab struct {
	Ledger
	now, inputAt time.Time
	mark, ids    int
}

func newTab() *tab { return &tab{Ledger: NewLedger(), now: time.Unix(1e9, 0)} }

func (t *tab) pass(ms int) { t.now = t.now.Add(time.Duration(ms) * time.Millisecond) }

func (t *tab) act() { t.mark, t.inputAt = t.BeginAction(), t.now }

// send takes a method, an address and perhaps a body.
func (t *tab) send(request string) string { return t.sendAs("Fetch", "", request) }

func (t *tab) sendAs(kind, id, request string) string {
	method, rest, _ := strings.Cut(request, " ")
	to, body, _ := strings.Cut(rest, " ")
	if strings.HasPrefix(to, "/") {
		to = shop + to
	}
	t.ids++
	id = cmp.Or(id, fmt.Sprint(t.ids))
	t.Started(Start{ID: id, Method: method, URL: to, Body: body, Kind: kind, Page: shop + "/"}, t.now)
	return id
}

func (t *tab) head(id string, status int) { t.Responded(id, status, "application/json", "", t.now) }

func (t *tab) answer(id string, status int) {
	t.head(id, status)
	t.Ended(id, "", t.now)
}

// poll sends a request each second, and stops when the next is due. $ stands for a counter.
func (t *tab) poll(times int, request string, status int) {
	for i := range times {
		t.answer(t.send(strings.ReplaceAll(request, "$", fmt.Sprint(i))), status)
		t.pass(1000)
	}
}

// beat is poll for a socket's frames.
func (t *tab) beat(frame func(id, payload string, now time.Time), payload string) {
	for i := range 4 {
		frame("ws", strings.ReplaceAll(payload, "$", fmt.Sprint(i)), t.now)
		t.pass(1000)
	}
}

func (t *tab) pending() string { return strings.Join(t.Pending(t.mark, t.now), "; ") }

func lines(requests []effect.Request) string {
	return strings.Join(effect.Events{Requests: requests}.Lines(), "; ")
}

func TestOnlyWhatWasSeenRunningByItselfIsBackground(t *testing.T) {
	polls := func(times int, request string) func(*tab) { return func(t *tab) { t.poll(times, request, 200) } }
	longQuery := `POST /graphql {"query":"` + strings.Repeat("field ", 80) + `","variables":`
	for _, c := range []struct {
		name       string
		before     func(*tab)
		request    string
		background bool
	}{
		{"never seen", func(*tab) {}, "GET /feed", false},
		{"seen once", polls(1, "GET /feed"), "GET /feed", false},
		{"a poll that is due", polls(2, "GET /feed"), "GET /feed", true},
		{"a poll with a counter", polls(4, "GET /feed?since=$"), "GET /feed?since=9", true},
		{"a counter as the whole query", polls(4, "GET /feed?17$"), "GET /feed?179", true},
		{"a time stamp in the path", polls(3, "GET /feed/171800000$"), "GET /feed/1718000009", true},
		{"a long poll", func(t *tab) { id := t.send("GET /wait"); t.pass(20_000); t.answer(id, 200) }, "GET /wait", true},
		{"a long query that repeats", polls(4, longQuery+`"inbox"}`), longQuery + `"inbox"}`, true},
		{"a long query with other variables", polls(4, longQuery+`"inbox"}`), longQuery + `"trash"}`, false},
		{"another method", polls(4, "GET /cart"), "POST /cart", false},
		{"another record", polls(4, "GET /orders/7"), "GET /orders/8", false},
		{"another value", polls(4, "GET /feed?page=1"), "GET /feed?page=2", false},
		{"another parameter", polls(4, "GET /feed"), "GET /feed?all=1", false},
		{"another body", polls(4, `POST /graphql {"op":"unread"}`), `POST /graphql {"op":"delete"}`, false},
		{"another number in the body", polls(4, `POST /rpc {"id":7}`), `POST /rpc {"id":8}`, false},
		{"before the poll is due", func(t *tab) { t.poll(4, "GET /feed", 200); t.pass(-800) }, "GET /feed", false},
		{"after the poll has stopped", func(t *tab) { t.poll(4, "GET /feed", 200); t.pass(5000) }, "GET /feed", false},
		{"a poll of the page before", func(t *tab) { t.poll(4, "GET /feed", 200); t.Replaced("", "new") }, "GET /feed", false},
		{"a burst as the page loads", func(t *tab) {
			for range 5 {
				t.answer(t.send("GET /feed"), 200)
				t.pass(5)
			}
		}, "GET /feed", false},
		{"the same button, pressed in a rhythm", func(t *tab) {
			for range 4 {
				t.act()
				t.poll(1, "POST /like", 200)
				t.EndAction()
			}
		}, "POST /like", false},
		{"what each press sent after its action had ended", func(t *tab) {
			for range 4 {
				t.act()
				t.EndAction()
				t.poll(1, "POST /save", 200)
			}
		}, "POST /save", false},
	} {
		tab := newTab()
		c.before(tab)
		tab.act()
		tab.send(c.request)
		if background := len(tab.Open(tab.mark)) == 0; background != c.background {
			t.Errorf("%s: background is %t", c.name, background)
		}
	}
}

func TestWhatIsToldOfAnAction(t *testing.T) {
	for _, c := range []struct {
		name                 string
		before, during       func(*tab)
		news, reads, pending string
	}{
		{name: "a read", during: func(t *tab) { t.answer(t.send("GET /list?token=x"), 200) }, reads: "GET /list → 200"},
		{name: "a write", during: func(t *tab) { t.answer(t.send("POST /cart"), 201) }, news: "POST /cart → 201"},
		{name: "a write to the site's other host", during: func(t *tab) { t.answer(t.send("PUT https://api.shop.co.uk/a"), 200) }, news: "PUT api.shop.co.uk/a → 200"},
		{name: "a write to another site", during: func(t *tab) { t.answer(t.send("POST https://bank.co.uk/a"), 200) }, reads: "POST bank.co.uk/a → 200"},
		{name: "a failure", during: func(t *tab) { t.answer(t.send("GET /list"), 500) }, news: "GET /list → 500"},
		{name: "a failure at another site", during: func(t *tab) { t.answer(t.send("GET https://bank.co.uk/a"), 403) }, news: "GET bank.co.uk/a → 403"},
		{name: "a dropped connection", during: func(t *tab) { t.Ended(t.send("POST /pay"), "net::ERR_EMPTY_RESPONSE", t.now) }, news: "POST /pay → net::ERR_EMPTY_RESPONSE"},
		{name: "a body that breaks off", during: func(t *tab) {
			id := t.send("GET /list")
			t.head(id, 200)
			t.Ended(id, "net::ERR_FAILED", t.now)
		}, news: "GET /list → 200 → net::ERR_FAILED"},
		{name: "a request that the page has cancelled", during: func(t *tab) { t.Ended(t.send("GET /suggest"), "", t.now) }},
		{name: "a picture", during: func(t *tab) { t.sendAs("Image", "", "GET /logo.png") }},
		{name: "a beacon", during: func(t *tab) { t.sendAs("Ping", "", "POST /seen") }},
		{name: "no answer yet", during: func(t *tab) { t.send("POST /pay") }, pending: "POST /pay"},
		{name: "many without an answer", during: func(t *tab) {
			for _, name := range strings.Fields("a b c d e") {
				t.send("GET /" + name)
			}
		}, pending: "GET /a; GET /b; GET /c; 2 more requests"},
		{name: "a body that is being read", during: func(t *tab) {
			id := t.send("GET /chat")
			t.head(id, 200)
			t.Received(id, 9, 9, t.now)
			t.EndUnread(id, t.now)
		}, pending: "GET /chat → 200, and its body is still coming"},
		{name: "a body that is never read", during: func(t *tab) {
			id := t.send("POST /log")
			if t.head(id, 200); t.Received(id, 0, 9, t.now) {
				t.EndUnread(id, t.now)
			}
		}, news: "POST /log → 200"},
		{name: "a body of stated length that has all arrived", during: func(t *tab) {
			id := t.send("POST /log")
			if t.Responded(id, 200, "text/plain", "9", t.now); t.Received(id, 9, 9, t.now) {
				t.EndUnread(id, t.now)
			}
		}, news: "POST /log → 200"},
		{name: "a body of stated length that has not", during: func(t *tab) {
			id := t.send("GET /rows")
			t.Responded(id, 200, "application/json", "90", t.now)
			t.Received(id, 9, 9, t.now)
			t.EndUnread(id, t.now)
		}, pending: "GET /rows → 200, and its body is still coming"},
		{name: "JSON that is whole, cut, or one line of many", during: func(t *tab) {
			for i, body := range []string{`{"a":1}`, `{"a":`, "{}\n"} {
				id := t.send(fmt.Sprint("GET /", i))
				if t.head(id, 200); t.Received(id, 9, 9, t.now) && t.EndUnread(id, t.now) {
					t.EndIfWhole(id, []byte(body), t.now)
				}
			}
		}, reads: "GET /0 → 200", pending: "GET /1 → 200, and its body is still coming; GET /2 → 200, and its body is still coming"},
		{name: "no content", during: func(t *tab) { t.head(t.send("DELETE /a"), 204) }, news: "DELETE /a → 204"},
		{name: "a write that is redirected", during: func(t *tab) { t.answer(t.sendAs("Fetch", t.send("POST /save"), "GET /list"), 200) }, news: "POST /save → 200"},
		{
			name: "a redirect to what is also polled", before: func(t *tab) { t.poll(4, "GET /list", 200) },
			during: func(t *tab) { t.sendAs("Fetch", t.send("POST /save"), "GET /list") }, pending: "POST /save",
		},
		{name: "one from before it", before: func(t *tab) { t.send("GET /slow") }, during: func(*tab) {}},
		{
			name: "a read of the action before", before: func(t *tab) { t.act(); t.sendAs("Fetch", "slow", "GET /slow"); t.EndAction() },
			during: func(t *tab) { t.answer("slow", 200) },
		},
		{name: "a request of a document that has gone", during: func(t *tab) { t.send("GET /slow"); t.Replaced("", "new") }},
		{
			name: "a poll that begins to fail", before: func(t *tab) { t.poll(3, "GET /feed", 200) },
			during: func(t *tab) { t.poll(3, "GET /feed", 500) }, news: "in the background: GET /feed → 500",
		},
		{name: "a poll that writes", before: func(t *tab) { t.poll(3, "POST /alive", 200) }, during: func(t *tab) { t.poll(2, "POST /alive", 200) }},
		{
			name: "a button that asks for what a failing poll does", before: func(t *tab) { t.poll(4, "GET /feed", 500); t.pass(-800) },
			during: func(t *tab) { t.answer(t.send("GET /feed"), 500) }, news: "GET /feed → 500",
		},
	} {
		tab := newTab()
		if c.before != nil {
			c.before(tab)
			tab.TakeNews()
		}
		tab.act()
		c.during(tab)
		got := []string{lines(tab.TakeNews()), lines(tab.Reads()), tab.pending()}
		if want := []string{c.news, c.reads, c.pending}; !slices.Equal(got, want) {
			t.Errorf("%s: the news, reads and pending are %q, want %q", c.name, got, want)
		}
	}
}

func TestAPollsFailureIsToldOnce(t *testing.T) {
	for _, c := range []struct {
		name, request string
		statuses      []int
		told          int
	}{
		{"again and again", "GET /feed", []int{200, 200, 500, 500, 500}, 1},
		{"in another way", "GET /feed", []int{200, 200, 500, 503, 503}, 2},
		{"after it had recovered", "GET /feed", []int{200, 200, 500, 200, 500}, 2},
		{"another site's, from the start", "POST https://tracker.test/hit", []int{403, 403, 403, 403}, 1},
	} {
		tab, told := newTab(), 0
		for _, status := range c.statuses {
			tab.poll(1, c.request, status)
			told += len(tab.TakeNews())
		}
		if told != c.told {
			t.Errorf("%s: told %d times, want %d", c.name, told, c.told)
		}
	}
}

func TestSocketFrames(t *testing.T) {
	const awaited, flowing = "an answer on the WebSocket", "messages are still coming on the WebSocket"
	ask := func(t *tab) { t.act(); t.FrameSent("ws", `{"op":"save"}`, t.now) }
	hear := func(t *tab, id string) { t.FrameReceived(id, `{"saved":true}`, t.now) }
	for _, c := range []struct {
		name          string
		play          func(*tab)
		sent          bool
		pending, news string
	}{
		{"a frame awaits its answer", ask, true, awaited, ""},
		{"more may follow an answer", func(t *tab) { ask(t); hear(t, "ws") }, true, flowing, ""},
		{"but not for long", func(t *tab) { ask(t); hear(t, "ws"); t.pass(700) }, true, "", ""},
		{"another socket does not answer", func(t *tab) { ask(t); hear(t, "other") }, true, awaited, ""},
		{"nor does a feed", func(t *tab) { t.beat(t.FrameReceived, "price $"); ask(t); t.FrameReceived("ws", "price 9", t.now) }, true, awaited, ""},
		{"a heartbeat is not the action's", func(t *tab) { t.beat(t.FrameSent, "ping $"); t.act(); t.FrameSent("ws", "ping 9", t.now) }, false, "", ""},
		{"a frame among heartbeats is", func(t *tab) { t.beat(t.FrameSent, "ping $"); ask(t) }, true, awaited, ""},
		{"a push that nobody asked for", func(t *tab) { t.act(); hear(t, "ws") }, false, "", ""},
		{"the next action awaits nothing", func(t *tab) { ask(t); t.EndAction(); t.act() }, false, "", ""},
		{"closed without an answer", func(t *tab) { ask(t); t.SocketClosed("ws") }, true, "", "WebSocket shop.co.uk/live → closed before it answered"},
		{"closed after a late answer", func(t *tab) { ask(t); t.EndAction(); hear(t, "ws"); t.SocketClosed("ws") }, true, "", ""},
	} {
		tab := newTab()
		tab.SocketOpened("ws", "wss://shop.co.uk/live?token=x")
		c.play(tab)
		if news := lines(tab.TakeNews()); tab.SentFrames() != c.sent || tab.pending() != c.pending || news != c.news {
			t.Errorf("%s: sent %t, pending %q, news %q", c.name, tab.SentFrames(), tab.pending(), news)
		}
	}
}

func TestPatience(t *testing.T) {
	nothing, changed := func(*tab) {}, Signs{Changed: true}
	answeredAfter := func(ms int) func(*tab) {
		return func(t *tab) { id := t.send("GET /list"); t.pass(ms); t.answer(id, 200) }
	}
	foreign := func(t *tab) { t.send("POST https://tracker.test/hit") }
	for _, c := range []struct {
		name  string
		play  func(*tab)
		signs Signs
		ms    int64
	}{
		{"a change and nothing open", nothing, changed, 0},
		{"no change yet", nothing, Signs{}, 400},
		{"a timer", nothing, Signs{Changed: true, Expectant: true}, 400},
		{"a spinner", nothing, Signs{Changed: true, Busy: true}, 1500},
		{"suggestions to come", nothing, Signs{Changed: true, Suggesting: true}, 1200},
		{"the site's own request", func(t *tab) { t.send("GET /list") }, changed, 2500},
		{"another site's, after a change", foreign, changed, 300},
		{"another site's, before any", foreign, Signs{}, 2500},
		{"an answer that has changed nothing yet", answeredAfter(900), Signs{}, 1300},
		{"a spinner that outlasts a slow answer", answeredAfter(2400), Signs{Changed: true, Busy: true}, 3000},
		{"an event source, from its last event", func(t *tab) {
			id := t.sendAs("EventSource", "", "GET /events")
			t.Responded(id, 200, "text/event-stream", "", t.now)
			t.pass(200)
			t.Received(id, 9, 9, t.now)
		}, changed, 1200},
		{"a socket's answer", func(t *tab) { t.FrameSent("ws", "save", t.now) }, changed, 2500},
		{"text that a socket has left unanswered before", typeTwice(false), Signs{Changed: true, Timed: Cause{Typed: true}}, 600},
		{"text that it has answered", typeTwice(true), Signs{Changed: true, Timed: Cause{Typed: true}}, 2500},
		{"a press on such a page", typeTwice(false), changed, 2500},
		{"what follows it", func(t *tab) { t.FrameSent("ws", "save", t.now); t.pass(100); t.FrameReceived("ws", "ok", t.now) }, changed, 700},
	} {
		tab := newTab()
		tab.act()
		c.play(tab)
		if got := tab.Patience(tab.mark, tab.inputAt, c.signs).Milliseconds(); got != c.ms {
			t.Errorf("%s: %d ms, want %d", c.name, got, c.ms)
		}
	}
}

func typeTwice(answered bool) func(t *tab) {
	return func(t *tab) {
		if t.FrameSent("ws", "Oslo", t.now); answered {
			t.FrameReceived("ws", "ok", t.now)
		}
		t.Watched(Cause{Typed: true}, t.inputAt, t.inputAt, t.now)
		t.act()
		t.FrameSent("ws", "Bergen", t.now)
	}
}
