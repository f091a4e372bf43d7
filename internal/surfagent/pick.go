package surfagent

import (
	"cmp"
	"context"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// wanted is the first match of a selector or, failing that, the control whose caption fits best.
type wanted struct {
	Selector string `json:"selector,omitempty" jsonschema:"a ref, or a selector whose first match counts"`
	Text     string `json:"text,omitempty" jsonschema:"a control's caption or a part of it, used if no selector matches"`
	// sameTab keeps the click that is about to follow from opening a link in a new tab.
	sameTab bool
}

// picked is the element that was wanted.
type picked struct {
	Ref  string `json:"-"`
	Tag  string `json:"tag"`
	Text string `json:"text"`
	// Role is the attribute.
	Role string `json:"role"`
	// Takes is text, select or check for a field.
	Takes string `json:"takes"`
	// Link is the address that sameTab keeps in this tab.
	Link string `json:"link"`
}

func target(ref string) command.Targeted { return command.Targeted{Target: "@" + ref} }

func (j *job) targetOf(ref string) page.Target {
	parsed, _ := selector.Parse("@" + ref) // skeg made the ref
	return page.Target{Selector: parsed, Wait: j.call.Wait}
}

// pick settles on one element, whose ref the later steps take.
func (j *job) pick(w wanted) (picked, error) {
	return own(j, peeking, func(ctx context.Context) (picked, error) {
		return page.InScope(ctx, j.Tab, j.call.Wait, func(s *page.Script) (picked, error) {
			node, err := j.match(ctx, s, w)
			var found *picked
			if node != nil {
				found, err = page.Ask[*picked](ctx, node.Script(), "brief", fields{"id": node.ID, "sameTab": w.sameTab})
			}
			if err != nil || found == nil {
				return picked{}, cmp.Or[error](err, fault.New(fault.NotFound, "Element not found: %s", cmp.Or(w.Selector, w.Text)))
			}
			found.Ref = node.RefName()
			return *found, nil
		})
	})
}

func (j *job) match(ctx context.Context, s *page.Script, w wanted) (node *page.Node, err error) {
	if w.Selector != "" {
		var parsed selector.Selector
		if parsed, err = selector.Parse(w.Selector); err == nil {
			node, err = j.Tab.First(ctx, parsed)
		}
	}
	if node != nil || err != nil || w.Text == "" {
		return node, err
	}
	return byCaption(ctx, s, w.Text)
}

// byCaption looks in the frames below if this one has no such control, but not in another site's, such as an advert.
func byCaption(ctx context.Context, s *page.Script, caption string) (*page.Node, error) {
	got, err := page.Walk[struct {
		page.Suspicion
		Line *snapshot.Line `json:"line"`
	}](ctx, s, "byCaption", fields{"text": caption})
	if err != nil {
		return nil, err
	} else if got.Line != nil {
		return new(s.Node(*got.Line)), nil
	}
	limited, cancel := context.WithTimeout(ctx, page.FramePatience)
	defer cancel()
	for _, id := range s.FramesOfItsHost() {
		if inner, err := s.Frame(limited, id); err == nil {
			if node, _ := byCaption(limited, inner, caption); node != nil { // a frame that does not answer has no match
				return node, nil
			}
		}
	}
	return nil, nil //nolint:nilnil // no match is no failure yet
}
