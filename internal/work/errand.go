package work

import (
	"slices"
	"strings"
	"time"

	"skeg/internal/address"
	"skeg/internal/effect"
)

const (
	maxErrands = 500
	// pollRepeats is how often a write must come again by itself to pass as a poll.
	pollRepeats = 3
	// longestDoubt bounds the wait for a failed write to come again.
	longestDoubt = 3 * time.Second
)

// Errand is a write or a page load, by whose answer a flow judges its steps.
type Errand struct {
	effect.Request
	// Step is what Stamp was given when it first met the errand.
	Step int `json:"step"`
	// Open is set until the answer comes, and Dropped if the page gave it up before.
	Open    bool `json:"open,omitempty"`
	Dropped bool `json:"dropped,omitempty"`
	// Aside is set for a write to another site, and for one that the page made as it loaded.
	Aside bool `json:"aside,omitempty"`
}

// Writes reports whether it is meant to change something on the server.
func (e Errand) Writes() bool { return isWrite(e.Method) }

func isWrite(method string) bool { return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method) }

// MayBeTaken reports whether the server may have acted on it. A gateway's error says nothing of the server behind it.
func (e Errand) MayBeTaken() bool {
	neverLeft := slices.ContainsFunc([]string{"CONNECTION_REFUSED", "NAME_NOT_RESOLVED", "INTERNET_DISCONNECTED", "BLOCKED_BY_CLIENT", "ERR_CERT_"},
		func(cause string) bool { return strings.Contains(e.Error, cause) })
	return e.Writes() && !neverLeft && (e.Status < 400 || e.Status == 502 || e.Status == 504 || e.Status >= 520)
}

// errand is what the ledger knows of one.
type errand struct {
	*Request
	step, action   int
	stamped, aside bool
	// age is that of the document, and repeats how often its habit had come by itself, when it began.
	age     time.Duration
	repeats int
}

// NoteInput says that a caller is about to act, so that what the document sends from now on may be the caller's.
func (l *Ledger) NoteInput() { l.touched = true }

func (l *Ledger) noteErrand(r *Request, s Start, now time.Time) {
	host, own := address.Host(s.URL), address.Host(s.Page)
	onSite := r.SameSite || strings.HasSuffix(host, "."+own) || strings.HasSuffix(own, "."+host)
	e := &errand{Request: r, action: l.actions, age: now.Sub(l.loadedAt)}
	if h := r.habit; h != nil {
		if h.early, h.sentAt = h.early || !l.touched, now; r.Background || !r.prompted {
			h.byItself++
		}
		e.repeats = h.byItself
	}
	switch writes := isWrite(r.Method); {
	case r.Kind == "Document" && r.Frame == "":
		l.loadedAt = now
	case r.Kind == "Document" && l.touched && (writes || (onSite && r.prompted)):
	case !writes || !r.awaited() || (!r.prompted && r.habit != nil && r.habit.early && l.touched):
		return
	default:
		e.aside = !onSite || !l.touched || (r.Kind == "Ping" && !r.prompted)
	}
	if len(l.errands) >= maxErrands { // the failed and the open are the last to go
		at := max(0, slices.IndexFunc(l.errands, func(e *errand) bool { return e.aside || (e.Status > 0 && !e.Failed()) }))
		l.errands = slices.Delete(l.errands, at, at+1)
	}
	l.errands = append(l.errands, e)
}

// isPoll reports whether its habit has gone on by itself, at a pace that explains why it was not seen before.
func (l *Ledger) isPoll(e *errand) bool {
	h := e.habit
	if h == nil {
		return false
	}
	if !e.prompted || (e.body == l.firstOf(h).body && !h.early) { // what follows the first is judged with it
		e = l.firstOf(h)
	}
	repeats := h.byItself - e.repeats
	return repeats >= pollRepeats && (h.early || 2*h.sentAt.Sub(e.startedAt)/time.Duration(repeats)+time.Second >= e.age)
}

func (l *Ledger) firstOf(h *habit) *errand {
	return l.errands[slices.IndexFunc(l.errands, func(e *errand) bool { return e.habit == h })]
}

// madeGood reports whether the page has sent it again with success, or has given it up for a newer one.
func (l *Ledger) madeGood(at int) bool {
	e := l.errands[at]
	return (e.Failed() || e.dropped()) && slices.ContainsFunc(l.errands[at+1:], func(later *errand) bool {
		again := later.Method == e.Method && later.URL == e.URL && later.action == e.action
		return again && (e.dropped() || (later.body == e.body && later.Status > 0 && !later.Failed()))
	})
}

func (r *Request) dropped() bool { return r.over && r.Status == 0 && r.Error == "" }

// Stamp gives a step's number to the errands that have none.
func (l *Ledger) Stamp(step int) {
	for _, e := range l.errands {
		if !e.stamped {
			e.step, e.stamped = step, true
		}
	}
}

// ForgetErrands begins the list anew.
func (l *Ledger) ForgetErrands() { l.errands = nil }

// Errands lists them, oldest first. doubt is how much longer a failed one may yet turn out to be a poll, or be made good.
func (l *Ledger) Errands(now time.Time) (errands []Errand, doubt time.Duration) {
	for i, e := range l.errands {
		unanswered := e.Status == 0 && e.Error == ""
		// Nobody hears the answer to a beacon, and a page load that was given up has become a download or another load.
		if l.isPoll(e) || l.madeGood(i) || (unanswered && e.Kind == "Ping") || (e.dropped() && !isWrite(e.Method)) {
			continue
		}
		if e.habit != nil && !e.aside && (e.Failed() || e.dropped()) && e.habit.byItself-e.repeats < pollRepeats {
			doubt = max(doubt, min(e.age, longestDoubt)+slack-now.Sub(e.habit.sentAt))
		}
		errands = append(errands, Errand{e.Request.Request, e.step, unanswered && !e.over, e.dropped(), e.aside})
	}
	return errands, doubt
}
