package page

import (
	"context"
	"slices"
	"time"

	"skeg/internal/work"
)

// NoteInput says that a command is about to act on the page.
func (t *Tab) NoteInput() { t.update(t.work.NoteInput) }

// ForgetErrands begins the tab's list of writes and page loads anew.
func (t *Tab) ForgetErrands() { t.update(t.work.ForgetErrands) }

// Errands gives the step's number to the new writes and page loads, and lists all. It waits up to patience for their
// answers, and before that up to linger for the step to have any.
func (t *Tab) Errands(ctx context.Context, step int, linger, patience time.Duration) (errands []work.Errand) {
	var doubt time.Duration
	look := func() {
		t.work.Stamp(step)
		errands, doubt = t.work.Errands(time.Now())
	}
	// A tab that closes or a caller that leaves ends these waits, and the list then says what is open.
	_, _ = t.waitUpTo(ctx, linger, func() bool {
		look()
		return slices.ContainsFunc(errands, func(e work.Errand) bool { return e.Step == step && !e.Aside })
	})
	for deadline := time.Now().Add(patience); ; {
		answered, err := t.waitUpTo(ctx, time.Until(deadline), func() bool {
			look()
			return !slices.ContainsFunc(errands, func(e work.Errand) bool { return e.Open && !e.Aside })
		})
		left := min(doubt, time.Until(deadline))
		if !answered || err != nil || left <= 0 {
			break
		}
		if _, err := t.waitUpTo(ctx, left, func() bool { look(); return doubt <= 0 }); err != nil {
			break
		}
	}
	t.update(look)
	return errands
}
