package page

import (
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf16"

	"skeg/internal/inpage"
	"skeg/internal/snapshot"
)

// field is what the script reads from a form control. It never holds a password.
type field struct {
	Value      string `json:"value"`
	Length     int    `json:"length"`
	Secret     bool   `json:"secret"`
	Matches    bool   `json:"matches"`
	MaxLength  *int   `json:"maxLength"`
	Format     string `json:"format"`
	SingleLine bool   `json:"singleLine"`
	Rich       bool   `json:"rich"`
	// Cut is set for a code editor that may draw only a part of its text.
	Cut bool `json:"cut"`
	// Whole is set once such an editor has given all of it.
	Whole bool `json:"-"`
	// Painted is set for one whose text is only pixels.
	Painted bool `json:"painted"`
	// A Terminal keeps no text, and a Sink is a hidden field that may only pass keys on.
	Terminal bool    `json:"terminal"`
	Sink     bool    `json:"sink"`
	Slider   *slider `json:"slider"`
	// Formats are the kinds of formatting in a rich editor.
	Formats  []string `json:"formats"`
	Focused  bool     `json:"focused"`
	Checked  string   `json:"checked"`
	Radio    bool     `json:"radio"`
	Multiple bool     `json:"multiple"`
	ReadOnly bool     `json:"readOnly"`
}

// reading names a control, and the value to compare its own with.
type reading struct {
	byID
	Expect string `json:"expect"`
}

// field reads the control. It is nil if the element has gone.
func (el element) field(ctx context.Context, expect string) (*field, error) {
	return ask[*field](ctx, el.world, "readField", reading{byID{el.ID}, expect})
}

// wholeText is all that a code editor holds. It is nil if the editor gives only what it draws.
func (el element) wholeText(ctx context.Context) (*string, error) {
	text, err := ask[*string](ctx, el.world, "copyCode", byID{el.ID})
	if text != nil || err != nil {
		return text, err
	}
	held, err := el.CallInPage(ctx, inpage.EditorText, nil)
	if err == nil {
		_ = json.Unmarshal(held, &text) // anything but a string is not its text
	}
	return text, err
}

// readWhole puts all of an editor's text in the place of what it draws, if it can.
func (el element) readWhole(ctx context.Context, f *field, expect string) {
	if f == nil || !f.Cut {
		return
	}
	if text, _ := el.wholeText(ctx); text != nil { // otherwise it stays marked as cut
		f.Value, f.Length, f.Cut, f.Whole = *text, len(utf16.Encode([]rune(*text))), false, true
		f.Matches = strings.ReplaceAll(*text, "\r\n", "\n") == strings.ReplaceAll(expect, "\r\n", "\n")
	}
}

func (f field) same(other field) bool { return f.Value == other.Value && f.Length == other.Length }

// fieldAfterInput waits a little for a field that still reads as before, since an editor may draw later.
// It is nil if the page has moved on.
func (el element) fieldAfterInput(ctx context.Context, before field, after *field, expect string) *field {
	for deadline := time.Now().Add(quietWatch); ; after, _ = el.field(ctx, expect) {
		left := time.Until(deadline)
		if after == nil || after.Matches || !after.same(before) || left <= 0 {
			el.readWhole(ctx, after, expect)
			return after
		}
		if el.world.do(ctx, "pause", millis{min(left, recheckEvery).Milliseconds()}) != nil {
			return after
		}
	}
}

// control is the form control that an element stands for.
type control struct {
	Line  snapshot.Line `json:"line"`
	Field *field        `json:"field"`
}

// instead gives the control or, if there is none, the element and a nil field.
func (c *control) instead(el element) (element, *field) {
	if c == nil {
		return el, nil
	}
	return element{c.Line, el.world}, c.Field
}

// retarget finds the control of a kind (text, value, check, select or file) that the element is, labels or wraps.
func (el element) retarget(ctx context.Context, kind string) (element, *field, error) {
	meant, err := ask[*control](ctx, el.world, "retarget", struct {
		byID
		Kind string `json:"kind"`
	}{byID{el.ID}, kind})
	el, f := meant.instead(el)
	return el, f, err
}
