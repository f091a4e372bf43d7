package selector

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"@e3":                     "3 null",
		"ref=e12":                 "12 null",
		"e7 >> nth=-1":            `7 [{"kind":"nth","index":-1}]`,
		"text=Don't >> css=b":     `0 [{"kind":"text","text":"Don't"},{"kind":"css","chains":[[{"css":"b"}]]}]`,
		`text="a >> b"`:           `0 [{"kind":"text","text":"a >> b","exact":true}]`,
		"//a[@href='>>']":         `0 [{"kind":"xpath","source":"//a[@href='>>']"}]`,
		`a[title="x, y"]>b ,i`:    `0 [{"kind":"css","chains":[[{"css":"a[title=\"x, y\"]"},{"css":"b","combinator":">"}],[{"css":"i"}]]}]`,
		`#\31 23 p`:               `0 [{"kind":"css","chains":[[{"css":"#\\31 23"},{"css":"p"}]]}]`,
		`:has-text("Go"):visible`: `0 [{"kind":"css","chains":[[{"css":"*","hasText":["Go"],"visible":true}]]}]`,
		`> li:not(.a, .b)`:        `0 [{"kind":"css","chains":[[{"css":":scope"},{"css":"li:not(.a, .b)","combinator":">"}]]}]`,
	} {
		parsed, err := Parse(source)
		steps, _ := json.Marshal(parsed.Steps)
		if got := strings.ReplaceAll(fmt.Sprintf("%d %s", parsed.Ref, steps), `\u003e`, ">"); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for source, cause := range map[string]string{
		"": "empty", "a >>": "empty", "a[": "not closed", "a >": "missing", ", a": "missing", "nth=0": "before it", "a >> nth=x": "whole number",
		"role=button": "role=", "a:text(x)": ":text(", "text=/a/i": "regular", "@e": "@e3", "ref=x": "@e3", "a:has-text(b)": "quoted",
	} {
		if _, err := Parse(source); !fault.Is(err, fault.BadSelector) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want a mention of %q", source, err, cause)
		}
	}
	if _, err := Parse(strings.Repeat("a", MaxLength+1)); !fault.Is(err, fault.TooLarge) {
		t.Errorf("an oversized selector gave %v", err)
	}
}

func TestAnyNameSurvivesALocator(t *testing.T) {
	words := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`"\'> in[(`))))
	rapid.Check(t, func(t *rapid.T) {
		name, row := words.Draw(t, "name"), words.Draw(t, "row")
		parsed, err := Parse(Locator("button", name, row) + " >> nth=1")
		if err != nil || len(parsed.Steps) != 2 || *parsed.Steps[0].Text != name || parsed.Steps[0].Row != row {
			t.Fatalf("got %+v, %v", parsed, err)
		}
	})
}

func TestCompoundsComeBackWhateverJoinsThem(t *testing.T) {
	compounds := rapid.SampledFrom([]string{"a", "#x.y", `[href="a > b, c"]`, ":is(a, b > c)", `.w-1\/2`, "li:nth-child(2n + 1)"})
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(compounds, 1, 6).Draw(t, "parts")
		source := parts[0]
		for _, part := range parts[1:] {
			source += rapid.SampledFrom([]string{" ", ">", " + ", "\t~"}).Draw(t, "combinator") + part
		}
		parsed, err := Parse(source)
		if err != nil || len(parsed.Steps[0].Chains[0]) != len(parts) {
			t.Fatalf("%s: got %+v, %v", source, parsed, err)
		}
		for i, compound := range parsed.Steps[0].Chains[0] {
			if compound.CSS != parts[i] {
				t.Fatalf("%s: part %d is %q", source, i, compound.CSS)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"@e1 >> text=a", `a:has-text("b") > c, d`, `@button "a" in "b"`, `\`, "text='"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(source)
		if err == nil && parsed.Ref == 0 && len(parsed.Steps) == 0 {
			t.Error("it parsed to nothing")
		}
		if err != nil && !fault.Is(err, fault.BadSelector) && !fault.Is(err, fault.TooLarge) {
			t.Errorf("uncoded error %v", err)
		}
	})
}
