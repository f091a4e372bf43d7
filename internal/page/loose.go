package page

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/inpage"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Loose names an element by the first match of a selector or, failing that, by the control whose caption fits best.
type Loose struct {
	Selector *selector.Selector
	Caption  string
	Wait     time.Duration
	// SameTab keeps the click that is about to follow from opening a link in a new tab.
	SameTab bool
}

// Picked is the element that a Loose has come to.
type Picked struct {
	Ref  string `json:"ref"`
	Tag  string `json:"tag"`
	Text string `json:"text"`
	// Role is the attribute.
	Role string `json:"role"`
	// Takes is text, select or check for a field.
	Takes string `json:"takes"`
	// Link is the address that SameTab keeps in this tab.
	Link string `json:"link"`
}

// Pick settles on one element, whose ref the other methods then take.
func (t *Tab) Pick(ctx context.Context, loose Loose) (picked Picked, err error) {
	err = t.persist(ctx, loose.Wait, func() error {
		found, err := t.matchLoosely(ctx, loose)
		if err == nil {
			picked = found.First.Brief
			picked.Ref = found.elements[0].public().Ref
		}
		return err
	})
	return picked, err
}

// matchLoosely fails unless there is a match.
func (t *Tab) matchLoosely(ctx context.Context, loose Loose) (matches, error) {
	w, err := t.scopeWorld(ctx)
	if err != nil {
		return matches{}, err
	}
	wanted, also := loose.Caption, inquiry{Brief: true, SameTab: loose.SameTab}
	if loose.Selector != nil {
		if found, err := t.match(ctx, *loose.Selector, also); err != nil || found.Count > 0 {
			return found, err
		}
		wanted = loose.Selector.Source
	}
	if loose.Caption != "" {
		el, err := t.byCaption(ctx, w, loose.Caption)
		if err != nil {
			return matches{}, err
		}
		if el.world != nil {
			if found, err := t.matchIn(ctx, el.world, selector.Selector{}, el.ID, also); err != nil || found.Count > 0 {
				return found, err
			}
		}
	}
	return matches{}, &hindrance{err: fault.New(fault.NotFound, "Element not found: %s", wanted), world: w}
}

// byCaption looks in the frames below if this one has no such control. The element is zero if none has.
func (t *Tab) byCaption(ctx context.Context, w *world, caption string) (element, error) {
	type answer struct {
		suspicion
		Line *snapshot.Line `json:"line"`
	}
	got, err := walk(ctx, w, func(bool) (answer, error) {
		return ask[answer](ctx, w, "byCaption", struct {
			Text string `json:"text"`
		}{caption})
	})
	if err != nil {
		return element{}, err
	}
	if got.Line != nil {
		return element{*got.Line, w}, nil
	}
	limited, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	for _, child := range t.childrenOf(w.frame) {
		// Words that happen to fit must not lead into another site's frame, such as an advert.
		if !read(t, func() bool {
			return address.Host(child.url) == "" || address.Host(child.url) == address.Host(w.frame.url)
		}) {
			continue
		}
		if inner, err := t.worldOf(limited, child); err == nil {
			if el, _ := t.byCaption(limited, inner, caption); el.world != nil { // a frame that does not answer has no match
				return el, nil
			}
		}
	}
	return element{}, nil
}

// FormNear is the form that an element belongs to, or else the page's first.
type FormNear struct {
	HasForm bool `json:"hasForm"`
	// Button is the ref of its submit button, if it has one.
	Button string `json:"button,omitempty"`
}

// WatchSubmission starts noting whether a form near the target is submitted.
func (t *Tab) WatchSubmission(ctx context.Context, target Target) (FormNear, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return FormNear{}, err
	}
	got, err := ask[struct {
		HasForm bool           `json:"hasForm"`
		Button  *snapshot.Line `json:"button"`
	}](ctx, el.world, "watchSubmission", byID{el.ID})
	form := FormNear{HasForm: got.HasForm}
	if got.Button != nil {
		form.Button = element{*got.Button, el.world}.public().Ref
	}
	return form, err
}

// SubmitForm submits the form near the target, with its validation and its handlers.
func (t *Tab) SubmitForm(ctx context.Context, target Target) (Outcome, error) {
	return t.actOn(ctx, target, func(el element) error { return el.world.do(ctx, "submitForm", byID{el.ID}) })
}

// Submission is what has happened since WatchSubmission.
type Submission struct {
	Sent bool `json:"sent"`
	// Invalid is the browser's complaint about a field.
	Invalid string `json:"invalid"`
	// NewLine is set when the watched text area has gained a line.
	NewLine bool `json:"newLine"`
}

// Submission takes the ref that was watched. A document that has gone counts as sent.
func (t *Tab) Submission(ctx context.Context, ref int) (Submission, error) {
	entry, err := t.lookUpRef(ref)
	var seen Submission
	if err == nil {
		seen, err = ask[Submission](ctx, entry.world, "submissionSoFar", nil)
	}
	if fault.Is(err, fault.StaleRef) || isReplaced(err) {
		return Submission{Sent: true}, nil
	}
	return seen, err
}

// actOn is the pipeline for a verb that needs no pointer, and so works on an element that cannot be seen.
func (t *Tab) actOn(ctx context.Context, target Target, send func(element) error) (Outcome, error) {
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

// Synthetic is an event that a script makes, which the page can tell from a real one.
type Synthetic struct {
	Event string `json:"event"`
	// Init is the second argument of the event's constructor.
	Init json.RawMessage `json:"init,omitempty"`
	// Handlers asks for a list of React's handlers instead.
	Handlers bool `json:"handlers"`
}

// Dispatch fires one synthetic event at the target.
func (t *Tab) Dispatch(ctx context.Context, target Target, event Synthetic) (Outcome, error) {
	return t.actOn(ctx, target, func(el element) error {
		_, err := el.dispatch(ctx, event)
		return err
	})
}

// ReactHandlers lists the target and its ancestors that have React handlers, innermost first.
func (t *Tab) ReactHandlers(ctx context.Context, target Target) (json.RawMessage, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return nil, err
	}
	return el.dispatch(ctx, Synthetic{Handlers: true})
}

func (el element) dispatch(ctx context.Context, event Synthetic) (json.RawMessage, error) {
	w := el.world
	argument, err := jsonv2.Marshal(event, jsonv2.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the event cannot be sent: %w", err)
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
		FunctionDeclaration: inpage.Dispatch, ObjectID: theirs.Object.ObjectID, ReturnByValue: new(true),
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
