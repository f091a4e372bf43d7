package actionlog

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/effect"
	"skeg/internal/snapshot"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

// fill sets every field, so that the tests also hold for those that are added later.
func fill(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("private")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Proposal" { // only an answer needs it
				fill(t, value)
			}
		}
	default:
		t.Fatalf("Effect.Map does not look into a %s", v.Type())
	}
}

func TestEveryFieldOfAnEffectIsStoredAndCanBeMasked(t *testing.T) {
	var record Record
	fill(t, reflect.ValueOf(&record.Effect).Elem())
	masked, err := json.Marshal(Effect{record.Effect.Map(func(string) string { return Mask })})
	if err != nil || strings.Contains(string(masked), "private") {
		t.Errorf("%s, %v", masked, err)
	}

	path := filepath.Join(t.TempDir(), "actions.jsonl")
	log := New(path)
	defer log.Close()
	must(t, log.Add(record))
	var want Effect // anew, since masking must not have touched the original
	fill(t, reflect.ValueOf(&want).Elem())
	if records, err := Read(path); err != nil || len(records) != 1 || !reflect.DeepEqual(records[0].Effect, want) {
		t.Errorf("%+v, %v", records, err)
	}
}

func TestTheLinesOfVersion1AreReadAsFields(t *testing.T) {
	item := func(i effect.Item) effect.Events {
		return effect.Events{Changes: effect.Changes{Items: []effect.Item{i}}}
	}
	for line, want := range map[string]effect.Events{
		`new: status: Saved (twice)`:                         item(effect.Item{New: true, Role: "status", Text: "Saved (twice)"}),
		`new: heading "A \"B\"" [ref=e4] [level=1]`:          item(effect.Item{New: true, Role: "heading", Name: `A "B"`}),
		`new: button "Remove" [ref=e4] (row: Kettle)`:        item(effect.Item{New: true, Role: "button", Name: "Remove"}),
		`changed: link "Basket (2)" [ref=e1] (was "Basket")`: item(effect.Item{Role: "link", Name: "Basket (2)", Was: "Basket"}),
		`changed: alert: Try again (was busy)`:               item(effect.Item{Role: "alert", Text: "Try again"}),
		`gone: dialog "Cookies"`:                             item(effect.Item{Gone: true, Role: "dialog", Name: "Cookies"}),
		`POST /save → 500`:                                   {Requests: []effect.Request{{Method: "POST", URL: "/save", Status: 500}}},
		`PUT /save → net::ERR_EMPTY_RESPONSE`:                {Requests: []effect.Request{{Method: "PUT", URL: "/save", Error: "net::ERR_EMPTY_RESPONSE"}}},
		`navigated: "Gone (1)" http://a.test/ (404)`:         {Navigation: &effect.Navigation{URL: "http://a.test/", Title: "Gone (1)", Status: 404}},
		`navigation failed: http://a.test/ → net::ERR_X`:     {Navigation: &effect.Navigation{URL: "http://a.test/", Error: "net::ERR_X"}},
		`earlier, POST /save → 500`:                          {},
		`gone: 2 more lines`:                                 {},
	} {
		got := fromPrinted([]string{line}).Events
		if got.Notices = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v", line, got)
		}
	}
	pieces := rapid.SampledFrom([]string{"a", " ", `"`, `\`, ": ", "[", "]", "(", ")", " (was ", " → "})
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOf(pieces).Draw(t, "name"), "")
		got := fromPrinted([]string{"changed: link " + snapshot.Quote(name) + " [ref=e1] (was " + snapshot.Quote(name) + ")"}).Items
		if len(got) != 1 || got[0].Name != name || got[0].Was != name {
			t.Fatalf("%+v", got)
		}
	})
}
