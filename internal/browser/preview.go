package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// isPreview is true of Chrome's print preview, which calls itself a page but is no tab.
func isPreview(info page.TargetInfo) bool {
	return strings.HasPrefix(info.URL, "chrome://print/") || strings.HasPrefix(info.URL, "edge://print/")
}

// watchPreviews tells the tabs of each print preview. A browser with no window shows none.
func (b *Browser) watchPreviews() {
	if !b.Headed() {
		return
	}
	open := map[string]context.CancelFunc{} // only the connection's reader touches it
	cdp.On(b.Session(), "Target.targetInfoChanged", func(e page.AttachedEvent) {
		if !isPreview(e.Target) || open[e.Target.ID] != nil {
			return
		}
		lasting, ended := context.WithCancel(context.Background())
		open[e.Target.ID] = ended
		preview := &page.Preview{Close: func(ctx context.Context) { b.closePreview(ctx, e.Target.ID, lasting.Done()) }}
		b.mu.Lock()
		tabs := slices.Clone(b.tabs)
		b.mu.Unlock()
		for _, t := range tabs {
			go func() {
				defer fault.Recover(nil)
				t.MeetPreview(lasting, preview, t.Driven() || (t.opener != nil && t.opener.Driven()))
			}()
		}
	})
	cdp.On(b.Session(), "Target.targetDestroyed", func(e page.TargetInfo) {
		if ended := open[e.ID]; ended != nil {
			ended()
			delete(open, e.ID)
		}
	})
}

// closePreview does what its Cancel button does. Closing the target, or sending it Escape, leaves the page stopped.
func (b *Browser) closePreview(ctx context.Context, id string, gone <-chan struct{}) {
	const limit, again = 15 * time.Second, 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	attached, err := cdp.Call(ctx, b.Session(), target.AttachToTarget, target.AttachToTargetParams{TargetID: target.ID(id), Flatten: new(true)})
	if err != nil {
		return // it has gone already
	}
	session := b.Session().Child(string(attached.SessionID))
	defer session.End(context.Canceled)
	for { // until its page has loaded, it does not hear
		cdp.Post(session, runtime.Evaluate, runtime.EvaluateParams{Expression: `chrome.send("dialogClose")`})
		select {
		case <-gone:
			return
		case <-ctx.Done():
			return
		case <-time.After(again):
		}
	}
}
