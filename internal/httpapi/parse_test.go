package httpapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/fault"
	"skeg/internal/surfagent"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestABadFieldIsNamed(t *testing.T) {
	values := []string{`null`, `""`, `"x"`, `0`, `-1.5`, `1e999`, `true`, `[]`, `[1]`, `{}`, `{"a":null}`}
	params := surfagent.Routes()[slices.IndexFunc(surfagent.Routes(), func(r surfagent.Route) bool { return r.Path == "/dispatch" })].Params
	rapid.Check(t, func(t *rapid.T) {
		given := map[string]json.RawMessage{"tab": []byte("0"), "selector": []byte(`"a"`), "TAB": []byte("[]")}
		name := rapid.SampledFrom(params).Draw(t, "field").Name
		given[name] = []byte(rapid.SampledFrom(values).Draw(t, "value"))
		raw, _ := json.Marshal(given)
		_, err := knownFields(raw, params)
		if err != nil && (fault.From(err).Code.Info().Status != http.StatusBadRequest || !strings.Contains(err.Error(), strconv.Quote(name))) {
			t.Fatalf("%s: %v", raw, err)
		}
		noise := rapid.SliceOf(rapid.Byte()).Draw(t, "noise")
		if _, err := knownFields(noise, params); err == nil {
			t.Fatalf("%q was accepted", noise)
		}
	})
}

func TestExamplesFitTheirRoutes(t *testing.T) {
	for _, r := range surfagent.Routes() {
		args, err := knownFields([]byte(cmp.Or(r.Example, "{}")), r.Params)
		if err == nil {
			_, err = surfagent.Find(r.Path, true).Bind(args)
		}
		if err != nil {
			t.Errorf("%s: %v", r.Path, err)
		}
	}
}
