package page

import (
	"context"
	"slices"
	"time"

	"skeg/internal/fault"
)

// WaitFor waits until any match is visible or attached, or until none is (hidden, detached). It returns a match, if there is one.
func (t *Tab) WaitFor(ctx context.Context, target Target, state string) (Element, error) {
	var first element
	err := t.persist(ctx, target.Wait, func() error {
		found, err := t.match(ctx, target.Selector, inquiry{})
		wantsGone := state == "hidden" || state == "detached"
		if fault.Is(err, fault.StaleRef) && wantsGone {
			return nil
		}
		if err != nil {
			return err
		}
		present := found.AnyShown || (found.Count > 0 && (state == "attached" || state == "detached"))
		switch {
		case present != wantsGone:
			if present {
				first = found.elements[0]
			}
			return nil
		case wantsGone:
			return stillNot(found.world, "%s is not %s after %s", target.Source, state, target.Wait)
		case found.Count > 0:
			return stillNot(found.world, "%s is not visible after %s", target.Source, target.Wait)
		}
		return stillNot(found.world, "%s not found after %s", target.Source, target.Wait)
	})
	return first.public(), err
}

func stillNot(w *world, format string, args ...any) error {
	return &hindrance{err: fault.New(fault.Timeout, format, args...), world: w}
}

// WaitForText waits until the page, or a frame in it, shows the text.
func (t *Tab) WaitForText(ctx context.Context, text string, wait time.Duration) error {
	return t.persist(ctx, wait, func() error {
		w, err := t.scopeWorld(ctx)
		if err != nil {
			return err
		}
		if shown, err := t.showsText(ctx, w, text); shown || err != nil {
			return err
		}
		return stillNot(w, "text %q not found after %s", text, wait)
	})
}

// WaitForTextToGo waits until no frame shows the text.
func (t *Tab) WaitForTextToGo(ctx context.Context, text string, wait time.Duration) error {
	return t.persist(ctx, wait, func() error {
		w, err := t.scopeWorld(ctx)
		if err != nil {
			return err
		}
		if shown, err := t.showsText(ctx, w, text); !shown || err != nil {
			return err
		}
		return stillNot(w, "text %q is still showing after %s", text, wait)
	})
}

func (t *Tab) showsText(ctx context.Context, w *world, text string) (bool, error) {
	shown, err := ask[bool](ctx, w, "showsText", struct {
		Text string `json:"text"`
	}{text})
	if shown || err != nil {
		return shown, err
	}
	return slices.ContainsFunc(t.childrenOf(w.frame), func(child *frame) bool {
		limited, cancel := context.WithTimeout(ctx, bystanderPatience)
		defer cancel()
		inner, err := t.worldOf(limited, child)
		if err == nil {
			shown, _ = t.showsText(limited, inner, text) // a frame that does not answer is asked again next time
		}
		return shown
	}), nil
}

// WaitForScript waits until the script's value is truthy. If it is a function, its result counts.
func (t *Tab) WaitForScript(ctx context.Context, script string, wait time.Duration) error {
	return t.persist(ctx, wait, func() error {
		holds, err := t.evaluate(ctx, script, truthy)
		if fault.Is(err, fault.Script) && !isSyntaxError(err) { // what it reads may not exist yet
			w, _ := t.scopeWorld(ctx)
			return stillNot(w, "the condition still throws after %s: %s", wait, err)
		}
		if err != nil || !slices.Contains([]string{"false", "null", "0", `""`, `"NaN"`}, string(holds)) {
			return err
		}
		w, err := t.scopeWorld(ctx)
		if err != nil {
			return err
		}
		return stillNot(w, "the condition is still false after %s", wait)
	})
}

// WaitForURL waits until the tab's address passes the test, which wanted describes.
func (t *Tab) WaitForURL(ctx context.Context, wanted string, passes func(url string) bool, wait time.Duration) error {
	held, err := t.waitUpTo(ctx, wait, func() bool { return passes(t.main.url) })
	if err == nil && !held {
		return fault.New(fault.Timeout, "the address is %s, not %s, after %s", t.URL(), wanted, wait)
	}
	return err
}

// networkIdle is how long no request may run for the network to count as idle.
const networkIdle = 500 * time.Millisecond

// WaitForLoad takes load, domcontentloaded or networkidle.
func (t *Tab) WaitForLoad(ctx context.Context, state string, wait time.Duration) error {
	wanted := loaded
	if state == "domcontentloaded" {
		wanted = parsed
	}
	for deadline := time.Now().Add(wait); ; {
		var count int
		var quietFor time.Duration
		held, err := t.waitUpTo(ctx, time.Until(deadline), func() bool {
			count, quietFor = t.work.Count, time.Since(t.work.QuietAt)
			return !t.main.navigating && t.main.stage >= wanted && (state != "networkidle" || t.work.IsIdle())
		})
		if err == nil && (!held || time.Now().After(deadline)) {
			return fault.New(fault.Timeout, "the page has not reached %s after %s", state, wait)
		}
		if err != nil || state != "networkidle" {
			return err
		}
		if stirred, err := t.waitUpTo(ctx, networkIdle-quietFor, func() bool { return t.work.Count != count }); !stirred {
			return err
		}
	}
}
