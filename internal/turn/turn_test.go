package turn

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
)

func TestTurnsExcludeEachOther(t *testing.T) {
	var queues Queues
	var group sync.WaitGroup
	count := 0
	for range 50 {
		group.Go(func() {
			release, _ := queues.Take(t.Context(), "tab")
			defer release()
			before := count
			runtime.Gosched()
			count = before + 1
		})
	}
	if group.Wait(); count != 50 || len(queues.byName) != 0 {
		t.Errorf("%d turns counted, %d names remembered", count, len(queues.byName))
	}
}

func TestACallerThatGivesUpLeavesNothing(t *testing.T) {
	var queues Queues
	release, _ := queues.Take(t.Context(), "tab")
	ctx, cancel := context.WithCancelCause(t.Context())
	tired := errors.New("tired")
	cancel(tired)
	if _, err := queues.Take(ctx, "tab"); !errors.Is(err, tired) {
		t.Errorf("got %v, want the context's cause", err)
	}
	if release(); len(queues.byName) != 0 {
		t.Errorf("%d names remembered", len(queues.byName))
	}
}
