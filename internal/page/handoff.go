package page

// Asked is the message of the running handoff, or "".
func (t *Tab) Asked() string { return read(t, func() string { return t.person.asked }) }

// EndHandoff says that the person is done, and reports whether a handoff was waiting for that.
func (t *Tab) EndHandoff() (waiting bool) {
	t.update(func() {
		waiting = t.person.asked != ""
		t.person.done = waiting
	})
	return waiting
}
