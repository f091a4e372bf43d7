package page

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

type request struct {
	effect.Request
	number        int
	kind          string
	frame, loader string
	// background is set for what the page was already asking for by itself, such as a poll.
	background bool
	sameSite   bool
	// flowing is set by each part of the body that arrives.
	flowing bool
}

// awaited reports whether the answer can change the page.
func (r *request) awaited() bool {
	return !r.background && (r.kind == "Fetch" || r.kind == "XHR" || r.kind == "Script" || r.kind == "Stylesheet" || r.kind == "Document")
}

// traffic follows a tab's requests, under the tab's lock.
type traffic struct {
	count    int
	inFlight map[string]*request
	// documents are the latest navigations, for the status of a page that comes back from the cache.
	documents []*request
	// unprompted has the requests that the page has made while no action ran.
	unprompted map[string]rhythm
	acting     bool
	// answers counts the awaited requests that have ended.
	answers int
	// watcher is the script of the running action's target, which is told of each answer.
	watcher *world
	quietAt time.Time
}

// rhythm is when a request was last made, and how long before that.
type rhythm struct {
	last time.Time
	gap  time.Duration
}

// isPoll records a request, and reports whether it keeps a rhythm that began while no action ran.
// The body is part of what is compared, because one GraphQL address serves polls and clicks alike.
func (tr *traffic) isPoll(e networkEvent) bool {
	key := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' { // time stamps and counters
			return -1
		}
		return r
	}, e.Request.Method+e.Request.URL+e.Request.Body[:min(len(e.Request.Body), 300)])
	was, known := tr.unprompted[key]
	since := time.Since(was.last)
	poll := was.gap > 0 && since < 3*was.gap+500*time.Millisecond
	if !known {
		since = 0
	}
	if poll || (!tr.acting && (known || len(tr.unprompted) < maxUnprompted)) {
		tr.unprompted[key] = rhythm{time.Now(), since}
	}
	return poll
}

func newTraffic() traffic {
	return traffic{inFlight: map[string]*request{}, unprompted: map[string]rhythm{}}
}

const (
	maxDocuments  = 50
	maxInFlight   = 2000
	maxUnprompted = 500
)

type networkEvent struct {
	ID      string `json:"requestId"`
	Loader  string `json:"loaderId"`
	Frame   string `json:"frameId"`
	Type    string `json:"type"`
	Request struct {
		URL    string `json:"url"`
		Method string `json:"method"`
		Body   string `json:"postData"`
	} `json:"request"`
	Response struct {
		Status   int    `json:"status"`
		MimeType string `json:"mimeType"`
		Headers  struct {
			Length string `json:"content-length,case:ignore"`
		} `json:"headers"`
	} `json:"response"`
	ErrorText string `json:"errorText"`
	Canceled  bool   `json:"canceled"`
}

func (t *Tab) watchTraffic(session *cdp.Session) {
	cdp.On(session, "Network.requestWillBeSent", func(e networkEvent) { t.update(func() { t.requestStarted(e) }) })
	cdp.On(session, "Network.responseReceived", func(e networkEvent) {
		t.update(func() {
			r := t.traffic.inFlight[e.ID]
			if r == nil {
				return
			}
			if r.Status = e.Response.Status; r.Status == 204 || e.Response.MimeType == "text/event-stream" {
				t.requestEnded(e.ID, "")
			} else if r.kind == "Fetch" {
				t.endIfUnread(e, r)
			}
		})
		if e.Type == "Document" || e.Type == "Fetch" || e.Type == "XHR" {
			t.host.Answered(t)
		}
	})
	cdp.On(session, "Network.dataReceived", func(e networkEvent) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if r := t.traffic.inFlight[e.ID]; r != nil {
			r.flowing = true
		}
	})
	cdp.On(session, "Network.loadingFinished", func(e networkEvent) { t.update(func() { t.requestEnded(e.ID, "") }) })
	cdp.On(session, "Network.loadingFailed", func(e networkEvent) {
		if e.Canceled {
			e.ErrorText = ""
		}
		t.update(func() { t.requestEnded(e.ID, e.ErrorText) })
	})
	// Chrome keeps response bodies for us, by default up to hundreds of megabytes a tab.
	cdp.Post(session, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(8 << 20)), MaxResourceBufferSize: new(int64(2 << 20))})
}

