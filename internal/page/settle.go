package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"skeg/internal/address"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
	"skeg/internal/work"
)

const (
	quietWatch = work.QuietWatch
	// startPatience is how long a requested navigation may take to start.
	startPatience = 250 * time.Millisecond
)

// observed is one frame's account of an action.
type observed struct {
	snapshot.Difference
	suspicion
	// Sure is false when nothing differs, or only numbers that a ticker could have changed.
	Sure bool `json:"sure"`
	// Working is what shows that the page is busy, and Restless what a script is still animating.
	Working  string         `json:"working"`
	Restless *snapshot.Line `json:"restless"`
	// Off is set once the target has been disabled, and OnlyOff if little else has changed.
	Off     bool `json:"off"`
	OnlyOff bool `json:"onlyOff"`
	// Timed and HoverTimed are set if the input, or the pointer's coming, has set a timer.
	Timed      bool `json:"timed"`
	HoverTimed bool `json:"hoverTimed"`
	// Announces is set while a live region that the action has added is empty.
	Announces bool `json:"announces"`
	// OnlyFolded is set while a control says that it has opened or closed, and nothing has come or gone.
	OnlyFolded bool `json:"onlyFolded"`
	// Unanswered is set while only the target has changed, and Suggests if that is a field to search with.
	Unanswered    bool `json:"unanswered"`
	TargetChanged bool `json:"targetChanged"`
	Suggests      bool `json:"suggests"`
	// Edited is set if any field's value has changed: "draft" if that is a part of what a form posts, else "field".
	Edited string `json:"edited"`
	// Traces and Blurred are looked for when no line differs.
	Traces   []trace        `json:"traces"`
	Blurred  bool           `json:"blurred"`
	Focus    *snapshot.Line `json:"focus"`
	Scrolled int            `json:"scrolled"`
	Stirs    int            `json:"stirs"`
	Slipped  bool           `json:"slipped"`
	// StoppedBy is the field that kept a form from being sent.
	StoppedBy *snapshot.Line `json:"stoppedBy"`
	// Answers is how many of the tab's answers had come before the calm frame.
	Answers int `json:"answers"`
	// Field is the target as it now reads, if that was asked for and it is still there.
	Field *field `json:"field"`
}

type trace struct {
	Kind string         `json:"kind"`
	Line *snapshot.Line `json:"line"`
	Text string         `json:"text"`
}

type lookOptions struct {
	Settle  bool     `json:"settle"`
	Unheard bool     `json:"unheard"`
	Whole   bool     `json:"whole"`
	Read    *reading `json:"read,omitzero"`
}

var errLeaving = fault.New(fault.Navigated, "the tab began to navigate while the command ran")

// isLeaving runs under the tab's lock.
func (a *action) isLeaving() bool {
	main := a.tab.main
	return main.navigating || main.commits != a.commits[main]
}

// whileStaying ends when the tab starts to navigate: calls into the old document hang while the server is awaited.
func (a *action) whileStaying(ctx context.Context) (context.Context, context.CancelFunc) {
	return a.tab.endWhen(ctx, func() error {
		if a.isLeaving() {
			return errLeaving
		}
		return nil
	})
}

// hasEvents runs under the tab's lock.
func (a *action) hasEvents() bool {
	j := a.tab.journal
	return j.moved || len(j.popups)+len(j.dialogs)+len(j.downloads) > 0 || a.tab.chooser != nil || len(a.reloadedFrames()) > 0
}

// reloadedFrames are the watched frames that show a new document. It runs under the tab's lock.
func (a *action) reloadedFrames() []*frame {
	var frames []*frame
	for f, commits := range a.commits {
		own := len(a.worlds) > 0 && f == a.worlds[0].frame
		asked := a.tab.work.LoadedSince(a.requestMark, f.id)
		if f != a.tab.main && f.commits != commits && (own || asked) {
			frames = append(frames, f)
		}
	}
	return frames
}

// settle waits for what the action started, and for nothing else, and then reports.
func (a *action) settle(ctx context.Context) (Effect, error) {
	t := a.tab
	sentAt := time.Now()
	for {
		staying, cancel := a.whileStaying(ctx)
		fx, err := a.watch(staying, sentAt)
		cancel()
		if !errors.Is(err, errLeaving) && (err != nil || !read(t, a.isLeaving)) {
			return fx, err
		}
		left, pending, err := t.followNavigation(ctx, a.commits[t.main], a.requestMark, actionLoad)
		if err != nil {
			return Effect{}, err
		}
		if left || len(pending) > 0 {
			return t.arrival(ctx, a.drained, pending, a.requestMark, true)
		}
		// The navigation became a download or was given up, so the old page is still there.
	}
}

func (a *action) watch(ctx context.Context, sentAt time.Time) (Effect, error) {
	t := a.tab
	answersBefore := read(t, func() int { return t.work.Answers })
	options := lookOptions{Settle: true, Unheard: a.unheard}
	var stirredAt time.Time
	// stirredAgain is set by a change after the first look, which a timer may have made.
	var stirredAgain bool
	for stirs, looks := 0, 0; ; looks++ {
		digested := read(t, func() int { return t.work.Answers })
		seen, err := a.look(ctx, options)
		if err != nil {
			return Effect{}, err
		}
		if len(seen) > 0 {
			digested = max(digested, seen[0].Answers)
			if seen[0].Stirs != stirs {
				stirs, stirredAt, stirredAgain = seen[0].Stirs, time.Now(), looks > 0
			}
		}
		t.mu.Lock()
		answers := t.work.Answers
		answered, signs := answers > digested, a.signs(seen, answers != answersBefore)
		// What text changes at once, such as a count of letters, is not what its timer is for.
		signs.Expectant = signs.Expectant || (a.typing && len(seen) > 0 && seen[0].Timed && !stirredAgain && answers == answersBefore)
		left := t.work.Patience(a.requestMark, sentAt, signs) - time.Since(sentAt)
		requested := startPatience - time.Since(t.main.requested)
		t.mu.Unlock()

		if deadline, ok := ctx.Deadline(); ok {
			left = min(left, time.Until(deadline)-quietWatch)
		}
		left = max(left, requested)
		switch {
		case answered && (left > 0 || time.Since(sentAt) < work.AnswerPatience): // the page has had no calm frame since
			options = lookOptions{Settle: true}
		case left > 0:
			options = lookOptions{Settle: true}
			err = a.waitForMore(ctx, seen, answers, left)
		case !signs.Changed && !options.Whole:
			options = lookOptions{Whole: true} // before saying that nothing changed, look at everything
		default:
			t.update(func() { t.work.Watched(signs.Timed, sentAt, stirredAt, time.Now()) })
			return a.report(ctx, seen, signs.Changed)
		}
		if err != nil {
			return Effect{}, err
		}
	}
}

