package page

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/keys"
)

// PersonActed is how reports tell that input came from a viewer.
const PersonActed = "a person acted in this tab, so the page may have changed"

// person is what a person has to do with the tab. It is guarded by the tab's lock.
type person struct {
	// paused keeps commands waiting.
	paused bool
	// acted is set from a person's input until a command has been told.
	acted bool
	// asked is the message of a running handoff, and done is set once the person has answered it.
	asked string
	done  bool
}

func (p person) present() bool { return p.paused || p.asked != "" }

// Input is one event from a person's mouse, keyboard, finger or clipboard, in CSS pixels.
type Input struct {
	// Type is input_mouse, input_keyboard, input_touch or input_text, and EventType is Chrome's name for the event.
	Type      string `json:"type"`
	EventType string `json:"eventType"`
	Point
	Button     string  `json:"button"`
	ClickCount *int    `json:"clickCount"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
	Modifiers  int     `json:"modifiers"`
	Key        string  `json:"key"`
	Code       string  `json:"code"`
	Text       string  `json:"text"`
	Touches    []touch `json:"touchPoints"`
}

type touch struct {
	Point
	ID *int `json:"id"`
}

type personsMouse struct {
	Type string `json:"type"`
	Point
	Button     string  `json:"button"`
	ClickCount int     `json:"clickCount"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
	Modifiers  int     `json:"modifiers"`
}

type personsTouch struct {
	Type      string  `json:"type"`
	Touches   []touch `json:"touchPoints"`
	Modifiers int     `json:"modifiers"`
}

// Forward passes a person's input to the page without waiting for the tab's turn or for an answer.
// Chrome drops an event that makes no sense.
func (t *Tab) Forward(in Input) {
	t.watchTyping()
	switch in.Type {
	case "input_mouse":
		cdp.Post(t.session, cdp.Method[personsMouse, cdp.None](input.CommandDispatchMouseEvent), personsMouse{
			in.EventType, in.Point, cmp.Or(in.Button, "none"), *cmp.Or(in.ClickCount, new(1)), in.DeltaX, in.DeltaY, in.Modifiers,
		})
	case "input_keyboard":
		cdp.Post(t.session, dispatchKey, in.keyEvent(t.host.Mac))
	case "input_touch":
		touches := make([]touch, len(in.Touches))
		for i, given := range in.Touches {
			touches[i] = touch{given.Point, cmp.Or(given.ID, &i)}
		}
		cdp.Post(t.session, cdp.Method[personsTouch, cdp.None](input.CommandDispatchTouchEvent), personsTouch{in.EventType, touches, in.Modifiers})
	case "input_text":
		cdp.Post(t.session, input.InsertText, input.InsertTextParams{Text: in.Text})
	default:
		return
	}
	if in.EventType != "mouseMoved" {
		t.notePerson()
	}
}

func (t *Tab) notePerson() {
	if read(t, func() bool { return t.person.asked == "" }) { // a handoff reports it by itself
		t.Notify(PersonActed)
		t.update(func() { t.person.acted = true })
	}
}

// keyEvent adds the key code, without which Backspace, Enter and the arrows do nothing.
func (in Input) keyEvent(mac bool) keyEvent {
	event := keyEvent{Type: in.EventType, Key: in.Key, Code: in.Code, Text: in.Text, Modifiers: in.Modifiers}
	if r, size := utf8.DecodeRuneInString(in.Key); size > 0 && size == len(in.Key) {
		key, _, _ := keys.ForRune(r)
		event.KeyCode = key.KeyCode
	} else if chord, err := keys.Parse(cmp.Or(in.Key, in.Code)); err == nil {
		event.KeyCode = chord.Key.KeyCode
	}
	if in.EventType == "keyDown" && mac {
		event.Commands = keys.MacCommands(in.Code, in.Modifiers)
	}
	return event
}

// TakePersonActed reports whether a person has acted since it was last asked.
func (t *Tab) TakePersonActed() bool {
	return read(t, func() bool {
		acted := t.person.acted
		t.person.acted = false
		return acted
	})
}

// SetPaused makes the commands that have not started wait, or lets them go on.
func (t *Tab) SetPaused(paused bool) { t.update(func() { t.person.paused = paused }) }

// Paused reports whether a person has paused the tab.
func (t *Tab) Paused() bool { return read(t, func() bool { return t.person.paused }) }

// AwaitResume waits until the tab is not paused.
func (t *Tab) AwaitResume(ctx context.Context) error {
	err := t.waitFor(ctx, func() bool { return !t.person.paused })
	if fault.Is(err, fault.Timeout) {
		return fault.New(fault.Paused, "a person has paused this tab, so the command did not run")
	}
	return err
}
