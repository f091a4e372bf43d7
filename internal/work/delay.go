package work

import (
	"maps"
	"time"
)

// A page can be seen to set a timer, but not for how long. What came late after one tells that, for the next time.
const (
	latest     = 2 * time.Second
	delaySlack = 200 * time.Millisecond
	// mostInVain is how many waits in a row may bring nothing before a delay is forgotten.
	mostInVain = 4
	maxDelays  = 200
	// quickest bounds a late write that is cheap enough to wait for after every timer of its page.
	quickest = 500 * time.Millisecond
)

// Cause is the same for all inputs that a page is likely to answer with one timer, and zero if there is no sign of one.
type Cause struct {
	Kind string
	// Kin is set where the site's other pages tend to do the same, as forms that save themselves do.
	Kin string
	// Page is set for a press, since one timer often saves what any of a page's controls has changed.
	Page string
	// Typed is set for text.
	Typed bool
}

// quickSave is a write that a page has sent a moment after an action was over, as one that stores its layout does.
type quickSave struct {
	url   string
	after time.Duration
}

type delay struct {
	length time.Duration
	// writes is set if a write was part of the answer. A page that looks for edits at intervals sends it at no fixed time.
	writes bool
	inVain int
}

// deed is an input that has set a timer, and whose action is over.
type deed struct {
	Cause
	inputAt, endedAt time.Time
}

// delayOf goes by the page itself, and by its kin until the page has been tried.
func (l *Ledger) delayOf(c Cause) (d delay, borrowed bool) {
	if own, known := l.delays[c.Kind]; known {
		return own, false
	}
	return l.delays[c.Kin], true
}

// expectedDelay is how long after the input its answer may still begin.
func (l *Ledger) expectedDelay(c Cause) time.Duration {
	d, _ := l.delayOf(c)
	switch {
	case l.own.wrote:
		return d.length
	case d.writes:
		return max(d.length, latest)
	}
	return max(d.length, l.saves[c.Page].after)
}

// learnFrom takes a request of the site's scripts. What turns out to be a poll was no answer.
func (l *Ledger) learnFrom(r *Request, now time.Time) {
	writes := isWrite(r.Method)
	if r.Background {
		maps.DeleteFunc(l.saves, func(_ string, s quickSave) bool { return s.url == r.URL })
		return
	}
	if l.own.wrote = l.own.wrote || writes; l.acting {
		return
	}
	l.learnDelay(now, writes)
	if after := now.Sub(l.last.inputAt); writes && l.last.Page != "" && after < quickest && len(l.saves) < maxDelays {
		l.saves[l.last.Page] = quickSave{r.URL, after + delaySlack/2}
	}
}

// Watched takes the end of an action's wait. stirredAt is when the page last did something.
func (l *Ledger) Watched(c Cause, inputAt, stirredAt, now time.Time) {
	if l.last = (deed{c, inputAt, now}); c.Typed && l.own.sentFrames {
		l.textGoesUnanswered = l.awaitsFrame()
	}
	d, borrowed := l.delayOf(c)
	if d.length == 0 {
		return
	}
	if early := min(QuietWatch, d.length/3); stirredAt.Sub(inputAt) > early || l.own.answeredAt.Sub(inputAt) > early {
		d.inVain = 0
		l.keep(d, c.Kind, c.Kin)
		return
	}
	if d.inVain++; borrowed {
		l.keep(d, c.Kin)
		d.inVain = mostInVain - 1
	}
	l.keep(d, c.Kind)
}

// CameLate takes a change that no action was there to see.
func (l *Ledger) CameLate(at time.Time) { l.learnDelay(at, false) }

func (l *Ledger) learnDelay(at time.Time, writes bool) {
	after := at.Sub(l.last.inputAt)
	if l.last.Kind == "" || at.Before(l.last.endedAt) || after > latest {
		return
	}
	old, _ := l.delayOf(l.last.Cause)
	l.keep(delay{length: max(old.length, after+delaySlack), writes: writes || old.writes}, l.last.Kind, l.last.Kin)
}

func (l *Ledger) keep(d delay, keys ...string) {
	if d.inVain >= mostInVain {
		d = delay{}
	}
	if len(l.delays) >= maxDelays {
		clear(l.delays)
	}
	for _, key := range keys {
		if key != "" {
			l.delays[key] = d
		}
	}
}
