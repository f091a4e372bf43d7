package work

import "time"

// A page can be seen to set a timer, but not for how long. What came late after one tells that, for the next time.
const (
	latest     = 2 * time.Second
	delaySlack = 200 * time.Millisecond
	// mostInVain is how many waits in a row may bring nothing before a delay is forgotten.
	mostInVain = 4
	maxDelays  = 200
)

type delay struct {
	length time.Duration
	inVain int
}

// deed is an input that has set a timer, and whose action is over.
type deed struct {
	kind             string
	inputAt, endedAt time.Time
}

// Watched takes the end of an action's wait. kind is as Signs.Timed, and stirredAt is when the page last did something.
func (l *Ledger) Watched(kind string, inputAt, stirredAt, now time.Time) {
	l.last = deed{kind, inputAt, now}
	if d, known := l.delays[kind]; known {
		if d.inVain++; stirredAt.Sub(inputAt) > min(QuietWatch, d.length/3) {
			d.inVain = 0
		}
		if l.delays[kind] = d; d.inVain >= mostInVain {
			delete(l.delays, kind)
		}
	}
}

// CameLate takes a change that no action was there to see.
func (l *Ledger) CameLate(at time.Time) {
	after := at.Sub(l.last.inputAt)
	if l.last.kind == "" || at.Before(l.last.endedAt) || after > latest {
		return
	}
	if len(l.delays) >= maxDelays {
		clear(l.delays)
	}
	l.delays[l.last.kind] = delay{length: max(l.delays[l.last.kind].length, after+delaySlack)}
}
