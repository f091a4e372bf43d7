package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skeg/internal/turn"
)

// progressEvery is well within the time after which a client gives up a silent call.
const progressEvery = 2 * time.Second

// withProgress tells a client that has asked for it that the call still runs, and what it waits for, until stop.
func withProgress(ctx context.Context, call *sdk.CallToolRequest) (_ context.Context, stop func()) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	running, cancel := context.WithCancel(ctx)
	announced := make(chan string)
	var sender sync.WaitGroup
	sender.Go(func() {
		progress := sdk.ProgressNotificationParams{ProgressToken: token, Message: call.Params.Name + " is still waiting"}
		for {
			select {
			case progress.Message = <-announced:
			case <-time.After(progressEvery):
			case <-running.Done():
				return
			}
			progress.Progress++
			_ = call.Session.NotifyProgress(ctx, new(progress)) // a client that has gone cancels the call
		}
	})
	return turn.WithListener(ctx, func(message string) {
		select {
		case announced <- message:
		case <-running.Done():
		}
	}), func() { cancel(); sender.Wait() }
}
