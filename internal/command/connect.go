package command

import (
	"context"
	"fmt"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

func connectCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "connect", Topic: Manage, Kind: guard.Navigate, Harmless: true, Starts: true, Scope: OnDaemon, ForPeople: true, Summary: "Attach to a running browser, for the commands that follow.",
			Details: "skeg never closes that browser. If skeg already drives another, end it with skeg kill first.",
		}, connect),
		// The address lets its holder run anything.
		define(Spec{Name: "get cdp-url", Topic: Manage, Kind: guard.Eval, Scope: OnBrowser, ReadOnly: true, ForPeople: true, Summary: "Print the browser's debugging address, if it has one."},
			func(_ context.Context, c *Call, _ none) (Told, error) {
				if c.Browser.Instance.DebugURL == "" {
					return Told{}, fault.New(fault.Refused, "the browser has no debugging port, because it was started without CDP_PORT").
						WithNext("skeg kill, and start again with CDP_PORT=9222; any local program can then drive the browser")
				}
				return Told{Fields{"cdpUrl": c.Browser.Instance.DebugURL}, c.Browser.Instance.DebugURL}, nil
			}),
		define(Spec{Name: "status", Topic: Manage, Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, Summary: "Show the browser, and do not start it."}, status),
	}
}

type (
	connectArgs struct {
		Address string `json:"address" arg:"PORT|URL" is:"private" jsonschema:"the browser's debugging port or address"`
	}
	statusResult struct {
		Running bool     `json:"running"`
		Guards  []string `json:"guards,omitempty"`
		*browserStatus
	}
	browserStatus struct {
		Product  string   `json:"product"`
		Headed   bool     `json:"headed"`
		Attached bool     `json:"attached"`
		PID      int      `json:"pid,omitempty"`
		Profile  string   `json:"profile,omitempty"`
		Tabs     int      `json:"tabs"`
		Names    []string `json:"tabNames"`
		// Set names what has been set for the whole browser, without its values.
		Set []string `json:"set,omitempty"`
	}
)

func (r statusResult) Text() string {
	if len(r.Guards) == 0 {
		return r.browserText()
	}
	return r.browserText() + "\nguards: " + strings.Join(r.Guards, ", ")
}

func (r statusResult) browserText() string {
	if !r.Running {
		return "browser: not running; the next command starts it"
	}
	how := fmt.Sprintf("%s, process %d\nprofile: %s", either(r.Headed, "headed", "headless"), r.PID, r.Profile)
	if r.Attached {
		how = "attached"
	}
	text := fmt.Sprintf("browser: %s, %s\ntabs: %d", r.Product, how, r.Tabs)
	if len(r.Names) > 0 {
		text += " (" + strings.Join(r.Names, ", ") + ")"
	}
	if len(r.Set) > 0 {
		text += "\nset: " + strings.Join(r.Set, ", ")
	}
	return text
}

func connect(ctx context.Context, c *Call, args connectArgs) (Told, error) {
	if strings.TrimSpace(args.Address) == "" {
		return Told{}, fault.New(fault.MissingArguments, "connect needs a port or an address")
	}
	c.Launch.CDP = args.Address
	b, notes, err := c.Manager.Ensure(ctx, c.Launch, 0)
	if err != nil {
		return Told{}, err
	}
	if b.Instance.Settings.CDP != args.Address {
		return Told{}, fault.New(fault.Refused, "skeg already drives another browser, which others may be using").
			WithNext("skeg kill first, or set another SKEG_SOCKET_DIR to have both")
	}
	c.Notes = append(c.Notes, notes...)
	tabs, err := b.ListAll(ctx)
	return Told{Fields{"cdpUrl": b.Instance.DebugURL}, "✓ Connected to a browser with " + snapshot.Count(len(tabs), "tab")}, err
}

func status(ctx context.Context, c *Call, _ none) (statusResult, error) {
	b := c.Manager.Running()
	if b == nil {
		return statusResult{Guards: c.Guards.Names()}, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Wait, fault.New(fault.Timeout, "the browser did not answer within %s", c.Wait).WithNext("skeg kill"))
	defer cancel()
	product, err := b.Product(ctx)
	var tabs []browser.TabInfo
	if err == nil {
		tabs, err = b.ListAll(ctx)
	}
	result := &browserStatus{product, b.Headed(), b.Instance.Attached, b.Instance.PID, b.Instance.ProfileDir, len(tabs), []string{}, b.InForce()}
	for _, tab := range tabs {
		if tab.Name != "" && b.Current(tab.Name) == tab.Tab {
			result.Names = append(result.Names, tab.Name)
		}
	}
	return statusResult{true, c.Guards.Names(), result}, err
}
