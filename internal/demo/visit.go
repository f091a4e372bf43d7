package demo

import (
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"time"
)

const sessionLife = 30 * 24 * time.Hour

// session is what the site remembers about one browser.
type session struct {
	LoggedIn bool
	Consent  string
	basket   map[string]int // quantities by product id
	draft    Details
	// orders are those placed without logging in.
	orders []Order
}

// visit is one request, with its form parsed and its session found.
type visit struct {
	*http.Request
	session *session
}

// response is a handler's answer, ready to be sent.
type response struct {
	status      int
	contentType string
	location    string
	body        []byte
	// page, if set, names the template that makes the body from data.
	page, title string
	data        any
}

func showPage(page, title string, data any) response {
	return response{status: http.StatusOK, page: page, title: title, data: data}
}

func (r response) withStatus(status int) response {
	r.status = status
	return r
}

func redirect(location string) response {
	return response{status: http.StatusSeeOther, location: location}
}

func sendJSON(status int, value any) response {
	body, _ := json.Marshal(value) // replies are plain data
	return response{status: status, contentType: "application/json", body: body}
}

// refusal tells a page's script why a request failed, and which fields are to blame.
type refusal struct {
	Message string            `json:"message"`
	Fields  map[string]string `json:"fields,omitempty"`
}

func notFound(*visit) response {
	return showPage("missing", "Page not found", nil).withStatus(http.StatusNotFound)
}

// serve runs handlers under the site's lock, and reads and writes outside it, so that a slow client holds up nobody.
func (s *Site) serve(handle func(*visit) response) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, "The form could not be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		reply := s.answer(w, r, handle)
		if reply.location != "" {
			http.Redirect(w, r, reply.location, reply.status)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Content-Type", reply.contentType)
		w.WriteHeader(reply.status)
		_, _ = w.Write(reply.body) // it fails only when the visitor has left
	}
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request, handle func(*visit) response) response {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &visit{Request: r, session: s.findSession(w, r)}
	reply := handle(v)
	if reply.page != "" {
		return s.render(v, reply)
	}
	return reply
}

// findSession keeps a new session only once a visitor sends something, so that tabs opened together end up sharing one.
func (s *Site) findSession(w http.ResponseWriter, r *http.Request) *session {
	// Cookies ignore ports, so the name keeps two copies of the site in one browser apart.
	_, port := hostAndPort(r)
	name := "slipway_session_" + port
	if cookie, err := r.Cookie(name); err == nil && s.sessions[cookie.Value] != nil {
		return s.sessions[cookie.Value]
	}
	fresh := &session{basket: map[string]int{}}
	if r.Method == http.MethodPost && r.URL.Path != "/pay/token" {
		id := rand.Text()
		s.sessions[id] = fresh
		http.SetCookie(w, &http.Cookie{
			Name: name, Value: id, Path: "/", MaxAge: int(sessionLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
	return fresh
}

func hostAndPort(r *http.Request) (host, port string) {
	host, port, err := net.SplitHostPort(r.Host)
	if err != nil {
		return r.Host, "80"
	}
	return host, port
}

// otherOrigin is this server under the loopback name that the request did not use.
func otherOrigin(r *http.Request) string {
	host, port := hostAndPort(r)
	if host == "localhost" {
		return "http://127.0.0.1:" + port
	}
	return "http://localhost:" + port
}
