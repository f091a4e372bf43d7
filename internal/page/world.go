package page

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/inpage"
)

// world is the in-page script of one document. It is addressed by object id, because Chrome reuses
// context ids across processes and a stale one would run on the next page.
type world struct {
	tab     *Tab
	frame   *frame
	session *cdp.Session
	context runtime.ExecutionContextID
	script  runtime.RemoteObjectID
	// refs maps the script's numbers to the tab's, under the tab's lock.
	refs      map[int]int
	trimmedTo int
	// sent is under the tab's lock too.
	sent sentLines
	// Kept is for whoever has the tab's turn to keep something for as long as the document lasts.
	Kept any
	// known is what the script has been told that it cannot find out for itself.
	known knowledge
	// hasPrompts is set once own/prompts.js has been sent.
	hasPrompts atomic.Bool
}

// isolated is the value of a script that ran in a frame's isolated world.
type isolated struct {
	object  *runtime.RemoteObject
	session *cdp.Session
	context runtime.ExecutionContextID
	// isCurrent runs under the tab's lock, and is false once the frame has another document.
	isCurrent func() bool
}

func (t *Tab) runIsolated(ctx context.Context, f *frame, script string) (isolated, error) {
	t.mu.Lock()
	session, commits := f.session, f.commits
	t.mu.Unlock()
	result := isolated{session: session, isCurrent: func() bool { return f.commits == commits && f.session == session }}
	created, err := cdp.Call(ctx, session, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: proto.FrameID(f.id), WorldName: inpage.World + f.id})
	if err != nil {
		return result, asReplaced(err)
	}
	if !read(t, result.isCurrent) {
		return result, errReplaced
	}
	ran, err := cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, ContextID: created.ExecutionContextID})
	if err != nil {
		return result, asReplaced(err)
	}
	if ran.ExceptionDetails != nil {
		return result, fmt.Errorf("the in-page script did not start: %s", thrown(ran.ExceptionDetails))
	}
	result.object, result.context = ran.Result, created.ExecutionContextID
	return result, nil
}

// worldOf starts the frame's script on first use.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	f.starting.Lock()
	defer f.starting.Unlock()
	if existing := read(t, func() *world { return f.world }); existing != nil {
		return existing, nil
	}
	if read(t, func() bool { return f.failure == crashedFrame }) {
		return nil, errReplaced
	}
	started, err := t.runIsolated(ctx, f, inpage.Source())
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !started.isCurrent() {
		return nil, errReplaced
	}
	f.world = &world{tab: t, frame: f, session: started.session, context: started.context, script: started.object.ObjectID, refs: map[int]int{}}
	return f.world, nil
}

// warmUp starts the script while the page loads or the caller reads its answer, since the next command will most likely need it.
func (t *Tab) warmUp() {
	// That command waits for the same locks, so a page that does not answer must not keep them.
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if w, err := t.worldOf(ctx, t.main); err == nil {
		_, _ = w.learnFrames(ctx) // whatever fails here is tried again when it is needed
		w.known.mu.Lock()
		defer w.known.mu.Unlock()
		_, _ = w.documentObject(ctx)
	}
}

func (t *Tab) scopeWorld(ctx context.Context) (*world, error) {
	f, err := t.scopeFrame(ctx)
	if err != nil {
		return nil, err
	}
	return t.worldOf(ctx, f)
}

// worldByID is the script of the frame with this id.
func (t *Tab) worldByID(ctx context.Context, id string) (*world, error) {
	f := read(t, func() *frame { return t.frames[id] })
	if f == nil {
		return nil, errReplaced
	}
	return t.worldOf(ctx, f)
}

func (t *Tab) dropWorld(f *frame) {
	if f.world != nil {
		t.refs.release(f.world)
		f.world = nil
	}
}

func asReplaced(err error) error {
	if cdp.Because(err, cdp.DocumentGone) {
		return errReplaced
	}
	return err
}

func thrown(details *runtime.ExceptionDetails) string {
	switch e := details.Exception; {
	case e != nil && e.Description != "":
		return e.Description
	case e != nil && len(e.Value) > 0:
		return string(e.Value)
	}
	return details.Text
}

func (w *world) params(method string, argument any, objects ...runtime.RemoteObjectID) runtime.CallFunctionOnParams {
	params := runtime.CallFunctionOnParams{FunctionDeclaration: inpage.Invoke, ObjectID: w.script, AwaitPromise: new(true)}
	for _, value := range []any{method, argument} {
		encoded, _ := jsonv2.Marshal(value, jsonv2.AllowInvalidUTF8(true)) // plain structs of ours always encode
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: encoded})
	}
	for _, object := range objects {
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
	}
	return params
}

func (w *world) invoke(ctx context.Context, params runtime.CallFunctionOnParams) (*runtime.RemoteObject, error) {
	reply, err := cdp.Call(ctx, w.session, runtime.CallFunctionOn, params)
	if cdp.Because(err, cdp.DocumentGone) {
		// document.open() and some process swaps replace a context with no event to say so.
		w.tab.update(func() {
			if w.frame.world == w {
				w.tab.dropWorld(w.frame)
			}
		})
		return nil, errReplaced
	}
	if err != nil {
		return nil, err
	}
	if reply.ExceptionDetails != nil {
		return nil, fmt.Errorf("the in-page script failed in %s: %s", params.Arguments[0].Value, thrown(reply.ExceptionDetails))
	}
	return reply.Result, nil
}

// ask calls one of the functions that api.js lists.
func ask[R any](ctx context.Context, w *world, method string, argument any, objects ...runtime.RemoteObjectID) (R, error) {
	var result R
	value, err := w.invoke(ctx, w.params(method, argument, objects...))
	if err != nil {
		return result, err
	}
	return decodeAnswer[R](value)
}

// decodeAnswer reads a string of JSON, which crosses the protocol much faster than the same data as an object.
func decodeAnswer[R any](value *runtime.RemoteObject) (result R, err error) {
	var encoded string
	if err := jsonv2.Unmarshal(value.Value, &encoded, jsonv2.AllowInvalidUTF8(true)); err != nil {
		return result, err
	}
	return result, jsonv2.Unmarshal([]byte(encoded), &result, jsonv2.AllowInvalidUTF8(true))
}

// do is ask for a function that returns nothing.
func (w *world) do(ctx context.Context, method string, argument any, objects ...runtime.RemoteObjectID) error {
	_, err := w.invoke(ctx, w.params(method, argument, objects...))
	return err
}

// post calls a function without waiting for it.
func (w *world) post(method string, argument any) {
	cdp.Post(w.session, runtime.CallFunctionOn, w.params(method, argument))
}

// byID is the argument of the functions that take one element.
type byID struct {
	ID int `json:"id,omitzero"`
}
