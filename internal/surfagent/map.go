package surfagent

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// The most elements and navigation links that a map lists.
const (
	mappedElements = 150
	slimElements   = 20
	mappedLinks    = 50
)

// Handle names an element in two ways: by a selector that matches it alone, and by a ref.
type Handle struct {
	Selector string `json:"selector"`
	// Positional is set when the selector counts siblings, and so holds only while the page keeps its layout.
	Positional bool   `json:"positional,omitempty"`
	Ref        string `json:"ref,omitempty"`
	// Line is what the script sends in place of a ref.
	Line   *snapshot.Line `json:"line,omitempty"`
	script *page.Script
}

// mappedElement is something that can be used, and where it is in the viewport.
type mappedElement struct {
	Tag  string            `json:"tag"`
	Text string            `json:"text"`
	Type *string           `json:"type"`
	Href *string           `json:"href"`
	ID   *string           `json:"id"`
	Role *string           `json:"role"`
	X    int               `json:"x"`
	Y    int               `json:"y"`
	Data map[string]string `json:"data,omitempty"`
	Handle
	// rank is lower for the more useful.
	rank int
}

// placedElement is an element as the script sends it. News is nil if it is what the last map said.
type placedElement struct {
	ID   int            `json:"id"`
	X    int            `json:"x"`
	Y    int            `json:"y"`
	Rank int            `json:"rank"`
	News *mappedElement `json:"news"`
}

// heldMap is a frame's last map: its number, and its elements by identity.
type heldMap struct {
	number   int
	elements map[int]*mappedElement
}

// mappedForm is a form with its visible fields.
type mappedForm struct {
	Action *string `json:"action"`
	Method string  `json:"method"`
	ID     *string `json:"id"`
	Fields []struct {
		Tag          string    `json:"tag"`
		Type         string    `json:"type"`
		Name         *string   `json:"name"`
		ID           *string   `json:"id"`
		Label        *string   `json:"label"`
		Placeholder  *string   `json:"placeholder"`
		Required     bool      `json:"required"`
		Options      *[]string `json:"options"`
		TotalOptions int       `json:"totalOptions,omitempty"`
		Pattern      string    `json:"pattern,omitempty"`
		Min          string    `json:"min,omitempty"`
		Max          string    `json:"max,omitempty"`
		MinLength    float64   `json:"minLength,omitempty"`
		MaxLength    float64   `json:"maxLength,omitempty"`
		Handle
	} `json:"fields"`
}

// mappedOverlay is a dialog, a consent banner or another layer over the page.
type mappedOverlay struct {
	Type string `json:"type"`
	Text string `json:"text"`
	Handle
}

// Outline is the part of a map that is only read. Go passes its pieces on as the script wrote them.
type Outline struct {
	Meta           json.RawMessage   `json:"meta"`
	Headings       json.RawMessage   `json:"headings"`
	Navigation     []json.RawMessage `json:"navigation"`
	Landmarks      json.RawMessage   `json:"landmarks"`
	ContentSummary string            `json:"contentSummary"`
}

type frameMap struct {
	page.Suspicion
	URL      string          `json:"url"`
	Title    string          `json:"title"`
	Number   int             `json:"number"`
	Placed   []placedElement `json:"placed"`
	Elements []mappedElement `json:"-"`
	Total    int             `json:"total"`
	Forms    []mappedForm    `json:"forms"`
	Overlays []mappedOverlay `json:"overlays"`
	Outline  *Outline        `json:"outline"`
	Embedded []embedded      `json:"embedded"`
	Frames   []struct {
		Handle
		Frame string `json:"frame"`
		X     int    `json:"x"`
		Y     int    `json:"y"`
	} `json:"frames"`
}

func (m *frameMap) handles() []*Handle {
	var handles []*Handle
	for i := range m.Elements {
		handles = append(handles, &m.Elements[i].Handle)
	}
	for _, form := range m.Forms {
		for i := range form.Fields {
			handles = append(handles, &form.Fields[i].Handle)
		}
	}
	for i := range m.Overlays {
		handles = append(handles, &m.Overlays[i].Handle)
	}
	return handles
}

type mapOptions struct {
	Limit int  `json:"limit"`
	Slim  bool `json:"slim"`
	Held  int  `json:"held"`
}

// mapOne is the map of one document.
func mapOne(ctx context.Context, s *page.Script, options mapOptions) (frameMap, error) {
	held, _ := s.Kept.(heldMap)
	options.Held = held.number
	m, err := page.Walk[frameMap](ctx, s, "recon", options)
	if err != nil {
		return m, err
	}
	now := heldMap{m.Number, make(map[int]*mappedElement, len(m.Placed))}
	m.Elements = make([]mappedElement, len(m.Placed))
	for i, placed := range m.Placed {
		now.elements[placed.ID] = cmp.Or(placed.News, held.elements[placed.ID])
		el := *now.elements[placed.ID]
		el.X, el.Y, el.rank = placed.X, placed.Y, placed.Rank
		m.Elements[i] = el
	}
	s.Kept = now
	return m, nil
}

// mapFrame adds the frames of its own origin.
func mapFrame(ctx context.Context, s *page.Script, options mapOptions, depth int) (frameMap, error) {
	m, err := mapOne(ctx, s, options)
	for _, h := range m.handles() {
		h.script = s
	}
	if err != nil || depth >= page.MaxFrameDepth {
		return m, err
	}
	limited, cancel := context.WithTimeout(ctx, page.FramePatience)
	defer cancel()
	children := make([]frameMap, len(m.Frames))
	var group sync.WaitGroup
	for i, f := range m.Frames {
		group.Go(func() {
			defer fault.Recover(nil)
			if inner, err := s.Frame(limited, f.Frame); err == nil {
				children[i], _ = mapFrame(limited, inner, options, depth+1) // a frame that does not answer adds nothing
			}
		})
	}
	group.Wait()
	for i, f := range m.Frames {
		child := &children[i]
		for _, h := range child.handles() {
			h.Selector, h.Positional = f.Selector+" >> "+h.Selector, h.Positional || f.Positional
		}
		for _, el := range child.Elements {
			el.X, el.Y = el.X+f.X, el.Y+f.Y
			m.Elements = append(m.Elements, el)
		}
		m.Total, m.Forms, m.Overlays = m.Total+child.Total, append(m.Forms, child.Forms...), append(m.Overlays, child.Overlays...)
	}
	return m, context.Cause(ctx)
}
