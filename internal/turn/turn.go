// Package turn holds the ways to wait under a context: for the thing that a name stands for, for a time, and for work.
package turn

import (
	"context"
	"sync"
)

// Queues holds a queue for each name that is in use. The zero value is ready.
type Queues struct {
	mu     sync.Mutex
	byName map[string]*queue
}

type queue struct {
	taken chan struct{}
	users int
}

// Take waits for the name's turn. Callers get it in the order in which they came.
func (q *Queues) Take(ctx context.Context, name string) (release func(), err error) {
	own := q.join(name)
	select {
	case own.taken <- struct{}{}:
		return func() { <-own.taken; q.leave(name) }, nil
	case <-ctx.Done():
		q.leave(name)
		return nil, context.Cause(ctx)
	}
}

func (q *Queues) join(name string) *queue {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byName == nil {
		q.byName = map[string]*queue{}
	}
	if q.byName[name] == nil {
		q.byName[name] = &queue{taken: make(chan struct{}, 1)}
	}
	q.byName[name].users++
	return q.byName[name]
}

func (q *Queues) leave(name string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byName[name].users--; q.byName[name].users == 0 {
		delete(q.byName, name)
	}
}
