package viewer

import (
	"slices"
	"sync"
	"time"

	"skeg/internal/engine"
)

// holders says which viewer has taken over which tab.
type holders struct {
	mu       sync.Mutex
	byScreen map[engine.Screen]string
}

// set takes "" for nobody.
func (h *holders) set(screen engine.Screen, viewer string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	held := map[engine.Screen]string{screen: viewer}
	for other, holder := range h.byScreen {
		if other != screen && holder != "" && other.Gone() == "" {
			held[other] = holder
		}
	}
	h.byScreen = held
}

func (h *holders) of(screen engine.Screen) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byScreen[screen]
}

type tab struct {
	engine.ScreenInfo
	// Holder is the id of the viewer that has taken it over.
	Holder string `json:"holder"`
}

type tabsMessage struct {
	Type      string `json:"type"`
	Tabs      []tab  `json:"tabs"`
	LastActed string `json:"lastActed"`
	// Acts counts the commands that have acted, in any tab.
	Acts int `json:"acts"`
	// Gone says why each tab of the message before is missing.
	Gone map[string]string `json:"gone"`
}

// sendTabs asks the browser only after a command or a while, not for every picture.
func (c *viewerClient) sendTabs() {
	select {
	case <-c.news:
	default:
		if time.Since(c.listedAt) < lookEvery/2 {
			return
		}
	}
	c.news, c.listedAt = c.server.Changed(), time.Now()
	now := tabsMessage{Type: "tabs", Tabs: []tab{}, Acts: c.server.Acts(), Gone: map[string]string{}}
	for _, info := range c.server.Screens(c.ctx) {
		now.Tabs = append(now.Tabs, tab{info, c.server.holders.of(info.Screen)})
	}
	if screen, open := c.server.LastActed(); open {
		now.LastActed = screen.ID()
	}
	for _, before := range c.tabs.Tabs {
		if why := before.Screen.Gone(); why != "" {
			now.Gone[before.ID] = why
		}
	}
	// Saying the same again lets the page tell a quiet browser from a lost connection.
	if !slices.Equal(now.Tabs, c.tabs.Tabs) || now.LastActed != c.tabs.LastActed || now.Acts != c.tabs.Acts || time.Since(c.toldAt) > heartbeat {
		c.tabs, c.toldAt = now, time.Now()
		c.send(now)
	}
}
