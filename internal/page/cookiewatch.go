package page

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/inpage"
)

// watchCookieHeaders notices the cookies that come with redirects, pictures and beacons too.
func (t *Tab) watchCookieHeaders(session *cdp.Session) {
	if !t.host.SavesCookies {
		return
	}
	cdp.On(session, "Network.responseReceivedExtraInfo", func(e struct {
		Headers map[string]string `json:"headers"`
	}) {
		for name := range e.Headers {
			if strings.EqualFold(name, "Set-Cookie") || strings.EqualFold(name, "Clear-Site-Data") {
				t.host.Answered(t)
			}
		}
	})
}

// watchCookieWrites notices the cookies that the new document's scripts write. Chrome has no event for
// that, so one call stays open in the page: it costs nothing until it returns. It runs under the tab's lock.
func (t *Tab) watchCookieWrites() {
	if t.stopCookieWatch != nil {
		t.stopCookieWatch()
	}
	if !t.host.SavesCookies || !strings.HasPrefix(t.main.url, "http") {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	t.stopCookieWatch = stop
	go func() {
		defer fault.Recover(nil)
		for {
			listening, err := t.runIsolated(ctx, t.main, inpage.CookiesTouched)
			if err != nil {
				return // the document has gone
			}
			t.host.Answered(t) // for what has just been heard, and for what came while nothing listened
			promise := listening.object.ObjectID
			err = cdp.Do(ctx, t.session, runtime.AwaitPromise, runtime.AwaitPromiseParams{PromiseObjectID: promise})
			cdp.Post(t.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: promise})
			if err != nil {
				return
			}
		}
	}()
}
