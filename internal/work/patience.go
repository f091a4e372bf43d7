package work

import (
	"slices"
	"time"

	"skeg/internal/snapshot"
)

// How long an action waits.
const (
	// QuietWatch is for a first change, because the delays of a page's timers cannot be seen.
	QuietWatch = 400 * time.Millisecond
	// AnswerPatience is for the site's own answers, and foreignPatience for another site's, such as a tracker's, once the page has changed.
	AnswerPatience  = 2500 * time.Millisecond
	foreignPatience = 300 * time.Millisecond
	// busyPatience is for a page that shows that it is working.
	busyPatience = 1500 * time.Millisecond
	// nextFrameWatch is for what follows a socket's answer, which has no end to see. silencePatience is for one that
	// has changed nothing, such as an acknowledgement, and for an event source that has gone silent.
	nextFrameWatch  = 600 * time.Millisecond
	silencePatience = time.Second
	// suggestionPatience outlasts a timer of one second, the longest that is common.
	suggestionPatience = time.Second + delaySlack
	longest            = 3 * time.Second
)

// Signs are what the page shows of an action so far.
type Signs struct {
	Changed bool
	// Busy is set while it shows a spinner or the like, or has only turned the target off.
	Busy bool
	// Expectant is set when more is likely to follow: the target is off, or the input has started a timer.
	Expectant bool
	// Suggesting is set while a search field or a hovered element has set a timer, and has not shown anything yet.
	Suggesting bool
	// Timed is set if the input has set a timer, sent a socket frame or edited a field.
	Timed Cause
}

// Patience is how long after the input it is worth waiting.
func (l *Ledger) Patience(mark int, inputAt time.Time, signs Signs) time.Duration {
	var wait time.Duration
	from := func(when bool, at time.Time, patience time.Duration) {
		if when {
			wait = max(wait, max(0, at.Sub(inputAt))+patience)
		}
	}
	for _, r := range l.Open(mark) {
		source := r.Kind == "EventSource" && r.stream
		from(source, l.own.flowedAt, silencePatience)
		from(!source && (r.SameSite || !signs.Changed), inputAt, AnswerPatience)
		from(true, inputAt, foreignPatience)
	}
	heard := !l.own.heardAt.IsZero()
	from(l.awaitsFrame(), inputAt, nextFrameWatch)
	from(l.awaitsFrame() && (!signs.Timed.Typed || !l.textGoesUnanswered), inputAt, AnswerPatience)
	from(heard, l.own.heardAt, nextFrameWatch)
	from(heard && !signs.Changed, l.own.heardAt, silencePatience)
	from(signs.Busy, slices.MaxFunc([]time.Time{l.own.answeredAt, l.own.heardAt}, time.Time.Compare), busyPatience)
	from(!signs.Changed || signs.Expectant, l.own.answeredAt, QuietWatch)
	from(signs.Suggesting, inputAt, suggestionPatience)
	from(true, inputAt, l.expectedDelay(signs.Timed))
	return min(wait, longest)
}

// Pending names what the action has started and is still open.
func (l *Ledger) Pending(mark int, now time.Time) []string {
	var pending []string
	open := l.Open(mark)
	for _, r := range open[:min(len(open), 3)] {
		if pending = append(pending, r.Request.String()); r.Status > 0 {
			pending[len(pending)-1] += ", and its body is still coming"
		}
	}
	if len(open) > len(pending) {
		pending = append(pending, snapshot.Count(len(open)-len(pending), "more request"))
	}
	if l.awaitsFrame() {
		pending = append(pending, "an answer on the WebSocket")
	} else if now.Sub(l.own.heardAt) < nextFrameWatch {
		pending = append(pending, "messages are still coming on the WebSocket")
	}
	return pending
}
