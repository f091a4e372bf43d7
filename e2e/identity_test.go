package e2e

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

//go:embed testdata/lists.html
var generatedList string

var (
	lists     = flag.Int("lists", 12, "how many generated lists the refs are tried on; make soak asks for 400")
	firstList = flag.Int("first-list", 1, "the seed of the first of them")
)

// listState is the page's own account: the keys of the records on screen, and of the last one pressed.
type listState struct {
	Kind, Change string
	Pressed      int
	Shown        []int
}

// heldRef is a ref as an agent remembers it. A record that has left the screen since gives it a reason to be stale.
type heldRef struct {
	record int
	left   bool
}

func TestNoRefActsOnAnotherRecord(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	site := testkit.Serve(t, testkit.Pages{"/list": generatedList})
	client := s.Client()
	call := func(into any, command, args string, values ...any) error {
		reply, err := client.Call(t.Context(), engine.Request{Command: command, Args: fmt.Appendf(nil, args, values...), Tab: s.Tab, Wait: testkit.Patience})
		if err != nil || into == nil {
			return err
		}
		return json.Unmarshal(reply.Data, into)
	}
	page := func(script string) listState {
		var data struct{ Result listState }
		testkit.Must(t, call(&data, "eval", `{"script":%q}`, script))
		return data.Result
	}
	buttons := regexp.MustCompile(`- button ".*" \[ref=(e\d+)\]`)
	var accepted, stale, needless int
	for seed := *firstList; seed < *firstList+*lists; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		testkit.Must(t, call(nil, "open", `{"url":"%s/list?%d"}`, site.URL, seed))
		held, now, steps := map[string]heldRef{}, page("state()"), []string{}
		observe := func(state listState) {
			now = state
			for ref, h := range held {
				held[ref] = heldRef{h.record, h.left || !slices.Contains(now.Shown, h.record)}
			}
		}
		for round := range 8 {
			if len(held) == 0 || round%3 == 0 {
				var seen struct{ Snapshot string }
				testkit.Must(t, call(&seen, "snapshot", `{"interactive":true}`))
				for i, found := range buttons.FindAllStringSubmatch(seen.Snapshot, -1) {
					record := now.Shown[i/2]
					if old, known := held[found[1]]; known && old.record != record {
						t.Fatalf("seed %d %s after %v: %s was shown for record %d, and now for %d\n%s", seed, now.Kind, steps, found[1], old.record, record, seen.Snapshot)
					}
					held[found[1]] = heldRef{record: record}
				}
			}
			if random.IntN(4) > 0 {
				observe(page("stir()"))
				steps = append(steps, now.Change)
			}
			// Every ref is asked whose it is, and one of those that answer is pressed.
			for _, ref := range slices.Sorted(maps.Keys(held)) {
				var answer struct{ Value string }
				err := call(&answer, "get attr", `{"target":"@%s","name":"value"}`, ref)
				if fault.Is(err, fault.StaleRef) {
					if stale++; !held[ref].left {
						needless++
						t.Logf("seed %d %s: %s is stale without need after %v", seed, now.Kind, ref, steps)
					}
					delete(held, ref)
					continue
				}
				testkit.Must(t, err)
				if accepted++; answer.Value != strconv.Itoa(held[ref].record) {
					t.Errorf("seed %d %s after %v: %s was shown for record %d, and stands for %s", seed, now.Kind, steps, ref, held[ref].record, answer.Value)
				}
			}
			if len(held) == 0 || random.IntN(2) == 0 {
				continue
			}
			ref := slices.Sorted(maps.Keys(held))[random.IntN(len(held))]
			steps = append(steps, "click "+ref)
			testkit.Must(t, call(nil, "click", `{"target":"@%s"}`, ref))
			if observe(page("state()")); now.Pressed != held[ref].record {
				t.Fatalf("seed %d %s after %v: %s was shown for record %d, and pressed %d", seed, now.Kind, steps, ref, held[ref].record, now.Pressed)
			}
		}
	}
	t.Logf("%d uses of a ref: %d accepted, %d stale, %d of those without need", accepted+stale, accepted, stale, needless)
	if needless*20 > accepted || stale == 0 {
		t.Errorf("of %d stale refs, %d had their record still on screen, against %d that were accepted", stale, needless, accepted)
	}
}
