// Package panel serves the page that shows a conversation. One copy of the page, in the driven
// browser, is also the microphone and the loudspeaker: that needs no cgo, and brings Chrome's echo cancellation.
package panel

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"skeg/internal/fault"
	"skeg/internal/trust"
	"skeg/internal/voice"
)

//go:embed page
var files embed.FS

const (
	keptEvents = 200
	// backlog is how many messages a page may fall behind before it is dropped.
	backlog = 4096
	// holdLease ends the hold of a page that has frozen with its talk key down.
	holdLease = 3 * time.Second
)

// Listener gets what the pages send. *voice.Conversation is one.
type Listener interface {
	Audio(pcm []byte)
	Devices(microphone, speaker bool)
	Played(id int)
	Mute(muted bool)
	PushToTalk(on bool)
	Hold(down bool)
	Answer(asked int, yes bool)
	Type(text string)
	Report(err error)
}

// Server is the panel's loopback server, and the conversation's voice.Loudspeaker.
type Server struct {
	// Lost gets a value when the audio page has gone.
	Lost chan struct{}

	socket   net.Listener
	token    string
	http     http.Server
	ctx      context.Context
	stop     context.CancelFunc
	handlers sync.WaitGroup

	mu    sync.Mutex
	pages map[*page]bool
	audio *page
	state message
	log   []message
}

type page struct {
	outbox chan message
	drop   context.CancelFunc
	// hold runs while its talk key is down. Only its own reader touches it.
	hold *time.Timer
}

type message struct {
	kind websocket.MessageType
	data []byte
}

// signal is any JSON message but an event.
type signal struct {
	Type       string `json:"type"`
	ID         int    `json:"id,omitempty"`
	Text       string `json:"text,omitempty"`
	Muted      bool   `json:"muted,omitempty"`
	Microphone bool   `json:"microphone,omitempty"`
	Speaker    bool   `json:"speaker,omitempty"`
	// On is whether a mode is on, a key is down or an answer is yes.
	On bool `json:"on,omitempty"`
}

