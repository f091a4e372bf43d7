package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"skeg/internal/demo"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/flow"
	"skeg/internal/testkit"
)

func readBack(s *testkit.Skeg, name string) string {
	s.T.Helper()
	data, err := os.ReadFile(s.Path(name))
	testkit.Must(s.T, err)
	return string(data)
}

var replays = flag.Int("replays", 4, "how often the checkout is replayed, over four redesigns; make soak asks for 20")

func TestAFlowOutlastsRedesignsAndFailsWhenTheProductIsGone(t *testing.T) {
	t.Parallel()
	shop, err := demo.Serve(0)
	testkit.Must(t, err)
	t.Cleanup(shop.Close)
	s := testkit.New(t).WithEnv("SKEG_ISOLATED=1")
	s.OK("open", shop.URL+"/shop")
	s.OK("click", testkit.Ref(t, s.OK("snapshot", "-i"), "button", "Reject all"))
	s.OK("click", "@"+regexp.MustCompile(`"Add to basket" \[ref=(e\d+)\].*Kettle`).FindStringSubmatch(s.OK("snapshot", "-i"))[1])
	s.OK("wait", "--text", "Kettle added")
	s.OK("open", shop.URL+"/checkout")
	form := s.OK("snapshot", "-i")
	for _, entry := range [][2]string{
		{"Name", "Ann"}, {"Email", "ann@example.com"}, {"Address", "1 Quay Street"}, {"Postcode", "5003"},
		{"Card number", demo.Card}, {"Expiry", "12/30"}, {"CVC", "123"},
	} {
		s.OK("fill", testkit.Ref(t, form, "textbox", entry[0]), entry[1])
	}
	s.OK("select", testkit.Ref(t, form, "combobox", "Country"), "Norway")
	s.OK("check", testkit.Ref(t, form, "checkbox", "I accept the terms"))
	s.OK("click", testkit.Ref(t, form, "button", "Place order"))
	s.OK("wait", "--text", "confirmed")
	s.OK("flow", "save", "buy.flow")
	text := readBack(s, "buy.flow")
	testkit.Contains(t, text, "skeg flow 2\n", `try click '@button "Reject all"'`, `click '@button "Add to basket" in "Kettle`, "${card_number}")
	testkit.Lacks(t, text, " @e", "4242 ", "snapshot", fmt.Sprintf("/%d'", shop.Orders()[0].Number))
	s.Fails(fault.FileError, "flow", "save", "buy.flow")

	const rounds = 4
	perRound := max(*replays/rounds, 1)
	total := rounds * perRound
	s.Write("buy.flow", strings.Replace(text, `"Name"' Ann`, `"Name"' ${name}`, 1))
	s = s.WithEnv("SKEG_VAR_CARD_NUMBER="+demo.Card, "SKEG_DEFAULT_TIMEOUT=60000")
	rows := "Name\n"
	for round := range rounds {
		shop.Reshuffle(round + 1)
		for row := range perRound {
			rows += fmt.Sprintf("Buyer %d\n", round*perRound+row)
		}
		s.OK("flow", "run", "buy.flow", "--data", s.Write("rows.csv", rows), "--parallel", "2", "--var", "cvc=123")
	}
	buyers := map[string]bool{}
	for _, order := range shop.Orders()[1:] {
		if buyers[order.Name] = true; len(order.Items) != 1 || order.Items[0].Name != "Kettle" || order.Items[0].Quantity != 1 {
			t.Errorf("%s bought %+v", order.Name, order.Items)
		}
	}
	if len(shop.Orders()) != total+1 || len(buyers) != total {
		t.Fatalf("%d replays made %d orders by %d buyers", total, len(shop.Orders())-1, len(buyers))
	}

	shop.RemoveProduct("Kettle")
	out := s.WithEnv("SKEG_DEFAULT_TIMEOUT=1000").Run("flow", "run", "buy.flow", "--var", "cvc=123", "--var", "name=Late")
	line := 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, "Add to basket") })
	testkit.Contains(t, out.Stderr, "✓ 1/", "– 2/", fmt.Sprintf("buy.flow:%d: click", line), "not found", "screenshot: buy.failed.png")
	if _, err := png.DecodeConfig(strings.NewReader(readBack(s, "buy.failed.png"))); err != nil || out.Exit != 1 || len(shop.Orders()) != total+1 {
		t.Errorf("the screenshot: %v\n%s", err, out)
	}
}

