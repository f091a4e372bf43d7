package browser

import (
	"time"

	"github.com/chromedp/cdproto/storage"

	"skeg/internal/cdp"
)

// flushDelay gathers the requests of one login into one write.
const flushDelay = 600 * time.Millisecond

// FlushCookiesSoon has Chrome write its cookies to disk, which by itself it does only after 30 s.
// Clearing the cookies of an origin that has none is the one call that forces it.
func (b *Browser) FlushCookiesSoon() {
	if b.Instance.Attached {
		return
	}
	b.flusher.soon(flushDelay, func() {
		// The call works only through a tab, and flushes only that tab's jar.
		for _, t := range b.Tabs() {
			if !t.Crashed() && b.entry(func(e *tab) bool { return e.Tab == t && e.setup.jar == "" }) != nil {
				cdp.Post(t.Session(), storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: "http://flush.invalid", StorageTypes: "cookies"})
				return
			}
		}
	})
}
