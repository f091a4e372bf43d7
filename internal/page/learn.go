package page

import (
	"cmp"
	"context"
	"strings"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
)

// knowledge is what no script can see, and Chrome tells Go instead: which elements have listeners,
// which have closed shadow roots, and which frame each iframe shows.
type knowledge struct {
	mu               sync.Mutex
	document, window runtime.RemoteObjectID
	listeners        map[proto.BackendNodeID]string
	// typingHeard says that the document listened to typing when its listeners were last learned.
	typingHeard bool
	frames      map[string]bool
	// surveyed is set once the script has a model of its document.
	surveyed bool
}

// objectGroup holds the objects that are being passed to the script. Frames of one process share a session, so each has its own.
func (w *world) objectGroup() string { return "skeg-" + w.frame.id }

// learn brings the script up to date on frames and listeners, and reports whether it learned anything.
// With suspects, it asks about closed roots meanwhile.
func (w *world) learn(ctx context.Context, suspects int) (bool, error) {
	frames, err := w.learnFrames(ctx)
	if err != nil {
		return false, err
	}
	learnListeners := w.askForListeners(ctx)
	roots, rootsErr := w.learnClosedRoots(ctx, suspects)
	listeners, err := learnListeners()
	return frames || roots || listeners, cmp.Or(err, rootsErr)
}

// survey makes sure that the script has a complete model to compare changes with.
func (w *world) survey(ctx context.Context) error {
	if w.isSurveyed() {
		return nil
	}
	_, err := walk(ctx, w, func(bool) (suspicion, error) { return ask[suspicion](ctx, w, "update", nil) })
	return err
}

func (w *world) isSurveyed() bool { return read(w.tab, func() bool { return w.known.surveyed }) }

// suspicion is the part of a walk's answer that counts the possible hosts of closed shadow roots.
type suspicion struct {
	Suspects int `json:"suspects"`
}

func (s suspicion) suspects() int { return s.Suspects }

// walk runs a function that walks the document, and again whenever closed shadow roots turn up in it.
func walk[R interface{ suspects() int }](ctx context.Context, w *world, run func(again bool) (R, error)) (R, error) {
	var result R
	if _, err := w.learn(ctx, 0); err != nil {
		return result, err
	}
	for again := false; ; again = true {
		result, err := run(again)
		if err != nil {
			return result, err
		}
		w.tab.mu.Lock()
		w.known.surveyed = true
		w.tab.mu.Unlock()
		if found, err := w.learnClosedRoots(ctx, result.suspects()); err != nil || !found {
			return result, err
		}
	}
}

func (w *world) learnFrames(ctx context.Context) (bool, error) {
	w.known.mu.Lock()
	defer w.known.mu.Unlock()
	current := map[string]bool{}
	var ids []string
	var owners []cdp.Pending[dom.GetFrameOwnerResult]
	for _, child := range w.tab.childrenOf(w.frame) {
		if current[child.id] = true; !w.known.frames[child.id] {
			ids = append(ids, child.id)
			owners = append(owners, cdp.Send(w.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: proto.FrameID(child.id)}))
		}
	}
	nodes := make([]proto.BackendNodeID, len(ids))
	for i, pending := range owners {
		owner, _ := pending.Wait(ctx) // a frame that has just gone has no owner, and resolves to nothing below
		nodes[i] = owner.BackendNodeID
	}
	if len(ids) > 0 {
		if err := w.handOver(ctx, "adoptFrames", ids, nodes); err != nil {
			return false, err
		}
	}
	w.known.frames = current
	return len(ids) > 0, nil
}

// documentObject is the document in the page's own world. Listing listeners compiles inline handlers, and
// the renderer can crash when that is asked for through an isolated world's object.
func (w *world) documentObject(ctx context.Context) (runtime.RemoteObjectID, error) {
	if w.known.document == "" {
		document, err := w.invoke(ctx, w.params("document", nil))
		if err != nil {
			return "", err
		}
		described, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: document.ObjectID, Depth: new(int64(0))})
		if err != nil {
			return "", asReplaced(err)
		}
		own, err := cdp.Call(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
		if err != nil {
			return "", asReplaced(err)
		}
		w.known.document = own.Object.ObjectID
	}
	return w.known.document, nil
}

// learnClosedRoots asks Chrome about the hosts that a walk has suspected.
func (w *world) learnClosedRoots(ctx context.Context, suspects int) (found bool, err error) {
	if suspects == 0 {
		return false, nil
	}
	w.known.mu.Lock()
	defer w.known.mu.Unlock()
	// Past this many, one look at the whole document's markup is cheaper than a look at each.
	const many = 150
	if suspects > many {
		document, err := w.documentObject(ctx)
		if err != nil {
			return false, err
		}
		markup, err := cdp.Call(ctx, w.session, dom.GetOuterHTML, dom.GetOuterHTMLParams{ObjectID: document, IncludeShadowDOM: new(true)})
		if err != nil {
			return false, asReplaced(err)
		}
		if !strings.Contains(markup.OuterHTML, `shadowrootmode="closed"`) {
			w.post("dropSuspects", nil)
			return false, nil
		}
	}
	roots, err := w.closedRootsOfSuspects(ctx)
	if err != nil || len(roots) == 0 {
		return false, err
	}
	return true, w.handOver(ctx, "adoptClosedRoots", nil, roots)
}

func (w *world) closedRootsOfSuspects(ctx context.Context) ([]proto.BackendNodeID, error) {
	params := w.params("takeSuspects", nil)
	params.ObjectGroup = w.objectGroup()
	params.SerializationOptions = &runtime.SerializationOptions{
		Serialization: "deep", AdditionalParameters: jsonv2.Value(`{"maxNodeDepth":0,"includeShadowTree":"all"}`),
	}
	defer w.releaseObjects()
	array, err := w.invoke(ctx, params)
	if err != nil || array.DeepSerializedValue == nil {
		return nil, err
	}
	var hosts []struct {
		Value struct {
			ShadowRoot struct {
				Value struct {
					Mode string              `json:"mode"`
					Node proto.BackendNodeID `json:"backendNodeId"`
				} `json:"value"`
			} `json:"shadowRoot"`
		} `json:"value"`
	}
	if err := jsonv2.Unmarshal(array.DeepSerializedValue.Value, &hosts, jsonv2.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	var roots []proto.BackendNodeID
	for _, host := range hosts {
		if root := host.Value.ShadowRoot.Value; root.Mode == "closed" {
			roots = append(roots, root.Node)
		}
	}
	return roots, nil
}

// handOver passes DOM nodes to one of the script's functions. A node that has gone arrives as undefined.
func (w *world) handOver(ctx context.Context, method string, argument any, nodes []proto.BackendNodeID) error {
	defer w.releaseObjects()
	pending := make([]cdp.Pending[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		pending[i] = cdp.Send(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.context, ObjectGroup: w.objectGroup()})
	}
	objects := make([]runtime.RemoteObjectID, len(nodes))
	for i := range pending {
		if resolved, err := pending[i].Wait(ctx); err == nil {
			objects[i] = resolved.Object.ObjectID
		}
	}
	return w.do(ctx, method, argument, objects...)
}

// releaseObjects lets the page free what was handed over.
func (w *world) releaseObjects() {
	cdp.Post(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: w.objectGroup()})
}
