package keys

import (
	"strconv"
	"strings"
	"sync"
)

// The values of KeyboardEvent.location.
const (
	left = 1 + iota
	right
	numpad
)

type typed struct {
	Key
	shift bool
}

type layout struct {
	byRune  map[rune]typed
	byName  map[string]Key // in lower case
	shifted map[string]Key // by code
	names   []string
}

var usLayout = sync.OnceValue(func() *layout {
	l := &layout{byRune: map[rune]typed{}, byName: map[string]Key{}, shifted: map[string]Key{}}
	l.addControls()
	l.addCharacters()
	l.addNumpad()
	l.addAliases()
	return l
})

// name keeps the first key that was given a name, so that "Shift" is the left one.
func (l *layout) name(name string, key Key) {
	if _, taken := l.byName[strings.ToLower(name)]; !taken {
		l.byName[strings.ToLower(name)] = key
		l.names = append(l.names, name)
	}
}

func (l *layout) addControls() {
	l.name("Enter", Key{Key: "Enter", Code: "Enter", Text: "\r", KeyCode: 13})
	l.name("Space", Key{Key: " ", Code: "Space", Text: " ", KeyCode: 32})
	for _, k := range []struct {
		name string
		code int
	}{
		{"Tab", 9}, {"Escape", 27}, {"Backspace", 8}, {"Delete", 46}, {"Insert", 45},
		{"ArrowLeft", 37}, {"ArrowUp", 38}, {"ArrowRight", 39}, {"ArrowDown", 40},
		{"PageUp", 33}, {"PageDown", 34}, {"End", 35}, {"Home", 36},
		{"CapsLock", 20}, {"NumLock", 144}, {"ScrollLock", 145}, {"Pause", 19}, {"PrintScreen", 44}, {"ContextMenu", 93},
		{"AudioVolumeMute", 173}, {"AudioVolumeDown", 174}, {"AudioVolumeUp", 175},
		{"MediaTrackNext", 176}, {"MediaTrackPrevious", 177}, {"MediaStop", 178}, {"MediaPlayPause", 179},
	} {
		l.name(k.name, Key{Key: k.name, Code: k.name, KeyCode: k.code})
	}
	for _, m := range []struct {
		name        string
		left, right int
	}{{"Shift", 16, 16}, {"Control", 17, 17}, {"Alt", 18, 18}, {"Meta", 91, 92}} {
		key := Key{Key: m.name, Code: m.name + "Left", KeyCode: m.left, Location: left}
		l.name(m.name, key)
		l.name(key.Code, key)
		l.name(m.name+"Right", Key{Key: m.name, Code: m.name + "Right", KeyCode: m.right, Location: right})
	}
	l.name("AltGraph", Key{Key: "AltGraph", Code: "AltRight", KeyCode: 225})
	for n := 1; n <= 24; n++ {
		name := "F" + strconv.Itoa(n)
		l.name(name, Key{Key: name, Code: name, KeyCode: 111 + n})
	}
	for r, name := range map[rune]string{'\n': "enter", '\r': "enter", '\t': "tab", ' ': "space"} {
		l.byRune[r] = typed{Key: l.byName[name]}
	}
}

func (l *layout) addCharacters() {
	add := func(code string, keyCode int, plain, upper rune) {
		key := func(r rune) Key { return Key{Key: string(r), Code: code, Text: string(r), KeyCode: keyCode} }
		l.name(code, key(plain))
		l.shifted[code] = key(upper)
		l.byRune[plain], l.byRune[upper] = typed{key(plain), false}, typed{key(upper), true}
	}
	for r := 'A'; r <= 'Z'; r++ {
		add("Key"+string(r), int(r), r-'A'+'a', r)
	}
	for i, upper := range ")!@#$%^&*(" {
		add("Digit"+strconv.Itoa(i), '0'+i, rune('0'+i), upper)
	}
	add("Semicolon", 186, ';', ':')
	add("Equal", 187, '=', '+')
	add("Comma", 188, ',', '<')
	add("Minus", 189, '-', '_')
	add("Period", 190, '.', '>')
	add("Slash", 191, '/', '?')
	add("Backquote", 192, '`', '~')
	add("BracketLeft", 219, '[', '{')
	add("Backslash", 220, '\\', '|')
	add("BracketRight", 221, ']', '}')
	add("Quote", 222, '\'', '"')
}

func (l *layout) addNumpad() {
	add := func(name, text string, keyCode int) {
		l.name("Numpad"+name, Key{Key: text, Code: "Numpad" + name, Text: text, KeyCode: keyCode, Location: numpad})
	}
	for n := range 10 {
		add(strconv.Itoa(n), strconv.Itoa(n), 96+n)
	}
	add("Multiply", "*", 106)
	add("Add", "+", 107)
	add("Subtract", "-", 109)
	add("Decimal", ".", 110)
	add("Divide", "/", 111)
	l.name("NumpadEnter", Key{Key: "Enter", Code: "NumpadEnter", Text: "\r", KeyCode: 13, Location: numpad})
}

func (l *layout) addAliases() {
	shortcut := l.byName["control"]
	shortcut.metaOnMac = true
	l.name("ControlOrMeta", shortcut)
	for _, alias := range [][2]string{
		{"Ctrl", "control"}, {"Cmd", "meta"}, {"Command", "meta"}, {"Super", "meta"}, {"Win", "meta"}, {"Option", "alt"},
		{"Esc", "escape"}, {"Return", "enter"}, {"Spacebar", "space"}, {"Del", "delete"},
		{"Up", "arrowup"}, {"Down", "arrowdown"}, {"Left", "arrowleft"}, {"Right", "arrowright"},
		{"PgUp", "pageup"}, {"PgDn", "pagedown"},
	} {
		l.name(alias[0], l.byName[alias[1]])
	}
	l.name("Plus", l.byRune['+'].Key)
}
