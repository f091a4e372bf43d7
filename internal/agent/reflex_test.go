package agent

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var reflexes = map[string]reflex{
	"scroll down":                            {"scroll", "down", 0},
	"could you scroll up a bit please":       {"scroll", "up", 1},
	"scroll to the bottom":                   {"scroll", "bottom", 0},
	"go back to the top":                     {"scroll", "top", 0},
	"go back":                                {"go", "back", 0},
	"forward":                                {"go", "forward", 0},
	"refresh the page":                       {"go", "reload", 0},
	"open a new tab":                         {"tabs", "new", 0},
	"close this tab":                         {"tabs", "close", 0},
	"next tab":                               {tabReflex, "next", 0},
	"switch to tab two":                      {tabReflex, "", 2},
	"list tabs":                              {tabReflex, "list", 0},
	"show numbers":                           {numbersReflex, "show", 0},
	"click 12":                               {"click", "", 12},
	"click number twenty one":                {"click", "", 21},
	"click one thousand two hundred and six": {"click", "", 1206},
	"click one two":                          {labelReflex, "one two", 0},
	"click on sign in":                       {labelReflex, "sign in", 0},
	"click cancel":                           {labelReflex, "cancel", 0},
	"help":                                   {helpReflex, "", 0},
	"what can I say":                         {helpReflex, "", 0},
	"number twelve":                          {numberReflex, "", 12},
	"7":                                      {numberReflex, "", 7},
	"stop":                                   {stopReflex, "", 0},
	"no never mind":                          {stopReflex, "", 0},
}

func TestReflexesIgnoreCaseAndPunctuation(t *testing.T) {
	for line, want := range reflexes {
		rapid.Check(t, func(t *rapid.T) {
			written := ""
			for _, word := range strings.Fields(line) {
				if rapid.Bool().Draw(t, "upper") {
					word = strings.ToUpper(word)
				}
				written += word + rapid.SampledFrom([]string{" ", ", ", ". ", "! ", "-", "… ", "\r\n"}).Draw(t, "gap")
			}
			if got, ok := parseReflex(written); !ok || got != want {
				t.Fatalf("%q gave %v, %v", written, got, ok)
			}
		})
	}
}

func TestSites(t *testing.T) {
	for line, want := range map[string]string{
		"Actually, cancel that and go to YouTube.": "https://www.youtube.com/",
		"open Hacker News, please":                 "https://news.ycombinator.com/",
		"Go to example dot com.":                   "example.com",
		"go to bbc.co.uk/News?q=A":                 "bbc.co.uk/News?q=A",
		"visit localhost:4000/shop":                "localhost:4000/shop",
		"go to http://127.0.0.1:8080/":             "http://127.0.0.1:8080/",
	} {
		if got, ok := parseReflex(line); !ok || got != (reflex{"open", want, 0}) {
			t.Errorf("%q gave %v, %v", line, got, ok)
		}
	}
}

func TestAnythingUnclearIsNoReflex(t *testing.T) {
	for _, line := range []string{
		"scroll down and click on the second article", "don't go back", "do not open example.com", "go to checkout", "open report.pdf",
		"go to example.com and find the price", "what does reload mean", "okay", "no", "wait for the page", "cancel my order", "tab over", "", "?",
	} {
		if got, ok := parseReflex(line); ok {
			t.Errorf("%q gave %v", line, got)
		}
	}
}

func FuzzParseReflex(f *testing.F) {
	for line := range reflexes {
		f.Add(line)
	}
	f.Add("Go to example dot com.")
	f.Fuzz(func(t *testing.T, line string) {
		got, ok := parseReflex(line)
		if !ok {
			return
		}
		if got.kind == "click" && got.count <= 0 || got.kind == labelReflex && got.word == "" ||
			got.kind == "open" && !sitePatterns().address.MatchString(got.word) {
			t.Errorf("%q gave %v", line, got)
		}
		if negated, ok := parseReflex("do not " + line); ok {
			t.Errorf("%q with \"do not\" gave %v", line, negated)
		}
	})
}

func TestMatchLabel(t *testing.T) {
	page := map[string]control{
		"e1": {Role: "link", Name: "Search"}, "e2": {Role: "button", Name: "Search"}, "e3": {Role: "link", Name: "Basket 2"},
		"e4": {Role: "button", Name: "Buy it now"}, "e5": {Role: "link", Name: "Sign-in"}, "e6": {Role: "link", Name: "Sign in with Acme"},
		"e10": {Role: "button", Name: "Pay €9"}, "e11": {Role: "link", Name: "12 red roses"},
		"e9": {Role: "button", Name: "Add to basket"}, "e7": {Role: "heading", Name: "Sign in"}, "e8": {Role: "link", Name: "The second article of the treaty"},
	}
	for label, want := range map[string]string{
		"search": "e1 e2", "the search button": "e2", "the basket": "e3", "sign in": "e5", "it": "", "the second article": "", "bask": "",
		"pay": "e10", "12": "", "to": "",
	} {
		if got := strings.Join(slices.Sorted(slices.Values(matchLabel(page, label))), " "); got != want {
			t.Errorf("%q matches %q, want %q", label, got, want)
		}
	}
}

func TestOnlyAPlainYesAgrees(t *testing.T) {
	for reply, want := range map[string]bool{
		"Yes.": true, "y": true, "OK, go ahead!": true, "yes please": true,
		"": false, "please": false, "no": false, "yes, but the blue one": false, "don't do it": false, "yesterday": false,
	} {
		if isYes(reply) != want {
			t.Errorf("isYes(%q) is not %v", reply, want)
		}
	}
}
