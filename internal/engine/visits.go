package engine

import (
	"context"
	"maps"
	"sync"
	"time"

	"skeg/internal/address"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/turn"
)

// visits keeps a gap between two opens of one host, so that an agent in a loop does not hammer a site.
type visits struct {
	mu   sync.Mutex
	last map[string]time.Time
}

// begin counts a visit, or else says how much of the gap is left. Nothing is booked ahead, so a caller that gives up leaves no trace.
func (v *visits) begin(host string, gap time.Duration) (left time.Duration) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if left = time.Until(v.last[host].Add(gap)); left > 0 {
		return left
	}
	if v.last == nil {
		v.last = map[string]time.Time{}
	}
	maps.DeleteFunc(v.last, func(_ string, at time.Time) bool { return time.Since(at) > max(gap, time.Hour) })
	v.last[host] = time.Now()
	return 0
}

// await takes its time out of the request's. A gap that the user has set holds for every command that
// opens an address, and the default one only for those that take the tab there.
func (v *visits) await(ctx context.Context, cmd *command.Bound, req *Request, call *command.Call) error {
	host, gap := address.Host(cmd.Needs.Address), req.NavDelay
	if host == "" || !(cmd.Leaves || req.DelayLoopback) {
		return nil
	} else if address.IsLoopback(cmd.Needs.Address) && !req.DelayLoopback {
		gap = 0
	}
	var waited time.Duration
	for left := v.begin(host, gap); left > 0; left = v.begin(host, gap) {
		if waited += left; req.Timeout > 0 && waited >= req.Timeout {
			return fault.New(fault.Timeout, "%s was not opened: the gap since the last visit outlasts the time limit of %s", host, req.Timeout).
				WithNext("try again in %s, or raise --timeout; SKEG_NAV_DELAY_MS sets the gap", left.Round(100*time.Millisecond))
		}
		if err := turn.Sleep(ctx, left); err != nil {
			return err
		}
	}
	if waited > 0 {
		call.Note("waited %s before opening %s again; SKEG_NAV_DELAY_MS sets the gap", waited.Round(100*time.Millisecond), host)
	}
	if req.Timeout > 0 {
		req.Timeout -= waited.Truncate(time.Millisecond)
	}
	return nil
}
