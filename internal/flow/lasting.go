package flow

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"skeg/internal/actionlog"
	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// This file tells what will be the same in the next run from what rightly differs.

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

const timeWords = `(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|mon|tue|wed|thu|fri|sat|sun|` +
	`january|february|march|april|may|june|july|august|september|october|november|december|` +
	`jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|am|pm|ago|just now|(?:sec|second|min|minute|hour|day|week|month|year)s?`

var (
	// changeable finds a word with a digit in it and the noun that it counts, and the words of dates and times.
	changeable = pattern(`(?i)\[secret:[^\]]*\]|\S*\d\S*(?: (?:items?|results?|rows?|files?)\b)?|\b(?:` + timeWords + `)\b|…|•••|\\.`)
	// measure finds the words that go with a quantity, a price or a time.
	measure = pattern(`(?i)\b(?:` + timeWords + `|qty|quantity|x|pcs|items?|in stock|left|total|each|eur|usd|gbp|kr|at)\b`)
	number  = pattern(`\d{3,}`)
	consent = pattern(`(?i)cookie|consent`)
)

// memory is what the history tells of its own run.
type memory struct {
	// typed are the texts that were entered, which the author may turn into variables.
	typed []string
	// issued are the numbers that pages gave out in answer to an action, such as that of a new order.
	issued []string
	// counters are the controls whose name holds a count, each as its role and the words before the count.
	counters []string
}

func newMemory(history []actionlog.Record) (m memory) {
	for _, r := range history {
		for _, events := range r.Effect.WithEarlier() {
			for _, item := range events.Items {
				if item.Was != "" && stem(item.Name) == stem(item.Was) {
					m.counters = append(m.counters, item.Role+" "+stem(item.Name))
				}
			}
		}
	}
	return m
}

// stem is what stands before a text's first number.
func stem(text string) string {
	if at := strings.IndexFunc(text, unicode.IsDigit); at >= 0 {
		text = text[:at]
	}
	return strings.TrimRight(text, " (:[")
}

func (m *memory) remember(r actionlog.Record) {
	if told := r.Effect.Effect; slices.ContainsFunc(told.Requests, func(sent effect.Request) bool { return sent.Method == "POST" }) {
		told.Removed, told.Items = nil, nil
		told.Map(func(text string) string {
			m.issued = append(m.issued, number().FindAllString(text, -1)...)
			return text
		})
	}
	m.noteTyped(r)
}

func (m *memory) noteTyped(r actionlog.Record) {
	cmd := command.Find(r.Command)
	var fields map[string]any
	if cmd == nil || r.Element == nil || json.Unmarshal(r.Args, &fields) != nil {
		return
	}
	for _, param := range cmd.Params() {
		if text, _ := fields[param.Name].(string); param.Is == command.IsTyped && len(text) > 2 && !slices.Contains(m.typed, text) {
			m.typed = append(m.typed, text)
		}
	}
}

// prefersLocator says whether an element is better named by what it shows than as the caller named it.
func prefersLocator(cmd *command.Command, source string, parsed selector.Selector, el actionlog.Element) bool {
	if parsed.Ref > 0 {
		return true
	}
	controls := "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox menuitemradio slider spinbutton tab treeitem"
	byWords := len(parsed.Steps) > 0 && parsed.Steps[0].Kind == selector.Role
	isPoint := strings.Trim(source, "0123456789,. ") == ""
	return !byWords && !isPoint && !cmd.Flow.Has(command.KeepsSelector) && el.Name != "" && slices.Contains(strings.Fields(controls), el.Role)
}

func (m *memory) locator(el actionlog.Element) string {
	if start := stem(el.Name); start != "" && slices.Contains(m.counters, el.Role+" "+start) {
		el.Name = start + "…"
	}
	if el.Place > 0 {
		return selector.Locator(el.Role, el.Name, el.Row) + " >> nth=" + strconv.Itoa(el.Place-1)
	}
	// With nothing else to go by, failing to find the row is better than finding another.
	return selector.Locator(el.Role, el.Name, cmp.Or(m.lastingRow(el), el.Row))
}

