package model

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"skeg/internal/agent/remote"
)

// wait tells the person, every so often, that a slow reply is still being waited for.
type wait struct {
	mu       sync.Mutex
	progress string
	done     chan struct{}
	teller   sync.WaitGroup
}

func watch(service *remote.Service) *wait {
	w := &wait{done: make(chan struct{})}
	if service.Waiting == nil {
		return w
	}
	began := time.Now()
	w.teller.Go(func() {
		ticks := time.NewTicker(cmp.Or(service.WaitingEvery, 10*time.Second))
		defer ticks.Stop()
		for {
			select {
			case <-w.done:
				return
			case <-ticks.C:
			}
			w.mu.Lock()
			progress := w.progress
			w.mu.Unlock()
			service.Waiting(fmt.Sprintf("waiting for %s (%s)%s", service.Name, time.Since(began).Round(time.Second), progress))
		}
	})
	return w
}

// reading notes how far a server says that it has come in the prompt.
func (w *wait) reading(done, total int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.progress = fmt.Sprintf(": it has read %d of %d tokens", done, total); done >= total {
		w.progress = ": it is writing"
	}
}

func (w *wait) end() {
	close(w.done)
	w.teller.Wait()
}
