// Package keys maps key names and characters to the fields of a keyboard event, on a US layout.
package keys

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"skeg/internal/fault"
)

// Key is one key as a page sees it. Text is what it types, if anything.
type Key struct {
	Key, Code, Text   string
	KeyCode, Location int
	metaOnMac         bool
}

// On is the key itself, unless it is ControlOrMeta and the browser runs on a Mac.
func (k Key) On(mac bool) Key {
	if k.metaOnMac && mac {
		return usLayout().byName["meta"]
	}
	return k
}

// Chord is a key pressed while modifiers are held.
type Chord struct {
	Modifiers []Key
	Key       Key
}

// The bits of a modifier mask.
const (
	Alt = 1 << iota
	Control
	Meta
	Shift
)

// Bit is the key's bit in a modifier mask, or 0 if it is no modifier.
func (k Key) Bit() int {
	switch k.Key {
	case "Alt":
		return Alt
	case "Control":
		return Control
	case "Meta":
		return Meta
	case "Shift":
		return Shift
	}
	return 0
}

// ForRune returns the key that types r, and whether Shift is held for it. ok is false if the layout has none.
func ForRune(r rune) (key Key, shift, ok bool) {
	found, ok := usLayout().byRune[r]
	return found.Key, found.shift, ok
}

// Parse reads a chord such as "Enter", "a", "+" or "Control+Shift+Tab".
func Parse(text string) (Chord, error) {
	var chord Chord
	held, rest := 0, text
	for {
		if len(rest) > 1 {
			rest = strings.TrimLeft(rest, " ")
		}
		// A plus sign in first place is the key itself.
		at := strings.Index(rest[min(1, len(rest)):], "+") + 1
		if at == 0 {
			break
		}
		modifier, err := lookup(trim(rest[:at]), text)
		if err != nil {
			return Chord{}, err
		}
		if modifier.Bit() == 0 {
			return Chord{}, fault.New(fault.BadKey, "%q in %q is not a modifier", rest[:at], text).
				WithNext("put only Control, Shift, Alt or Meta before a +, and press other keys one at a time")
		}
		if held&modifier.Bit() == 0 {
			chord.Modifiers = append(chord.Modifiers, modifier)
		}
		held |= modifier.Bit()
		rest = rest[at+1:]
	}
	key, err := lookup(trim(rest), text)
	if err != nil {
		return Chord{}, err
	}
	if held&Shift != 0 {
		key = shifted(key)
	}
	chord.Key = key
	return chord, nil
}

// trim drops the spaces around a name, but keeps a lone one, which is the space bar.
func trim(name string) string {
	if len(name) == 1 {
		return name
	}
	return strings.Trim(name, " ")
}

func lookup(name, chord string) (Key, error) {
	if name == "" {
		return Key{}, fault.New(fault.BadKey, "%q lacks the key to press", chord)
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError {
		if key, _, ok := ForRune(r); ok {
			return key, nil
		}
		if !unicode.IsControl(r) {
			return Key{Key: name, Text: name}, nil
		}
	}
	layout := usLayout()
	if key, ok := layout.byName[strings.ToLower(name)]; ok {
		return key, nil
	}
	err := fault.New(fault.BadKey, "no key is named %q", name)
	if near := fault.Nearest(name, layout.names); near != "" {
		return Key{}, err.WithNext("did you mean %s?", near)
	}
	return Key{}, err.WithNext("%s; skeg keyboard type types text", err.Next)
}

func shifted(key Key) Key {
	if upper, ok := usLayout().shifted[key.Code]; ok {
		return upper
	}
	if key.Code == "" {
		key.Key = strings.ToUpper(key.Key)
		key.Text = key.Key
	}
	return key
}
