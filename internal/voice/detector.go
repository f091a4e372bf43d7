package voice

import (
	"encoding/binary"
	"math"
	"slices"

	"skeg/internal/voice/speech"
)

// Lengths are counted in frames of 20 ms, and levels in dB below full scale.
const (
	frameBytes = speech.InputRate * 2 / 50

	onsetFrames = 3
	// leadFrames are kept from before the onset, where a first word's soft start is.
	leadFrames  = 20
	pauseFrames = 40
	// lullFrames of quiet make it likely that the utterance is over.
	lullFrames  = 15
	noiseFrames = 150
	// mostFrames ends an utterance before Scribe would cut it by itself.
	mostFrames = 27 * 50

	silence = -100.0
	// quietest is the least level of speech, and overVoice the same while the agent's own voice plays.
	quietest  = -46.0
	overVoice = -40.0
	overNoise = 12.0
	// sustain is how far under its threshold speech may sink once it has begun.
	sustain = 5.0
)

type activity int

const (
	quiet activity = iota
	began
	continues
	lulls
	ended
)

// detector finds where speech begins and ends, by its level over the room's noise.
type detector struct {
	levels []float64
	// lead holds the last frames while nobody speaks.
	lead          [][]byte
	speaking      bool
	streak, total int
}

func level(frame []byte) float64 {
	sum := 0.0
	for i := 0; i+1 < len(frame); i += 2 {
		sample := float64(int16(binary.LittleEndian.Uint16(frame[i:]))) / math.MaxInt16
		sum += sample * sample
	}
	return max(silence, 10*math.Log10(sum/float64(len(frame)/2)))
}

// feed takes one frame and returns the audio that belongs to an utterance. Speech begins only above least.
func (d *detector) feed(frame []byte, least float64) (activity, []byte) {
	now := level(frame)
	// Speech has gaps and noise has none, so the lowest recent level is the room's.
	d.levels = append(d.levels[max(0, len(d.levels)-noiseFrames):], now)
	room := slices.Min(d.levels) + overNoise

	if d.speaking {
		d.streak++
		if now > max(room, quietest)-sustain {
			d.streak = 0
		}
		switch d.total++; {
		case d.streak == pauseFrames || d.total == mostFrames:
			d.reset()
			return ended, frame
		case d.streak == lullFrames:
			return lulls, frame
		}
		return continues, frame
	}

	d.lead = append(d.lead[max(0, len(d.lead)-leadFrames):], frame)
	if d.streak++; now <= max(room, least) {
		d.streak = 0
	}
	if d.streak < onsetFrames {
		return quiet, nil
	}
	audio := slices.Concat(d.lead...)
	d.reset()
	d.speaking = true
	return began, audio
}

// reset forgets all audio, but not the room's noise.
func (d *detector) reset() { *d = detector{levels: d.levels} }
