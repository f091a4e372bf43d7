package voice_test

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"skeg/internal/testkit"
	"skeg/internal/voice/speech"
	. "skeg/internal/voice/standin"
)

// BenchmarkDelay measures skeg's own share of the delays, through the real binary and Chrome's
// microphone, with services that answer at once. It reports medians and worst cases in milliseconds.
func BenchmarkDelay(b *testing.B) {
	v := New(b)
	var words atomic.Value
	v.Recognize(func([]byte) string { return words.Load().(string) })
	v.Synthesize(func(string) []byte { return Tone(5*time.Second, speech.OutputRate, -20) })
	v.Model(answer("Here it comes. And more."))
	r := startVoice(b, true, append(v.Env(), "MISTRAL_API_KEY="+MistralKey, "ELEVENLABS_API_KEY="+ElevenLabsKey, "SKEG_VOICE="+OwnVoice)...)
	r.then("state: asleep")
	site := r.skeg.Open(`<script>for (const type of ['pointerdown', 'scroll']) addEventListener(type, () => note(type + ' ' + Date.now()))</script>
		<button style="position:fixed;right:0" onclick="textContent += '!'">More</button>` + strings.Repeat(`<p>A paragraph with <a href="#">a link</a> in it.</p>`, 300))
	card := r.audioTab()
	card.tap()
	sound := Flite(b, "stop right there", microphoneRate)
	say := func(text string) (transcribed time.Time) {
		words.Store(text)
		r.play(sound)
		r.then("heard: " + text)
		log := v.Log(Transcript)
		return log[len(log)-1].At
	}
	delays := map[string][]time.Duration{}
	reflex := func(name, text, event string) {
		seen := len(site.Notes())
		transcribed := say(text)
		testkit.Eventually(b, "the page has the event", func() bool {
			for _, note := range site.Notes()[seen:] {
				if stamp, ok := strings.CutPrefix(note, event+" "); ok {
					ms, _ := strconv.ParseInt(stamp, 10, 64)
					delays[name] = append(delays[name], time.UnixMilli(ms).Sub(transcribed))
					return true
				}
			}
			return false
		})
		r.then("step: ")
	}

	for b.Loop() {
		requests, sentences, lines := len(v.Log(Chat)), len(v.Log(Sentence)), len(v.Log(Speak))
		transcribed := say("hey browser tell me something")
		r.then("state: speaking")
		card.take()
		delays["model"] = append(delays["model"], v.Log(Chat)[requests].At.Sub(transcribed))
		delays["speech"] = append(delays["speech"], v.Log(Speak)[lines].At.Sub(v.Log(Sentence)[sentences].At))

		reflex("click", "click more", "pointerdown")
		spoken, played := card.take()
		start, _ := soundSpan(spoken)
		overlap := len(bytes.TrimRight(played, "\x00")) - start
		if start == 0 || overlap <= 0 {
			b.Fatal("the speech did not fall over the voice")
		}
		delays["silence"] = append(delays["silence"], time.Duration(overlap)*time.Second/(2*speech.OutputRate))

		reflex("scroll", "scroll down a bit", "scroll")
	}
	b.ReportMetric(0, "ns/op")
	for name, all := range delays {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-ms")
		b.ReportMetric(all[len(all)-1].Seconds()*1000, name+"-worst-ms")
	}
}
