package voice

import "skeg/internal/fault"

// Hearing says what becomes of a person's words just now, whatever else goes on.
type Hearing string

// The ways of hearing.
const (
	Muted Hearing = "muted"
	// Deaf is for want of a microphone or a recogniser, and Refused because the recogniser will not take the key.
	Deaf    Hearing = "deaf"
	Refused Hearing = "refused"
	// Ready and Held are the two halves of push-to-talk.
	Ready  Hearing = "ready"
	Held   Hearing = "held"
	Asleep Hearing = "asleep"
	Awake  Hearing = "listening"
)

func (c *Conversation) hearing() Hearing {
	switch {
	case c.muted:
		return Muted
	case !c.microphone || c.parts.Recognizer == nil:
		return Deaf
	case c.held:
		return Held
	case c.refused:
		return Refused
	case c.pushToTalk:
		return Ready
	case c.awake:
		return Awake
	}
	return Asleep
}

// heeds reports whether speech is meant for the agent. To hold a key is as deliberate as the wake phrase.
func (c *Conversation) heeds() bool { return c.awake || c.pushToTalk }

// noteRecognizer takes the outcome of a use of the recogniser.
func (c *Conversation) noteRecognizer(err error) {
	c.refused = fault.Is(err, fault.Credentials) || (err != nil && c.refused)
}

func (c *Conversation) state() Event {
	hearing := c.hearing()
	now := Event{Kind: State, Text: string(hearing), Hearing: hearing, Muted: c.muted, PushToTalk: c.pushToTalk}
	if c.task.asking() {
		now.Question, now.Asked = c.task.question, c.questions
	}
	switch unsettled := len(c.ears.unsettled) > 0; {
	case c.held:
	case unsettled && hearing == Awake:
	case unsettled && hearing == Ready:
		now.Text = "thinking"
	case c.mouth.speaking():
		now.Text = "speaking"
	case c.task.asking():
		now.Text = "asking"
	case c.task.running() && c.task.trouble != "":
		now.Text, now.Detail = "retrying", c.task.trouble
	case c.task.running():
		now.Text = "thinking"
	}
	return now
}

// greeting answers the wake phrase, which may have been typed.
func (c *Conversation) greeting() string {
	switch c.hearing() {
	case Muted:
		return "The microphone is muted, so type, or unmute it."
	case Deaf, Refused:
		return "I cannot hear you, but you can type."
	case Ready:
		return "Hold the button to talk, or type."
	}
	return "I'm listening."
}
