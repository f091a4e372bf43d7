package page

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

// Picture is one frame of a screencast.
type Picture struct {
	// Data is a JPEG in base64, and Metadata is Chrome's account of the screen that it shows.
	Data     string          `json:"data"`
	Metadata json.RawMessage `json:"metadata"`
}

// castLull is how long after a change the screen is asked for once more. Chrome drops the frames that come
// while earlier ones are on their way, the last of a burst included, and sends no other until the next change.
const castLull = 250 * time.Millisecond

// cast is the tab's one screencast, which runs only while it has watchers.
type cast struct {
	mu       sync.Mutex
	watchers []*watcher
	// width is that of the running screencast, or 0.
	width    int
	last     *Picture
	unlisten func()
	// lull runs from the last picture that differed from the one before it.
	lull *time.Timer
}

type watcher struct {
	width int
	show  func(Picture)
}

type castParams struct {
	Format    string `json:"format"`
	Quality   int    `json:"quality"`
	MaxWidth  int    `json:"maxWidth"`
	MaxHeight int    `json:"maxHeight"`
}

// Watch calls show whenever the screen changes, until stop is called. Pictures fit 16:9 at the greatest
// width that any watcher asks for. show runs on the connection's reader, and must not wait.
func (t *Tab) Watch(width int, show func(Picture)) (stop func()) {
	c, w := &t.cast, &watcher{width, show}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchers = append(c.watchers, w)
	if c.adjust(t.session); c.last != nil {
		show(*c.last)
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.watchers = slices.DeleteFunc(c.watchers, func(other *watcher) bool { return other == w })
		c.adjust(t.session)
	}
}

func (c *cast) adjust(session *cdp.Session) {
	width := 0
	for _, w := range c.watchers {
		width = max(width, w.width)
	}
	if width == c.width {
		return
	}
	if c.width > 0 {
		c.unlisten()
		cdp.Post(session, cdppage.StopScreencast, cdp.None{})
	}
	if c.width, c.last = width, nil; width == 0 {
		return
	}
	// A start that meets the coming of a new document is refused, or its picture is lost with the old one.
	stopLoads := cdp.On(session, "Page.frameStoppedLoading", func(struct{}) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.lookAgainSoon(session)
	})
	stopPictures := cdp.On(session, "Page.screencastFrame", func(e struct {
		Picture
		Number int64 `json:"sessionId"`
	}) {
		cdp.Post(session, cdppage.ScreencastFrameAck, cdppage.ScreencastFrameAckParams{SessionID: e.Number})
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.last == nil || c.last.Data != e.Data {
			c.lookAgainSoon(session)
		}
		c.last = &e.Picture
		for _, w := range c.watchers {
			w.show(e.Picture)
		}
	})
	c.unlisten = func() { stopLoads(); stopPictures() }
	c.start(session)
}

func (c *cast) start(session *cdp.Session) {
	cdp.Post(session, cdp.Method[castParams, cdp.None](cdppage.CommandStartScreencast), castParams{"jpeg", 80, c.width, c.width * 9 / 16})
}

// lookAgainSoon starts the screencast anew, which sends a picture of what shows then.
func (c *cast) lookAgainSoon(session *cdp.Session) {
	if c.lull != nil {
		c.lull.Reset(castLull)
		return
	}
	c.lull = time.AfterFunc(castLull, func() {
		defer fault.Recover(nil)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.width > 0 {
			cdp.Post(session, cdppage.StopScreencast, cdp.None{})
			c.start(session)
		}
	})
}
