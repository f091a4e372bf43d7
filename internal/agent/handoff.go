package agent

import (
	"context"
	"strings"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/turn"
)

// handOver asks the person, aloud if they listen, and waits until they say done: to the agent, in the page or in the viewer.
func handOver(ctx context.Context, a *action, in struct {
	Message string `json:"message" jsonschema:"what they should do"`
}) (string, error) {
	a.title = "hand over: " + clip(in.Message, 100)
	probe, err := a.call(ctx, "handoff link", args{})
	if err != nil {
		return "", err
	}
	if link := command.Unseen(probe.Data); link != "" {
		a.person.Show(Step{Tool: "handoff", Title: "see the browser at " + link}) // to the person alone, not to the model
	}
	waiting, stop := context.WithCancel(ctx)
	var refusal *declined
	var asker sync.WaitGroup
	asker.Go(func() {
		reply, err := a.person.Ask(waiting, strings.TrimRight(in.Message, ". ")+". Say yes when you are done.")
		switch {
		case err != nil: // nobody is at the keyboard, but they may be at the browser
		case saysDone(reply):
			a.sayDone(waiting)
		default:
			refusal = &declined{"wait for the person", reply}
			stop()
		}
	})
	reply, err := a.call(waiting, "handoff", command.HandoffArgs{Message: in.Message, Wait: true})
	a.sent = true
	stop()
	if asker.Wait(); refusal != nil {
		return "", refusal
	}
	return replyText(reply), err
}

func saysDone(reply string) bool {
	return isYes(reply) || !isQuestion(reply) && hasPhrase("done|finished|ready|continue", reply) && !hasPhrase("not|no|dont|isnt|havent", reply)
}

// sayDone tries until the handoff has ended, because a quick answer may come before it has begun.
func (a *action) sayDone(ctx context.Context) {
	for {
		if _, err := a.call(ctx, "handoff done", args{}); err == nil || turn.Sleep(ctx, 100*time.Millisecond) != nil {
			return
		}
	}
}
