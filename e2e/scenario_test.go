package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"skeg/internal/grammar"
	"skeg/internal/testkit"
)

// A scenario is a page and a script to run against it. Each line of the script is a command, or a check on the last one:
//
//	$ words     must succeed; $! must fail
//	+ text      its output has this text; - text: it does not
//	~ pattern   its output matches; a group named (?P<x>…) can be written {x} afterwards
//	saw note    the page has reported this; unseen note: it has not
type scenario struct {
	name, html string
	pages      testkit.Pages
	handlers   map[string]http.HandlerFunc
	script     string
}

func play(t *testing.T, scenarios []scenario) {
	shared := testkit.New(t)
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			s := shared.For(t)
			site := testkit.Serve(t, sc.pages)
			site.Page("/start", sc.html)
			for pattern, handler := range sc.handlers {
				site.Handle(pattern, handler)
			}
			sc.run(t, s, site, s.OK("open", site.URL+"/start"))
		})
	}
}

func (sc scenario) run(t *testing.T, s *testkit.Skeg, site *testkit.Site, output string) {
	names := []string{"{{URL}}", site.URL, "{{OTHER}}", site.Other}
	last := "open"
	for line := range strings.Lines(strings.TrimSpace(sc.script)) {
		kind, rest, _ := strings.Cut(strings.NewReplacer(names...).Replace(strings.TrimSpace(line)), " ")
		holds := true
		switch kind {
		case "$", "$!":
			words, err := grammar.Split(rest)
			testkit.Must(t, err)
			for i := range words {
				words[i] = strings.ReplaceAll(words[i], "⏎", "\n")
			}
			ran := s.Run(words...)
			last, output, holds = rest, ran.Stdout+"\n"+ran.Stderr, (ran.Exit == 0) == (kind == "$")
		case "+", "-":
			holds = strings.Contains(output, rest) == (kind == "+")
		case "~":
			pattern := regexp.MustCompile(rest)
			found := pattern.FindStringSubmatch(output)
			for i := 1; i < len(found); i++ {
				names = append([]string{"{" + pattern.SubexpNames()[i] + "}", found[i]}, names...)
			}
			holds = found != nil
		case "saw":
			site.Saw(rest)
		case "unseen":
			s.Eval("note('barrier')") // notes keep their order
			site.Saw("barrier")
			holds = !strings.Contains(strings.Join(site.Notes(), "\n"), rest)
		default:
			t.Fatalf("unknown line %q", line)
		}
		if !holds {
			t.Fatalf("%s %s\ndoes not hold after: %s\n%s", kind, rest, last, output)
		}
	}
}
