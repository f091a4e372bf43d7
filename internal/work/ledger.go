// Package work decides which of a tab's requests and socket frames belong to an action, and when they are over.
// Events go in, each with its time, and it knows no browser. In doubt, a thing is the action's.
package work

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"skeg/internal/address"
	"skeg/internal/effect"
)

const (
	maxDocuments = 50
	maxInFlight  = 2000
	// heldLong is how long a server must keep a request waiting for it to pass as a long poll.
	heldLong = time.Second
	// UnreadAfter is how long a body that has arrived may lie before it counts as never read.
	UnreadAfter = 40 * time.Millisecond
)

// Request is one that is in flight, or has loaded a document.
type Request struct {
	effect.Request
	// Number counts the tab's requests and socket frames.
	Number int
	// Kind is Chrome's resource type.
	Kind, Frame, Loader string
	SameSite            bool

	habit     *habit
	startedAt time.Time
	// prompted is set if an action was running when it began.
	prompted bool
	// stream is set for events, which may come for ever.
	stream bool
	// read is set once the page has taken any of the body.
	read bool
	// due is how many bytes of a body of stated length have yet to arrive, and is negative if no length was stated.
	due  int
	json bool
	// over is set once no more will be heard of it, and body is a checksum of what it sent.
	over bool
	body uint32
}

// awaited reports whether the answer can change the page.
func (r *Request) awaited() bool {
	return !r.Background && slices.Contains([]string{"Fetch", "XHR", "Script", "Stylesheet", "Document", "EventSource", "Ping"}, r.Kind)
}

// Ledger follows one tab. It is not safe for concurrent use.
type Ledger struct {
	// Count numbers what has been sent, and Answers counts what has been answered and can change the page.
	Count, Answers int
	// QuietAt is when a request last ended.
	QuietAt time.Time

	inFlight map[string]*Request
	// documents are the latest navigations, for the status of a page that comes back from the cache.
	documents []*Request
	sockets   map[string]*socket
	habits    map[string]*habit
	news      []effect.Request
	// disowned is the latest request whose end this tab will not hear of.
	disowned string

	errands []*errand
	// touched is set once a caller has acted on the document, which was asked for at loadedAt.
	touched  bool
	loadedAt time.Time

	acting  bool
	actions int
	// own is the running action's, or else the last one's.
	own account
	// delays are by the kind of input and saves by the page, and last is the input that a late change would answer.
	delays map[string]delay
	saves  map[string]quickSave
	last   deed
	// textGoesUnanswered is set while the last text that this document sent on a socket has had no answer.
	textGoesUnanswered bool
}

type account struct {
	mark int
	// reads went well, and are worth a line only when nothing else is.
	reads []effect.Request
	// answeredAt is when a request last ended, and flowedAt when a stream last gave something.
	answeredAt, flowedAt time.Time
	// heardAt is when a socket that the action has used last brought something.
	heardAt           time.Time
	sentFrames, wrote bool
}

// NewLedger is empty.
func NewLedger() Ledger {
	return Ledger{
		inFlight: map[string]*Request{}, sockets: map[string]*socket{}, habits: map[string]*habit{},
		delays: map[string]delay{}, saves: map[string]quickSave{},
	}
}

// BeginAction returns the mark after which what is sent is the action's.
func (l *Ledger) BeginAction() (mark int) {
	l.acting, l.own = true, account{mark: l.Count}
	l.touched = true
	l.actions++
	for _, s := range l.sockets {
		s.used, s.awaiting = false, false
	}
	return l.Count
}

// EndAction leaves what follows to the page.
func (l *Ledger) EndAction() { l.acting = false }

// Start is a request as it leaves. Page and FramePage are the addresses of the tab and of the frame that asks.
type Start struct {
	ID, Method, URL, Body, Kind, Frame, Loader string
	Page, FramePage                            string
	// RedirectStatus is the answer that has led here, if any.
	RedirectStatus int
}

