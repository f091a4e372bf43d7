package voice

import (
	"context"
	"slices"
	"strings"

	"skeg/internal/voice/speech"
)

const (
	// echoStep raises the level that may pause the voice, each time that it was paused for nothing.
	// Where echo cancellation fails, the voice so stops tripping over itself.
	echoStep, echoSteps = 6.0, 5
	levelEvery          = 5 // frames
	// mostUnsettled bounds the audio that waits for a slow recogniser.
	mostUnsettled = 8
)

// ears is the listening half of a conversation's state.
type ears struct {
	detector detector
	rest     []byte
	frames   int
	// heldFrames is the length of an utterance under push-to-talk.
	heldFrames int
	// current is being spoken. It is the last of unsettled, which wait for their transcripts.
	current   *utterance
	unsettled []*utterance
	// free closes when the recogniser has finished with everything given to it.
	free        chan struct{}
	falseAlarms int
}

type utterance struct {
	speech.Utterance
	cancel  context.CancelFunc
	settled chan struct{}
	// over is what the voice was saying when this began.
	over string
	// cutTask is set if a guess at its words has already stopped a task.
	cutTask bool
}

// Audio takes sound from the microphone.
func (c *Conversation) Audio(pcm []byte) {
	c.update(func() {
		if c.muted || c.parts.Recognizer == nil || (c.pushToTalk && !c.held) {
			return
		}
		e := &c.ears
		for e.rest = append(e.rest, pcm...); len(e.rest) >= frameBytes; e.rest = e.rest[frameBytes:] {
			c.listen(e.rest[:frameBytes])
		}
	})
}

func (c *Conversation) listen(frame []byte) {
	e := &c.ears
	if e.frames++; e.frames%levelEvery == 0 {
		c.parts.Show(Event{Kind: Level, Level: min(max((level(frame)+60)/45, 0), 1)})
	}
	if c.held {
		c.listenWhileHeld(frame)
		return
	}
	over, least := c.mouth.audible(), quietest
	if over != "" {
		least = overVoice + echoStep*float64(e.falseAlarms)
	}
	activity, audio := e.detector.feed(frame, least)
	if activity == began && len(e.unsettled) < mostUnsettled {
		c.parts.Loudspeaker.Pause()
		c.transcribe(over)
	}
	if e.current == nil {
		return
	}
	e.current.Append(audio)
	if activity == lulls && c.awake {
		c.workers.Go(func() { c.parts.Agent.Prepare(c.ctx) })
	}
	if activity == ended {
		c.endUtterance()
	}
}

func (c *Conversation) endUtterance() {
	if e := &c.ears; e.current != nil {
		e.current.End()
		e.current = nil
	}
}

// useRecognizer runs work after all that was given before it.
func (c *Conversation) useRecognizer(work func()) {
	before, free := c.ears.free, make(chan struct{})
	c.ears.free = free
	c.workers.Go(func() {
		defer close(free)
		if before != nil {
			<-before
		}
		work()
	})
}

func (c *Conversation) checkRecognizer() {
	if c.parts.Recognizer != nil {
		c.useRecognizer(func() {
			if err := c.parts.Recognizer.Check(c.ctx); err != nil {
				c.update(func() {
					c.noteRecognizer(err)
					c.report(err)
				})
			}
		})
	}
}

func (c *Conversation) transcribe(over string) {
	ctx, cancel := context.WithCancel(c.ctx)
	u := &utterance{cancel: cancel, settled: make(chan struct{}), over: over}
	c.ears.current, c.ears.unsettled = u, append(c.ears.unsettled, u)
	unlessDropped := func(change func()) {
		c.update(func() {
			if ctx.Err() == nil {
				change()
			}
		})
	}
	c.useRecognizer(func() {
		text, err := c.parts.Recognizer.Transcribe(ctx, &u.Utterance, func(guess string) {
			unlessDropped(func() { c.guessed(u, guess) })
		})
		unlessDropped(func() {
			if c.noteRecognizer(err); err != nil {
				c.apologise(err)
			} else {
				c.heard(u, strings.TrimSpace(text))
			}
			c.settle(u)
		})
	})
}

// settle lets the voice and the agent go on, if nothing else is being said.
func (c *Conversation) settle(u *utterance) {
	e := &c.ears
	u.cancel()
	close(u.settled)
	if e.current == u {
		e.current = nil
	}
	e.unsettled = slices.DeleteFunc(e.unsettled, func(other *utterance) bool { return other == u })
	c.parts.Show(Event{Kind: Partial})
	if len(e.unsettled) == 0 {
		c.parts.Loudspeaker.Resume()
	}
}

func (c *Conversation) dropSpeech() {
	for len(c.ears.unsettled) > 0 {
		c.settle(c.ears.unsettled[0])
	}
	c.ears.detector.reset()
	c.ears.rest, c.held = nil, false
	c.parts.Show(Event{Kind: Level})
}

func (c *Conversation) guessed(u *utterance, text string) {
	c.parts.Show(Event{Kind: Partial, Text: text})
	if c.heeds() && !c.task.asking() && len(text) > 2 && !only(text, noises+" "+nods) && !echoes(text, u.over) {
		u.cutTask = u.cutTask || c.task.running()
		c.interrupt()
	}
}

func (c *Conversation) heard(u *utterance, text string) {
	_, wakes := cutWake(text, false)
	asked := c.task.asking() || strings.HasSuffix(c.lastSaid, "?")
	busy := u.cutTask || c.task.running() || u.over != ""
	switch {
	case only(text, noises) || echoes(text, u.over):
		if u.over != "" {
			c.ears.falseAlarms = min(c.ears.falseAlarms+1, echoSteps)
		}
	case !c.heeds() && !wakes:
	case busy && !asked && only(text, noises+" "+nods):
	default:
		c.ears.falseAlarms = 0
		c.obey(text)
		return
	}
	if text != "" {
		c.parts.Show(Event{Kind: Ignored, Text: text})
	}
	if u.cutTask && !c.task.running() {
		c.begin("(That interruption was only a noise. Carry on with the request before it.)")
	}
}
