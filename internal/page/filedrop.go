package page

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/inpage"
)

// drop carries the files onto the target, and lets go if the page welcomes them.
func (u *upload) drop(ctx context.Context, given string) error {
	w := u.target.world
	// The press may have moved it, or laid something over it. The stand-in takes a drop anywhere in its frame.
	s, err := u.tab.aim(ctx, u.target, anywhere)
	if _, hindered := errors.AsType[*hindrance](err); hindered && u.picking != nil {
		s, err = *u.picking, nil
	} else if hindered {
		u.refusal = "clicking it opened no file chooser, and left it out of reach of a drop"
		return nil
	}
	if err != nil {
		return err
	}
	step, err := u.carryFiles(ctx, s)
	// A zone often lays a sheet over itself when files come, and the sheet takes the drop.
	for _, kind := range []string{"dragEnter", "dragOver", "dragOver", "dragOver"} {
		if err == nil {
			err = cmp.Or(step(kind), w.do(ctx, "nextFrame", nil))
		}
	}
	if err != nil {
		return err
	}
	if welcome, err := ask[bool](ctx, w, "welcomesFiles", nil); err != nil || !welcome {
		return cmp.Or(err, step("dragCancel"))
	}
	u.given = given
	if err := cmp.Or(step("drop"), w.do(ctx, "nextFrame", nil)); err != nil {
		return err
	}
	arrived, err := ask[bool](ctx, w, "endFileDrop", nil)
	if err == nil && !arrived {
		u.given = ""
	}
	return err
}

// carryFiles returns what sends one step of the drag. It is a script's if the browser cannot read this machine's disk.
func (u *upload) carryFiles(ctx context.Context, s spot) (step func(kind string) error, err error) {
	w := u.target.world
	if u.tab.host.Elsewhere {
		return func(kind string) error {
			return w.do(ctx, "dragArrivedFiles", struct {
				Type string `json:"type"`
				Point
			}{kind, s.inFrame})
		}, w.sendFiles(ctx, u.paths)
	}
	const copyLinkOrMove = 1 | 2 | 16
	data, err := jsonv2.Marshal(map[string]any{"items": []any{}, "files": u.paths, "dragOperationsMask": copyLinkOrMove})
	return func(kind string) error {
		return cdp.Do(ctx, s.session, dispatchDrag, dragEvent{kind, s.inSession, data})
	}, err
}

// standInForPicker makes a call of showOpenFilePicker count as a chooser, until withdraw.
func (w *world) standInForPicker(ctx context.Context) (withdraw func(), err error) {
	const group = "skeg-picker"
	release := func() {
		cdp.Post(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	}
	params := w.params("document", nil)
	params.ObjectGroup = group
	ours, err := w.invoke(ctx, params)
	if err != nil {
		return nil, err
	}
	described, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: ours.ObjectID})
	if err != nil {
		return nil, asReplaced(err)
	}
	theirs, err := cdp.Call(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: group})
	if err != nil {
		return nil, asReplaced(err)
	}
	placed, err := cdp.Call(ctx, w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: inpage.StandInForPicker, ObjectID: theirs.Object.ObjectID})
	if err != nil || placed.ExceptionDetails != nil { // a page that has broken its own globals may still have an input
		return release, asReplaced(err)
	}
	standIn := remoteObject{w.session, placed.Result.ObjectID}
	waiting, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer fault.Recover(nil)
		defer close(done)
		if mode, _ := callMethod[string](waiting, standIn, "asked", nil); mode != "" { // any failure means that it was not
			w.tab.update(func() { w.tab.chooser = &chooser{Mode: mode, standIn: true} })
		}
	}()
	return func() {
		stop()
		<-done
		cdp.Post(w.session, runtime.CallFunctionOn, standIn.call("withdraw", nil))
		release()
	}, nil
}

// remoteObject is an object outside the script, whose methods take and give plain values.
type remoteObject struct {
	session *cdp.Session
	id      runtime.RemoteObjectID
}

func (o remoteObject) call(method string, argument any) runtime.CallFunctionOnParams {
	encoded, _ := jsonv2.Marshal(argument) // plain values of ours always encode
	return runtime.CallFunctionOnParams{
		FunctionDeclaration: "function (argument) { return this." + method + "(argument) }", ObjectID: o.id,
		Arguments: []*runtime.CallArgument{{Value: encoded}}, AwaitPromise: new(true), ReturnByValue: new(true),
	}
}

func callMethod[R any](ctx context.Context, o remoteObject, method string, argument any) (result R, err error) {
	reply, err := cdp.Call(ctx, o.session, runtime.CallFunctionOn, o.call(method, argument))
	if err != nil {
		return result, asReplaced(err)
	}
	if reply.ExceptionDetails != nil {
		return result, fault.New(fault.Script, "%s", firstLine(thrown(reply.ExceptionDetails)))
	}
	return result, jsonv2.Unmarshal(reply.Result.Value, &result, jsonv2.AllowInvalidUTF8(true))
}