// Started takes a request, or the next step of a redirect. Unless it loads a document, that stays the request that the page made.
func (l *Ledger) Started(s Start, now time.Time) {
	to, err := url.Parse(s.URL)
	if err != nil || to.Host == "" || len(l.inFlight) >= maxInFlight || s.ID == l.disowned || (l.inFlight[s.ID] != nil && s.Kind != "Document") {
		return
	}
	l.Count++
	site := address.Site(s.URL)
	r := &Request{
		Request: effect.Request{Method: s.Method, URL: to.Host + to.Path}, Number: l.Count, Kind: s.Kind, Frame: s.Frame, Loader: s.Loader,
		SameSite: site == address.Site(s.Page) || site == address.Site(s.FramePage), startedAt: now, prompted: l.acting,
	}
	if strings.HasPrefix(s.Page, to.Scheme+"://"+to.Host+"/") {
		r.URL = to.Path
	}
	if s.Kind == "Document" {
		l.documents = append(l.documents[max(0, len(l.documents)-maxDocuments):], r)
	} else if r.awaited() && s.Kind != "Stylesheet" {
		m := messageOf(s.Method+to.Host+to.Path, to.Query(), s.Body)
		r.Background, r.habit = l.isHabit(m, now), l.habitOf(m)
	}
	if r.SameSite && (s.Kind == "Fetch" || s.Kind == "XHR") {
		l.learnFrom(r, now)
	}
	if redirected := l.inFlight[s.ID]; redirected != nil {
		redirected.Status, redirected.over = cmp.Or(s.RedirectStatus, 302), true
	}
	r.body, l.inFlight[s.ID] = crc32.ChecksumIEEE([]byte(s.Body)), r
	l.noteErrand(r, s, now)
}

// Disown forgets a request, which may be still to start, because its answer goes elsewhere.
func (l *Ledger) Disown(id string) {
	if l.disowned = id; l.inFlight[id] != nil {
		delete(l.inFlight, id)
		l.Answers++ // so that an action which waits for it looks again
	}
}

// Responded takes a request's headers.
func (l *Ledger) Responded(id string, status int, mimeType, length string, now time.Time) {
	if r := l.inFlight[id]; r != nil {
		r.Status, r.stream = status, mimeType == "text/event-stream"
		r.json, r.due = mimeType == "application/json", -1
		if stated, err := strconv.Atoi(length); err == nil {
			r.due = stated
		}
		if status == 204 || length == "0" || r.Method == "HEAD" {
			l.Ended(id, "", now)
		} else if r.stream {
			l.QuietAt, l.own.flowedAt = now, now
		}
	}
}

// Received takes a part of a body: how many bytes the page has read, and how many have arrived. Chrome reports no end
// for a fetch whose body is not read to its end, so if unread is true, call EndUnread after UnreadAfter.
func (l *Ledger) Received(id string, read, arrived int, now time.Time) (unread bool) {
	r := l.inFlight[id]
	if r == nil {
		return false
	}
	if r.read = r.read || read > 0; r.stream && r.prompted {
		l.own.flowedAt = now
	}
	if r.due > 0 {
		r.due = max(0, r.due-arrived)
	}
	return r.Kind == "Fetch" && (!r.read || r.due == 0 || r.json)
}

// EndUnread ends a request whose whole body has arrived, or of whose body the page has still taken nothing.
// If only the body can tell, it asks once for EndIfWhole.
func (l *Ledger) EndUnread(id string, now time.Time) (needsBody bool) {
	r := l.inFlight[id]
	if r == nil {
		return false
	}
	if !r.read || r.due == 0 {
		l.Ended(id, "", now)
		return false
	}
	needsBody, r.json = r.json && r.due < 0, false
	return needsBody
}

// EndIfWhole ends a request whose body so far is one JSON value. A line end may be followed by another.
func (l *Ledger) EndIfWhole(id string, body []byte, now time.Time) {
	if json.Valid(body) && !bytes.HasSuffix(body, []byte("\n")) {
		l.Ended(id, "", now)
	}
}

