package voice

// tapFrames is the least that can hold a word. Recognisers refuse less.
const tapFrames = 10

// PushToTalk turns that mode on or off. In it, audio goes to the recogniser only during a Hold.
func (c *Conversation) PushToTalk(on bool) {
	c.update(func() {
		if on != c.pushToTalk {
			c.pushToTalk = on
			c.dropSpeech()
		}
	})
}

// Hold says that the talk key or button has gone down or up. What lies between is one utterance, pauses and all.
func (c *Conversation) Hold(down bool) {
	c.update(func() {
		if c.held = down && c.pushToTalk && c.hearing() != Muted && c.hearing() != Deaf; c.held || !c.pushToTalk {
			return
		}
		if c.ears.current != nil && c.ears.heldFrames < tapFrames {
			c.settle(c.ears.current)
		}
		c.endUtterance()
		c.ears.rest = nil
		c.parts.Show(Event{Kind: Level})
	})
}

func (c *Conversation) listenWhileHeld(frame []byte) {
	e := &c.ears
	if e.current == nil && len(e.unsettled) < mostUnsettled {
		c.parts.Loudspeaker.Pause()
		c.transcribe(c.mouth.audible())
		e.heldFrames = 0
	}
	if e.current == nil {
		return
	}
	e.current.Append(frame)
	if e.heldFrames++; e.heldFrames == mostFrames {
		c.endUtterance()
	}
}