// signs runs under the tab's lock. fetched says that an answer has come since the input.
func (a *action) signs(seen []observed, fetched bool) work.Signs {
	signs := work.Signs{Changed: a.evident || a.hasEvents()}
	for _, o := range seen {
		signs.Changed = signs.Changed || o.Sure || o.Focus != nil || o.Scrolled != 0 || (fetched && len(o.Added) > 0)
		signs.Busy = signs.Busy || o.Working != "" || o.OnlyOff
		// Where a press has done nothing, what the resting pointer brings is all that follows.
		idle := o.HoverTimed && !o.TargetChanged && o.Focus == nil && !a.evident && !a.hasEvents()
		awaitsTip := a.hovering && o.HoverTimed && !slices.ContainsFunc(o.Added, hasWords)
		timed := o.Timed || (a.hovering && o.HoverTimed)
		signs.Expectant = signs.Expectant || o.Announces || o.OnlyFolded || (o.Off && fetched) || (o.Unanswered && (timed || (a.typing && o.Suggests && !a.unheard) || (a.gaveFiles && !fetched)))
		signs.Suggesting = signs.Suggesting || awaitsTip || (o.Unanswered && !fetched && (idle || (o.Timed && a.typing && o.Suggests)))
		// A server may pause between its frames, and a timer that was running already may find an edit.
		if framed := a.tab.work.SentFrames(); signs.Timed.Kin == "" && (timed || framed || o.Edited != "") {
			signs.Timed = a.cause(o.Edited, framed)
			signs.Timed.Typed = a.typing
		}
	}
	return signs
}

func hasWords(line snapshot.Line) bool {
	return line.Name+line.Text != "" && !line.Is(snapshot.Control)
}

// cause runs under the tab's lock.
func (a *action) cause(edited string, framed bool) work.Cause {
	page, _, _ := strings.Cut(strings.Split(a.tab.main.url, "#")[0], "?")
	page = strings.Join(strings.FieldsFunc(page, unicode.IsDigit), "")
	switch {
	case edited == "draft":
		return work.Cause{Kind: page + " draft", Kin: address.Origin(a.tab.main.url)}
	case edited != "" || framed || a.typing || a.quietTarget:
		return work.Cause{Kind: page}
	case a.hovering:
		return work.Cause{Kind: fmt.Sprint(page, " hover ", a.target.Role, a.target.Name)}
	}
	return work.Cause{Kind: fmt.Sprint(page, " press ", a.target.Role, a.target.Name), Page: page}
}

func (a *action) look(ctx context.Context, options lookOptions) ([]observed, error) {
	look := func(worlds []*world, options lookOptions) ([]observed, error) {
		return each(ctx, worlds, func(ctx context.Context, w *world) (observed, error) {
			options := options
			if a.afterwards != nil && w == a.target.world {
				options.Read = &reading{byID{a.target.ID}, a.expect}
			}
			seen, err := ask[observed](ctx, w, "effect", options)
			if errors.Is(err, errReplaced) {
				return observed{}, nil // its frame's new document is reported by itself
			}
			return seen, err
		})
	}
	if !options.Settle || len(a.worlds) < 2 {
		return look(a.worlds, options)
	}
	// The others follow the target's frame, so that its messages to them have arrived.
	own, err := look(a.worlds[:1], options)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, bystanderPatience)
	defer cancel()
	others, _ := each(limited, a.worlds[1:], func(limited context.Context, w *world) (observed, error) {
		if !w.isSurveyed() {
			return observed{}, nil
		}
		seen, err := ask[observed](limited, w, "effect", lookOptions{})
		w.ignoreIfSilent(ctx, err)
		return seen, err
	})
	return append(own, others...), context.Cause(ctx)
}

// waitForMore returns at the next change in a watched frame or in the tab, or after the time given.
func (a *action) waitForMore(ctx context.Context, seen []observed, answers int, limit time.Duration) error {
	t := a.tab
	waiting, cancel := context.WithCancel(ctx)
	var group sync.WaitGroup
	for i, w := range a.worlds {
		group.Go(func() {
			defer fault.Recover(nil)
			changed, _ := ask[bool](waiting, w, "changeAfter", struct { // a frame that has gone has no change to wait for
				Stirs int `json:"stirs"`
				millis
			}{seen[i].Stirs, millis{limit.Milliseconds()}})
			if changed {
				cancel()
			}
		})
	}
	hadEvents := read(t, a.hasEvents)
	_, _ = t.waitUpTo(waiting, limit, func() bool { return t.work.Answers != answers || a.hasEvents() != hadEvents }) // ended below
	cancel()
	group.Wait()
	if t.Closed() {
		return t.session.Err()
	}
	return context.Cause(ctx)
}