// endIfUnread stops waiting for a fetch whose body the page does not read, for which Chrome may report no end.
func (t *Tab) endIfUnread(e networkEvent, r *request) {
	grace := 300 * time.Millisecond
	small := e.Response.Headers.Length != "" && len(e.Response.Headers.Length) <= 4
	if small { // it came with the headers
		grace = 20 * time.Millisecond
	}
	time.AfterFunc(grace, func() {
		defer fault.Recover(nil)
		t.update(func() {
			if r.flowing && !small && t.traffic.inFlight[e.ID] == r {
				r.flowing = false
				t.endIfUnread(e, r)
			} else {
				t.requestEnded(e.ID, "")
			}
		})
	})
}

func (t *Tab) requestStarted(e networkEvent) {
	parsed, err := url.Parse(e.Request.URL)
	if err != nil || parsed.Host == "" || len(t.traffic.inFlight) >= maxInFlight {
		return
	}
	traffic := &t.traffic
	traffic.count++
	r := &request{number: traffic.count, kind: e.Type, frame: e.Frame, loader: e.Loader}
	r.Method, r.URL = e.Request.Method, parsed.Host+parsed.Path
	for _, f := range []*frame{t.frames[e.Frame], t.main} {
		if f != nil && address.Site(f.url) == address.Site(e.Request.URL) {
			r.sameSite = true
		}
	}
	if strings.HasPrefix(t.main.url, parsed.Scheme+"://"+parsed.Host+"/") {
		r.URL = parsed.Path
	}
	if e.Type == "Document" {
		traffic.documents = append(traffic.documents[max(0, len(traffic.documents)-maxDocuments):], r)
	} else if e.Type == "Fetch" || e.Type == "XHR" {
		r.background = traffic.isPoll(e)
	}
	traffic.inFlight[e.ID] = r
}

func (t *Tab) requestEnded(id, failure string) {
	r := t.traffic.inFlight[id]
	if r == nil {
		return
	}
	delete(t.traffic.inFlight, id)
	t.traffic.quietAt = time.Now()
	if r.Status == 0 {
		r.Error = failure
	}
	if !r.awaited() {
		return
	}
	if t.traffic.answers++; t.traffic.watcher != nil && !t.main.navigating {
		t.traffic.watcher.post("noteAnswers", t.traffic.answers)
	}
	failed := r.Error != "" || r.Status >= 400
	isPage := r.kind == "Document" && r.frame == t.main.id
	if !isPage && (failed || (r.Method != "GET" && r.sameSite && r.Status > 0)) && (r.sameSite || t.traffic.acting) {
		t.journal.requests = keepLast(append(t.journal.requests, r.Request))
	}
}

// document is the request that loaded a document, or a zero one.
func (tr *traffic) document(loader string) effect.Request {
	for _, r := range slices.Backward(tr.documents) {
		if r.loader == loader {
			return r.Request
		}
	}
	return effect.Request{}
}

// abandon forgets the requests of a document that has been replaced, for which no end is reported.
func (tr *traffic) abandon(f, main *frame) {
	for id, r := range tr.inFlight {
		if r.loader != f.loader && (f == main || r.frame == f.id) {
			delete(tr.inFlight, id)
		}
	}
	if f == main {
		clear(tr.unprompted)
	}
}

// pendingSince lists the awaited requests that started after the mark, oldest first.
func (tr *traffic) pendingSince(mark int) []*request {
	var pending []*request
	for _, r := range tr.inFlight {
		if r.number > mark && r.awaited() {
			pending = append(pending, r)
		}
	}
	slices.SortFunc(pending, func(a, b *request) int { return a.number - b.number })
	return pending
}
