package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"skeg/internal/fault"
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
	// Drawn is set for a code editor, of whose text only the part in view can be read.
	Drawn    bool   `json:"drawn"`
	Checked  string `json:"checked"`
	Radio    bool   `json:"radio"`
	Multiple bool   `json:"multiple"`
	ReadOnly bool   `json:"readOnly"`
	Expanded bool   `json:"expanded"`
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

// fieldAfterInput waits a little for a field that still reads as before, since an editor may draw later.
// It is nil if the page has moved on.
func (el element) fieldAfterInput(ctx context.Context, before field, after *field, expect string) *field {
	for deadline := time.Now().Add(quietWatch); ; after, _ = el.field(ctx, expect) {
		left := time.Until(deadline)
		if after == nil || after.Matches || after.Value != before.Value || after.Length != before.Length || left <= 0 {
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

// retarget finds the control of a kind (text, check, select or file) that the element is, labels or wraps.
func (el element) retarget(ctx context.Context, kind string) (element, *field, error) {
	meant, err := ask[*control](ctx, el.world, "retarget", struct {
		byID
		Kind string `json:"kind"`
	}{byID{el.ID}, kind})
	el, f := meant.instead(el)
	return el, f, err
}

// Entry is what a field holds after text was put into it.
type Entry struct {
	Outcome
	// Value is nil for a password, and when the page has taken the field away.
	Value *string
	// Differs is set when the field does not hold exactly what was entered, and Remark then says how.
	Differs bool
	Remark  string
	// TruncatedAt is the field's maxlength, if that cut the text.
	TruncatedAt int
}

// Fill replaces a field's content and reads it back. byKeys types it key by key, where a newline is Enter.
func (t *Tab) Fill(ctx context.Context, target Target, text string, byKeys bool) (Entry, error) {
	var before field
	textField := need{kind: "text", edits: true, accept: func(el element, f *field) error {
		if f == nil {
			return notAField(el)
		}
		before = *f
		return el.writable(f)
	}}
	var after *field
	outcome, err := t.act(ctx, func(a *action) error {
		a.expect = text
		a.afterwards = func(ctx context.Context, f *field) { after = a.target.fieldAfterInput(ctx, before, f, text) }
		return a.prepare(ctx, target, textField, func(s spot) error {
			a.evident, a.quietTarget = true, true
			if before.Format != "" {
				return a.setPicker(ctx, text, before.Format)
			}
			var typeKeys func() error
			if byKeys {
				typeKeys = a.planKeys(ctx, text, !before.Rich)
			}
			if err := a.takeFocus(ctx, s, "all"); err != nil {
				return err
			}
			a.sent = true
			return a.replaceSelection(ctx, text, before, typeKeys)
		})
	})
	if err != nil {
		return Entry{}, err
	}
	return judgeEntry(outcome, text, before, after)
}

func notAField(el element) error {
	err := fault.New(fault.WrongElement, "%s is not a text field", el.Label())
	switch el.Role {
	case "combobox", "listbox":
		return err.WithNext("skeg select chooses an option")
	case "checkbox", "radio", "switch":
		return err.WithNext("skeg check or skeg uncheck")
	case "slider", "spinbutton":
		return err.WithNext("skeg focus it, then skeg press ArrowUp or ArrowDown")
	}
	return err
}

func (el element) writable(f *field) error {
	if f != nil && f.ReadOnly {
		return &hindrance{fault.New(fault.NotEditable, "%s is read-only", el.Label()), firmPatience / 2, el.world}
	}
	return nil
}

// takeFocus clicks an editor that gives its field the focus only then.
func (a *action) takeFocus(ctx context.Context, s spot, caret string) error {
	err := a.target.focus(ctx, caret)
	if h, ok := errors.AsType[*hindrance](err); ok && h.err.Code == fault.NotEditable && caret == "" {
		return a.press(ctx, a.target, s, Press{})
	}
	return err
}

// replaceSelection enters the text at once if typeKeys is nil.
func (a *action) replaceSelection(ctx context.Context, text string, before field, typeKeys func() error) error {
	t := a.tab
	if before.Rich {
		// An editor keeps a selection of its own, which only its own shortcut is sure to set.
		if err := t.strikeNamed(ctx, "ControlOrMeta+a"); err != nil {
			return err
		}
	}
	switch {
	case text == "" && before.Length == 0:
		return nil
	case text == "":
		return t.strikeNamed(ctx, "Backspace")
	case typeKeys != nil:
		return typeKeys()
	}
	if before.Drawn {
		pasted, err := ask[bool](ctx, a.target.world, "pasteCode", struct {
			byID
			Text string `json:"text"`
		}{byID{a.target.ID}, text})
		if pasted || err != nil {
			return err
		}
	}
	return awaitStrokes(ctx, t.compose(text))
}

func (a *action) setPicker(ctx context.Context, value, format string) error {
	a.sent = true
	taken, err := ask[bool](ctx, a.target.world, "setPicker", struct {
		byID
		Value string `json:"value"`
	}{byID{a.target.ID}, value})
	if err == nil && !taken {
		a.sent = false
		return fault.New(fault.BadArgument, "%s cannot hold %q, and was left as it was", a.target.Label(), value).WithNext("give the value as %s", format)
	}
	return err
}

func judgeEntry(outcome Outcome, text string, before field, after *field) (Entry, error) {
	entry := Entry{Outcome: outcome}
	if after == nil {
		return entry, nil
	}
	if !after.Secret {
		entry.Value = &after.Value
	}
	if entry.Differs = !after.Matches; after.Matches {
		return entry, nil
	}
	holds := snapshot.Quote(snapshot.Shorten(after.Value, 200))
	if after.Secret {
		holds = snapshot.Count(after.Length, "character")
	}
	sameLetters := !after.Secret && strings.EqualFold(lettersOf(after.Value), lettersOf(text))
	switch {
	case after.MaxLength != nil && after.Length == *after.MaxLength && len(utf16.Encode([]rune(text))) > after.Length:
		entry.TruncatedAt = after.Length
		entry.Remark = fmt.Sprintf("truncated by maxlength=%d: it holds %s", after.Length, holds)
	case after.Drawn && after.Length > 0 && strings.HasSuffix(lettersOf(text), lettersOf(after.Value)) && !sameLetters:
		entry.Value, entry.Differs, entry.Remark = nil, false, "the editor draws only the end of the text, so only that was read back"
	case sameLetters:
		entry.Remark = "the page shows it as " + holds
	case after.Length == 0 || (after.Value == before.Value && after.Length == before.Length && !strings.Contains(lettersOf(after.Value), lettersOf(text)) || text == "" && after.Value == before.Value):
		return entry, notTaken(outcome, "the page refused the text: %s holds %s", outcome.Element.Label, holds).
			WithNext("check the format that the field wants, or try skeg type, which sends real keys")
	default:
		entry.Remark = "the page changed the text: it holds " + holds
	}
	return entry, nil
}

// notTaken is the failure of an action whose input was sent. What the page did in answer often says why.
func notTaken(outcome Outcome, format string, args ...any) *fault.Error {
	outcome.Effect.QuietMs = 0
	err := fault.New(fault.NotApplied, "%s", outcome.Effect.Under(fmt.Sprintf(format, args...)))
	err.Acted = true
	return err
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// Type sends keys to the target without clearing it. Unlike Fill it takes any element, such as a canvas.
func (t *Tab) Type(ctx context.Context, target Target, text string) (Entry, error) {
	var before, after *field
	anything := need{kind: "text", edits: true, accept: func(el element, f *field) error {
		before = f
		return el.writable(f)
	}}
	outcome, err := t.act(ctx, func(a *action) error {
		return a.prepare(ctx, target, anything, func(s spot) error {
			caret := ""
			if before != nil {
				caret, a.evident, a.quietTarget = "end", true, true
				a.expect = before.Value + text
				a.afterwards = func(ctx context.Context, f *field) { after = a.target.fieldAfterInput(ctx, *before, f, a.expect) }
			}
			typeKeys := a.planKeys(ctx, text, before != nil && !before.Rich)
			if err := a.takeFocus(ctx, s, caret); err != nil {
				return err
			}
			a.sent = true
			return typeKeys()
		})
	})
	entry := Entry{Outcome: outcome}
	if err != nil || after == nil {
		return entry, err
	}
	if !after.Secret {
		entry.Value = &after.Value
	}
	unchanged := after.Value == before.Value && after.Length == before.Length
	if unchanged && text != "" && !strings.ContainsAny(text, "\n\t") && len(outcome.Effect.Changes.Lines()) == 0 {
		return entry, notTaken(outcome, "%s took none of the keys", outcome.Element.Label)
	}
	return entry, nil
}
