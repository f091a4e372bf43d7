package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/command"
	"skeg/internal/fault"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTabRulesInOrder(t *testing.T) {
	tabs := []command.OpenTab{
		{ID: "A", URL: "http://mail.example/1", Title: "Inbox (7)", Frames: []command.OpenFrame{{ID: "F", URL: "http://pay.example/shop"}}},
		{ID: "B", URL: "http://shop.example/", Names: []string{"t2", "", "mail"}},
	}
	for pattern, want := range map[string]string{"1": "B", "7": "A", "B": "B", "mail": "B", "MAIL": "A", "shop": "B", "pay.": "AF", "1x": "", "+1": ""} {
		tab, frame, err := matchTab(tabs, pattern)
		if tab.ID+frame.ID != want || (want == "") != fault.Is(err, fault.TabNotFound) {
			t.Errorf("%q leads to %q (%v), want %q", pattern, tab.ID+frame.ID, err, want)
		}
	}
}

func TestABadFieldIsNamed(t *testing.T) {
	values := []string{`null`, `""`, `"x"`, `0`, `-1.5`, `1e999`, `true`, `[]`, `[1]`, `{}`, `{"a":null}`}
	params := command.ParamsOf(reflect.TypeFor[dispatchBody]())
	rapid.Check(t, func(t *rapid.T) {
		given := map[string]json.RawMessage{"tab": []byte("0"), "selector": []byte(`"a"`), "TAB": []byte("[]")}
		name := rapid.SampledFrom(params).Draw(t, "field").Name
		given[name] = []byte(rapid.SampledFrom(values).Draw(t, "value"))
		raw, _ := json.Marshal(given)
		err := decode(raw, params, new(dispatchBody))
		if err != nil && (fault.From(err).Code.Info().Status != http.StatusBadRequest || !strings.Contains(err.Error(), strconv.Quote(name))) {
			t.Fatalf("%s: %v", raw, err)
		}
		if noise := rapid.SliceOf(rapid.Byte()).Draw(t, "noise"); decode(noise, params, new(dispatchBody)) == nil {
			t.Fatalf("%q was accepted", noise)
		}
	})
}

func TestExamplesFitTheirRoutes(t *testing.T) {
	for _, r := range routes() {
		if err := decode([]byte(r.example), r.params, new(any)); r.params != nil && err != nil {
			t.Errorf("%s: %v", r.path, err)
		}
	}
}
