package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/network"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/work"
)

type networkEvent struct {
	ID      string `json:"requestId"`
	Loader  string `json:"loaderId"`
	Frame   string `json:"frameId"`
	Type    string `json:"type"`
	URL     string `json:"url"`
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
		Payload string `json:"payloadData"`
	} `json:"response"`
	Redirect struct {
		Status int `json:"status"`
	} `json:"redirectResponse"`
	// Read counts the bytes that the page has taken, which is none for those that have only arrived.
	Read      int    `json:"dataLength"`
	Arrived   int    `json:"encodedDataLength"`
	ErrorText string `json:"errorText"`
	Canceled  bool   `json:"canceled"`
}

// watchTraffic gives the ledger the requests and socket frames of a frame or a worker.
func (t *Tab) watchTraffic(session *cdp.Session) {
	on := func(method string, apply func(e networkEvent, now time.Time)) {
		cdp.On(session, "Network."+method, func(e networkEvent) { t.enter(func(now time.Time) { apply(e, now) }) })
	}
	on("requestWillBeSent", func(e networkEvent, now time.Time) {
		start := work.Start{ID: e.ID, Method: e.Request.Method, URL: e.Request.URL, Body: e.Request.Body, Kind: e.Type, Loader: e.Loader, Page: t.main.url}
		if f := t.frames[e.Frame]; f != t.main {
			if start.Frame = e.Frame; f != nil {
				start.FramePage = f.url
			}
		}
		if e.Type == "Document" && t.noteApp(e.Request.URL) {
			return
		}
		start.RedirectStatus = e.Redirect.Status
		t.work.Started(start, now)
	})
	cdp.On(session, "Network.responseReceived", func(e networkEvent) {
		t.enter(func(now time.Time) {
			t.work.Responded(e.ID, e.Response.Status, e.Response.MimeType, e.Response.Headers.Length, now)
		})
		if e.Type == "Document" || e.Type == "Fetch" || e.Type == "XHR" {
			t.host.Answered(t)
		}
	})
	cdp.On(session, "Network.dataReceived", func(e networkEvent) {
		if read(t, func() bool { return t.work.Received(e.ID, e.Read, e.Arrived, time.Now()) }) {
			time.AfterFunc(work.UnreadAfter, func() {
				defer fault.Recover(nil)
				t.endUnread(session, e.ID)
			})
		}
	})
	on("loadingFinished", func(e networkEvent, now time.Time) { t.work.Ended(e.ID, "", now) })
	on("loadingFailed", func(e networkEvent, now time.Time) {
		if e.Canceled {
			e.ErrorText = ""
		}
		t.work.Ended(e.ID, e.ErrorText, now)
	})
	on("webSocketCreated", func(e networkEvent, _ time.Time) { t.work.SocketOpened(e.ID, e.URL) })
	on("webSocketFrameSent", func(e networkEvent, now time.Time) { t.work.FrameSent(e.ID, e.Response.Payload, now) })
	on("webSocketFrameReceived", func(e networkEvent, now time.Time) { t.work.FrameReceived(e.ID, e.Response.Payload, now) })
	on("webSocketClosed", func(e networkEvent, _ time.Time) { t.work.SocketClosed(e.ID) })
}

func (t *Tab) endUnread(session *cdp.Session, id string) {
	var needsBody bool
	if t.enter(func(now time.Time) { needsBody = t.work.EndUnread(id, now) }); !needsBody {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), work.AnswerPatience)
	defer cancel()
	if sofar, err := cdp.Call(ctx, session, network.StreamResourceContent, network.StreamResourceContentParams{RequestID: network.RequestID(id)}); err == nil {
		t.enter(func(now time.Time) { t.work.EndIfWhole(id, sofar.BufferedData, now) })
	}
}

// NoteSharedWorker takes the id of a new shared worker, which is also that of the request for its script.
// The tab sees that request leave, and only the worker sees it end.
func (t *Tab) NoteSharedWorker(id string) { t.enter(func(time.Time) { t.work.Disown(id) }) }

func enableNetwork(session *cdp.Session) {
	// Chrome keeps response bodies for us, by default up to hundreds of megabytes a tab.
	cdp.Post(session, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(8 << 20)), MaxResourceBufferSize: new(int64(2 << 20))})
}

// enter applies an event to the ledger, and tells the running action's frame if it was an answer.
func (t *Tab) enter(apply func(now time.Time)) {
	t.update(func() {
		answers := t.work.Answers
		if apply(time.Now()); t.work.Answers != answers && t.watcher != nil && !t.main.navigating {
			t.watcher.post("noteAnswers", t.work.Answers)
		}
	})
}
