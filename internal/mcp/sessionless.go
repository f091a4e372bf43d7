package mcp

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// firstSessionless is the first version of the protocol that has no sessions over HTTP.
	firstSessionless = "2026-07-28"
	// labelHeader carries the address's ?client= to a tool, which is given the request's headers alone.
	labelHeader = "Skeg-Client"
)

func isSessionless(r *http.Request) bool {
	return r.Header.Get("Mcp-Protocol-Version") >= firstSessionless
}

func (s *Server) sessionlessHandler() http.Handler {
	transport := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set(labelHeader, r.URL.Query().Get("client"))
		transport.ServeHTTP(w, r)
	})
}

// caller is all that tells clients without sessions apart.
type caller struct{ name, label string }

// lodger is such a client. It cannot be seen to leave, so its tab stays until it has long been idle.
type lodger struct {
	*client
	idle *time.Timer
}

// clientFor finds the call's client, with or without a session.
func (s *Server) clientFor(call *sdk.CallToolRequest) *client {
	if call.Extra == nil || call.Extra.Header == nil || call.Session.ID() != "" {
		return s.clientOf(call.Session)
	}
	who := caller{label: call.Extra.Header.Get(labelHeader)}
	if info := call.ClientInfo(); info != nil {
		who.name = info.Name
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.lodgers[who]; ok && known.idle.Stop() {
		known.idle.Reset(idleLimit)
		return known.client
	}
	c := &client{tab: "mcp-" + strings.ToLower(rand.Text()[:8])}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	s.lodgers[who] = lodger{c, time.AfterFunc(idleLimit, c.cancel)}
	s.leaving.Go(func() {
		<-c.ctx.Done()
		s.closeTab(c.tab)
	})
	return c
}

func (s *Server) endLodgers() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.lodgers {
		l.idle.Stop()
		l.cancel()
	}
	clear(s.lodgers)
}
