package viewer

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/trust"
)

//go:embed page
var files embed.FS

const (
	// thumbnailWidth and thumbnailGap keep the tabs that are not in front cheap.
	thumbnailWidth = 400
	thumbnailGap   = 250 * time.Millisecond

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
	// front is the id of the tab that is shown large. It is nil while the page is hidden, and nothing is cast.
	front   atomic.Pointer[string]
	watched map[engine.Screen]*watched
	tabs    tabsMessage
	// listedAt is when the tabs were last listed, and news is closed when a command may have changed them.
	listedAt time.Time
	news     <-chan struct{}
	seq      int
}

type watched struct {
	width  int
	stop   func()
	sentAt time.Time
}

type tabsMessage struct {
	Type      string              `json:"type"`
	Tabs      []engine.ScreenInfo `json:"tabs"`
	LastActed string              `json:"lastActed"`
}

// entry is a record as the timeline shows it.
type entry struct {
	Time      time.Time    `json:"time"`
	Face      string       `json:"face"`
	Tab       string       `json:"tab"`
	TabID     string       `json:"tabId"`
	Command   string       `json:"command"`
	Arguments string       `json:"arguments"`
	Ms        float64      `json:"ms"`
	Effect    []string     `json:"effect"`
	Error     *fault.Error `json:"error"`
	// HandsOver is set for a command that gives the tab to a person.
	HandsOver bool `json:"handsOver"`
}

func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request) {
	c := &viewerClient{client: accept(w, r), server: s, watched: map[engine.Screen]*watched{}}
	if c.client == nil {
		return
	}
	s.viewing.Add(1)
	defer s.viewing.Add(-1)
	defer c.watchOnly(nil)
	c.converse(s.Engine, c.receive, c.update)
}

func (c *viewerClient) receive(data []byte) {
	var message struct {
		engine.Input
		Tab    string  `json:"tab"`
		Accept bool    `json:"accept"`
		Answer *string `json:"answer"`
	}
	if json.Unmarshal(data, &message) != nil {
		return
	}
	switch screen, open := c.server.ScreenOf(message.Tab); {
	case message.Type == "show":
		c.front.Store(&message.Tab)
		c.stir()
	case message.Type == "hide":
		c.front.Store(nil)
		c.stir()
	case !open:
	case message.Type == "pause" || message.Type == "takeover":
		screen.Pause(message.Type == "takeover")
	case message.Type == "handback":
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
	now := tabsMessage{Type: "tabs", Tabs: c.server.Screens(c.ctx)}
	if screen, open := c.server.LastActed(); open {
		now.LastActed = screen.ID()
	}
	same := slices.Equal(now.Tabs, c.tabs.Tabs)
	if !same || now.LastActed != c.tabs.LastActed || c.tabs.Type == "" {
		c.tabs = now
		c.send(now)
	}
}

func (c *viewerClient) sendTimeline() {
	var entries []entry
	for _, r := range c.server.RecordsAfter(c.seq) {
		var spec command.Spec // there is none for what a person did
		if cmd := command.Find(r.Command); cmd != nil {
			spec = cmd.Spec
		}
		if c.seq = r.Seq; r.Error != nil || (r.TabID != "" && !spec.Routine) {
			entries = append(entries, entry{r.Time, r.Face, r.Tab, r.TabID, r.Command, Arguments(r), r.Ms, r.Lines(), r.Error, spec.Flow.Has(command.HandsOver)})
		}
	}
	if len(entries) > 0 {
		c.send(struct {
			Type    string  `json:"type"`
			Entries []entry `json:"entries"`
		}{"timeline", entries})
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
