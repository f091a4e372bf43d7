package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/chromedp/cdproto/input"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/keys"
	"skeg/internal/snapshot"
)

type keyEvent struct {
	Type      string   `json:"type"`
	Key       string   `json:"key"`
	Code      string   `json:"code,omitempty"`
	Text      string   `json:"text,omitempty"`
	KeyCode   int      `json:"windowsVirtualKeyCode"`
	Location  int      `json:"location"`
	IsKeypad  bool     `json:"isKeypad"`
	Modifiers int      `json:"modifiers"`
	Commands  []string `json:"commands,omitempty"`
}

var dispatchKey = cdp.Method[keyEvent, cdp.None](input.CommandDispatchKeyEvent)

// keyEvent also keeps track of the modifiers that are held.
func (t *Tab) keyEvent(key keys.Key, down bool, extra int) keyEvent {
	const keypad = 3
	key = key.On(t.host.Mac)
	event := keyEvent{Type: "keyUp", Key: key.Key, Code: key.Code, KeyCode: key.KeyCode, Location: key.Location, IsKeypad: key.Location == keypad}
	if t.modifiers &^= key.Bit(); down {
		t.modifiers |= key.Bit()
		event.Type = "rawKeyDown"
	}
	event.Modifiers = t.modifiers | extra
	if down && key.Text != "" && event.Modifiers&^keys.Shift == 0 {
		event.Type, event.Text = "keyDown", key.Text
	}
	if down && t.host.Mac {
		event.Commands = keys.MacCommands(key.Code, event.Modifiers)
	}
	return event
}

// stroke is the last event of a key or a chord, which Chrome answers once the page has had them all.
type stroke = cdp.Pending[cdp.None]

func awaitStrokes(ctx context.Context, strokes ...stroke) (err error) {
	for _, s := range strokes {
		_, failure := s.Wait(ctx)
		err = cmp.Or(err, failure)
	}
	return asReplaced(err)
}

// strike sends a whole chord at once, so that no key stays down if the command is cancelled.
func (t *Tab) strike(chord keys.Chord, extra int) stroke {
	for _, key := range append(slices.Clip(chord.Modifiers), chord.Key) {
		cdp.Post(t.session, dispatchKey, t.keyEvent(key, true, extra))
	}
	last := t.keyEvent(chord.Key, false, extra)
	for _, key := range slices.Backward(chord.Modifiers) {
		cdp.Post(t.session, dispatchKey, last)
		last = t.keyEvent(key, false, extra)
	}
	return cdp.Send(t.session, dispatchKey, last)
}

func (t *Tab) strikeNamed(ctx context.Context, name string) error {
	chord, err := keys.Parse(name)
	if err != nil {
		return err
	}
	return awaitStrokes(ctx, t.strike(chord, 0))
}

func (t *Tab) strikeRune(r rune) stroke {
	switch key, shift, known := keys.ForRune(r); {
	case known && shift:
		return t.strike(keys.Chord{Key: key}, keys.Shift)
	case known:
		return t.strike(keys.Chord{Key: key}, 0)
	case utf16.RuneLen(r) == 1:
		return t.strike(keys.Chord{Key: keys.Key{Key: string(r), Text: string(r)}}, 0)
	}
	return t.compose(string(r))
}

// compose inserts text as an input method does, between key events, for pages that act on keyup alone.
func (t *Tab) compose(text string) stroke {
	const processKey = 229
	key := keys.Key{Key: "Unidentified", KeyCode: processKey}
	cdp.Post(t.session, dispatchKey, t.keyEvent(key, true, 0))
	cdp.Post(t.session, input.InsertText, input.InsertTextParams{Text: text})
	return cdp.Send(t.session, dispatchKey, t.keyEvent(key, false, 0))
}

// planKeys returns a function that types the text. Chrome is asked who listens while the field is given the focus.
func (a *action) planKeys(ctx context.Context, text string, plainField bool) func() error {
	// Enter, Tab and text that is no key take other paths through Chrome, and could overtake the keys before them.
	onlyLetters := !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || utf16.RuneLen(r) != 1 })
	if !plainField || len(text) <= 2 || !onlyLetters {
		return func() error { return a.typeKeys(ctx, text) }
	}
	ignored := a.worlds[0].askIfTypingIsIgnored(ctx)
	return func() error {
		a.unheard = ignored()
		return a.typeKeys(ctx, text)
	}
}

type firstKey struct {
	First bool `json:"first"`
}

// typeKeys lets a mask or a row of code boxes react to each key before the next.
// Keys that nothing listens to go in batches, small enough for the command to be cancelled between them.
func (a *action) typeKeys(ctx context.Context, text string) error {
	w, batch := a.worlds[0], 1
	if a.unheard {
		batch = 32
	}
	staying, cancel := a.whileStaying(ctx)
	defer cancel()
	for i, runes := range slices.Collect(slices.Chunk([]rune(strings.ReplaceAll(text, "\r\n", "\n")), batch)) {
		if i > 0 {
			_ = w.do(staying, "afterKey", firstKey{i == 1}) // a page that a key has sent away cannot react
		}
		var strokes []stroke
		for _, r := range runes {
			strokes = append(strokes, a.tab.strikeRune(r))
		}
		if err := awaitStrokes(ctx, strokes...); err != nil {
			return err
		}
	}
	return nil
}

