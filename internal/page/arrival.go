package page

import (
	"context"
	"time"

	"skeg/internal/fault"
	"skeg/internal/inpage"
	"skeg/internal/snapshot"
	"skeg/internal/work"
)

// arrival reports on a navigation: where the tab is, and what stands in the way there.
// acted says that input has led there, so that the page's messages are likely to be its answer.
func (t *Tab) arrival(ctx context.Context, happened news, pending []string, requestMark int, acted bool) (Effect, error) {
	fx := Effect{Pending: pending}
	// The page may answer by leaving again or by opening a dialog; the report then does without its facts.
	answering, cancel := t.endWhen(ctx, func() error {
		if t.main.navigating || t.dialogs.open != nil || t.crashed || t.main.failure != "" {
			return errLeaving
		}
		return nil
	})
	defer cancel()
	title := t.firstLook(answering, &fx, requestMark, acted)
	t.findPromptsOnArrival(answering)
	if err := context.Cause(ctx); err != nil {
		return fx, err
	}
	t.awaitOffspring(ctx)
	t.drainInto(&happened)
	fx.Events = happened.Events
	if fx.Navigation != nil {
		fx.Navigation.Title = title
	}
	if answering.Err() == nil {
		go func() { defer fault.Recover(nil); t.warmUp() }()
	}
	return fx, nil
}

type glance struct {
	Title   string `json:"title"`
	Layered bool   `json:"layered"`
	// Noticed is set if it may hold a message, Bare if it may be an empty shell, and Small if a walk costs little.
	Noticed bool `json:"noticed"`
	Bare    bool `json:"bare"`
	Small   bool `json:"small"`
}

func (t *Tab) glance(ctx context.Context) (look glance, err error) {
	if err := context.Cause(ctx); err != nil {
		return look, err
	}
	result, err := t.runIsolated(ctx, t.main, inpage.Glance())
	if err != nil {
		return look, err
	}
	return decodeAnswer[glance](result.object)
}

// firstLook adds what the page says to the effect, and returns its title. A page that cannot answer has nothing to add.
func (t *Tab) firstLook(ctx context.Context, fx *Effect, requestMark int, acted bool) (title string) {
	look, err := t.glance(ctx)
	if err != nil {
		return ""
	}
	if t.belongsToPDF(t.TargetID) {
		fx.Warnings = append(fx.Warnings, holdsPDF)
		return look.Title
	}
	if look.Noticed || look.Bare || (acted && look.Small) {
		said, err := t.awaitContent(ctx, look.Bare, requestMark)
		if err != nil {
			return look.Title
		}
		if fx.Warnings = said.lines(); look.Bare && said.Shell {
			fx.Pending = append(fx.Pending, "the page is still an empty shell; skeg wait --text waits for its content")
		} else if look.Bare {
			look, _ = t.glance(ctx) // it has a title and layers only now
		}
	}
	t.mu.Lock()
	if len(fx.Pending) == 0 && t.work.IsFetching(requestMark) {
		fx.Pending = t.work.Pending(requestMark, time.Now())
	}
	t.mu.Unlock()
	if look.Layered {
		overlays, _ := t.overlays(ctx)
		for _, o := range overlays {
			if warning := o.warning(); warning != "" {
				fx.Warnings = append(fx.Warnings, warning)
			}
		}
	}
	fx.Warnings = append(fx.Warnings, t.captchaWarnings()...)
	return look.Title
}

// pageMessages are what snapshot -i would show of a page's alerts, notices and field errors.
type pageMessages struct {
	suspicion
	Messages []snapshot.Line `json:"messages"`
	// Shell is set while it has neither content nor controls.
	Shell bool `json:"shell"`
	world *world
}

func (m pageMessages) lines() (lines []string) {
	for _, line := range m.Messages {
		if line.Is(snapshot.Control) {
			lines = append(lines, "invalid: "+element{line, m.world}.Label())
		} else {
			lines = append(lines, line.Role+": "+snapshot.Plain(snapshot.Shorten(line.Text, 200)))
		}
	}
	return lines
}

// shellPatience is how long an empty page may take to fill itself while something is on its way to it.
const shellPatience = 3 * time.Second

func (t *Tab) awaitContent(ctx context.Context, bare bool, requestMark int) (said pageMessages, err error) {
	w, err := t.worldOf(ctx, t.main)
	for began := time.Now(); err == nil; err = w.do(ctx, "pause", millis{recheckEvery.Milliseconds()}) {
		said, err = walk(ctx, w, func(bool) (pageMessages, error) { return ask[pageMessages](ctx, w, "messages", nil) })
		expecting := read(t, func() bool {
			return t.work.HasSockets() || len(t.work.Open(requestMark)) > 0 || time.Since(t.work.QuietAt) < work.QuietWatch
		})
		deadline, limited := ctx.Deadline()
		waited := time.Since(began)
		if err != nil || !bare || !said.Shell || waited > shellPatience || (!expecting && waited > work.QuietWatch) || (limited && time.Until(deadline) < time.Second) {
			break
		}
	}
	said.world = w
	return said, err
}
