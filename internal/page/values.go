package page

import (
	"context"

	"skeg/internal/fault"
	"skeg/internal/selector"
)

// value reads one of the things that values.js has a reader for. has is false if the element has no such thing.
func value[V any](ctx context.Context, el element, what, name string) (v V, has bool, err error) {
	answer, err := ask[struct {
		Gone  bool `json:"gone"`
		Value *V   `json:"value"`
	}](ctx, el.world, "readValue", struct {
		byID
		What string `json:"what"`
		Name string `json:"name"`
	}{byID{el.ID}, what, name})
	if err == nil && answer.Gone {
		err = obstacle{Problem: "gone"}.explain(el, el.world)
	}
	if err != nil || answer.Value == nil {
		return v, false, err
	}
	return *answer.Value, true, nil
}

// valueOf waits for the target and reads it. lacks, if not empty, words the error for an element without that value.
func valueOf[V any](ctx context.Context, t *Tab, target Target, what, name, lacks string) (v V, has bool, err error) {
	err = t.persist(ctx, target.Wait, func() error {
		el, err := t.resolve(ctx, target.Selector)
		if err == nil {
			v, has, err = value[V](ctx, el, what, name)
		}
		if err == nil && !has && lacks != "" {
			err = fault.New(fault.WrongElement, "%s %s", el.Label(), lacks)
		}
		return err
	})
	return v, has, err
}

// Text is the target's visible text.
func (t *Tab) Text(ctx context.Context, target Target) (string, error) {
	text, _, err := valueOf[string](ctx, t, target, "text", "", "")
	return text, err
}

// HTML is the target's inner markup.
func (t *Tab) HTML(ctx context.Context, target Target) (string, error) {
	html, _, err := valueOf[string](ctx, t, target, "html", "", "")
	return html, err
}

// Value is what a field holds. A password is masked.
func (t *Tab) Value(ctx context.Context, target Target) (string, error) {
	var text string
	err := t.persist(ctx, target.Wait, func() error {
		el, f, err := t.resolveControl(ctx, target.Selector, "text")
		if el.readWhole(ctx, f, ""); err != nil {
			return err
		}
		var has bool
		if f != nil && f.Painted {
			return fault.New(fault.WrongElement, "%s draws its text on a canvas, where it cannot be read", el.Label()).WithNext("skeg screenshot shows it")
		} else if f != nil && f.Cut {
			return fault.New(fault.WrongElement, "%s draws only the lines in view, and does not give the rest", el.Label()).
				WithNext("skeg focus it, skeg press ControlOrMeta+a, and skeg clipboard copy")
		} else if f != nil && f.Whole {
			text = f.Value
		} else if text, has, err = value[string](ctx, el, "value", ""); err == nil && !has {
			err = fault.New(fault.WrongElement, "%s is not a field, so it has no value; skeg get text gives its text", el.Label())
		}
		return err
	})
	return text, err
}

// Attribute is nil if the target does not have it.
func (t *Tab) Attribute(ctx context.Context, target Target, name string) (*string, error) {
	text, has, err := valueOf[string](ctx, t, target, "attribute", name, "")
	if !has {
		return nil, err
	}
	return &text, err
}

// Styles are the target's computed styles.
func (t *Tab) Styles(ctx context.Context, target Target) (map[string]string, error) {
	styles, _, err := valueOf[map[string]string](ctx, t, target, "styles", "", "")
	return styles, err
}

// IsEnabled reports whether the target can be used.
func (t *Tab) IsEnabled(ctx context.Context, target Target) (bool, error) {
	enabled, _, err := valueOf[bool](ctx, t, target, "enabled", "", "")
	return enabled, err
}

// IsChecked reports whether a checkbox, radio button or switch is on.
func (t *Tab) IsChecked(ctx context.Context, target Target) (bool, error) {
	checked, _, err := valueOf[bool](ctx, t, target, "checked", "", "is not a checkbox, radio button or switch")
	return checked, err
}

// matchNow does not wait, and takes a stale ref for no match.
func (t *Tab) matchNow(ctx context.Context, s selector.Selector) (found matches, err error) {
	err = t.persist(ctx, 0, func() error {
		found, err = t.match(ctx, s, inquiry{})
		return err
	})
	if fault.Is(err, fault.StaleRef) {
		return matches{}, nil
	}
	return found, err
}

