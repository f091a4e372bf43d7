package actionlog

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"skeg/internal/effect"
)

// The lines that version 1 wrote. They stay as they are when the wording of effects changes.
var printedForms = sync.OnceValue(func() (forms struct{ item, request, arrival, failure *regexp.Regexp }) {
	const quoted = `"((?:[^"\\]|\\.)*)"`
	forms.item = regexp.MustCompile(`^(new|changed|gone): ([a-z]+)(?: ` + quoted + `)?(?: \[[^\]]*\])*(?:: (.*?))?(?: \((?:icon|field|row): .*?\))*(?: \(was (?:` + quoted + `)?.*\))?$`)
	forms.request = regexp.MustCompile(`^([A-Z]+) (.*) → (?:(\d+)|(.+))$`)
	forms.arrival = regexp.MustCompile(`^navigated: (?:` + quoted + ` )?(.*?)(?: \((\d+)\))?$`)
	forms.failure = regexp.MustCompile(`^navigation failed: (.*) → (.*)$`)
	return forms
})

// fromPrinted recovers the fields that flows are saved from. It is the only code that parses a printed effect.
func fromPrinted(lines []string) (e effect.Effect) {
	forms, unquote := printedForms(), strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace
	status := func(digits string) int {
		n, _ := strconv.Atoi(digits) // 0 if there are none
		return n
	}
	for _, line := range lines {
		into := &e.Events
		if rest, earlier := strings.CutPrefix(line, "earlier, "); earlier {
			e.Earlier = cmp.Or(e.Earlier, new(effect.Events))
			into, line = e.Earlier, rest
		}
		if m := forms.item.FindStringSubmatch(line); m != nil {
			into.Items = append(into.Items, effect.Item{New: m[1] == "new", Gone: m[1] == "gone", Role: m[2], Name: unquote(m[3]), Text: m[4], Was: unquote(m[5])})
		} else if m := forms.request.FindStringSubmatch(line); m != nil {
			into.Requests = append(into.Requests, effect.Request{Method: m[1], URL: m[2], Status: status(m[3]), Error: m[4]})
		} else if m := forms.arrival.FindStringSubmatch(line); m != nil {
			into.Navigation = &effect.Navigation{Title: unquote(m[1]), URL: m[2], Status: status(m[3])}
		} else if m := forms.failure.FindStringSubmatch(line); m != nil {
			into.Navigation = &effect.Navigation{URL: m[1], Error: m[2]}
		}
		if !strings.HasPrefix(line, "gone: ") {
			into.Notices = append(into.Notices, line) // a row or a dialog may hold a number that the server issued
		}
	}
	return e
}
