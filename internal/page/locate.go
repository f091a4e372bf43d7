package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skeg/internal/fault"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// Target names an element, and says how long to wait for it to be there and usable.
type Target struct {
	selector.Selector
	Wait time.Duration
}

// element is a found element.
type element struct {
	snapshot.Line
	world *world
}

// Label names the element with a ref that works at once.
func (el element) Label() string {
	el.world.number(&el.Line)
	return el.Line.Label()
}

// Element is what a result says of its target.
type Element struct {
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Row tells it from other controls of the same name.
	Row string `json:"row,omitempty"`
	// Label is all of that as one phrase.
	Label string `json:"-"`
	// Private keeps what is typed into it out of the log.
	Private bool `json:"-"`
	// Param is the name under which a form sends its value.
	Param string `json:"-"`
	// Standing is known for the target of an action.
	Standing *Standing `json:"-"`
}

// Standing is how a locator finds an element, as was tried just before the input.
type Standing struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Row  string `json:"row"`
	// Place counts from 1 among the controls that these fit, and is 0 if they fit no other.
	Place int `json:"place"`
	// Shared are the indexes of the row's pieces that other controls of the name have too.
	Shared []int `json:"shared"`
	// Unsure is set if no locator finds it, or if another frame has such a control.
	Unsure bool `json:"unsure"`
}

func (el element) public() Element {
	if el.world == nil {
		return Element{}
	}
	el.world.number(&el.Line)
	return Element{Ref: snapshot.RefName(el.Ref), Role: el.Role, Name: el.Name, Row: el.Row, Label: el.Line.Label(), Private: el.Is(snapshot.Private), Param: el.Param}
}

// hindrance is a failure that may pass. The attempt is repeated until the wait or its own patience runs out.
type hindrance struct {
	err *fault.Error
	// patience, if set, ends the wait early because waiting is unlikely to help.
	patience time.Duration
	// world is where a change would lift it.
	world *world
}

func (h *hindrance) Error() string { return h.err.Error() }

func (h *hindrance) Unwrap() error { return h.err }

// recheckEvery bounds the wait for a change that no event announces, such as one made by CSS alone.
const recheckEvery = 100 * time.Millisecond

// persist repeats an attempt that meets a hindrance or a replaced document, whenever the page changes.
func (t *Tab) persist(ctx context.Context, wait time.Duration, attempt func() error) error {
	start := time.Now()
	for {
		err := attempt()
		h, hindered := errors.AsType[*hindrance](err)
		if !hindered && !isReplaced(err) {
			return err
		}
		limit := wait
		if hindered && h.patience > 0 {
			limit = min(wait, h.patience)
		} else if !hindered {
			limit = max(wait, time.Second)
		}
		left := limit - time.Since(start)
		if left <= 0 {
			return err
		}
		if hindered && h.world != nil {
			err = h.world.do(ctx, "pause", millis{min(left, recheckEvery).Milliseconds()})
		} else {
			commits := read(t, func() int { return t.main.commits })
			_, err = t.waitUpTo(ctx, min(left, recheckEvery/4), func() bool { return t.main.commits != commits })
		}
		if err != nil && !isReplaced(err) {
			return err
		}
	}
}

type millis struct {
	Ms int64 `json:"ms"`
}

// matches is the script's answer to a selector.
type matches struct {
	Count int `json:"count"`
	// Rest is how many steps remain for the frame that the one match shows.
	Rest     int             `json:"rest"`
	Lines    []snapshot.Line `json:"matches"`
	AnyShown bool            `json:"anyShown"`
	Stale    string          `json:"stale"`
	Invalid  string          `json:"invalid"`
	First    details         `json:"first"`
	elements []element
	world    *world
}

// inquiry is what to find out about a selector's first match in the same call, since every call costs a millisecond.
type inquiry struct {
	// Kind asks for the control of that kind, as retarget does.
	Kind string `json:"kind,omitzero"`
}

// details answer an inquiry.
type details struct {
	Control *control `json:"control"`
}

// match evaluates a selector once.
func (t *Tab) match(ctx context.Context, s selector.Selector, also inquiry) (matches, error) {
	if s.Ref == 0 {
		w, err := t.scopeWorld(ctx)
		if err != nil {
			return matches{}, err
		}
		return t.matchIn(ctx, w, s, 0, also)
	}
	entry, err := t.lookUpRef(s.Ref)
	if err != nil {
		return matches{}, err
	}
	found, err := t.matchIn(ctx, entry.world, s, entry.id, also)
	if err == nil && found.Stale != "" {
		// A page often takes an element out and puts its successor in a moment later.
		err = &hindrance{staleRef(s.Ref, entry, found), 300 * time.Millisecond, entry.world}
	}
	return found, err
}

