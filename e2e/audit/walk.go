package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// lateWindow is how long an answer must stay true.
	lateWindow = 2 * time.Second
	// lastLook is how long before its answer arrives skeg may have last looked at the page.
	lastLook = 50 * time.Millisecond
	oneFrame = 17 * time.Millisecond
	// stroll is how many steps are taken before the walk goes back to its start.
	stroll   = 20
	mostHeld = 5
)

// Plan says where and how to walk.
type Plan struct {
	Binary, Browser, URL string
	// Login are commands to run first.
	Login [][]string
	Seed  uint64
	Steps int
	// Idle is how long the start is left alone, to learn what it does by itself.
	Idle time.Duration
	// Remote says that random clicks are safe on a host that is not loopback.
	Remote bool
	Env    []string
	// Found gets each violation.
	Found func(Violation)
	// Log gets every step with its answer.
	Log io.Writer
}

type walk struct {
	Plan
	*subject
	chooser
	tally    Tally
	observer *observer
	origin   string
	// lines are the last snapshot's, and before those of the one that the last step was chosen from.
	lines, before []line
	lookedAt      time.Time
	// held are refs of earlier snapshots, which the observer has bound.
	held     []line
	everHeld map[string]bool
	last     step
	trail    []string
	// mentioned holds the letters of the lines that effects have told of since the start was opened, and announced those without a ref.
	mentioned, announced string
}

// Walk runs a plan. The tally is as far as it got.
func Walk(ctx context.Context, plan Plan) (tally Tally, err error) {
	start, err := url.Parse(plan.URL)
	if err != nil || start.Host == "" {
		return tally, fmt.Errorf("%q is not an address such as http://localhost:4000/", plan.URL)
	}
	if ip, _ := netip.ParseAddr(start.Hostname()); !ip.IsLoopback() && start.Hostname() != "localhost" && !plan.Remote {
		return tally, fmt.Errorf("%s is not on loopback, and the audit clicks at random; if that is safe there, add RANDOM_CLICKS_ARE_SAFE=1", start.Host)
	}
	w := &walk{Plan: plan, everHeld: map[string]bool{}, origin: start.Scheme + "://" + start.Host, chooser: chooser{rand.New(rand.NewPCG(plan.Seed, 0)), map[string][]string{}}}
	w.tally.Add(Tally{})
	if w.subject, err = newSubject(plan.Binary, plan.Browser, start, plan.Env); err != nil {
		return tally, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { tally, err = w.tally, errors.Join(err, w.end(ctx)) }()
	if err = w.begin(ctx); err != nil {
		return tally, err
	}
	for mishaps := 0; w.tally.Steps < plan.Steps; {
		if err = w.advance(ctx); err == nil {
			mishaps = 0
			continue
		}
		// A page that leaves or hangs in the middle of a look costs that step.
		if mishaps++; mishaps > 4 || ctx.Err() != nil {
			return tally, fmt.Errorf("after %s: %w", strings.Join(w.trail, "; "), err)
		}
		w.trail = nil
	}
	return tally, nil
}

func (w *walk) begin(ctx context.Context) (err error) {
	for _, args := range w.Login {
		if _, err := w.must(ctx, args...); err != nil {
			return err
		}
	}
	if _, err = w.must(ctx, "open", "about:blank#audit"); err != nil {
		return err
	}
	if w.observer, err = observe(ctx, w.port, "about:blank#audit"); err != nil {
		return err
	}
	if err = w.restart(ctx); err != nil {
		return err
	}
	return w.observer.learn(ctx, w.Idle)
}

func (w *walk) restart(ctx context.Context) error {
	w.trail, w.held, w.mentioned, w.announced = []string{"open " + w.URL}, nil, "", ""
	if _, err := w.must(ctx, "open", w.URL, "--timeout", "60000"); err != nil {
		return err
	}
	pass(ctx, min(w.Idle, 2*lateWindow))
	_, err := w.look(ctx)
	return err
}

func (w *walk) look(ctx context.Context) (answer, error) {
	w.lookedAt = time.Now()
	a, err := w.must(ctx, "snapshot", "-i", "--all", "--timeout", "30000")
	if w.lines = linesOf(a.Data.Snapshot); err == nil && !strings.HasPrefix(a.Data.URL, w.origin) {
		w.trail = nil
	}
	return a, err
}

// advance takes one step and checks it, unless the step that it draws is out of bounds.
func (w *walk) advance(ctx context.Context) error {
	if len(w.trail) == 0 || len(w.trail) > stroll {
		if err := w.restart(ctx); err != nil {
			return err
		}
	}
	s := w.next(w.lines, w.before, w.last)
	if len(w.held) > 0 && w.random.IntN(8) == 0 {
		s = w.on(anyOf(w.random, w.held))
	}
	bound := w.hold(ctx, s.target)
	if len(w.lines) > 0 {
		w.hold(ctx, anyOf(w.random, w.lines))
	}
	var runsCode bool
	if err := w.observer.ask(ctx, &runsCode, "runsCode", s.target.ref); err != nil {
		return err
	}
	if runsCode || !bound && s.value != "" && s.target.ref != "" {
		w.trail = append(w.trail, "(kept out of "+s.String()+")")
		return nil
	}
	if err := w.observer.ask(ctx, nil, "begin", s.target.ref, s.inputs(), w.observer.tickers); err != nil {
		return err
	}
	w.observer.forget()
	w.trail, w.before, w.last = append(w.trail, s.String()), w.lines, s
	began := time.Now()
	a, err := w.run(ctx, s.args()...)
	if err != nil {
		return err
	}
	fmt.Fprintf(w.Log, "%s (%d ms)\n  %s\n", s, time.Since(began).Milliseconds(), a.raw)
	if w.tally.Steps++; !a.Success {
		w.tally.Refused++
	}
	return w.review(ctx, taken{s, a, time.Now(), bound})
}

// hold has the observer bind a ref to what it now stands for, if it is not bound yet.
func (w *walk) hold(ctx context.Context, l line) (bound bool) {
	if slices.ContainsFunc(w.held, func(old line) bool { return old.ref == l.ref }) {
		return true
	}
	if l.ref == "" || !isUsable(l) {
		return false
	}
	a, err := w.must(ctx, "get", "box", "@"+l.ref)
	if err == nil && w.observer.ask(ctx, &bound, "bind", l.ref, a.Data.Box) == nil && bound {
		if w.everHeld[l.ref] {
			w.checkSame(ctx, taken{answer: a}, l, a.Data.Box)
		}
		w.everHeld[l.ref] = true
		w.held = append(w.held[max(0, len(w.held)-mostHeld):], l)
	}
	return bound
}

// tidy answers a dialog and closes new tabs, and reports whether there was a dialog.
func (w *walk) tidy(ctx context.Context, a answer) (asked bool, err error) {
	for _, tab := range a.Data.Effect.NewTabs {
		if _, err := w.run(ctx, "tab", "close", tab.TabID); err != nil {
			return false, err
		}
	}
	asked = a.Code == "dialog_open" || slices.ContainsFunc(a.Data.Effect.Dialogs, func(d struct{ Answer string }) bool { return d.Answer == "" })
	if asked {
		_, err = w.run(ctx, "dialog", "dismiss")
	}
	return asked, err
}