// Count is how many elements match now.
func (t *Tab) Count(ctx context.Context, s selector.Selector) (int, error) {
	found, err := t.matchNow(ctx, s)
	return found.Count, err
}

// IsVisible does not wait, and is false when nothing matches.
func (t *Tab) IsVisible(ctx context.Context, s selector.Selector) (bool, error) {
	found, err := t.matchNow(ctx, s)
	if err == nil && found.Count > 1 {
		err = ambiguous(s, found)
	}
	return found.AnyShown, err
}

// Box is a rectangle in the tab's viewport, in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// box is in the element's own frame, and nil if it is not shown.
func (el element) box(ctx context.Context) (*Box, error) {
	box, has, err := value[Box](ctx, el, "box", "")
	if !has {
		return nil, err
	}
	return &box, nil
}

func (t *Tab) boxOnPage(ctx context.Context, el element, box Box) (*Box, error) {
	if el.world.frame == t.main {
		return &box, nil
	}
	first, err := t.carryUp(ctx, el, Point{box.X, box.Y}, false)
	if err != nil {
		return nil, err
	}
	second, err := t.carryUp(ctx, el, Point{box.X + box.Width, box.Y + box.Height}, false)
	a, b := first.onPage, second.onPage
	return &Box{min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X) - min(a.X, b.X), max(a.Y, b.Y) - min(a.Y, b.Y)}, err
}

// Box is where the target is, or nil if it is not shown.
func (t *Tab) Box(ctx context.Context, target Target) (*Box, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return nil, err
	}
	box, err := el.box(ctx)
	if box == nil {
		return nil, err
	}
	return t.boxOnPage(ctx, el, *box)
}

// Description is what an element is and what using it would do.
type Description struct {
	Element
	Tag  string `json:"tag"`
	Type string `json:"type,omitempty"`
	Href string `json:"href,omitempty"`
	// Origin is that of the element's frame.
	Origin string `json:"origin"`
	Secret bool   `json:"secret,omitempty"`
	// FormMethod and FormSubmit describe the form that it is in: its method and its submit button's name.
	FormMethod string `json:"formMethod,omitempty"`
	FormSubmit string `json:"formSubmit,omitempty"`
	// Amounts are the sums of money in its name, or else in its row, its dialog or the page.
	Amounts []string `json:"amounts,omitempty"`
}

// Describe tells of the target, or with none of the focused element.
func (t *Tab) Describe(ctx context.Context, target *Target) (Description, error) {
	var el element
	w, err := t.scopeWorld(ctx)
	if err == nil {
		err = w.survey(ctx) // rows come from the model
	}
	switch {
	case err != nil:
	case target != nil:
		el, err = t.find(ctx, *target)
	default:
		if el, err = t.focused(ctx); err == nil && el.world == nil {
			err = fault.New(fault.NotFound, "a focused element was not found: the page itself has the focus")
		}
	}
	if err != nil {
		return Description{}, err
	}
	description, _, err := value[Description](ctx, el, "facts", "")
	el.Role, el.Name = description.Role, description.Name
	if description.Element = el.public(); err == nil {
		description.Amounts, err = t.amounts(ctx, el)
	}
	return description, err
}

// Field says where one value of a record is. Without an attribute, a link gives its address,
// an image its source, a control its value, and anything else its text.
type Field struct {
	Steps     []selector.Step `json:"steps"`
	Attribute string          `json:"attribute,omitempty"`
}

// Extract reads the fields from each match of rows, or from the whole page if rows is nil. A missing value is nil.
func (t *Tab) Extract(ctx context.Context, rows []selector.Step, fields []Field) (values [][]*string, err error) {
	err = t.persist(ctx, 0, func() error {
		w, err := t.scopeWorld(ctx)
		if err != nil {
			return err
		}
		found, err := ask[struct {
			Values  [][]*string `json:"values"`
			Invalid string      `json:"invalid"`
		}](ctx, w, "extract", struct {
			Rows   []selector.Step `json:"rows,omitempty"`
			Fields []Field         `json:"fields"`
		}{rows, fields})
		if values = found.Values; found.Invalid != "" {
			return fault.New(fault.BadSelector, "Invalid selector: %s", found.Invalid)
		}
		return err
	})
	return values, err
}
