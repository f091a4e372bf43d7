package mcp

import (
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// reconnectGrace is how long a client may be without its event stream before it counts as gone.
	reconnectGrace = 5 * time.Second
	// idleLimit ends the session of a client that keeps no stream, and so cannot be seen to leave.
	idleLimit = 24 * time.Hour
)

// Handler serves streamable HTTP at /mcp. It checks no Origin, Host or token: put it behind trust.Guard.
func (s *Server) Handler() http.Handler {
	transport := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
		SessionTimeout: idleLimit, DisableLocalhostProtection: true, // the guard does that, and lets a token vouch for a proxy's Host
	})
	sessionless := s.sessionlessHandler()
	var watch presence
	mux := http.NewServeMux()
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if isSessionless(r) {
			sessionless.ServeHTTP(w, r)
			return
		}
		// Most clients just go away, without the DELETE that would end their session.
		if session := s.sessionOf(r); session != nil && r.Method == http.MethodGet {
			defer watch.hold(session, s.end)()
		} else if session != nil && r.Method == http.MethodDelete {
			s.cancelCalls(session)
		}
		transport.ServeHTTP(w, r)
	})
	return mux
}

func (s *Server) sessionOf(r *http.Request) *sdk.ServerSession {
	for session := range s.sdk.Sessions() {
		if id := session.ID(); id != "" && id == r.Header.Get("Mcp-Session-Id") {
			return session
		}
	}
	return nil
}

// presence counts each session's streams: those that are open, and those that ended within the grace.
type presence struct {
	mu      sync.Mutex
	streams map[*sdk.ServerSession]int
}

func (p *presence) hold(session *sdk.ServerSession, gone func(*sdk.ServerSession)) (release func()) {
	p.add(session, 1)
	return func() {
		time.AfterFunc(reconnectGrace, func() {
			if p.add(session, -1) == 0 {
				gone(session)
			}
		})
	}
}

func (p *presence) add(session *sdk.ServerSession, change int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.streams == nil {
		p.streams = map[*sdk.ServerSession]int{}
	}
	count := p.streams[session] + change
	if p.streams[session] = count; count == 0 {
		delete(p.streams, session)
	}
	return count
}
