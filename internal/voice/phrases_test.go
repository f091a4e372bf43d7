package voice

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skeg/internal/voice/speech"
	"skeg/internal/voice/standin"
)

func TestWakeAndSleepHoweverTheyAreWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		write := func(words ...string) (text string) {
			for _, word := range words {
				text += rapid.SampledFrom([]string{word, strings.ToUpper(word), strings.ToUpper(word[:1]) + word[1:]}).Draw(t, "word")
				text += rapid.SampledFrom([]string{" ", ", ", ". ", "! ", "-", "… ", " — "}).Draw(t, "gap")
			}
			return text
		}
		if rest, found := cutWake(write("okay", "hey", "browser")+"Go to a.com/B", rapid.Bool().Draw(t, "awake")); !found || rest != "Go to a.com/B" {
			t.Fatalf("%q, %v", rest, found)
		}
		if text := write("just", "stop"); !meansSleep(text) {
			t.Fatal(text)
		}
	})
	for _, text := range []string{"search for just stop oil", "stop", "adjust stop", `type "just stop"`} {
		if meansSleep(text) {
			t.Errorf("%q puts it to sleep", text)
		}
	}
	for text, awake := range map[string]bool{"they browser": false, "hey browsers": false, "type hey browser there": true} {
		if _, found := cutWake(text, awake); found {
			t.Errorf("%q counts as the wake phrase", text)
		}
	}
}

func FuzzPhrases(f *testing.F) {
	f.Add("Hey, browser! Just stop.")
	f.Add("[cough] um (noise")
	f.Fuzz(func(t *testing.T, text string) {
		if rest, found := cutWake(text, false); !strings.HasSuffix(text, rest) || found == (rest == text) {
			t.Errorf("%q gave %q, %v", text, rest, found)
		}
		if meansSleep("search " + text) {
			t.Errorf("a search for %q puts it to sleep", text)
		}
		if echoes(text, "") {
			t.Errorf("%q is an echo of silence", text)
		}
	})
}

func TestEchoes(t *testing.T) {
	const said = "Tides are the regular rise and fall of the sea. Scrolling down."
	for heard, want := range map[string]bool{
		"the regular rise": true, "regular rice and fall of": true, "scroll down": false, "stop": false, "go to the sea": false, "": false,
	} {
		if echoes(heard, said) != want {
			t.Errorf("echoes(%q) is not %v", heard, want)
		}
	}
}

func TestDetector(t *testing.T) {
	tone := func(ms int, level float64) []byte {
		return standin.Tone(time.Duration(ms)*time.Millisecond, speech.InputRate, level)
	}
	for name, c := range map[string]struct {
		sound      [][]byte
		utterances int
	}{
		"a quiet room":          {[][]byte{tone(3000, -70)}, 0},
		"a loud fan":            {[][]byte{tone(5000, -30)}, 0},
		"a click":               {[][]byte{tone(500, -70), tone(40, -10), tone(1000, -70)}, 0},
		"speech over a fan":     {[][]byte{tone(1000, -35), tone(600, -18), tone(1000, -35)}, 1},
		"a pause for breath":    {[][]byte{tone(500, -70), tone(600, -25), tone(500, -70), tone(600, -25), tone(1000, -70)}, 1},
		"two commands":          {[][]byte{tone(500, -70), tone(600, -25), tone(1200, -70), tone(600, -25), tone(1000, -70)}, 2},
		"a fan that comes on":   {[][]byte{tone(500, -70), tone(9000, -30)}, 1},
		"talk that never stops": {slices.Repeat([][]byte{tone(200, -70), tone(800, -25)}, 30), 1},
	} {
		var d detector
		ends := 0
		for frame := range slices.Chunk(slices.Concat(c.sound...), frameBytes) {
			switch activity, audio := d.feed(frame, quietest); {
			case activity == ended:
				ends++
			case activity == began && len(audio) <= onsetFrames*frameBytes && ends == 0:
				t.Errorf("%s: the start of the first word is cut off", name)
			}
		}
		if ends != c.utterances {
			t.Errorf("%s: %d utterances, want %d", name, ends, c.utterances)
		}
	}
}
