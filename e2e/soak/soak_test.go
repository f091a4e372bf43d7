//go:build unix

// Package soak checks that nothing grows over a long run. `make soak` runs it.
package soak

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"skeg/internal/browser"
	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/testkit"
)

var commands = flag.Int("commands", 0, "how many commands to run; there is one navigation besides for every 20")

// list replaces all its rows, listeners included, at each click.
const list = `<title>List</title><input aria-label="Note"><button id="draw">Draw</button><p role="status" id="drawn"></p><ul id="rows"></ul>
<iframe src="{{OTHER}}/frame"></iframe><script>
let round = 0;
(draw.onclick = () => {
  drawn.textContent = 'Round ' + ++round + '.';
  rows.replaceChildren(...Array.from({length: 40}, (_, i) => {
    const row = document.createElement('li');
    row.innerHTML = 'Order ' + (round * 40 + i) + ' <button>Pay</button> <a href="#">Details</a>';
    row.addEventListener('click', () => row.remove());
    return row;
  }));
})();
</script>`

// serve gives the list's address on two sites. Unlike testkit's server it keeps no request, which would count as the daemon's heap.
func serve(t *testing.T) (site, other string) {
	server := httptest.NewUnstartedServer(nil)
	site = "http://" + server.Listener.Addr().String()
	other = strings.Replace(site, "127.0.0.1", "localhost", 1)
	pages := map[string]string{"/": strings.Replace(list, "{{OTHER}}", other, 1), "/frame": "<button>Inside</button>"}
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`, pages[r.URL.Path])
	})
	server.Start()
	t.Cleanup(server.Close)
	return site, other
}

// rig is a daemon inside the test, where its heap and goroutines can be counted.
type rig struct {
	t      *testing.T
	client *daemon.Client
	launch config.Launch
}

func start(t *testing.T) rig {
	base, err := os.MkdirTemp("/tmp", "soak") // short, since the socket lives in it
	testkit.Must(t, err)
	layout := config.Layout{Base: base}
	ready, tell := io.Pipe()
	server := daemon.Server{Layout: layout, Ready: tell, Open: func() (daemon.Engine, error) { return engine.New(layout), nil }}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		testkit.Must(t, <-ended)
		testkit.Must(t, os.RemoveAll(base))
	})
	_, err = bufio.NewReader(ready).ReadString('\n')
	testkit.Must(t, err)
	return rig{t, &daemon.Client{Layout: layout}, config.Launch{
		ExecutablePath: testkit.Browser(t), Headed: new(false), Args: []string{"--js-flags=--expose-gc", "--enable-precise-memory-info"},
	}}
}

func (r rig) run(tab, name, args string) string {
	r.t.Helper()
	reply, err := r.client.Call(r.t.Context(), engine.Request{Tab: tab, Command: name, Args: json.RawMessage(args), Launch: r.launch, Timeout: testkit.Patience})
	if err != nil {
		r.t.Fatalf("%s %s: %v", name, args, err)
	}
	// A tab that came back after a crash would start with an empty heap.
	if notes := strings.Join(reply.Notes, "; "); strings.Contains(notes, "crashed") {
		r.t.Fatalf("%s %s: %s", name, args, notes)
	}
	return reply.Text
}

// gauge is something that must stay flat. slack covers noise and the buffers that fill up to a limit.
type gauge struct {
	name    string
	slack   int
	measure func() int
	samples []int
}

func (r rig) gauges() []*gauge {
	return []*gauge{
		{name: "the daemon's heap in kB", slack: 1024, measure: func() int {
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC() // the first only ages what pools hold
			runtime.ReadMemStats(&stats)
			return int(stats.HeapAlloc >> 10)
		}},
		{name: "goroutines", slack: 12, measure: runtime.NumGoroutine},
		{name: "descriptors", slack: 12, measure: func() int {
			open, err := os.ReadDir("/dev/fd")
			testkit.Must(r.t, err)
			return len(open)
		}},
		{name: "the page's heap in kB", slack: 1024, measure: func() int {
			size, err := strconv.Atoi(r.run("stays", "eval", `{"script": "await gc({type: 'major', execution: 'async'}); gc(); performance.memory.usedJSHeapSize >> 10"}`))
			testkit.Must(r.t, err)
			return size
		}},
	}
}

// sample measures every gauge once more, and says what it found.
func sample(gauges []*gauge) string {
	var found []string
	for _, g := range gauges {
		value := g.measure()
		g.samples = append(g.samples, value)
		found = append(found, fmt.Sprintf("%s: %d", g.name, value))
	}
	return strings.Join(found, ", ")
}

func TestSoak(t *testing.T) {
	const perRound, samples = 20, 10
	rounds := *commands / perRound
	if rounds < samples {
		t.Skip("make soak runs this, with at least 200 commands")
	}
	r := start(t)
	site, other := serve(t)
	r.run("stays", "open", fmt.Sprintf(`{"url": %q}`, site))
	// The logs are filled first. Otherwise they would take the whole run to reach their limit, and look like a leak.
	r.run("moves", "open", fmt.Sprintf(`{"url": %q}`, site))
	r.run("moves", "eval", fmt.Sprintf(`{"script": "await Promise.all(Array.from({length: %d}, async (_, i) => console.log(await (await fetch('/frame?' + i)).text()))); 0"}`, browser.MaxLog))
	gauges, drawn := r.gauges(), 1
	began := time.Now()
	lastSample, sampledRounds := began, 0
	for round := range rounds {
		// One tab never leaves its page, and the other changes site every time.
		r.run("moves", "open", fmt.Sprintf(`{"url": "%s/?%d"}`, []string{site, other}[round%2], round))
		testkit.Contains(t, r.run("moves", "snapshot", `{}`), "Round 1.")
		r.run("moves", "eval", `{"script": "console.log(document.cookie = 'seen=' + Date.now())"}`)
		for range 3 {
			drawn++
			testkit.Contains(t, r.run("stays", "click", `{"target": "#draw"}`), fmt.Sprintf("Round %d.", drawn))
			ref := testkit.Ref(t, r.run("stays", "snapshot", `{"interactive": true}`), "textbox", "Note")
			r.run("stays", "fill", fmt.Sprintf(`{"target": %q, "text": "note %d"}`, ref, drawn))
			testkit.Contains(t, r.run("stays", "get value", fmt.Sprintf(`{"target": %q}`, ref)), fmt.Sprint("note ", drawn))
			testkit.Contains(t, r.run("stays", "eval", `{"script": "({rows: rows.children.length})"}`), "40")
			testkit.Contains(t, r.run("stays", "read", `{}`), fmt.Sprint("Order ", drawn*40))
		}
		if (round+1)*samples/rounds > round*samples/rounds {
			each := time.Since(lastSample) / time.Duration((round+1-sampledRounds)*(perRound+1))
			t.Logf("%5d commands in %s, lately %s each; %s", (round+1)*perRound, time.Since(began).Round(time.Second), each.Round(time.Millisecond), sample(gauges))
			lastSample, sampledRounds = time.Now(), round+1
		}
	}
	// The first part fills caches. After it, even the lowest of the last samples would be high if something leaked.
	for _, g := range gauges {
		if early, late := max(g.samples[2], g.samples[3], g.samples[4]), min(g.samples[7], g.samples[8], g.samples[9]); late > early+g.slack {
			t.Errorf("%s grew from %d to %d", g.name, early, late)
		}
	}
}
