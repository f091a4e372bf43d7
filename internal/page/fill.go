package page

import (
	"context"

	"skeg/internal/fault"
)

// Entry is what a field holds after text was put into it.
type Entry struct {
	Outcome
	// Value is nil for a password, and when the page has taken the field away.
	Value *string
	// Differs is set when the field does not hold exactly what was entered.
	Differs bool
	// TruncatedAt is the field's maxlength, if that cut the text.
	TruncatedAt int
}

// Fill replaces a field's content and reads it back. byKeys types it key by key, where a newline is Enter.
func (t *Tab) Fill(ctx context.Context, target Target, text string, byKeys bool) (Entry, error) {
	var before field
	textField := need{kind: "value", edits: true, accept: func(el element, f *field) error {
		if f == nil {
			return notAField(el)
		}
		before = *f
		return el.writable(f)
	}}
	var after *field
	outcome, err := t.act(ctx, func(a *action) error {
		a.expect, a.evident, a.quietTarget, a.typing = text, true, true, true
		a.afterwards = func(ctx context.Context, f *field) { after = a.target.fieldAfterInput(ctx, before, f, text) }
		return a.prepare(ctx, target, textField, func(s spot) error {
			switch {
			case before.Slider != nil:
				return a.slide(ctx, s, text, *before.Slider)
			case before.Format != "":
				return a.setPicker(ctx, text, before.Format)
			}
			var typeKeys func() error
			if byKeys || before.Terminal {
				typeKeys = a.planKeys(ctx, text, !before.Rich)
			}
			if err := a.takeFocus(ctx, s, "all"); err != nil {
				return err
			}
			if a.sent = true; before.Terminal { // it would take the shortcuts for commands
				return typeKeys()
			}
			return a.replaceSelection(ctx, text, before, typeKeys)
		})
	})
	if err != nil {
		return Entry{}, err
	}
	return judgeFill(outcome, text, before, after)
}

func notAField(el element) error {
	err := fault.New(fault.WrongElement, "%s is not a text field", el.Label())
	switch el.Role {
	case "combobox", "listbox":
		return err.WithNext("skeg select chooses an option")
	case "checkbox", "radio", "switch":
		return err.WithNext("skeg check or skeg uncheck")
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
	problem, err := a.target.focus(ctx, caret)
	switch {
	case err != nil:
		return err
	case problem.Problem != "" && problem.Problem != "gone" && caret == "":
		return a.press(ctx, a.target, s, Press{})
	case problem.Problem == "refocused":
		a.sent = true // the page has reacted
	}
	return problem.explain(a.target, a.target.world)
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
	if before.Rich {
		pasted, err := ask[bool](ctx, a.target.world, "pasteText", struct {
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
				caret, a.evident, a.quietTarget, a.typing = "end", !before.Sink && !before.Terminal, true, true
				a.target.readWhole(ctx, before, "")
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
	if err != nil {
		return Entry{}, err
	}
	return judgeTyping(outcome, text, before, after)
}
