package engine

import (
	"context"
	"maps"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/page"
)

// visits keeps a gap between two opens of one host, so that an agent in a loop does not hammer a site.
type visits struct {
	mu   sync.Mutex
	last map[string]time.Time
}

func (v *visits) await(ctx context.Context, cmd *command.Bound, req Request, call *command.Call) error {
	if !cmd.Leaves {
		return nil
	}
	address := cmd.Needs.Address
	host, gap := page.HostOf(address), req.NavDelay
	if host == "" {
		return nil
	}
	if page.IsLoopback(address) && !req.DelayLoopback {
		gap = 0
	}
	v.mu.Lock()
	if v.last == nil {
		v.last = map[string]time.Time{}
	}
	maps.DeleteFunc(v.last, func(_ string, at time.Time) bool { return time.Since(at) > max(gap, time.Hour) })
	wait := time.Duration(0)
	if last, visited := v.last[host]; visited && gap > 0 {
		wait = max(0, time.Until(last.Add(gap)))
	}
	v.last[host] = time.Now().Add(wait)
	v.mu.Unlock()
	if wait == 0 {
		return nil
	}
	call.Note("waited %s before opening %s again; SKEG_NAV_DELAY_MS sets the gap", wait.Round(100*time.Millisecond), host)
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