// lastingRow is the row without what will differ in the next run, or "" if the rest would fit other rows too.
func (m *memory) lastingRow(el actionlog.Element) string {
	var lasting []string
	pieces, telling := strings.Split(el.Row, " · "), false
	for i, piece := range pieces {
		isMeasure := strings.ContainsFunc(piece, unicode.IsDigit) && !strings.ContainsFunc(measure().ReplaceAllString(piece, ""), unicode.IsLetter)
		if !isMeasure && !slices.ContainsFunc(number().FindAllString(piece, -1), func(n string) bool { return slices.Contains(m.issued, n) }) {
			lasting, telling = append(lasting, piece), telling || !slices.Contains(el.Shared, i)
		}
	}
	if !telling && len(lasting) < len(pieces) {
		return ""
	}
	return strings.Join(lasting, " · ")
}

// checksOf makes the waits that hold an action to the effect that it had.
func (m *memory) checksOf(cmd *command.Command, r actionlog.Record) (checks [][]string) {
	if cmd.ReadOnly || cmd.Leaves || r.Now != "" {
		return nil
	}
	m.noteTyped(r)
	if r.To != "" && m.urlPattern(r.To) != m.urlPattern(r.URL) {
		checks = append(checks, []string{"wait", "--url", m.urlPattern(r.To)})
	}
	roles := []string{"alert", "status", "alertdialog", "dialog", "heading", "text"}
	if cmd.Flow.Has(command.NoTextCheck) {
		roles = nil
	}
	for _, role := range roles {
		for _, item := range r.Effect.Items {
			if item.Gone || item.Role != role || (role == "text" && len(r.Lines()) > 4) {
				continue
			}
			// A dialog's name need not be showing, but its heading is.
			words := item.Text
			if role == "heading" {
				words = item.Name
			}
			if words = m.lastingWords(snapshot.Plain(words)); words != "" {
				return append(checks, []string{"wait", "--text", escape(words)})
			}
		}
	}
	return checks
}

// lastingWords is the longest part of a message that has no number, date or typed text in it, or "".
func (m *memory) lastingWords(message string) string {
	for _, typed := range m.typed {
		message = strings.ReplaceAll(message, typed, "…")
	}
	best := ""
	for _, part := range changeable().Split(message, -1) {
		if part = strings.TrimFunc(part, func(r rune) bool { return !isWordly(r) }); len(part) > len(best) {
			best = part
		}
	}
	lower := strings.ToLower(best)
	if utf8.RuneCountInString(best) < 4 || strings.HasSuffix(lower, "ing") && !strings.Contains(lower, " ") { // "Saving" does not stay
		return ""
	}
	return best
}

// urlPattern keeps the words of an address's path, and leaves the host, ids and query open.
func (m *memory) urlPattern(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "**"
	}
	open := func(path string) string {
		segments := strings.Split(path, "/")
		for i, segment := range segments {
			plain, _ := url.PathUnescape(segment) // "" if it is not escaped properly
			if len(segment) > 24 || strings.ContainsAny(segment, "0123456789*=") || hasMask(plain) || slices.ContainsFunc(m.typed, func(text string) bool { return plain != "" && Name(text) == Name(plain) }) {
				segments[i] = "*"
			}
		}
		return escape(strings.Join(segments, "/"))
	}
	glob := "**" + open(parsed.EscapedPath())
	if glob == "**/" {
		glob = "*://*/"
	}
	switch route, _, asks := strings.Cut(parsed.EscapedFragment(), "?"); {
	case parsed.RawQuery != "":
		return glob + "?**"
	case asks:
		return glob + "#" + open(route) + "?**"
	case route != "":
		return glob + "#" + open(route)
	}
	return glob
}

// answersCookieBanner spots the click that the next run will not need, since the site remembers it.
func answersCookieBanner(cmd *command.Command, r actionlog.Record) bool {
	return cmd.Flow.Has(command.MayAnswerBanner) && r.To == "" && slices.ContainsFunc(r.Effect.Items, func(item effect.Item) bool {
		return item.Gone && slices.Contains([]string{"dialog", "alertdialog", "region", "heading", "text"}, item.Role) && consent().MatchString(item.Name+" "+item.Text)
	})
}

// refusal names a form that was not sent, a page that did not load, or a write to the page's own host that failed or got no answer. It is "" if there is none.
func refusal(events effect.Effect) string {
	if events.StoppedBy != "" {
		return "the browser found the form invalid"
	}
	if to := events.Navigation; to != nil && (to.Error != "" || to.Status >= 400) {
		return to.String()
	}
	for _, r := range events.Requests {
		if !r.Background && slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, r.Method) && strings.HasPrefix(r.URL, "/") && r.Failed() {
			return r.String()
		}
	}
	return ""
}
