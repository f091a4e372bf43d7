package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

// Preview is Chrome's print preview. While it is open, the page that called print is stopped.
type Preview struct {
	// Close returns once the preview has gone, or ctx has ended.
	Close func(ctx context.Context)
}

// stallPatience is how long a page may take over a timer before a preview counts as the cause.
const stallPatience = 500 * time.Millisecond

func (p *promptState) blocking() error {
	if p.preview == nil {
		return nil
	}
	return fault.New(fault.DialogOpen, "the page is stopped while Chrome's print preview is open").
		WithNext("a person prints or cancels at the window, or skeg dialog dismiss closes it")
}

// Driven reports whether what the page does now follows from skeg's input, and not from a person's.
func (t *Tab) Driven() bool {
	return read(t, func() bool {
		return !t.person.present() && (t.prompts.stopHolding != nil || time.Since(t.prompts.releasedAt) < personsGrace)
	})
}

// MeetPreview finds out whether a preview has stopped this tab, since Chrome does not say whose it is.
// It closes one that skeg's input has caused. Any other fails the tab's commands until ctx ends with the preview.
func (t *Tab) MeetPreview(ctx context.Context, preview *Preview, driven bool) {
	if read(t, func() bool { return t.crashed || t.main.navigating || t.dialogs.open != nil }) {
		return // it is silent for another reason
	}
	probing, cancel := context.WithTimeout(ctx, stallPatience)
	defer cancel()
	// Inside print, a page still runs a plain script, but no timer.
	timer := runtime.EvaluateParams{Expression: "new Promise((done) => setTimeout(done))", AwaitPromise: new(true)}
	var stalled *cdp.Session
	for _, session := range t.Sessions() {
		if err := cdp.Do(probing, session, runtime.Evaluate, timer); err != nil && probing.Err() != nil {
			stalled = session
			break
		}
	}
	switch {
	case stalled == nil || ctx.Err() != nil:
	case driven:
		t.notePrompt(effect.Prompt{Kind: effect.PrintPrompt, State: effect.PromptDeclined})
		preview.Close(ctx)
	default:
		t.update(func() { t.prompts.preview = preview })
		_ = cdp.Do(ctx, stalled, runtime.Evaluate, timer) // any end of it frees the tab
		t.update(func() { t.prompts.preview = nil })
	}
}

// closePreview reports whether there was one to close.
func (t *Tab) closePreview(ctx context.Context) bool {
	preview := read(t, func() *Preview { return t.prompts.preview })
	if preview != nil {
		preview.Close(ctx)
		_ = t.waitFor(ctx, func() bool { return t.prompts.preview != preview }) // the caller's next step meets the same error
	}
	return preview != nil
}
