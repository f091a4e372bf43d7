package page

import (
	"context"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
)

// maxListeners bounds the cost of a page that listens on everything.
const maxListeners = 20000

// useOfEvent says what a listener reveals about its element. Where there are several, the later use in useOrder wins.
var useOfEvent = map[string]string{
	"click": "clickable", "dblclick": "clickable", "mousedown": "clickable", "mouseup": "clickable", "pointerdown": "clickable",
	"pointerup": "clickable", "contextmenu": "clickable", "mouseenter": "hoverable", "mouseover": "hoverable",
	"pointerenter": "hoverable", "drop": "droppable",
}

const useOrder = "hoverable droppable clickable"

// typingEvents are all that come of moving the focus to a field and typing into it.
var typingEvents = []string{
	"blur", "focusout", "change", "focus", "focusin", "select", "selectionchange", "keydown", "keypress", "beforeinput", "textInput", "input", "keyup",
}

type listener struct {
	Type string              `json:"type"`
	Node proto.BackendNodeID `json:"backendNodeId"`
}

type listenerList struct {
	Listeners []listener `json:"listeners"`
}

func (l listenerList) hearsTyping() bool {
	return slices.ContainsFunc(l.Listeners, func(each listener) bool { return slices.Contains(typingEvents, each.Type) })
}

// listListeners asks for the listeners of an object and, if it is a node, of all below it.
func (w *world) listListeners(object runtime.RemoteObjectID) cdp.Pending[listenerList] {
	return cdp.Send(w.session, cdp.Method[domdebugger.GetEventListenersParams, listenerList](domdebugger.CommandGetEventListeners),
		domdebugger.GetEventListenersParams{ObjectID: object, Depth: new(int64(-1)), Pierce: new(true)})
}

// askIfTypingIsIgnored returns a function that waits for the answer: true if it is certain that no script of the frame hears any of the typingEvents.
func (w *world) askIfTypingIsIgnored(ctx context.Context) func() bool {
	w.known.mu.Lock()
	defer w.known.mu.Unlock()
	heard := func() bool { return false }
	document, err := w.documentObject(ctx)
	if err != nil || w.known.typingHeard {
		return heard
	}
	if w.known.window == "" {
		found, err := cdp.Call(ctx, w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: "() => window", ObjectID: document})
		if err != nil {
			return heard
		}
		w.known.window = found.Result.ObjectID
	}
	lists := []cdp.Pending[listenerList]{w.listListeners(document), w.listListeners(w.known.window)}
	return func() bool {
		ignored := true
		for _, pending := range lists {
			list, err := pending.Wait(ctx)
			ignored = ignored && err == nil && !list.hearsTyping()
		}
		return ignored
	}
}

// askForListeners returns a function that waits for the answer, tells the script, and reports whether it held news.
func (w *world) askForListeners(ctx context.Context) func() (bool, error) {
	w.known.mu.Lock()
	defer w.known.mu.Unlock()
	document, err := w.documentObject(ctx)
	if err != nil {
		return func() (bool, error) { return false, err }
	}
	pending := w.listListeners(document)
	return func() (bool, error) {
		list, err := pending.Wait(ctx)
		if err != nil {
			return false, asReplaced(err)
		}
		return w.adoptListeners(ctx, list)
	}
}

func (w *world) adoptListeners(ctx context.Context, list listenerList) (bool, error) {
	w.known.mu.Lock()
	defer w.known.mu.Unlock()
	w.known.typingHeard = list.hearsTyping()
	current := map[proto.BackendNodeID]string{}
	for _, listener := range list.Listeners {
		use, old := useOfEvent[listener.Type], current[listener.Node]
		if use != "" && len(current) < maxListeners && (old == "" || strings.Index(useOrder, use) > strings.Index(useOrder, old)) {
			current[listener.Node] = use
		}
	}
	type addition struct {
		Node proto.BackendNodeID `json:"node"`
		Use  string              `json:"use"`
	}
	var change struct {
		Added   []addition            `json:"added"`
		Removed []proto.BackendNodeID `json:"removed"`
	}
	var nodes []proto.BackendNodeID
	for node, use := range current {
		if w.known.listeners[node] != use {
			change.Added, nodes = append(change.Added, addition{node, use}), append(nodes, node)
		}
	}
	for node := range w.known.listeners {
		if current[node] == "" {
			change.Removed = append(change.Removed, node)
		}
	}
	if len(nodes)+len(change.Removed) == 0 {
		return false, nil
	}
	if err := w.handOver(ctx, "adoptListeners", change, nodes); err != nil {
		return false, err
	}
	w.known.listeners = current
	return len(nodes) > 0, nil
}