func (t *Tab) matchIn(ctx context.Context, w *world, s selector.Selector, id int, also inquiry) (matches, error) {
	byRole := len(s.Steps) > 0 && s.Steps[0].Kind == selector.Role
	_, err := w.learnFrames(ctx)
	if byRole && err == nil {
		_, err = w.learn(ctx, 0)
	}
	if err != nil {
		return matches{}, err
	}
	locate := func() (matches, error) {
		return ask[matches](ctx, w, "locate", struct {
			Steps []selector.Step `json:"steps"`
			byID
			Also inquiry `json:"also"`
		}{s.Steps, byID{id}, also})
	}
	found, err := locate()
	if err == nil && found.Count == 0 && id == 0 && !w.isSurveyed() { // it may be inside a closed shadow root
		if err = w.survey(ctx); err == nil {
			found, err = locate()
		}
	}
	if err != nil {
		return found, err
	}
	if found.Invalid != "" {
		return found, fault.New(fault.BadSelector, "Invalid selector %q: %s", s.Source, found.Invalid)
	}
	found.world = w
	for _, line := range found.Lines {
		found.elements = append(found.elements, element{line, w})
	}
	switch {
	case found.Rest > 0:
		child, err := t.worldByID(ctx, found.Lines[0].Frame)
		if err != nil {
			return found, err
		}
		s.Steps = s.Steps[len(s.Steps)-found.Rest:]
		return t.matchIn(ctx, child, s, 0, also)
	case byRole && found.Count == 0 && id == 0:
		return t.matchInChildren(ctx, found, s, also)
	}
	return found, nil
}

// matchInChildren looks in the frames below, because a role and name come from a snapshot, which shows them inline.
func (t *Tab) matchInChildren(ctx context.Context, found matches, s selector.Selector, also inquiry) (matches, error) {
	for _, child := range t.childrenOf(found.world.frame) {
		limited, cancel := context.WithTimeout(ctx, framePatience)
		if w, err := t.worldOf(limited, child); err == nil {
			more, _ := t.matchIn(limited, w, s, 0, also) // a frame that cannot answer has no match
			if found.Count == 0 {
				found.First = more.First
			}
			found.Count, found.AnyShown = found.Count+more.Count, found.AnyShown || more.AnyShown
			found.elements = append(found.elements, more.elements...)
		}
		cancel()
	}
	return found, context.Cause(ctx)
}

func staleRef(ref int, entry refEntry, found matches) *fault.Error {
	was := snapshot.Line{Role: entry.role, Name: entry.name, Ref: ref}.Label()
	reason := "the page has removed it"
	if found.Stale == "recycled" {
		reason = "its words or those around it have changed, so it may now stand for something else"
	}
	err := fault.New(fault.StaleRef, "%s not found: %s", was, reason)
	if len(found.elements) > 0 {
		err.Message += "; the nearest now:" + listed(found.elements)
		err.Next = "use one of these if it is the one you mean, or skeg snapshot -i"
	}
	return err
}

func listed(elements []element) string {
	var out strings.Builder
	for _, el := range elements {
		out.WriteString("\n    " + el.Label())
	}
	return out.String()
}

// resolve finds exactly one element, once.
func (t *Tab) resolve(ctx context.Context, s selector.Selector) (element, error) {
	el, _, err := t.resolveControl(ctx, s, "")
	return el, err
}

// resolveControl is resolve and then, if there is a kind, retarget.
func (t *Tab) resolveControl(ctx context.Context, s selector.Selector, kind string) (element, *field, error) {
	found, err := t.match(ctx, s, inquiry{Kind: kind})
	switch {
	case err != nil:
		return element{}, nil, err
	case found.Count == 0:
		return element{}, nil, &hindrance{err: fault.New(fault.NotFound, "Element not found: %s", s.Source), world: found.world}
	case found.Count > 1:
		return element{}, nil, ambiguous(s, found)
	}
	el := found.elements[0]
	el.States = slices.DeleteFunc(el.States, func(state string) bool { return state == "hidden" })
	el, f := found.First.Control.instead(el)
	return el, f, nil
}

func ambiguous(s selector.Selector, found matches) error {
	list := listed(found.elements)
	if more := found.Count - len(found.elements); more > 0 {
		list += fmt.Sprintf("\n    and %d more", more)
	}
	return fault.New(fault.Ambiguous, `Selector "%s" matched %d elements:%s`, s.Source, found.Count, list)
}

// find waits for exactly one element.
func (t *Tab) find(ctx context.Context, target Target) (el element, err error) {
	err = t.persist(ctx, target.Wait, func() error {
		el, err = t.resolve(ctx, target.Selector)
		return err
	})
	return el, err
}

// target names an element that has already been found.
func (el element) target(wait time.Duration) Target {
	el.world.number(&el.Line)
	return Target{selector.Selector{Source: "@" + snapshot.RefName(el.Ref), Ref: el.Ref}, wait}
}
