package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// These let a package above call in-page functions of its own, so that their shapes stay out of this one.
type (
	// Script is the in-page script of one document.
	Script = world
	// Node is an element in one.
	Node = element
	// Suspicion is embedded in what Walk decodes.
	Suspicion = suspicion
)

// FramePatience is how long a frame gets to answer.
const FramePatience = framePatience

// InScope looks at the scope's frame, again if its document is replaced, and for up to wait while look finds nothing.
func InScope[R any](ctx context.Context, t *Tab, wait time.Duration, look func(*Script) (R, error)) (result R, err error) {
	err = t.persist(ctx, wait, func() error {
		w, err := t.scopeWorld(ctx)
		if err == nil {
			result, err = look(w)
		}
		if _, hindered := errors.AsType[*hindrance](err); !hindered && fault.Is(err, fault.NotFound) {
			return &hindrance{err: fault.From(err), world: w}
		}
		return err
	})
	return result, err
}

// Ask calls a function that api.js lists.
func Ask[R any](ctx context.Context, s *Script, method string, argument any) (R, error) {
	return ask[R](ctx, s, method, argument)
}

// Walk is Ask for a function that walks the document. It is called again whenever closed shadow roots turn up.
func Walk[R interface{ suspects() int }](ctx context.Context, s *Script, method string, argument any) (R, error) {
	return walk(ctx, s, func(bool) (R, error) { return ask[R](ctx, s, method, argument) })
}

// Survey tells the script of its frames and closed shadow roots, for a function that does not walk.
func (w *world) Survey(ctx context.Context) error {
	_, err := w.learnFrames(ctx)
	return cmp.Or(err, w.survey(ctx))
}

// Frame is the script of another frame of the tab.
func (w *world) Frame(ctx context.Context, id string) (*Script, error) {
	return w.tab.worldByID(ctx, id)
}

// FramesOfItsHost lists the ids of the frames right below, but for those from another host.
func (w *world) FramesOfItsHost() (ids []string) {
	for _, child := range w.tab.childrenOf(w.frame) {
		if read(w.tab, func() bool {
			return address.Host(child.url) == "" || address.Host(child.url) == address.Host(w.frame.url)
		}) {
			ids = append(ids, child.id)
		}
	}
	return ids
}

// Gone reports whether its document has been replaced.
func (w *world) Gone() bool { return read(w.tab, func() bool { return w.frame.world != w }) }

// Node is the element that a line of this script stands for.
func (w *world) Node(line snapshot.Line) Node { return element{line, w} }

// Script is the one that knows the element.
func (el element) Script() *Script { return el.world }

// RefName gives the element a ref if it has none.
func (el element) RefName() string { return el.public().Ref }

// First is a selector's first match at this moment, or nil.
func (t *Tab) First(ctx context.Context, s selector.Selector) (*Node, error) {
	found, err := t.match(ctx, s, inquiry{})
	if err != nil || found.Count == 0 {
		return nil, err
	}
	return &found.elements[0], nil
}

// Find waits for exactly one element.
func (t *Tab) Find(ctx context.Context, target Target) (Node, error) { return t.find(ctx, target) }

// ActOn is the pipeline for a verb that needs no pointer.
func (t *Tab) ActOn(ctx context.Context, target Target, send func(Node) error) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		el, err := t.find(ctx, target)
		if err == nil {
			err = a.begin(ctx, el, false)
		}
		if err != nil {
			return err
		}
		a.sent = true
		return send(el)
	})
}

// CallInPage calls a function in the page's own world, with the element as this.
func (el element) CallInPage(ctx context.Context, declaration string, value any) (json.RawMessage, error) {
	w := el.world
	argument, err := jsonv2.Marshal(value, jsonv2.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the argument cannot be sent: %w", err)
	}
	defer w.releaseObjects()
	params := w.params("elementOf", el.ID)
	params.ObjectGroup = w.objectGroup()
	ours, err := w.invoke(ctx, params)
	if err != nil || ours.ObjectID == "" {
		return nil, cmp.Or(err, obstacle{Problem: "gone"}.explain(el, w))
	}
	described, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: ours.ObjectID})
	if err != nil {
		return nil, asReplaced(err)
	}
	theirs, err := cdp.Call(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: w.objectGroup()})
	if err != nil {
		return nil, asReplaced(err)
	}
	reply, err := cdp.Call(ctx, w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: declaration, ObjectID: theirs.Object.ObjectID, ReturnByValue: new(true),
		Arguments: []*runtime.CallArgument{{Value: argument}},
	})
	if err != nil {
		return nil, asReplaced(err)
	}
	if reply.ExceptionDetails != nil {
		return nil, fault.New(fault.Script, "%s", firstLine(thrown(reply.ExceptionDetails)))
	}
	return json.RawMessage(reply.Result.Value), nil
}
