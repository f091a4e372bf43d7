package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"skeg/internal/fault"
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
	// Line is what the engine sends in place of a ref.
	Line  *snapshot.Line `json:"line,omitempty"`
	world *world
}

// MappedElement is something that can be used, and where it is in the viewport.
type MappedElement struct {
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

// placedElement is an element as the engine sends it. News is nil if it is what the last map said.
type placedElement struct {
	ID   int            `json:"id"`
	X    int            `json:"x"`
	Y    int            `json:"y"`
	Rank int            `json:"rank"`
	News *MappedElement `json:"news"`
}

// heldMap is a frame's last map: its number, and its elements by identity.
type heldMap struct {
	number   int
	elements map[int]*MappedElement
}

// MappedForm is a form with its visible fields.
type MappedForm struct {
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

// MappedOverlay is a dialog, a consent banner or another layer over the page.
type MappedOverlay struct {
	Type string `json:"type"`
	Text string `json:"text"`
	Handle
}

// Outline is the part of a map that is only read. Go passes its pieces on as the engine wrote them.
type Outline struct {
	Meta           json.RawMessage   `json:"meta"`
	Headings       json.RawMessage   `json:"headings"`
	Navigation     []json.RawMessage `json:"navigation"`
	Landmarks      json.RawMessage   `json:"landmarks"`
	ContentSummary string            `json:"contentSummary"`
}

// Map is a page as flat lists, with the frames of its own origin.
type Map struct {
	URL      string          `json:"url"`
	Title    string          `json:"title"`
	Elements []MappedElement `json:"elements"`
	Total    int             `json:"totalElements"`
	Forms    []MappedForm    `json:"forms"`
	Overlays []MappedOverlay `json:"overlays"`
	// Outline is nil in a slim map.
	*Outline
	// Truncated names the lists that were cut.
	Truncated []string `json:"truncated,omitempty"`
	// Embedded are the frames' elements, as EmbeddedFrames gives them.
	Embedded []Embedded `json:"-"`
}

type frameMap struct {
	pageFacts
	suspicion
	Number   int             `json:"number"`
	Placed   []placedElement `json:"placed"`
	Elements []MappedElement `json:"-"`
	Total    int             `json:"total"`
	Forms    []MappedForm    `json:"forms"`
	Overlays []MappedOverlay `json:"overlays"`
	Outline  *Outline        `json:"outline"`
	Embedded []Embedded      `json:"embedded"`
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

func (w *world) recon(ctx context.Context, options mapOptions) (frameMap, error) {
	held := read(w.tab, func() heldMap { return w.mapped })
	options.Held = held.number
	m, err := ask[frameMap](ctx, w, "recon", options)
	if err != nil {
		return m, err
	}
	now := heldMap{m.Number, make(map[int]*MappedElement, len(m.Placed))}
	m.Elements = make([]MappedElement, len(m.Placed))
	for i, placed := range m.Placed {
		now.elements[placed.ID] = cmp.Or(placed.News, held.elements[placed.ID])
		el := *now.elements[placed.ID]
		el.X, el.Y, el.rank = placed.X, placed.Y, placed.Rank
		m.Elements[i] = el
	}
	w.tab.update(func() { w.mapped = now })
	return m, nil
}

// Map lists the elements from the top of the page down, or if slim only the most useful.
func (t *Tab) Map(ctx context.Context, slim bool) (Map, error) {
	options := mapOptions{Limit: mappedElements, Slim: slim}
	if slim {
		options.Limit = slimElements
	}
	m, err := inScope(ctx, t, func(w *world) (frameMap, error) { return t.mapFrame(ctx, w, options, 0) })
	if err != nil {
		return Map{}, err
	}
	slices.SortStableFunc(m.Elements, func(a, b MappedElement) int { return cmp.Or(a.rank-b.rank, a.Y-b.Y) })
	m.Elements = m.Elements[:min(len(m.Elements), options.Limit)]
	for _, h := range m.handles() {
		if h.Line != nil {
			h.Ref, h.Line = element{*h.Line, h.world}.public().Ref, nil
		}
	}
	result := Map{m.URL, m.Title, m.Elements, m.Total, m.Forms, m.Overlays, m.Outline, nil, m.Embedded}
	if m.Total > len(m.Elements) {
		result.Truncated = append(result.Truncated, "elements")
	}
	if m.Outline != nil && len(m.Outline.Navigation) > mappedLinks {
		result.Navigation, result.Truncated = m.Outline.Navigation[:mappedLinks], append(result.Truncated, "navigation")
	}
	return result, nil
}

// inScope looks at the scope's frame, and again if its document is replaced meanwhile.
func inScope[R any](ctx context.Context, t *Tab, look func(*world) (R, error)) (result R, err error) {
	err = t.persist(ctx, 0, func() error {
		w, err := t.scopeWorld(ctx)
		if err == nil {
			result, err = look(w)
		}
		return err
	})
	return result, err
}

func (t *Tab) mapFrame(ctx context.Context, w *world, options mapOptions, depth int) (frameMap, error) {
	m, err := walk(ctx, w, func(bool) (frameMap, error) { return w.recon(ctx, options) })
	for _, h := range m.handles() {
		h.world = w
	}
	if err != nil || depth >= MaxFrameDepth {
		return m, err
	}
	limited, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	children := make([]frameMap, len(m.Frames))
	var group sync.WaitGroup
	for i, f := range m.Frames {
		group.Go(func() {
			defer fault.Recover(nil)
			if inner, err := t.worldByID(limited, f.Frame); err == nil {
				children[i], _ = t.mapFrame(limited, inner, options, depth+1) // a frame that does not answer adds nothing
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

// Embedded is a frame's element in the scope's frame.
type Embedded struct {
	Src     string  `json:"src"`
	ID      *string `json:"id"`
	Visible bool    `json:"visible"`
	Frame   string  `json:"frame"`
}

// EmbeddedFrames lists the frames' elements, drawn or not.
func (t *Tab) EmbeddedFrames(ctx context.Context) ([]Embedded, error) {
	return inScope(ctx, t, func(w *world) ([]Embedded, error) {
		if _, err := w.learnFrames(ctx); err != nil {
			return nil, err
		}
		return ask[[]Embedded](ctx, w, "embeddedFrames", nil)
	})
}
