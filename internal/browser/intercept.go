package browser

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/page"
)

// Route is what becomes of a tab's requests whose address matches. With neither Abort nor Body they go through.
type Route struct {
	Glob    string
	Matches *regexp.Regexp
	Abort   bool
	Body    *string
}

// AddRoute puts a route ahead of the tab's others, in place of one with the same glob.
func (b *Browser) AddRoute(ctx context.Context, t *page.Tab, route Route) error {
	return b.change(ctx, t, func(own *tabSetup) {
		own.routes = slices.Insert(slices.DeleteFunc(own.routes, func(r Route) bool { return r.Glob == route.Glob }), 0, route)
	}, b.applyInterception)
}

// RemoveRoutes removes the route with this glob, or with "" all, and says how many went.
func (b *Browser) RemoveRoutes(ctx context.Context, t *page.Tab, glob string) (removed int, err error) {
	err = b.change(ctx, t, func(own *tabSetup) {
		removed = len(own.routes)
		own.routes = slices.DeleteFunc(own.routes, func(r Route) bool { return glob == "" || r.Glob == glob })
		removed -= len(own.routes)
	}, b.applyInterception)
	return removed, err
}

// SetHostHeaders replaces the headers that the tab sends to an origin, and to its https twin.
func (b *Browser) SetHostHeaders(ctx context.Context, t *page.Tab, origin string, headers map[string]string) error {
	return b.change(ctx, t, func(own *tabSetup) {
		if own.hostHeaders == nil {
			own.hostHeaders = map[string]map[string]string{}
		}
		own.hostHeaders[origin], own.hostHeaders[strings.Replace(origin, "http:", "https:", 1)] = headers, headers
		maps.DeleteFunc(own.hostHeaders, func(_ string, set map[string]string) bool { return len(set) == 0 })
	}, b.applyInterception)
}

// patternsFor covers the requests that skeg must see first. Each costs a round trip, so usually there are none.
func (b *Browser) patternsFor(m *member) (patterns []*fetch.RequestPattern) {
	if b.proxyLogin() != nil {
		return []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	literal := strings.NewReplacer(`\`, `\\`, "?", `\?`)
	for _, route := range m.own.routes {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: literal.Replace(route.Glob)})
	}
	for _, origin := range slices.AppendSeq(b.setup.logins.origins(), maps.Keys(m.own.hostHeaders)) {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: origin + "/*"})
	}
	return patterns
}

func (b *Browser) applyInterception(out *replies, m *member) {
	// What comes from the cache would pass a route by.
	send(out, m, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: len(m.own.routes) > 0})
	if patterns := b.patternsFor(m); len(patterns) > 0 {
		asks := b.proxyLogin() != nil || len(b.setup.logins.origins()) > 0
		send(out, m, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: &asks})
	} else {
		send(out, m, fetch.Disable, cdp.None{})
	}
}

type pausedRequest struct {
	ID      fetch.RequestID `json:"requestId"`
	Frame   string          `json:"frameId"`
	Type    string          `json:"resourceType"`
	Request struct {
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
}

func (b *Browser) answerPaused(m *member) {
	b.answerChallenges(m)
	cdp.On(m.Session, "Fetch.requestPaused", func(e pausedRequest) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		var route Route
		if at := slices.IndexFunc(m.own.routes, func(r Route) bool { return r.Matches.MatchString(e.Request.URL) }); at >= 0 {
			route = m.own.routes[at]
		}
		switch {
		case route.Abort:
			cdp.Post(m.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonFailed})
		case route.Body != nil:
			fulfil(m.Session, e, *route.Body)
		default:
			// Headers given here do not follow a redirect, so no other origin gets them.
			headers := withHeaders(e.Request.Headers, m.own.hostHeaders[address.Origin(e.Request.URL)])
			cdp.Post(m.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID, Headers: headers})
		}
	})
}

// withHeaders is nil, which changes nothing, if there is nothing to add.
func withHeaders(own, added map[string]string) (entries []*fetch.HeaderEntry) {
	if len(added) == 0 {
		return nil
	}
	for name, value := range added {
		maps.DeleteFunc(own, func(other, _ string) bool { return strings.EqualFold(other, name) })
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
	}
	for name, value := range own {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
	}
	return entries
}

func fulfil(session *cdp.Session, e pausedRequest, body string) {
	kind, known := map[string]string{"Script": "text/javascript", "Stylesheet": "text/css"}[e.Type]
	switch {
	case known:
	case json.Valid([]byte(body)):
		kind = "application/json"
	case e.Type == "Document":
		kind = "text/html"
	default:
		kind = "text/plain"
	}
	headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: kind + "; charset=utf-8"}}
	for asked, granted := range map[string]string{
		"Origin": "Access-Control-Allow-Origin", "Access-Control-Request-Method": "Access-Control-Allow-Methods",
		"Access-Control-Request-Headers": "Access-Control-Allow-Headers",
	} {
		if value := e.Request.Headers[asked]; value != "" {
			headers = append(headers, &fetch.HeaderEntry{Name: granted, Value: value})
		}
	}
	headers = append(headers, &fetch.HeaderEntry{Name: "Access-Control-Allow-Credentials", Value: "true"})
	// The generated type leaves out an empty body, and Chrome then asks the server for one.
	type response struct {
		ID      fetch.RequestID      `json:"requestId"`
		Status  int                  `json:"responseCode"`
		Headers []*fetch.HeaderEntry `json:"responseHeaders"`
		Body    []byte               `json:"body"`
	}
	cdp.Post(session, cdp.Method[response, cdp.None](fetch.CommandFulfillRequest), response{e.ID, 200, headers, []byte(body)})
}
