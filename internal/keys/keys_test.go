package keys

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"skeg/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

func mask(chord Chord) (bits int) {
	for _, modifier := range chord.Modifiers {
		bits |= modifier.Bit()
	}
	return bits
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"Enter": `0 "Enter" Enter "\r" 13`, "return": `0 "Enter" Enter "\r" 13`, "ESC": `0 "Escape" Escape "" 27`,
		"a": `0 "a" KeyA "a" 65`, "A": `0 "A" KeyA "A" 65`, "KeyA": `0 "a" KeyA "a" 65`, "Shift+a": `8 "A" KeyA "A" 65`,
		"+": `0 "+" Equal "+" 187`, "Control++": `2 "+" Equal "+" 187`, "ctrl + a": `2 "a" KeyA "a" 65`,
		"Cmd+Alt+F5": `5 "F5" F5 "" 116`, "Shift+Digit1": `8 "!" Digit1 "!" 49`, "Shift+Tab": `8 "Tab" Tab "" 9`,
		" ": `0 " " Space " " 32`, "Control+Space": `2 " " Space " " 32`, "Shift": `0 "Shift" ShiftLeft "" 16`,
		"é": `0 "é"  "é" 0`, "Shift+é": `8 "É"  "É" 0`, "😀": `0 "😀"  "😀" 0`, "Numpad7": `0 "7" Numpad7 "7" 103`,
	} {
		chord, err := Parse(text)
		key := chord.Key
		if got := fmt.Sprintf("%d %q %s %q %d", mask(chord), key.Key, key.Code, key.Text, key.KeyCode); err != nil || got != want {
			t.Errorf("Parse(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"Entr": "did you mean Enter?", "Contol+a": "did you mean Control?", "a+b": "not a modifier",
		"Control+": "lacks the key", "": "lacks the key", "hello there": "keyboard type", "\x00": "no key", "\xff": "no key",
	} {
		if _, err := Parse(text); !fault.Is(err, fault.BadKey) || !strings.Contains(err.Error()+fault.From(err).Next, want) {
			t.Errorf("Parse(%q): %v, want %q", text, err, want)
		}
	}
}

func TestEveryASCIICharacterHasAKey(t *testing.T) {
	for r := ' '; r <= '~'; r++ {
		key, shift, ok := ForRune(r)
		if !ok || key.Text != string(r) || key.KeyCode == 0 || shift != (unicode.IsUpper(r) || strings.ContainsRune(`~!@#$%^&*()_+{}|:"<>?`, r)) {
			t.Errorf("ForRune(%q) = %+v, %t, %t", r, key, shift, ok)
		}
	}
	if key, _, _ := ForRune('\n'); key.Key != "Enter" || key.Text != "\r" {
		t.Errorf("a line end is %+v", key)
	}
	if _, _, ok := ForRune('é'); ok {
		t.Error("the US layout has no é")
	}
}

func TestAnyModifiersBeforeAnyCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.RuneFrom([]rune("+ "), unicode.Letter, unicode.Punct, unicode.Digit).Draw(t, "key")
		bits := map[string]int{"alt+": Alt, "Ctrl+": Control, "CONTROL+": Control, "MetaRight+": Meta}
		text, want := string(r), 0
		for _, name := range rapid.SliceOf(rapid.SampledFrom([]string{"alt+", "Ctrl+", "CONTROL+", "MetaRight+"})).Draw(t, "modifiers") {
			text, want = name+text, want|bits[name]
		}
		if chord, err := Parse(text); err != nil || chord.Key.Text != string(r) || mask(chord) != want {
			t.Fatalf("Parse(%q) = %+v, %v", text, chord, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"Control++", "++", "+a", " + ", "Shift+ß", "Alt+\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if chord, err := Parse(text); err == nil && chord.Key.Key == "" || err != nil && !fault.Is(err, fault.BadKey) {
			t.Fatalf("Parse(%q) = %+v, %v", text, chord, err)
		}
	})
}

func TestMacCommands(t *testing.T) {
	got := slices.Concat(MacCommands("KeyA", Meta), MacCommands("KeyA", 0), MacCommands("ArrowLeft", Alt|Shift))
	if !slices.Equal(got, []string{"selectAll", "moveWordLeftAndModifySelection"}) {
		t.Error(got)
	}
}
