package command

import (
	"context"

	"skeg/internal/fault"
	"skeg/internal/guard"
)

// AudioArgs are the arguments of the audio command.
type AudioArgs struct {
	URL string `json:"url"`
}

// AudioResult is the result of the audio command.
type AudioResult struct {
	// Silent is set for a headless browser, whose sound is muted.
	Silent bool `json:"silent"`
}

// Text is empty: only skeg voice reads the result.
func (AudioResult) Text() string { return "" }

func audioCommands() []*Command {
	return []*Command{define(Spec{
		Name: "audio", Kind: guard.Housekeeping, Scope: OnDaemon, Hidden: true, ForPeople: true, Summary: "Open the page that is skeg voice's microphone and loudspeaker.",
	}, func(ctx context.Context, c *Call, args AudioArgs) (AudioResult, error) {
		// It starts nothing, so that a microphone never comes back after a person has closed the browser.
		b := c.Manager.Running()
		if b == nil || len(b.Tabs()) == 0 {
			return AudioResult{}, fault.New(fault.BrowserGone, "the browser was closed, and the microphone with it").WithNext("skeg voice")
		}
		return AudioResult{!b.Headed()}, b.OpenAudioTab(ctx, args.URL)
	})}
}