// Ended takes the end of a request. failure is the network's error, if there was one.
func (l *Ledger) Ended(id, failure string, now time.Time) {
	r := l.inFlight[id]
	if r == nil {
		return
	}
	delete(l.inFlight, id)
	r.over = true
	if l.QuietAt = now; r.Status == 0 || r.Status < 300 && r.Kind != "Document" {
		r.Error = failure
	}
	if r.habit != nil && (r.Background || !r.prompted) && (now.Sub(r.startedAt) > heldLong || now.Sub(r.habit.heldUntil) < heldLong) {
		r.habit.heldUntil = now
	}
	if r.awaited() {
		if l.Answers++; r.prompted {
			l.own.answeredAt = now
		}
	}
	l.tell(r)
}

func (l *Ledger) tell(r *Request) {
	isData := r.Kind == "Fetch" || r.Kind == "XHR"
	switch failed := r.Failed(); {
	case r.Kind == "Document" && r.Frame == "", !r.awaited() && !r.Background: // the tab's own page is told as a navigation
	case failed && (r.Background || !r.SameSite && !r.prompted):
		if r.Background = true; isData && r.habit.told != r.String() {
			r.habit.told = r.String()
			l.addNews(r.Request)
		}
	case r.Background:
		r.habit.told = ""
	case failed, r.Method != "GET" && r.SameSite && r.Status > 0:
		l.addNews(r.Request)
	case r.Number > l.own.mark && l.acting && r.Status > 0 && len(l.own.reads) < 3:
		l.own.reads = append(l.own.reads, r.Request)
	}
}

func (l *Ledger) addNews(r effect.Request) { l.news = effect.FewRequests(append(l.news, r)) }

// TakeNews returns the requests that are worth a line: the failed, and the writes to the page's own site.
func (l *Ledger) TakeNews() []effect.Request {
	news := l.news
	l.news = nil
	return news
}

// Reads are the action's first requests that TakeNews leaves out.
func (l *Ledger) Reads() []effect.Request { return l.own.reads }

// Document is the request that loaded a document, or a zero one.
func (l *Ledger) Document(loader string) effect.Request {
	for _, r := range slices.Backward(l.documents) {
		if r.Loader == loader {
			return r.Request
		}
	}
	return effect.Request{}
}

// LoadedSince reports whether a frame has asked its own site for a document since the mark.
func (l *Ledger) LoadedSince(mark int, frame string) bool {
	return slices.ContainsFunc(l.documents, func(r *Request) bool { return r.Number > mark && r.Frame == frame && r.SameSite })
}

// Replaced forgets the work of a frame's former document, for which no end is reported. The tab's own frame is "".
// An answer that made the page leave before it had read the body is still told.
func (l *Ledger) Replaced(frame, loader string) {
	var answered []*Request
	for id, r := range l.inFlight {
		if r.Loader != loader && (frame == "" || r.Frame == frame) {
			r.over = true
			if delete(l.inFlight, id); r.Status > 0 {
				answered = append(answered, r)
			}
		}
	}
	slices.SortFunc(answered, func(a, b *Request) int { return a.Number - b.Number })
	for _, r := range answered {
		l.tell(r)
	}
	if frame == "" {
		l.touched, l.textGoesUnanswered = false, false
		clear(l.habits)
		clear(l.sockets)
	}
}

// IsIdle reports whether nothing is in flight but streams.
func (l *Ledger) IsIdle() bool {
	for _, r := range l.inFlight {
		if !r.stream {
			return false
		}
	}
	return true
}

// Open lists the awaited requests that started after the mark, oldest first.
func (l *Ledger) Open(mark int) []*Request {
	var open []*Request
	for _, r := range l.inFlight {
		if r.Number > mark && r.awaited() && r.Kind != "Ping" {
			open = append(open, r)
		}
	}
	slices.SortFunc(open, func(a, b *Request) int { return a.Number - b.Number })
	return open
}

// IsFetching reports whether a new page still awaits something of its own site's, a stream apart.
func (l *Ledger) IsFetching(mark int) bool {
	return slices.ContainsFunc(l.Open(mark), func(r *Request) bool { return r.SameSite && r.Kind != "Document" && !r.stream })
}