func TestAFlowKeepsNoPasswordAndChecksWhatWasObserved(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<input id=a aria-label=User><input id=b type=password aria-label=Password><p role=status id=out></p>
		<button id=c onclick="fetch('/in?' + new URLSearchParams({as: a.value + b.value})).then(r => r.text()).then(text => out.textContent = text)">Log in</button>
		<button id=d onclick="fetch('/save', {method: 'POST'})">Save</button>`)
	var visits, saveStatus atomic.Int64
	saveStatus.Store(http.StatusOK)
	site.Handle("/in", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("as") == "ann--json 'x' $y" {
			fmt.Fprintf(w, "Welcome back, this is visit %d on Friday", visits.Add(1))
		} else {
			fmt.Fprint(w, "Wrong password")
		}
	})
	site.Handle("/save", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(saveStatus.Load())) })
	s.OK("fill", "#a", "before the start")
	s.OK("flow", "start")
	// Another face, in the same tab.
	_, err := s.Client().Call(t.Context(), engine.Request{Command: "fill", Args: json.RawMessage(`{"target":"#a","text":"ann"}`), Tab: s.Tab, Face: "mcp"})
	testkit.Must(t, err)
	s.OK("fill", "#b", "--", "--json 'x' $y")
	s.Fails(fault.NotFound, "click", "#none", "--timeout", "50")
	s.OK("click", "#c")
	s.OK("click", "#d")
	s.OK("get", "text", "[role=status]")
	s.OK("flow", "save", "in.flow")
	want := "skeg flow 2\nvar password\n\nopen " + site.URL + `/
fill '@textbox "User"' ann
fill '@textbox "Password"' '${password}'
click '@button "Log in"'
  wait --text 'Welcome back, this is visit'
click '@button "Save"'
get text '[role=status]'
`
	if got := readBack(s, "in.flow"); got != want {
		t.Fatalf("the flow is\n%s\nwant\n%s", got, want)
	}

	right := []string{"flow", "run", "in.flow", "--var", "password=--json 'x' $y"}
	out := s.Run(right...)
	if out.Stdout != "Welcome back, this is visit 2 on Friday" || strings.Contains(out.Stderr, "$y") {
		t.Error(out)
	}
	testkit.Contains(t, s.Fails(fault.MissingArguments, "flow", "run", "in.flow").Error, "password")
	s.Fails(fault.BadArgument, "flow", "run", "in.flow", "--var", "pasword=x")
	testkit.Contains(t, s.WithEnv("SKEG_DEFAULT_TIMEOUT=1000").Fails(fault.Timeout, "flow", "run", "in.flow", "--var", "password=no").Error, "in.flow:8: wait")
	saveStatus.Store(http.StatusInternalServerError)
	testkit.Contains(t, s.Fails(fault.NotApplied, right...).Error, "in.flow:9:", "POST /save → 500")
}

func TestAFlowFailsWhenTheServerDropsItsWrite(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<button id=post onclick="fetch('/save', {method: 'POST'})">Post</button>
		<button id=put onclick="r = new XMLHttpRequest; r.open('PUT', '/save'); r.send()">Put</button>
		<form method=post action=/save><button id=form>Send</button></form>`)
	site.Handle("/save", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for button, want := range map[string]string{"#post": "POST /save → net::", "#put": "PUT /save → net::", "#form": "POST /save → net::"} {
		steps := "skeg flow 1\nopen " + site.URL + "\n%sclick '" + button + "'\n"
		testkit.Contains(t, s.Fails(fault.NotApplied, "flow", "run", s.Write("must.flow", fmt.Sprintf(steps, ""))).Error, want)
		s.OK("flow", "run", s.Write("may.flow", fmt.Sprintf(steps, "try ")))
	}
}

