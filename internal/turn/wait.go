package turn

import (
	"context"
	"time"

	"skeg/internal/fault"
)

// Sleep ends early with the context's cause.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Await is for work that cannot be interrupted. If the context ends first, the work is left to finish unheard.
func Await[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	answer := make(chan func() (T, error), 1)
	go func() {
		defer fault.Recover(nil)
		value, err := work()
		answer <- func() (T, error) { return value, err }
	}()
	select {
	case give := <-answer:
		return give()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
