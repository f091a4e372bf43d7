package work

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxHabits = 500
	// maxValues bounds the values that are kept for one place in a message, and maxCompared the bytes of its body
	// that are read. The rest counts as one value.
	maxValues   = 8
	maxCompared = 300
	// A burst of requests as a page loads is no rhythm.
	leastGap = 20 * time.Millisecond
	// slack allows for a timer that a busy page runs late.
	slack = 500 * time.Millisecond
)

var (
	number    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
	timeStamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{9,}`) })
)

// message is a request or a socket frame, split into what every repeat has and what may differ between repeats.
type message struct {
	form   string
	values []string
}

// messageOf counts the body, because one GraphQL address serves polls and clicks alike.
func messageOf(place string, query url.Values, body string) message {
	body, rest := body[:min(len(body), maxCompared)], body[min(len(body), maxCompared):]
	m := message{values: append(number().FindAllString(body, -1), fmt.Sprint(crc32.ChecksumIEEE([]byte(rest))))}
	names := slices.Sorted(maps.Keys(query))
	for i, name := range names {
		if names[i] = number().ReplaceAllString(name, "0"); names[i] != name { // as in /feed?1718
			m.values = append(m.values, name)
		}
		m.values = append(m.values, strings.Join(query[name], ","))
	}
	m.form = timeStamp().ReplaceAllString(place, "") + "?" + strings.Join(names, "&") + " " + number().ReplaceAllString(body, "0")
	return m
}

// habit is what a page has been seen to send by itself.
type habit struct {
	last time.Time
	// gap is between the last two, unless an action came between them. action is how many had begun by the last.
	gap    time.Duration
	action int
	// steady is set once two gaps in a row were alike.
	steady bool
	places []place
	// heldUntil is when the server answered one that it had kept waiting, as it does a long poll.
	heldUntil time.Time
	// told is the failure that has been reported.
	told string
	// early is set if it was sent before any input. byItself counts the sends that no action explains, and sentAt is the last of any.
	early    bool
	byItself int
	sentAt   time.Time
}

// place is one value of a message. One that has never repeated is a counter or a time stamp.
type place struct {
	seen     []string
	repeated bool
}

// explains reports whether the message is this habit going on.
func (h *habit) explains(m message, now time.Time) bool {
	since := now.Sub(h.last)
	switch {
	case now.Sub(h.heldUntil) < slack:
		return true
	case h.gap == 0 || since > 3*h.gap+slack || len(m.values) != len(h.places):
		return false
	case h.gap > slack && since < h.gap*2/3: // a button that asks for the same thing, before the poll is due
		return false
	}
	for i, p := range h.places {
		if !slices.Contains(p.seen, m.values[i]) && (p.repeated || !h.steady) {
			return false
		}
	}
	return true
}

func (h *habit) note(m message, now time.Time, action int, explained bool) {
	since := now.Sub(h.last)
	switch {
	case since < leastGap:
	case explained || (h.action == action && !h.last.IsZero()):
		h.steady = h.steady || (since < 2*h.gap && h.gap < 2*since)
		h.gap = since
	default:
		h.gap, h.steady = 0, false
	}
	if h.last, h.action = now, action; len(h.places) != len(m.values) {
		h.places = make([]place, len(m.values))
	}
	for i, value := range m.values {
		if p := &h.places[i]; slices.Contains(p.seen, value) {
			p.repeated = true
		} else {
			p.seen = append(p.seen[max(0, len(p.seen)+1-maxValues):], value)
		}
	}
}

func (l *Ledger) habitOf(m message) *habit {
	h := l.habits[m.form]
	if h == nil {
		if h = new(habit); len(l.habits) >= maxHabits {
			l.forgetOldestHabit()
		}
		l.habits[m.form] = h
	}
	return h
}

func (l *Ledger) forgetOldestHabit() {
	var oldest string
	for form, h := range l.habits {
		if oldest == "" || h.last.Before(l.habits[oldest].last) {
			oldest = form
		}
	}
	delete(l.habits, oldest)
}

// isHabit notes a message, and reports whether the page was sending that very thing by itself.
func (l *Ledger) isHabit(m message, now time.Time) bool {
	h := l.habitOf(m)
	explained := h.explains(m, now)
	if explained || !l.acting {
		h.note(m, now, l.actions, explained)
	}
	return explained
}
