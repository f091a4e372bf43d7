package command

import (
	"context"
	"fmt"

	"skeg/internal/fault"
	"skeg/internal/guard"
)

// Screens serves the browser's tabs to people.
type Screens interface {
	// EnableStream and Viewer take 0 for any port.
	EnableStream(port int) error
	DisableStream()
	StreamStatus() StreamStatus
	// Viewer returns the link of the viewer's page, and Watched reports whether that is open anywhere.
	Viewer(port int) (link string, err error)
	Watched() bool
}

// StreamStatus is the result of the stream commands.
type StreamStatus struct {
	Enabled bool `json:"enabled"`
	Port    *int `json:"port"`
	// Connected is set while a browser is running, and Screencasting while a client is shown it.
	Connected     bool `json:"connected"`
	Screencasting bool `json:"screencasting"`
}

// Text says where the stream is.
func (s StreamStatus) Text() string {
	if !s.Enabled {
		return "The stream is off"
	}
	return fmt.Sprintf("The stream is on at ws://127.0.0.1:%d/, and %s", *s.Port,
		either(s.Screencasting, "a client is watching", "nobody is watching"))
}

// PortArgs is the argument of a command that listens.
type PortArgs struct {
	Port int `json:"port,omitempty" flag:"port" jsonschema:"the loopback port; by default a free one"`
}

func watchCommands() []*Command {
	// The stream takes input that no guard sees, so only a person may turn it on.
	spec := func(name, summary string) Spec {
		return Spec{Name: name, Topic: Debug, Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, ForPeople: true, Summary: summary, Examples: []string{name}}
	}
	return []*Command{
		define(spec("stream enable", "Serve a screencast of the tab last acted on over a WebSocket, which also takes input."),
			func(_ context.Context, c *Call, args PortArgs) (StreamStatus, error) {
				return changeStream(c, func() error { return c.Screens.EnableStream(args.Port) })
			}),
		define(spec("stream disable", "Stop serving the stream."), func(_ context.Context, c *Call, _ none) (StreamStatus, error) {
			return changeStream(c, func() error { c.Screens.DisableStream(); return nil })
		}),
		define(spec("stream status", "Show whether the stream is on, and its port."), func(_ context.Context, c *Call, _ none) (StreamStatus, error) {
			return changeStream(c, func() error { return nil })
		}),
	}
}

func changeStream(c *Call, change func() error) (StreamStatus, error) {
	if c.Screens == nil {
		return StreamStatus{}, noScreens()
	}
	err := change()
	return c.Screens.StreamStatus(), err
}

func noScreens() error {
	return fault.New(fault.Unsupported, "only the daemon's browser can be watched, and this one runs in another process").WithNext("use a headed browser, or the daemon")
}

// ViewResult is the result of view.
type ViewResult struct {
	URL string `json:"url"`
	// Watched is set while the page is open somewhere, and Window when the browser has one on this machine.
	Watched bool `json:"watched"`
	Window  bool `json:"window"`
}

// Text is the link alone.
func (r ViewResult) Text() string { return r.URL }

func view(_ context.Context, c *Call, args PortArgs) (ViewResult, error) {
	if c.Screens == nil {
		return ViewResult{}, noScreens()
	}
	link, err := c.Screens.Viewer(args.Port)
	b := c.Manager.Running()
	return ViewResult{link, c.Screens.Watched(), b != nil && b.HasWindow()}, err
}
