package voice

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"skeg/internal/voice/speech"
)

// echoTail is how long after a line has ended the room may still carry it.
const echoTail = 500 * time.Millisecond

// Loudspeaker plays audio in order. None of its methods waits.
type Loudspeaker interface {
	Play(pcm []byte)
	// Mark asks for Conversation.Played(id) once everything before it has been played.
	Mark(id int)
	Pause()
	Resume()
	// Clear drops what is unplayed, and its marks.
	Clear()
}

// mouth synthesises lines one after another, ahead of their playing, and knows which were heard.
type mouth struct {
	synthesizer speech.Synthesizer
	out         Loudspeaker
	failed      func(error)
	wake        chan struct{}

	mu     sync.Mutex
	nextID int
	// unplayed ends with the waiting lines, which are not yet synthesised.
	unplayed []line
	waiting  int
	abort    context.CancelFunc
	last     line
	lastEnd  time.Time
}

type line struct {
	id   int
	text string
}

func (m *mouth) say(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.nextID++
	m.unplayed = append(m.unplayed, line{m.nextID, text})
	m.waiting++
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *mouth) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.wake:
			for m.speakNext(ctx) {
			}
		}
	}
}

func (m *mouth) speakNext(ctx context.Context) bool {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	m.mu.Lock()
	if m.waiting == 0 {
		m.mu.Unlock()
		return false
	}
	next := m.unplayed[len(m.unplayed)-m.waiting]
	m.waiting--
	m.abort = abort
	m.mu.Unlock()

	// Under the lock, so that nothing of a line follows its clearing.
	unlessCleared := func(send func()) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if ctx.Err() == nil {
			send()
		}
	}
	err := m.synthesizer.Speak(ctx, next.text, func(pcm []byte) { unlessCleared(func() { m.out.Play(pcm) }) })
	if err != nil && ctx.Err() == nil {
		m.failed(err)
	}
	unlessCleared(func() { m.out.Mark(next.id) })
	return true
}

func (m *mouth) played(id int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at := slices.IndexFunc(m.unplayed[:len(m.unplayed)-m.waiting], func(l line) bool { return l.id == id }); at >= 0 {
		m.last, m.lastEnd = m.unplayed[at], time.Now()
		m.unplayed = m.unplayed[at+1:]
	}
}

// clear silences the voice, and reports whether anything went unheard.
func (m *mouth) clear() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.abort != nil {
		m.abort()
	}
	cut := len(m.unplayed) > 0
	if cut {
		m.out.Clear()
	}
	m.unplayed, m.waiting = nil, 0
	return cut
}

func (m *mouth) speaking() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.unplayed) > 0
}

// audible is the text that the microphone could be picking up now.
func (m *mouth) audible() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var texts []string
	if time.Since(m.lastEnd) < echoTail {
		texts = append(texts, m.last.text)
	}
	if len(m.unplayed) > 0 {
		texts = append(texts, m.unplayed[0].text)
	}
	return strings.Join(texts, " ")
}