// Listen takes a free loopback port. Pages are answered once Serve is called.
func Listen() (*Server, error) {
	socket, err := trust.Listen("", 0, "")
	if err != nil {
		return nil, err
	}
	s := &Server{Lost: make(chan struct{}, 1), socket: socket, token: rand.Text(), pages: map[*page]bool{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s, nil
}

// URL opens the panel. The token is in the fragment, which a browser sends nowhere.
func (s *Server) URL() string { return "http://" + s.socket.Addr().String() + "/#" + s.token }

// AudioURL opens the copy that is the microphone and the loudspeaker. It can open the panel in a small window.
func (s *Server) AudioURL(withWindow bool) string {
	query := "?audio"
	if withWindow {
		query += "&window"
	}
	return "http://" + s.socket.Addr().String() + "/" + query + "#" + s.token
}

// Serve starts answering, in the background.
func (s *Server) Serve(listener Listener) {
	site, _ := fs.Sub(files, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(site))
	mux.HandleFunc("GET /socket", func(w http.ResponseWriter, r *http.Request) { s.connect(w, r, listener) })
	s.http.ReadHeaderTimeout = 10 * time.Second
	s.http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != s.socket.Addr().String() {
			http.Error(w, "open the address that skeg voice printed", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		mux.ServeHTTP(w, r)
	})
	s.handlers.Go(func() { _ = s.http.Serve(s.socket) }) // it ends when Close closes the socket
}

// Close disconnects the pages, which makes them release the microphone.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	_ = s.http.Close() // nothing is left to do about a socket that will not close
	s.handlers.Wait()
}

func (s *Server) connect(w http.ResponseWriter, r *http.Request, listener Listener) {
	if !trust.SameToken(r.URL.Query().Get("token"), s.token) {
		http.Error(w, "open the address that skeg voice printed", http.StatusForbidden)
		return
	}
	ctx, drop := context.WithCancel(s.ctx)
	defer drop()
	conn, err := websocket.Accept(w, r, nil) // refuses a foreign Origin
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // the page is gone either way
	conn.SetReadLimit(1 << 20)
	p := &page{outbox: make(chan message, backlog), drop: drop}
	isAudio := r.URL.Query().Has("audio")
	if !s.join(p, isAudio) {
		return
	}
	defer s.leave(p, listener)
	s.handlers.Go(func() {
		defer drop()
		for {
			select {
			case m := <-p.outbox:
				if conn.Write(ctx, m.kind, m.data) != nil {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	})
	for {
		kind, data, err := conn.Read(ctx)
		switch {
		case err != nil:
			return
		case kind == websocket.MessageText:
			p.deliver(data, listener)
		case isAudio:
			listener.Audio(data)
		}
	}
}

func (p *page) deliver(data []byte, listener Listener) {
	var in signal
	if json.Unmarshal(data, &in) != nil {
		return
	}
	switch in.Type {
	case "typed":
		listener.Type(in.Text)
	case "mute":
		listener.Mute(in.Muted)
	case "push-to-talk":
		listener.PushToTalk(in.On)
	case "hold":
		p.letGo()
		if in.On {
			p.hold = time.AfterFunc(holdLease, func() { listener.Hold(false) })
		}
		listener.Hold(in.On)
	case "answer":
		listener.Answer(in.ID, in.On)
	case "played":
		listener.Played(in.ID)
	case "devices":
		listener.Devices(in.Microphone, in.Speaker)
		if !in.Microphone {
			listener.Report(fault.New(fault.NotFound, "no microphone: %s", in.Text).
				WithNext("plug one in, and let Chrome use it in the system's privacy settings; typing works meanwhile"))
		}
	}
}

func (p *page) letGo() (wasHeld bool) { return p.hold != nil && p.hold.Stop() }

func (s *Server) join(p *page, isAudio bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.handlers.Add(1)
	s.pages[p] = true
	if isAudio {
		if s.audio != nil {
			s.audio.drop()
		}
		s.audio = p
	}
	for _, m := range s.log {
		p.send(m)
	}
	if s.state.data != nil {
		p.send(s.state)
	}
	return true
}

func (s *Server) leave(p *page, listener Listener) {
	defer s.handlers.Done()
	if p.letGo() {
		listener.Hold(false)
	}
	s.mu.Lock()
	delete(s.pages, p)
	wasAudio := s.audio == p
	if wasAudio {
		s.audio = nil
	}
	s.mu.Unlock()
	if wasAudio {
		listener.Devices(false, false)
		select {
		case s.Lost <- struct{}{}:
		default:
		}
	}
}

func (p *page) send(m message) {
	select {
	case p.outbox <- m:
	default:
		p.drop()
	}
}

func asJSON(value any) message {
	data, _ := json.Marshal(value) // events and signals are strings and finite numbers
	return message{websocket.MessageText, data}
}

// Show sends an event to every page, and keeps it for those that open later.
func (s *Server) Show(event voice.Event) {
	m := asJSON(event)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch event.Kind {
	case voice.State:
		s.state = m
	case voice.Level, voice.Partial:
	default:
		s.log = append(s.log[max(0, len(s.log)-keptEvents):], m)
	}
	for p := range s.pages {
		p.send(m)
	}
}

func (s *Server) toAudio(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.audio != nil {
		s.audio.send(m)
	}
}

// Play queues audio.
func (s *Server) Play(pcm []byte) { s.toAudio(message{websocket.MessageBinary, pcm}) }

// Mark queues a mark, which the page reports when it gets there.
func (s *Server) Mark(id int) { s.toAudio(asJSON(signal{Type: "mark", ID: id})) }

// Pause holds the queue.
func (s *Server) Pause() { s.toAudio(asJSON(signal{Type: "pause"})) }

// Resume lets the queue play.
func (s *Server) Resume() { s.toAudio(asJSON(signal{Type: "resume"})) }

// Clear empties the queue.
func (s *Server) Clear() { s.toAudio(asJSON(signal{Type: "clear"})) }