// focused is the element that keys would go to, in whichever frame. It is zero if the page itself has the focus.
func (t *Tab) focused(ctx context.Context) (element, error) {
	w, err := t.worldOf(ctx, t.main)
	for err == nil {
		var line *snapshot.Line
		if _, err = w.learnFrames(ctx); err == nil {
			line, err = ask[*snapshot.Line](ctx, w, "describeFocus", nil)
		}
		switch {
		case err != nil || line == nil:
			return element{}, err
		case line.Frame == "":
			return element{*line, w}, nil
		}
		w, err = t.worldByID(ctx, line.Frame)
	}
	return element{}, err
}

// atFocus runs key input. The outcome's element is the one that had the focus.
func (t *Tab) atFocus(ctx context.Context, evident bool, send func(*action) error) (Outcome, error) {
	return t.act(ctx, func(a *action) error {
		err := t.persist(ctx, time.Second, func() error {
			el, err := t.focused(ctx)
			if err != nil {
				return err
			}
			return a.begin(ctx, el, el.Role == "textbox")
		})
		if err != nil {
			return err
		}
		a.sent, a.evident = true, evident
		return send(a)
	})
}

// PressKey presses and releases a chord.
func (t *Tab) PressKey(ctx context.Context, chord keys.Chord) (Outcome, error) {
	return t.atFocus(ctx, false, func(*action) error { return awaitStrokes(ctx, t.strike(chord, 0)) })
}

// RepeatKey presses a chord several times, and says how often: it stops if the page goes away.
func (t *Tab) RepeatKey(ctx context.Context, chord keys.Chord, times int) (outcome Outcome, pressed int, err error) {
	outcome, err = t.atFocus(ctx, false, func(a *action) error {
		staying, cancel := a.whileStaying(ctx)
		defer cancel()
		for pressed < times {
			if pressed > 0 && a.worlds[0].do(staying, "afterKey", firstKey{pressed == 1}) != nil {
				return context.Cause(ctx)
			}
			pressed++
			if err := awaitStrokes(ctx, t.strike(chord, 0)); err != nil {
				return err
			}
		}
		return nil
	})
	return outcome, pressed, err
}

// hold presses the modifiers that are not down already, until release.
func (t *Tab) hold(modifiers []keys.Key) (release func()) {
	modifiers = slices.DeleteFunc(slices.Clone(modifiers), func(key keys.Key) bool { return t.modifiers&key.On(t.host.Mac).Bit() != 0 })
	for _, key := range modifiers {
		cdp.Post(t.session, dispatchKey, t.keyEvent(key, true, 0))
	}
	return func() {
		for _, key := range slices.Backward(modifiers) {
			cdp.Post(t.session, dispatchKey, t.keyEvent(key, false, 0))
		}
	}
}

// SetKey holds a key down or lets it go.
func (t *Tab) SetKey(ctx context.Context, key keys.Key, down bool) (Outcome, error) {
	return t.atFocus(ctx, true, func(*action) error { return cdp.Do(ctx, t.session, dispatchKey, t.keyEvent(key, down, 0)) })
}

// TypeKeys types into whatever has the focus.
func (t *Tab) TypeKeys(ctx context.Context, text string) (Outcome, error) {
	return t.atFocus(ctx, false, func(a *action) error {
		a.typing = true
		return a.typeKeys(ctx, text)
	})
}

// InsertText puts text into whatever has the focus, without key events.
func (t *Tab) InsertText(ctx context.Context, text string) (Outcome, error) {
	return t.atFocus(ctx, false, func(*action) error {
		return cdp.Do(ctx, t.session, input.InsertText, input.InsertTextParams{Text: text})
	})
}

// Focus gives the target the focus, and reads back whether it has kept it.
func (t *Tab) Focus(ctx context.Context, target Target) (Outcome, error) {
	var after *field
	outcome, err := t.act(ctx, func(a *action) error {
		a.evident, a.quietTarget = true, true
		a.afterwards = func(_ context.Context, f *field) { after = f }
		return a.prepare(ctx, target, need{}, func(spot) error {
			problem, err := a.target.focus(ctx, "")
			if err == nil && problem.Problem != "refocused" {
				err = problem.explain(a.target, a.target.world)
			}
			a.sent = err == nil
			return err
		})
	})
	switch {
	case after == nil:
		outcome.as(effect.Sent, wentAway)
	case after.Focused:
		outcome.as(effect.Confirmed, "")
	default:
		outcome.as(effect.Adjusted, "it had the focus, and the page then moved the focus away")
	}
	return outcome, err
}

// focus takes caret "all" to select the content, "end" to go after it, or "".
func (el element) focus(ctx context.Context, caret string) (obstacle, error) {
	return ask[obstacle](ctx, el.world, "focusOn", struct {
		byID
		Caret string `json:"caret"`
	}{byID{el.ID}, caret})
}
