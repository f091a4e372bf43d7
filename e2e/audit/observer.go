package audit

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

//go:embed observer.js
var observerScript string

const (
	world = "audit"
	// patience is how long the page may take to answer the observer.
	patience = 20 * time.Second
)

// input is a trusted event. Astray says why its element is not the target, and Option and Words are the name and text of the option that it is in.
type input struct {
	Type, Astray, Option, Words string
	At                          int64
}

// recent is when the page and its tickers last changed, in milliseconds, and the words of the tooltips that show.
type recent struct {
	Change, Tick int64
	Tooltips     []string
}

// exchange is a request of a script's, a page load or a socket frame.
type exchange struct {
	what         string
	began, ended time.Time
	write        bool
}

// observer watches one tab.
type observer struct {
	*connection
	tickers []string
	// tried are the kinds of request for whose return the page has been left alone.
	tried map[string]bool

	mu       sync.Mutex
	inputs   []input
	traffic  []*exchange
	open     map[string]*exchange
	polls    map[string]bool
	sentAt   map[string][]time.Time
	learning bool
}

func observe(ctx context.Context, port, address string) (o *observer, err error) {
	o = &observer{open: map[string]*exchange{}, polls: map[string]bool{}, tried: map[string]bool{}, sentAt: map[string][]time.Time{}, tickers: []string{}}
	if o.connection, err = dialTab(ctx, port, address, o.hear); err != nil {
		return nil, err
	}
	return o, errors.Join(
		o.call(ctx, nil, "Page.enable", object{}),
		o.call(ctx, nil, "Runtime.enable", object{}),
		o.call(ctx, nil, "Network.enable", object{}),
		o.call(ctx, nil, "Runtime.addBinding", object{"name": "auditHeard", "executionContextName": world}),
		o.call(ctx, nil, "Page.addScriptToEvaluateOnNewDocument", object{"source": observerScript, "worldName": world, "runImmediately": true}))
}

func (o *observer) hear(m message) {
	var e struct {
		RequestID, Type, Payload string
		Request                  struct{ Method, URL string }
	}
	if json.Unmarshal(m.Params, &e) != nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	address, _, _ := strings.Cut(e.Request.URL, "?")
	x := &exchange{what: e.Request.Method + " " + address, began: time.Now(), write: e.Request.Method != "GET"}
	switch m.Method {
	case "Runtime.bindingCalled":
		var heard input
		if json.Unmarshal([]byte(e.Payload), &heard) == nil {
			o.inputs = append(o.inputs, heard)
		}
		return
	case "Network.loadingFinished", "Network.loadingFailed":
		if x := o.open[e.RequestID]; x != nil {
			x.ended = time.Now()
			delete(o.open, e.RequestID)
		}
		return
	case "Network.webSocketFrameSent":
		x.what, x.write = "a socket frame", false
	case "Network.requestWillBeSent":
		if e.Type != "Fetch" && e.Type != "XHR" && e.Type != "Document" || !strings.HasPrefix(address, "http") {
			return
		}
		o.open[e.RequestID] = x
	default:
		return
	}
	kind := kindOf(x.what)
	o.sentAt[kind] = append(o.sentAt[kind], x.began)
	if o.polls[kind] = o.polls[kind] || o.learning || keepsTime(o.sentAt[kind]); !o.polls[kind] {
		o.traffic = append(o.traffic, x)
	}
}

func kindOf(request string) string {
	return strings.Join(strings.FieldsFunc(request, unicode.IsDigit), "")
}

// keepsTime reports whether the last two gaps are equal, and too long to be the walk's own pace.
func keepsTime(times []time.Time) bool {
	n := len(times)
	if n < 3 {
		return false
	}
	first, second := times[n-2].Sub(times[n-3]), times[n-1].Sub(times[n-2])
	return first > 8*time.Second && (first-second).Abs() < first/100
}

func (o *observer) isPoll(request string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.polls[kindOf(request)]
}

// tryForPolls leaves the page alone, once for each kind of request, and takes one that comes again for a poll.
func (o *observer) tryForPolls(ctx context.Context, requests []string, idle time.Duration) (waited bool) {
	untried := slices.DeleteFunc(slices.Clone(requests), func(request string) bool { return o.tried[kindOf(request)] || o.isPoll(request) })
	if len(untried) == 0 {
		return false
	}
	from := time.Now()
	pass(ctx, idle)
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, request := range untried {
		kind := kindOf(request)
		o.tried[kind], o.polls[kind] = true, slices.ContainsFunc(o.sentAt[kind], from.Before)
	}
	return true
}

// heard is what has happened since forget, less the polls.
func (o *observer) heard() (inputs []input, traffic []exchange) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, x := range o.traffic {
		traffic = append(traffic, *x)
	}
	return o.inputs, traffic
}

func (o *observer) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inputs, o.traffic = nil, nil
}

// learn takes whatever the page does while it is left alone for its own doing.
func (o *observer) learn(ctx context.Context, idle time.Duration) error {
	set := func(learning bool) error {
		o.mu.Lock()
		o.learning = learning
		o.mu.Unlock()
		return o.ask(ctx, &o.tickers, "learn", learning)
	}
	// An app that is still drawing itself would make tickers of all its parts.
	for last, tries := (recent{time.Now().UnixMilli(), 0, nil}), 0; time.Since(time.UnixMilli(last.Change)) < idle/5 && tries < 10; tries++ {
		pass(ctx, idle/5)
		if err := o.ask(ctx, &last, "recent"); err != nil {
			return err
		}
	}
	if err := set(true); err != nil {
		return err
	}
	pass(ctx, idle)
	return set(false)
}

// pass lets time go by, which is what the audit measures.
func pass(ctx context.Context, length time.Duration) {
	window, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	<-window.Done()
}

type evaluated struct {
	Result struct {
		Value    json.RawMessage
		ObjectID string
	}
	ExceptionDetails *struct{ Exception struct{ Description string } }
}

func (o *observer) context(ctx context.Context) (int, error) {
	var tree struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	var made struct{ ExecutionContextID int }
	err := o.call(ctx, &tree, "Page.getFrameTree", object{})
	if err == nil {
		err = o.call(ctx, &made, "Page.createIsolatedWorld", object{"frameId": tree.FrameTree.Frame.ID, "worldName": world})
	}
	return made.ExecutionContextID, err
}

// run calls a function of observer.js. Arguments are CDP's.
func (o *observer) run(ctx context.Context, byValue bool, name string, arguments []object) (got evaluated, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	id, err := o.context(ctx)
	if err == nil {
		err = o.call(ctx, &got, "Runtime.callFunctionOn", object{
			"functionDeclaration": "(...args) => audit." + name + "(...args)", "executionContextId": id, "arguments": arguments, "returnByValue": byValue,
		})
	}
	if err == nil && got.ExceptionDetails != nil {
		err = fmt.Errorf("the observer's %s: %s", name, got.ExceptionDetails.Exception.Description)
	}
	return got, err
}

func (o *observer) ask(ctx context.Context, into any, name string, values ...any) error {
	arguments := []object{}
	for _, value := range values {
		arguments = append(arguments, object{"value": value})
	}
	got, err := o.run(ctx, true, name, arguments)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(got.Result.Value, into)
}
