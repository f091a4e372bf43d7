// Package speech turns speech into text and text into speech, through ElevenLabs, Mistral, OpenAI or an
// OpenAI-compatible server. Audio is mono 16-bit little-endian PCM throughout.
package speech

import (
	"context"
	"sync"
)

// The sample rates of the microphone and of the voice.
const (
	InputRate  = 16_000
	OutputRate = 24_000
)

// Recognizer transcribes one utterance at a time.
type Recognizer interface {
	// Transcribe starts while the utterance is still being spoken. It may report guesses to partial.
	Transcribe(ctx context.Context, speech *Utterance, partial func(text string)) (string, error)
	// Check finds out early, where the service allows, whether it will take the key.
	Check(ctx context.Context) error
	Close()
}

// Synthesizer speaks one text at a time.
type Synthesizer interface {
	// Speak hands whole samples to play as they arrive.
	Speak(ctx context.Context, text string, play func(pcm []byte)) error
}

// Utterance is audio that grows while someone speaks. It is kept, in memory only, until it has been
// transcribed, so that it can be sent again after a failure.
type Utterance struct {
	mu    sync.Mutex
	pcm   []byte
	ended bool
	grown chan struct{}
}

// Append adds audio.
func (u *Utterance) Append(pcm []byte) { u.change(func() { u.pcm = append(u.pcm, pcm...) }) }

// End says that no more will come.
func (u *Utterance) End() { u.change(func() { u.ended = true }) }

func (u *Utterance) change(apply func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	apply()
	if u.grown != nil {
		close(u.grown)
		u.grown = nil
	}
}

// since returns the audio from an offset on, and a channel that closes when there is news.
func (u *Utterance) since(offset int) (pcm []byte, ended bool, news <-chan struct{}) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.grown == nil {
		u.grown = make(chan struct{})
	}
	return u.pcm[offset:len(u.pcm):len(u.pcm)], u.ended, u.grown
}

// Whole waits for the end and returns all of the audio.
func (u *Utterance) Whole(ctx context.Context) ([]byte, error) {
	for {
		pcm, ended, news := u.since(0)
		if ended {
			return pcm, nil
		}
		select {
		case <-news:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
