package voice

import (
	"context"

	"skeg/internal/agent"
)

// task is one request in the agent's hands, and the agent.Person that it talks to.
type task struct {
	c      *Conversation
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	// reply is set while a question waits for its answer.
	reply    chan string
	question string
	// trouble is why the model is being asked again, until something comes of that.
	trouble string
}

func (t *task) running() bool { return t != nil && t.ctx.Err() == nil }
func (t *task) asking() bool  { return t.running() && t.reply != nil }

func (t *task) answer(text string) {
	t.reply <- text
	t.reply = nil
}

// begin runs the request once the one before it has recorded how far it got.
func (c *Conversation) begin(request string) {
	before := c.task
	t := &task{c: c, done: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancel(c.ctx)
	c.task = t
	c.workers.Go(func() {
		defer close(t.done)
		if before != nil {
			<-before.done
		}
		_, err := c.parts.Agent.Hear(t.ctx, t, request)
		c.update(func() {
			if err != nil && t.running() {
				c.apologise(err)
			}
			t.cancel()
		})
	})
}

func (t *task) Say(sentence string) {
	t.c.update(func() {
		if t.trouble = ""; t.running() {
			t.c.say(sentence)
		}
	})
}

func (t *task) Show(step agent.Step) {
	t.c.update(func() {
		t.trouble = ""
		t.c.parts.Show(Event{Kind: Step, Text: step.Title, Detail: step.Result, Caveat: step.Caveat, Failed: step.Failure != ""})
	})
}

// Ask waits for silence first, so that words begun before the question cannot answer it.
func (t *task) Ask(ctx context.Context, question string) (string, error) {
	reply := make(chan string, 1)
	err := t.whenQuiet(ctx, func() {
		t.reply, t.question, t.trouble = reply, question, ""
		t.c.questions++
		t.c.say(question)
	})
	if err != nil {
		return "", err
	}
	select {
	case text := <-reply:
		return text, nil
	case <-ctx.Done():
		t.c.update(func() { t.reply = nil })
		return "", ctx.Err()
	}
}

func (t *task) Yield(ctx context.Context) error { return t.whenQuiet(ctx, func() { t.trouble = "" }) }

// whenQuiet runs then, under the lock, at a moment when nothing that the person said is unsettled.
func (t *task) whenQuiet(ctx context.Context, then func()) error {
	for {
		var settled chan struct{}
		t.c.update(func() {
			if unsettled := t.c.ears.unsettled; len(unsettled) > 0 && t.c.heeds() {
				settled = unsettled[0].settled
			} else if ctx.Err() == nil {
				then()
			}
		})
		if settled == nil {
			return ctx.Err()
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
