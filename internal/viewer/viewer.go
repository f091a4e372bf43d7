package viewer

import (
	"cmp"
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/trust"
	"skeg/internal/turn"
)

//go:embed page
var files embed.FS

const (
	// thumbnailWidth and thumbnailGap keep the tabs that are not in front cheap.
	thumbnailWidth = 400
	thumbnailGap   = 250 * time.Millisecond
	// heartbeat is the longest that the page hears nothing.
	heartbeat = 2 * time.Second

	contentPolicy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// Viewer starts serving the page unless it is served already, and returns its link. A port of 0 means any.
func (s *Server) Viewer(port int) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.page == nil || (port != 0 && port != s.page.port) {
		token := rand.Text()
		page, err := listen(port, s.routes(token))
		if err != nil {
			return "", err
		}
		s.page.close()
		s.page, s.token = page, token
	}
	// As a fragment, the token reaches no server's log and no Referer.
	return fmt.Sprintf("http://127.0.0.1:%d/#token=%s", s.page.port, s.token), nil
}

// Watched reports whether the page is open anywhere.
func (s *Server) Watched() bool { return s.viewing.Load() > 0 }

func (s *Server) routes(token string) http.Handler {
	page, _ := fs.Sub(files, "page") // the name is fixed at build time
	mux := http.NewServeMux()
	// The files hold nothing private, and a link in a chat or a mail must be able to open them.
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.FileServerFS(page).ServeHTTP(w, r)
	})
	mux.Handle("GET /live", trust.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !trust.SameToken(r.URL.Query().Get("token"), token) {
			http.Error(w, "the token is missing or wrong; skeg view prints the link", http.StatusUnauthorized)
			return
		}
		s.serveViewer(w, r)
	}), trust.Policy{SameOrigin: true}))
	return mux
}

// viewerClient is one open page.
type viewerClient struct {
	*client
	server *Server
	// id is the page's own name for itself, which lasts across connections.
	id string
	// pressed is the tab in which the person's last input was a click, or nil.
	pressed atomic.Pointer[engine.Screen]
	// front is the id of the tab that is shown large. It is nil while the page is hidden, and nothing is cast.
	front   atomic.Pointer[string]
	watched map[engine.Screen]*watched
	tabs    tabsMessage
	// listedAt is when the tabs were last listed, and news is closed when a command may have changed them.
	listedAt   time.Time
	news       <-chan struct{}
	toldAt     time.Time
	seq        int
	unfinished []entry
}

type watched struct {
	width  int
	stop   func()
	sentAt time.Time
}

func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request) {
	c := &viewerClient{client: accept(w, r), server: s, id: cmp.Or(r.URL.Query().Get("viewer"), rand.Text()), watched: map[engine.Screen]*watched{}}
	if c.client == nil {
		return
	}
	s.viewing.Add(1)
	defer s.viewing.Add(-1)
	defer c.watchOnly(nil)
	var lists sync.WaitGroup
	defer lists.Wait()
	defer c.end()
	lists.Go(c.watchList)
	c.sendHistory()
	c.converse(s.Engine, c.receive, c.update)
}

func (c *viewerClient) receive(data []byte) {
	var message struct {
		engine.Input
		Tab    string            `json:"tab"`
		Accept bool              `json:"accept"`
		Answer *string           `json:"answer"`
		Option engine.ListOption `json:"option"`
	}
	if json.Unmarshal(data, &message) != nil {
		return
	}
	screen, open := c.server.ScreenOf(message.Tab)
	if open && message.EventType == "mouseReleased" {
		c.pressed.Store(&screen)
	} else if message.EventType != "mouseMoved" {
		c.pressed.Store(nil)
	}
	switch {
	case message.Type == "show":
		c.front.Store(&message.Tab)
		c.stir()
	case message.Type == "hide":
		c.front.Store(nil)
		c.stir()
	case !open:
	case message.Type == "pause":
		c.server.holders.set(screen, "")
		screen.Pause(false)
	case message.Type == "takeover":
		c.server.holders.set(screen, c.id)
		screen.Pause(true)
	case message.Type == "choose":
		screen.Choose(c.ctx, message.Option)
	case message.Type == "handback":
		c.server.holders.set(screen, "")
		screen.HandBack()
	case message.Type == "dialog":
		screen.AnswerDialog(message.Accept, message.Answer)
	default:
		screen.Forward(message.Input)
	}
}

func (c *viewerClient) update() {
	c.sendTabs()
	c.sendTimeline()
	widths := map[engine.Screen]int{}
	if front := c.front.Load(); front != nil {
		for _, tab := range c.tabs.Tabs {
			widths[tab.Screen] = thumbnailWidth
			if tab.ID == *front {
				widths[tab.Screen] = fullWidth
			}
		}
	}
	c.watchOnly(widths)
	for screen, w := range c.watched {
		if w.width == thumbnailWidth && time.Since(w.sentAt) < thumbnailGap {
			continue
		}
		if picture, fresh := c.takePicture(screen.ID()); fresh {
			w.sentAt = time.Now()
			c.send(frame{"frame", screen.ID(), picture})
		}
	}
}

// watchList offers the list of a native dropdown that the person has clicked. It asks the page, which may be slow.
func (c *viewerClient) watchList() {
	defer fault.Recover(nil)
	type listMessage struct {
		Type    string              `json:"type"`
		Tab     string              `json:"tab"`
		Options []engine.ListOption `json:"options"`
	}
	var told listMessage
	for turn.Sleep(c.ctx, lookEvery/2) == nil {
		now := listMessage{Type: "list"}
		if screen := c.pressed.Load(); screen != nil {
			now.Tab = screen.ID()
			now.Options, _ = screen.OpenList(c.ctx) // a page that does not answer has no list to choose from
		}
		if now.Tab != told.Tab || !slices.Equal(now.Options, told.Options) {
			told = now
			c.send(now)
		}
	}
}

// watchOnly makes the screencasts those that are wanted, at these widths.
func (c *viewerClient) watchOnly(widths map[engine.Screen]int) {
	maps.DeleteFunc(c.watched, func(screen engine.Screen, w *watched) bool {
		if w.width == widths[screen] {
			return false
		}
		w.stop()
		c.takePicture(screen.ID())
		return true
	})
	for screen, width := range widths {
		if c.watched[screen] == nil {
			c.watched[screen] = &watched{width: width, stop: c.watch(screen, width)}
		}
	}
}
