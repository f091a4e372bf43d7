package agent

import (
	"context"
	"sync"
	"time"
)

// glanceLife is about as long as a model takes to answer, during which a page can change just as much.
const glanceLife = 2 * time.Second

// glance is a look at the page that was taken before the request came.
type glance struct {
	page     string
	controls map[string]control
	at       time.Time
}

// glances hands the latest glance to the next request, unless a request has run since it was begun.
type glances struct {
	mu     sync.Mutex
	latest glance
	// changes counts the starts and ends of requests, so it is odd while one runs.
	changes int
}

// Prepare looks at the page because a request is about to come, which then need not wait for that.
// It may be called at any time, and does nothing while a request runs.
func (a *Agent) Prepare(ctx context.Context) {
	g := &a.glances
	g.mu.Lock()
	before := g.changes
	g.mu.Unlock()
	if before%2 == 1 {
		return
	}
	seen := glance{at: time.Now()}
	// Whatever fails here is left empty, and the request meets the failure itself.
	if a.Model != nil {
		seen.page, _ = a.look(ctx)
	}
	seen.controls, _ = a.controls(ctx)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.changes == before {
		g.latest = seen
	}
}

// turnOver marks a request's start or end, and returns the glance if it is still fresh.
func (g *glances) turnOver() (fresh glance) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.latest.at) < glanceLife {
		fresh = g.latest
	}
	g.latest = glance{}
	g.changes++
	return fresh
}
