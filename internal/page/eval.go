package page

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// What to make of an object that a script gives. A promise is awaited in both.
const (
	itself = "function () { return this }"
	truthy = "async function () { return Boolean(await (typeof this === 'function' ? this() : this)) }"
)

const closingPatience = 3 * time.Second

// Eval runs a script in the page's own world, in the scope's frame, and returns its value as JSON.
func (t *Tab) Eval(ctx context.Context, script string) (json.RawMessage, error) {
	commits := read(t, t.countDocuments)
	result, err := t.evaluate(ctx, script, itself)
	if isReplaced(err) {
		// Chrome gives the same error for a tab that is closing, and tells the two apart only afterwards.
		if _, _ = t.waitUpTo(ctx, closingPatience, func() bool { return t.countDocuments() != commits }); t.Closed() {
			return nil, t.session.Err()
		}
		failure := fault.New(fault.Navigated, "the page navigated before the script gave its value")
		failure.Acted = true
		return nil, failure
	}
	return result, err
}

// countDocuments changes when the scope's frame gets another document, or goes. It runs under the tab's lock.
func (t *Tab) countDocuments() int {
	if f := t.frames[cmp.Or(t.scope, t.main.id)]; f != nil {
		return f.commits
	}
	return -1
}

func (t *Tab) evaluate(ctx context.Context, script, finish string) (json.RawMessage, error) {
	session, contextID, err := t.ownWorld(ctx)
	if err != nil {
		return nil, err
	}
	const group = "skeg-eval"
	// replMode allows await at the top level, and declaring a const again in the next call.
	first, err := cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ContextID: contextID, ObjectGroup: group, ReplMode: new(true), UserGesture: new(true),
	})
	if err != nil {
		return nil, asReplaced(err)
	}
	result, exception := first.Result, first.ExceptionDetails
	if result.ObjectID != "" {
		defer cdp.Post(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	}
	if exception == nil && result.ObjectID != "" {
		// An element or an error is an empty object in JSON, which would tell nothing.
		if finish == itself && (result.Subtype == "node" || result.Subtype == "error" || result.Type == "function" || result.Type == "symbol") {
			return json.Marshal(result.Description)
		}
		second, err := cdp.Call(ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: finish, ObjectID: result.ObjectID, AwaitPromise: new(true), ReturnByValue: new(true),
		})
		if cdp.Because(err, cdp.NotSerializable) {
			return nil, fault.New(fault.Script, "the script ran, but its value cannot be written as JSON").WithNext("return only the parts that you need")
		} else if err != nil {
			return nil, asReplaced(err)
		}
		result, exception = second.Result, second.ExceptionDetails
	}
	switch {
	case exception != nil:
		return nil, fault.New(fault.Script, "%s", firstLine(thrown(exception)))
	case result.UnserializableValue != "":
		return json.Marshal(string(result.UnserializableValue))
	case len(result.Value) == 0:
		return json.RawMessage("null"), nil
	}
	// Chrome escapes all that is not ASCII.
	err = result.Value.Format(jsonv2.AllowInvalidUTF8(true))
	return json.RawMessage(result.Value), err
}

func firstLine(text string) string {
	message, _, _ := strings.Cut(text, "\n    at ")
	return snapshot.Plain(snapshot.Shorten(message, 500))
}

func isSyntaxError(err error) bool { return strings.HasPrefix(err.Error(), "SyntaxError") }

// ownWorld is where the page's own scripts run in the scope's frame. A session's outermost frame needs no id.
func (t *Tab) ownWorld(ctx context.Context) (*cdp.Session, runtime.ExecutionContextID, error) {
	f, err := t.scopeFrame(ctx)
	if err != nil {
		return nil, 0, err
	}
	t.mu.Lock()
	session, parent := f.session, t.frames[f.parent]
	outermost := parent == nil || parent.session != session
	t.mu.Unlock()
	if outermost {
		return session, 0, nil
	}
	type created struct {
		Context struct {
			ID  runtime.ExecutionContextID `json:"id"`
			Aux struct {
				Frame   string `json:"frameId"`
				Default bool   `json:"isDefault"`
			} `json:"auxData"`
		} `json:"context"`
	}
	contexts, err := Replay[created](ctx, session, "Runtime.executionContextCreated")
	for _, c := range contexts {
		if c.Context.Aux.Default && c.Context.Aux.Frame == f.id {
			return session, c.Context.ID, nil
		}
	}
	if err == nil {
		err = errReplaced
	}
	return nil, 0, err
}

// Replay gathers the events that Chrome repeats when the Runtime domain is switched on: contexts,
// console calls and exceptions. It is switched off in the same breath, because pages can tell when it is on.
func Replay[E any](ctx context.Context, session *cdp.Session, method string) ([]E, error) {
	var mu sync.Mutex
	var events []E
	defer cdp.On(session, method, func(event E) {
		mu.Lock()
		defer mu.Unlock()
		events = append(events, event)
	})()
	cdp.Post(session, runtime.Disable, cdp.None{}) // it is on while errors are heard, and would repeat nothing
	cdp.Post(session, runtime.Enable, cdp.None{})
	err := cdp.Do(ctx, session, runtime.Disable, cdp.None{})
	mu.Lock()
	defer mu.Unlock()
	return events, err
}

// pageErrors are the uncaught exceptions since the action began.
func (a *action) pageErrors(ctx context.Context) []string {
	if len(a.worlds) == 0 {
		return nil
	}
	type exception struct {
		At      float64                   `json:"timestamp"`
		Details *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	all, _ := Replay[exception](ctx, a.worlds[0].session, "Runtime.exceptionThrown") // without them the report is still true
	var messages []string
	for _, e := range all {
		if !time.UnixMilli(int64(e.At) + 1).Before(a.startedAt) {
			messages = append(messages, firstLine(thrown(e.Details)))
		}
	}
	return messages[:min(len(messages), 2)]
}
