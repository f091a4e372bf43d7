package surfagent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// entry is an element, a form, a field, an overlay or a frame. recon.js has their shapes, and Go passes on what it need not touch.
type entry struct {
	Selector string `json:"selector,omitzero"`
	// Positional is set when the selector counts siblings, and so holds only while the page keeps its layout.
	Positional bool   `json:"positional,omitzero"`
	Ref        string `json:"ref,omitzero"`
	// Line is what the script sends in place of a ref.
	Line   *snapshot.Line `json:"line,omitzero"`
	X      *int           `json:"x,omitzero"`
	Y      *int           `json:"y,omitzero"`
	Fields []*entry       `json:"fields,omitzero"`
	Frame  string         `json:"frame,omitzero"`
	Rest   jsonv2.Value   `json:",inline"`
	script *page.Script
	// rank is lower for the more useful.
	rank int
}

// pageMap is the reply to /recon. Its rest is the outline, which a slim map lacks.
type pageMap struct {
	Title    string   `json:"title"`
	Elements []*entry `json:"elements"`
	Total    int      `json:"totalElements"`
	Forms    []*entry `json:"forms"`
	Overlays []*entry `json:"overlays"`
	// Truncated names the lists that were cut.
	Truncated []string     `json:"truncated,omitzero"`
	Captchas  []fields     `json:"captchas"`
	TabID     string       `json:"tabId"`
	Time      string       `json:"timestamp"`
	Mode      string       `json:"mode,omitzero"`
	Ms        int64        `json:"_reconMs"`
	Rest      jsonv2.Value `json:",inline"`
}

// named lists the entries that have a selector.
func (m *pageMap) named() []*entry {
	entries := slices.Concat(m.Elements, m.Overlays)
	for _, form := range m.Forms {
		entries = append(entries, form.Fields...)
	}
	return entries
}

// frameMap is what the script sends.
type frameMap struct {
	page.Suspicion
	Map    pageMap `json:"map"`
	Number int     `json:"number"`
	Placed []struct {
		ID   int `json:"id"`
		X    int `json:"x"`
		Y    int `json:"y"`
		Rank int `json:"rank"`
		// News is nil if it is what the last map said.
		News *entry `json:"news"`
	} `json:"placed"`
	Frames   []entry    `json:"frames"`
	Embedded []embedded `json:"embedded"`
}

// heldMap is a frame's last map: its number, and its elements by identity.
type heldMap struct {
	number   int
	elements map[int]*entry
}

// mapOne is the map of one document.
func mapOne(ctx context.Context, s *page.Script, limit int, slim bool) (frameMap, error) {
	held, _ := s.Kept.(heldMap)
	got, err := page.Walk[frameMap](ctx, s, "recon", fields{"limit": limit, "slim": slim, "held": held.number})
	if err != nil {
		return got, err
	}
	now := heldMap{got.Number, make(map[int]*entry, len(got.Placed))}
	for _, placed := range got.Placed {
		now.elements[placed.ID] = cmp.Or(placed.News, held.elements[placed.ID])
		el := *now.elements[placed.ID]
		el.X, el.Y, el.rank = &placed.X, &placed.Y, placed.Rank
		got.Map.Elements = append(got.Map.Elements, &el)
	}
	for _, e := range got.Map.named() {
		e.script = s
	}
	s.Kept = now
	return got, nil
}

// mapFrame adds the frames of its own origin.
func mapFrame(ctx context.Context, s *page.Script, limit int, slim bool, depth int) (frameMap, error) {
	got, err := mapOne(ctx, s, limit, slim)
	if err != nil || depth >= page.MaxFrameDepth {
		return got, err
	}
	limited, cancel := context.WithTimeout(ctx, page.FramePatience)
	defer cancel()
	children := make([]frameMap, len(got.Frames))
	var group sync.WaitGroup
	for i, f := range got.Frames {
		group.Go(func() {
			defer fault.Recover(nil)
			if inner, err := s.Frame(limited, f.Frame); err == nil {
				children[i], _ = mapFrame(limited, inner, limit, slim, depth+1) // a frame that does not answer adds nothing
			}
		})
	}
	group.Wait()
	for i, f := range got.Frames {
		m, child := &got.Map, children[i].Map
		for _, e := range child.named() {
			e.Selector, e.Positional = f.Selector+" >> "+e.Selector, e.Positional || f.Positional
		}
		for _, el := range child.Elements {
			el.X, el.Y = new(*el.X+*f.X), new(*el.Y+*f.Y)
		}
		m.Elements, m.Forms, m.Overlays = append(m.Elements, child.Elements...), append(m.Forms, child.Forms...), append(m.Overlays, child.Overlays...)
		m.Total += child.Total
	}
	return got, context.Cause(ctx)
}
