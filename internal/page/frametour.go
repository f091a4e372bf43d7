package page

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

const (
	// framePatience is how long a frame may take to describe itself before the page is shown without it.
	framePatience = 3 * time.Second
	// framesAtOnce keeps a process busy. More would only use up each other's patience.
	framesAtOnce = 4
)

// frameTour walks the frames below a page for one snapshot.
type frameTour struct {
	tab  *Tab
	view View
	// lanes holds a *lane for each session.
	lanes sync.Map
}

// lane is where the frames of one session take turns.
type lane struct {
	turns chan struct{}
	// silent is closed once one has run out of patience, since the others would wait for the same thread.
	silent chan struct{}
	giveUp func()
}

func (tour *frameTour) laneOf(session *cdp.Session) *lane {
	fresh := &lane{turns: make(chan struct{}, framesAtOnce), silent: make(chan struct{})}
	fresh.giveUp = sync.OnceFunc(func() { close(fresh.silent) })
	shared, _ := tour.lanes.LoadOrStore(session, fresh)
	return shared.(*lane)
}

// enter waits for a turn, but leaves the command the time to answer with the frames that it has.
func (l *lane) enter(ctx context.Context) bool {
	select {
	case l.turns <- struct{}{}:
		return true
	default:
	}
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Second))
		defer cancel()
	}
	select {
	case l.turns <- struct{}{}:
		return true
	case <-l.silent:
	case <-ctx.Done():
	}
	return false
}

func (tour *frameTour) viewChildren(ctx context.Context, v *frameView, depth int) {
	var group sync.WaitGroup
	var mu sync.Mutex
	for i, line := range v.Lines {
		if line.Frame == "" || depth >= MaxFrameDepth || tour.tab.staysEmpty(line) || tour.tab.belongsToPDF(line.Frame) {
			continue
		}
		group.Go(func() {
			defer fault.Recover(nil)
			child := tour.viewChild(ctx, line.Frame, depth+1)
			mu.Lock()
			defer mu.Unlock()
			v.children[i] = child
		})
	}
	group.Wait()
}

// staysEmpty is true of a frame that its parent has found blank, and for which no document is on its way.
func (t *Tab) staysEmpty(line snapshot.Line) bool {
	return line.Has("empty") && read(t, func() bool {
		f := t.frames[line.Frame]
		return f == nil || (!f.navigating && strings.HasPrefix(cmp.Or(f.url, "about:blank"), "about:blank"))
	})
}

// viewChild is nil for a frame that does not answer in time. One slow frame must not cost the whole page.
func (tour *frameTour) viewChild(ctx context.Context, id string, depth int) *frameView {
	const loadGrace = 500 * time.Millisecond
	t := tour.tab
	var session *cdp.Session
	_, _ = t.waitUpTo(ctx, loadGrace, func() bool { // no session is found after an error
		f := t.frames[id]
		if f != nil && !f.navigating && f.failure != crashedFrame {
			session = f.session
		}
		return f == nil || !f.navigating
	})
	if session == nil {
		return nil
	}
	child := tour.viewInTurn(ctx, id, tour.laneOf(session))
	if child != nil {
		tour.viewChildren(ctx, child, depth)
	}
	return child
}

func (tour *frameTour) viewInTurn(ctx context.Context, id string, l *lane) (child *frameView) {
	if !l.enter(ctx) {
		return nil
	}
	defer func() { <-l.turns }()
	limited, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	_ = tour.tab.persist(limited, 0, func() error { // the caller says that the frame did not answer
		w, err := tour.tab.worldByID(limited, id)
		if err == nil {
			child, err = viewFrame(limited, w, 0, tour.view)
		}
		return err
	})
	if child == nil && limited.Err() != nil {
		l.giveUp()
	}
	return child
}
