// Package voice holds a spoken conversation with the agent: when someone speaks, whether it is
// meant for the agent, and what it interrupts.
package voice

import (
	"context"
	"strings"
	"sync"

	"skeg/internal/agent"
	"skeg/internal/fault"
	"skeg/internal/voice/speech"
)

// Kind says what an Event is.
type Kind string

// The kinds of event.
const (
	// State has thinking, retrying, speaking or asking as its text, or at rest the Hearing.
	State Kind = "state"
	Level Kind = "level"
	// Partial is a guess at what is being said, and is empty once that is settled.
	Partial Kind = "partial"
	Heard   Kind = "heard"
	// Ignored is speech that was not acted on.
	Ignored Kind = "ignored"
	Said    Kind = "said"
	Step    Kind = "step"
	Problem Kind = "problem"
)

// Event is something to show the person.
type Event struct {
	Kind   Kind   `json:"type"`
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	Muted  bool   `json:"muted,omitempty"`
	// Caveat says why a step that ran may not have done what was wanted.
	Caveat     string  `json:"caveat,omitempty"`
	Hearing    Hearing `json:"hearing,omitempty"`
	PushToTalk bool    `json:"pushToTalk,omitempty"`
	// Question is the one that waits for an answer, and Asked its number.
	Question string `json:"question,omitempty"`
	Asked    int    `json:"asked,omitempty"`
	// Level is the microphone's, from 0 to 1.
	Level float64 `json:"level,omitempty"`
}

// Parts are what a conversation is made of. Without a recogniser it takes typed lines only, and
// without a synthesizer it only shows what it would say. With neither it needs no loudspeaker.
type Parts struct {
	Agent       *agent.Agent
	Recognizer  speech.Recognizer
	Synthesizer speech.Synthesizer
	Loudspeaker Loudspeaker
	// PushToTalk starts the conversation in that mode.
	PushToTalk bool
	// Show must not call back into the conversation.
	Show func(Event)
}

// Conversation takes turns with a person. Its methods may be called from any goroutine.
type Conversation struct {
	parts   Parts
	mouth   *mouth
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu                  sync.Mutex
	awake, muted        bool
	microphone, speaker bool
	pushToTalk, held    bool
	// refused is set while the recogniser will not take the key.
	refused     bool
	questions   int
	shown       Event
	lastProblem string
	lastSaid    string
	ears        ears
	// task is the latest request, which may have ended.
	task *task
}

// Start begins a conversation, asleep. It lasts until Close.
func Start(parts Parts) *Conversation {
	c := &Conversation{parts: parts, pushToTalk: parts.PushToTalk}
	c.ctx, c.stop = context.WithCancel(context.Background())
	c.mouth = &mouth{synthesizer: parts.Synthesizer, out: parts.Loudspeaker, wake: make(chan struct{}, 1), failed: func(err error) {
		parts.Agent.Note("The voice failed, so some of what you said was only shown, not heard.")
		c.Report(err)
	}}
	c.workers.Go(func() { c.mouth.run(c.ctx) })
	c.update(c.checkRecognizer)
	return c
}

// Close stops whatever runs, and waits for it.
func (c *Conversation) Close() {
	c.update(c.stop)
	c.workers.Wait()
	if c.parts.Recognizer != nil {
		c.parts.Recognizer.Close()
	}
}

// update is the one way in: it changes the state under the lock, and shows the result.
func (c *Conversation) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	change()
	if now := c.state(); now != c.shown {
		c.shown = now
		c.parts.Show(now)
	}
}

// Devices says whether there is a microphone and a loudspeaker.
func (c *Conversation) Devices(microphone, speaker bool) {
	c.update(func() {
		c.microphone, c.speaker = microphone, speaker
		if !microphone {
			c.dropSpeech()
		}
		if !speaker {
			c.silence()
		}
	})
}

// Mute stops or restarts listening. What was being said is dropped.
func (c *Conversation) Mute(muted bool) {
	c.update(func() {
		if c.muted = muted; muted {
			c.dropSpeech()
		}
	})
}

// Played reports that the loudspeaker has reached a mark.
func (c *Conversation) Played(id int) { c.update(func() { c.mouth.played(id) }) }

// Type takes a typed line. Typing is deliberate, so it needs no wake phrase.
func (c *Conversation) Type(text string) {
	if text = strings.TrimSpace(text); text != "" {
		c.update(func() { c.obey(text) })
	}
}

// Answer takes a press on Yes or No. It does nothing unless the question of that number still waits.
func (c *Conversation) Answer(asked int, yes bool) {
	c.update(func() {
		if c.task.asking() && asked == c.questions {
			c.obey(map[bool]string{true: "Yes", false: "No"}[yes])
		}
	})
}

// Retrying shows why the model's answer is late.
func (c *Conversation) Retrying(reason string) {
	c.update(func() {
		if c.task.running() {
			c.task.trouble = reason
		}
	})
}

// Report shows a problem, unless it is the one just shown.
func (c *Conversation) Report(err error) { c.update(func() { c.report(err) }) }

func (c *Conversation) report(err error) (fresh bool) {
	problem := fault.From(err)
	if problem.Message == c.lastProblem {
		return false
	}
	c.lastProblem = problem.Message
	c.parts.Show(Event{Kind: Problem, Text: problem.Message, Detail: problem.Next})
	return true
}

// apologise also says the problem, without the service's own wording after the colon.
func (c *Conversation) apologise(err error) {
	if c.report(err) {
		cause, _, _ := strings.Cut(fault.From(err).Message, ": ")
		c.speak("Sorry, " + cause + ".")
	}
}

func (c *Conversation) say(sentence string) {
	c.parts.Show(Event{Kind: Said, Text: sentence})
	c.speak(sentence)
}

func (c *Conversation) speak(sentence string) {
	c.lastSaid = sentence
	if c.parts.Synthesizer != nil && c.speaker && len(agent.Words(sentence)) > 0 {
		c.mouth.say(sentence)
	}
}

func (c *Conversation) silence() {
	if c.mouth.clear() {
		c.parts.Agent.Note("What you last said aloud was cut off before its end.")
	}
}

// obey acts on words that are meant for the agent.
func (c *Conversation) obey(text string) {
	c.parts.Show(Event{Kind: Heard, Text: text})
	c.lastProblem = ""
	request, woken := cutWake(text, c.heeds())
	c.awake = c.awake || woken
	switch {
	case meansSleep(request):
		c.interrupt()
		c.awake = false
		c.say(map[bool]string{false: "Going to sleep.", true: "Stopped."}[c.pushToTalk])
	case woken && only(request, noises):
		if !c.task.asking() {
			c.interrupt()
		}
		c.say(c.greeting())
	case c.task.asking():
		c.mouth.clear()
		c.task.answer(request)
	default:
		c.interrupt()
		c.begin(request)
	}
}

// interrupt stops the voice, the model and the browser.
func (c *Conversation) interrupt() {
	if c.task != nil {
		c.task.cancel()
	}
	c.silence()
}
