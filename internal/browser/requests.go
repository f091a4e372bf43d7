package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"

	"skeg/internal/cdp"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// maxLoggedURL keeps a data: address from filling the log.
const maxLoggedURL = 8000

// Exchange is one request and, once there is one, its answer. Each step of a redirect is an exchange.
type Exchange struct {
	ID     string `json:"requestId"`
	URL    string `json:"url"`
	Method string `json:"method"`
	// The headers stay as Chrome sent them until someone asks.
	Headers json.RawMessage `json:"headers"`
	// Timestamp is in milliseconds since 1970.
	Timestamp       int64           `json:"timestamp"`
	ResourceType    string          `json:"resourceType"`
	Status          int             `json:"status,omitempty"`
	Error           string          `json:"error,omitempty"`
	MimeType        string          `json:"mimeType,omitempty"`
	ResponseHeaders json.RawMessage `json:"responseHeaders,omitempty"`

	StatusText string        `json:"-"`
	Protocol   string        `json:"-"`
	Took       time.Duration `json:"-"`
	// Number counts the tab's exchanges, from 1.
	Number int `json:"-"`

	session *cdp.Session
	began   float64
	hasBody bool
}

type requestLog struct {
	recent[*Exchange]
	count int
	// cleared is the count when the list was last cleared. A recording still has those before it.
	cleared int
}

// find looks from the end, where a request that is under way nearly always is.
func (l *requestLog) find(id string) *Exchange {
	for _, exchange := range slices.Backward(l.recent) {
		if exchange.ID == id {
			return exchange
		}
	}
	return nil
}

type response struct {
	Status     int          `json:"status"`
	StatusText string       `json:"statusText"`
	Headers    jsonv2.Value `json:"headers"`
	MimeType   string       `json:"mimeType"`
	Protocol   string       `json:"protocol"`
}

type exchangeEvent struct {
	ID       string  `json:"requestId"`
	Type     string  `json:"type"`
	Frame    string  `json:"frameId"`
	Clock    float64 `json:"timestamp"`
	WallTime float64 `json:"wallTime"`
	Request  struct {
		URL     string       `json:"url"`
		Method  string       `json:"method"`
		Headers jsonv2.Value `json:"headers"`
		HasBody bool         `json:"hasPostData"`
	} `json:"request"`
	Redirect *response `json:"redirectResponse"`
	Response *response `json:"response"`
	Error    string    `json:"errorText"`
}

func (x *Exchange) advance(e exchangeEvent) {
	if r := cmp.Or(e.Redirect, e.Response); r != nil {
		x.Status, x.StatusText, x.ResponseHeaders, x.MimeType, x.Protocol = r.Status, r.StatusText, json.RawMessage(r.Headers), r.MimeType, r.Protocol
	}
	if x.Status == 0 {
		x.Error = e.Error
	}
	x.Took = time.Duration((e.Clock - x.began) * float64(time.Second))
}

func (b *Browser) recordRequests(m *member) {
	log := &m.own.requests
	advance := func(e exchangeEvent) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		if exchange := log.find(e.ID); exchange != nil {
			exchange.advance(e)
			exchange.session = m.Session // a frame's document ends in the frame's own session
		}
	}
	for _, method := range []string{"Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed"} {
		cdp.On(m.Session, method, advance)
	}
	cdp.On(m.Session, "Network.requestWillBeSent", func(e exchangeEvent) {
		b.setup.mu.Lock()
		defer b.setup.mu.Unlock()
		if e.Redirect != nil {
			if earlier := log.find(e.ID); earlier != nil {
				earlier.advance(e)
				earlier.ID, earlier.session = earlier.ID+"-"+strconv.Itoa(earlier.Number), nil
			}
		}
		if e.Type == "Document" && e.Frame == m.tab.TargetID && !m.own.scratch {
			b.noteVisit(m.own.jar, e.Request.URL)
		}
		if len(e.Request.URL) > maxLoggedURL {
			e.Request.URL = snapshot.Shorten(e.Request.URL, maxLoggedURL)
		}
		log.count++
		log.add(&Exchange{
			ID: e.ID, URL: e.Request.URL, Method: e.Request.Method, Headers: json.RawMessage(e.Request.Headers), Timestamp: int64(e.WallTime * 1000),
			ResourceType: strings.ToLower(cmp.Or(e.Type, "other")), Number: log.count, session: m.Session, began: e.Clock, hasBody: e.Request.HasBody,
		})
	})
}

// Exchanges lists the tab's latest requests, oldest first. count is how many it has ever made,
// and those numbered up to cleared were made before ClearRequests.
func (b *Browser) Exchanges(t *page.Tab) (exchanges []Exchange, count, cleared int) {
	log := &b.setupOf(t).requests
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	for _, exchange := range log.recent {
		exchanges = append(exchanges, *exchange)
	}
	return exchanges, log.count, log.cleared
}

// ClearRequests marks the requests so far as seen.
func (b *Browser) ClearRequests(t *page.Tab) {
	log := &b.setupOf(t).requests
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	log.cleared = log.count
}

// Body is the content of a request or an answer.
type Body struct {
	Text   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}

// Bodies asks Chrome for what was sent and received. Each is nil if there was none, or Chrome no longer has it.
func (x Exchange) Bodies(ctx context.Context) (sent, received *Body) {
	if x.session == nil {
		return nil, nil
	}
	params := network.GetResponseBodyParams{RequestID: network.RequestID(x.ID)}
	if body, err := cdp.Call(ctx, x.session, cdp.Method[network.GetResponseBodyParams, Body](network.CommandGetResponseBody), params); err == nil {
		received = &body
	}
	if !x.hasBody {
		return nil, received
	}
	type posted struct {
		Text   string `json:"postData"`
		Base64 bool   `json:"base64Encoded"`
	}
	if body, err := cdp.Call(ctx, x.session, cdp.Method[network.GetResponseBodyParams, posted](network.CommandGetRequestPostData), params); err == nil {
		sent = new(Body(body))
	}
	return sent, received
}
