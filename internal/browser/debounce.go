package browser

import (
	"sync"
	"time"

	"skeg/internal/fault"
)

// debouncer runs a job once for any number of requests within a delay, and keeps no timer while idle.
type debouncer struct {
	mu      sync.Mutex
	timer   *time.Timer
	stopped bool
	running sync.WaitGroup
}

func (d *debouncer) soon(delay time.Duration, job func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil || d.stopped {
		return
	}
	d.running.Add(1)
	d.timer = time.AfterFunc(delay, func() {
		defer fault.Recover(nil)
		defer d.running.Done()
		d.mu.Lock()
		d.timer = nil
		d.mu.Unlock()
		job()
	})
}

// stop drops a waiting job and waits for a running one.
func (d *debouncer) stop() {
	d.mu.Lock()
	if d.stopped = true; d.timer != nil && d.timer.Stop() {
		d.running.Done()
	}
	d.mu.Unlock()
	d.running.Wait()
}
