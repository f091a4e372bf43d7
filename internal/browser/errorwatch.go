package browser

import (
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/page"
)

// Once a navigation has begun, Chrome passes nothing on to the old document, so its errors must be fetched beforehand.

// chatty is the number of console calls from which a document is not asked for its errors unless someone wants them:
// it repeats every call too, which would slow each action.
const chatty = 100

// errorWatch is guarded by the setup's lock.
type errorWatch struct {
	// wanted is set once someone has asked for the tab's errors, and live while they are heard as they happen.
	wanted, live bool
	// gap is set when a page has left by itself while they were not.
	gap bool
}

func (b *Browser) noteLeaving(m *member) {
	cdp.On(m.Session, "Page.frameRequestedNavigation", func(e struct {
		FrameID     string `json:"frameId"`
		Disposition string `json:"disposition"`
	}) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		if watch := &m.own.errorWatch; !watch.live && e.FrameID == m.tab.TargetID && e.Disposition == "currentTab" {
			watch.gap = true
		}
	})
	cdp.On(m.Session, "Page.frameNavigated", func(e struct {
		Frame struct {
			ParentID string `json:"parentId"`
		} `json:"frame"`
	}) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		if e.Frame.ParentID == "" {
			m.loggedEarlier = m.logged
		}
	})
}

// SaveErrors has the page repeat its uncaught errors before it is left. It does not wait.
func (b *Browser) SaveErrors(t *page.Tab) { b.saveErrors(t, true) }

func (b *Browser) saveErrors(t *page.Tab, chattyToo bool) {
	members := b.membersOf(t)
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	for _, m := range members {
		if !m.own.errorWatch.live && (chattyToo || m.logged-m.loggedEarlier < chatty) {
			cdp.Post(m.Session, runtime.Enable, cdp.None{})
			stopHearing(m)
		}
	}
}

func stopHearing(m *member) {
	cdp.Post(m.Session, runtime.Disable, cdp.None{})
	releaseRepeated(m)
}

// WatchErrors keeps the errors of a page that a command may leave. It fetches them when the command is done, and with
// first also now. In a tab whose errors have been asked for, it hears them all the while, which pages can tell.
func (b *Browser) WatchErrors(t *page.Tab, first bool) (done func()) {
	watch := &b.setupOf(t).errorWatch
	b.setup.mu.Lock()
	live := watch.wanted && !watch.live
	watch.live = watch.wanted
	b.setup.mu.Unlock()
	if !live {
		if first {
			b.saveErrors(t, false)
		}
		return func() { b.saveErrors(t, false) }
	}
	members := b.membersOf(t)
	for _, m := range members {
		cdp.Post(m.Session, runtime.Enable, cdp.None{})
	}
	return func() {
		for _, m := range members {
			stopHearing(m)
		}
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		watch.live = false
	}
}
