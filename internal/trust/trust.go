// Package trust decides who may reach skeg's listeners. A logged-in browser is its user's identity,
// so no web page may drive it, and no other machine without a token.
package trust

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/fault"
)

// Listen binds a TCP port, on loopback if host is empty. Any other host needs a token. Port 0 picks a free one.
func Listen(host string, port int, token string) (net.Listener, error) {
	host = strings.Trim(host, "[]")
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // not left to the resolver, which could be made to answer otherwise
	}
	if !IsLoopback(host) && token == "" {
		return nil, fault.New(fault.Refused, "listening on %s would let other machines use your browser, so it needs a token", host).
			WithNext("set SKEG_TOKEN to a long random string, or leave the host out")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New(fault.BadArgument, "port %d cannot be used: %w", port, err).
			WithNext("stop the program that uses it, or choose another port")
	}
	return listener, nil
}

// IsLoopback reports whether a host name or address, without a port, can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Policy says whom Guard lets in. The zero value admits programs on this machine, and no web page.
type Policy struct {
	// Token, if set, must come as "Authorization: Bearer …". Any Host is then accepted, as a rebound page lacks the token.
	Token string
	// Origins are the web origins, such as http://localhost:5173, whose pages may call and read the answers.
	Origins []string
	// SameOrigin admits the pages that this listener serves itself.
	SameOrigin bool
}

// Guard answers 403 to a foreign Host or Origin, and 401 to a missing or wrong token.
func Guard(next http.Handler, policy Policy) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Add("Vary", "Origin")
		if failure := policy.checkSource(r); failure != nil {
			refuse(w, http.StatusForbidden, failure)
			return
		}
		if origin := r.Header.Get("Origin"); policy.lists(origin) {
			w.Header().Set("Access-Control-Allow-Origin", origin)
			w.Header().Set("Access-Control-Expose-Headers", "Mcp-Session-Id")
			if r.Method == http.MethodOptions { // a preflight carries no token
				w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
				w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		if !policy.authorizes(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, fault.New(fault.Refused, "the token is missing or wrong").
				WithNext("send the header Authorization: Bearer TOKEN"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (p Policy) checkSource(r *http.Request) *fault.Error {
	if p.Token == "" && !IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return fault.New(fault.Refused, "the Host %q is not a loopback name", r.Host).WithNext("call localhost or 127.0.0.1")
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	switch {
	case p.lists(origin), p.SameOrigin && strings.EqualFold(origin, "http://"+r.Host):
		return nil
	// Images, scripts, frames and links send no Origin, but the browser still says where they came from.
	case origin == "" && (site == "" || site == "none" || site == "same-origin"):
		return nil
	}
	return fault.New(fault.Refused, "a web page (%s) may not call skeg", cmp.Or(origin, site)).
		WithNext("call from a program, or type the address into the address bar")
}

func (p Policy) lists(origin string) bool {
	// Every sandboxed frame is "null", so no list can vouch for it.
	return origin != "" && origin != "null" && slices.ContainsFunc(p.Origins, func(listed string) bool {
		return strings.EqualFold(strings.TrimSuffix(listed, "/"), origin)
	})
}

func (p Policy) authorizes(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return p.Token == "" || strings.EqualFold(scheme, "Bearer") && SameToken(token, p.Token)
}

// SameToken compares in constant time.
func SameToken(given, want string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

func refuse(w http.ResponseWriter, status int, failure *fault.Error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A caller that has gone cannot be told.
	_ = json.NewEncoder(w).Encode(struct {
		Success bool       `json:"success"`
		Error   string     `json:"error"`
		Code    fault.Code `json:"code"`
		Next    string     `json:"next"`
	}{false, failure.Message, failure.Code, failure.Next})
}
