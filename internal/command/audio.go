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

func audioCommands() []*Command {
	return []*Command{define(Spec{
		Name: "audio", Kind: guard.Housekeeping, Scope: OnDaemon, Hidden: true, ForPeople: true, Summary: "Open the page that is skeg voice's microphone and loudspeaker.",
	}, func(ctx context.Context, c *Call, args AudioArgs) (Told, error) {
		// It starts nothing, so that a microphone never comes back after a person has closed the browser.
		b := c.Manager.Running()
		if b == nil || len(b.Tabs()) == 0 {
			return Told{}, fault.New(fault.BrowserGone, "the browser was closed, and the microphone with it").WithNext("skeg voice")
		}
		// The value says whether sound is muted, as it is in a headless browser.
		return Told{Value: !b.Headed()}, b.OpenAudioTab(ctx, args.URL)
	})}
}