func TestAFlowFollowsPopupsAndTellsRowsApart(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := s.Open(`<a href=/list target=_blank>List</a><button onclick="note('back')">Here</button>`)
	site.Page("/list", `<ul><li>Alder <button id=x onclick="note('Alder')">Pick</button><li>Birch <button id=y onclick="note('Birch')">Pick</button></ul>`)
	var click struct {
		Effect struct{ NewTabs []struct{ TabID string } }
	}
	s.Data(&click, "click", "a")
	s.OK("tab", click.Effect.NewTabs[0].TabID)
	s.OK("click", "#y")
	s.OK("tab", "close")
	s.OK("click", "button")
	site.Saw("Birch", "back")
	s.OK("flow", "save", "tabs.flow")
	testkit.Contains(t, readBack(s, "tabs.flow"), "tab '${tab2}'", `click '@button "Pick" in "Birch"'`)
	s.NewTab().OK("flow", "run", "tabs.flow")
	site.Saw("Birch", "back")
}

func TestRowsResumeWithoutRepeatingAnyThatBegan(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.OK("open") // the browser's last tab cannot be closed
	site := testkit.Serve(t, nil)
	var mended atomic.Bool
	site.Handle("/send", func(w http.ResponseWriter, r *http.Request) {
		switch id := r.URL.Query().Get("id"); {
		case id == "hangs" && !mended.Load():
			<-r.Context().Done()
		case id == "fails" && !mended.Load():
			http.Error(w, "No", http.StatusConflict)
		default:
			fmt.Fprint(w, "Got ", id)
		}
	})
	sent := func(want ...string) {
		t.Helper()
		var ids []string
		for _, request := range site.Requests("/send") {
			ids = append(ids, request.URL.Query().Get("id"))
		}
		if !slices.Equal(ids, want) {
			t.Fatalf("the site was sent %q, want %q", ids, want)
		}
	}
	s.Write("send.flow", "skeg flow 1\nopen "+site.URL+"/send?id=${id}\nget text body\n")
	s.Write("rows.csv", "id\na&b\nfails\nhangs\nlast\n")
	run := []string{"flow", "run", "send.flow", "--data", "rows.csv"}

	first := s.Command(t.Context(), run...)
	testkit.Must(t, first.Start())
	testkit.Eventually(t, "the third row has begun", func() bool { return len(site.Requests("/send")) == 3 })
	testkit.Contains(t, readBack(s, "rows.send.jsonl"), `"value":"Got a&b"`, `"status":"failed"`, "rows.send.row2.png")
	s.Fails(fault.Refused, run...)
	testkit.Must(t, first.Process.Kill())
	_ = first.Wait() // it was killed

	s.Write("rows.csv", "Note;ID\r\n;last\r\n;hangs\r\n;fails\r\nsorted;a&b\r\n")
	var summary flow.Summary
	testkit.Must(t, json.NewDecoder(bytes.NewReader(s.Fails(fault.Unfinished, run...).Data)).Decode(&summary))
	if summary.Passed != 2 || summary.Ran != 1 || !slices.Equal(summary.Unfinished, []int{2}) || !slices.Equal(summary.Failed, []int{3}) {
		t.Errorf("%+v", summary)
	}
	sent("a&b", "fails", "hangs", "last")

	mended.Store(true)
	testkit.Contains(t, s.Run(append(run, "--retry", "failed")...).Stdout, "3 of 4 rows passed", "started and not finished: row 2")
	testkit.Contains(t, s.OK(append(run, "--retry", "unfinished")...), "4 of 4 rows passed")
	sent("a&b", "fails", "hangs", "last", "fails", "hangs")
}

func TestAFlowDoesNotGoOnInAReplacedTab(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.NewTab().OK("open")
	site := s.Open(`<button onclick="note('clicked')">Go</button>`)
	s.Write("gone.flow", "skeg flow 1\ntab close\ntry open "+site.URL+"/again\n")
	s.Fails(fault.TabGone, "flow", "run", "gone.flow")
	if len(site.Requests("/again")) > 0 {
		t.Error("the flow went on")
	}
}
