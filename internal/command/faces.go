package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skeg/internal/address"
	"skeg/internal/browser"
	"skeg/internal/effect"
	"skeg/internal/guard"
)

// Bare is a result that only a face reads, and so has no text.
type Bare[T any] struct{ Value T }

// Text is empty.
func (Bare[T]) Text() string { return "" }

// Data is what stands for it as JSON. MarshalJSON would have a large value scanned a second time.
func (b Bare[T]) Data() any { return b.Value }

func (b Bare[T]) facts() Facts {
	result, _ := any(b.Value).(Result) // any other value has no facts
	return FactsOf(result)
}

// helper defines a hidden command. Faces do all that they can with the public ones, where the user's guards apply by name.
func helper[A, R any](spec Spec, run func(context.Context, *Call, A) (R, error)) *Command {
	spec.Hidden = true
	return define(spec, func(ctx context.Context, c *Call, args A) (Bare[R], error) {
		value, err := run(ctx, c, args)
		return Bare[R]{value}, err
	})
}

// Health is the result of face-health.
type Health struct {
	Connected bool `json:"connected"`
	Tabs      int  `json:"tabs"`
}

// OpenTab is one entry of face-tabs.
type OpenTab struct {
	// ID is Chrome's, and Names are skeg's: the short id, the label and the tab name.
	ID     string      `json:"id"`
	Names  []string    `json:"names"`
	Name   string      `json:"name"`
	Title  string      `json:"title"`
	URL    string      `json:"url"`
	Frames []OpenFrame `json:"frames"`
	// HasCaptcha goes by the addresses of all its frames.
	HasCaptcha bool `json:"hasCaptcha"`
}

// OpenFrame is a frame of another origin than its tab's.
type OpenFrame struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// BlankArgs are the arguments of face-blank.
type BlankArgs struct {
	Background bool `json:"background,omitempty"`
}

// faceCommands look after tabs for the HTTP API and MCP.
func faceCommands() []*Command {
	return []*Command{
		helper(Spec{Name: "face-health", Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true, Unlogged: true}, func(_ context.Context, c *Call, _ none) (Health, error) {
			if b := c.Manager.Running(); b != nil {
				return Health{true, len(b.Tabs())}, nil
			}
			return Health{}, nil
		}),
		helper(Spec{Name: "face-tabs", Kind: guard.Housekeeping, Scope: OnBrowser, ReadOnly: true, Unlogged: true}, tabsByRecency),
		helper(Spec{Name: "face-blank", Kind: guard.Housekeeping, Scope: OnBrowser, ReadOnly: true}, func(ctx context.Context, c *Call, args BlankArgs) (OpenTab, error) {
			t, err := c.Browser.OpenTab(ctx, browser.Opening{Background: args.Background})
			if err != nil {
				return OpenTab{}, err
			}
			return OpenTab{ID: t.TargetID}, nil
		}),
		helper(Spec{Name: "face-discard", Kind: guard.Navigate, Scope: BesideTab, ReadOnly: true}, func(ctx context.Context, c *Call, _ none) (none, error) {
			return none{}, cmp.Or(c.Browser.KeepOpen(ctx), c.Browser.CloseTab(ctx, c.Tab))
		}),
		helper(Spec{Name: "face-front", Kind: guard.Housekeeping, Scope: BesideTab, ReadOnly: true, Unlogged: true}, func(ctx context.Context, c *Call, _ none) (none, error) {
			return none{}, c.Browser.Activate(ctx, c.Tab)
		}),
		helper(Spec{Name: "face-dialogs", Kind: guard.Housekeeping, Scope: BesideTab, ReadOnly: true, Unlogged: true}, func(_ context.Context, c *Call, _ none) ([]effect.Dialog, error) {
			return c.Tab.TakeDialogs(), nil
		}),
		helper(Spec{Name: "face-leave", Kind: guard.Housekeeping, Scope: OnDaemon, ReadOnly: true}, func(ctx context.Context, c *Call, _ none) (none, error) {
			if b := c.Manager.Running(); b != nil {
				return none{}, b.Leave(ctx, c.Name)
			}
			return none{}, nil
		}),
	}
}

// tabsByRecency puts the tab that was last opened or brought to the front first.
func tabsByRecency(ctx context.Context, c *Call, _ none) ([]OpenTab, error) {
	if len(c.Browser.Tabs()) == 0 { // a new browser has no window yet, and clients count on a tab 0
		if err := c.Browser.KeepOpen(ctx); err != nil {
			return nil, err
		}
	}
	infos, err := c.Browser.List(ctx)
	slices.SortFunc(infos, func(a, b browser.TabInfo) int { return b.Recency - a.Recency })
	tabs := make([]OpenTab, len(infos))
	for i, info := range infos {
		t := OpenTab{ID: info.Tab.TargetID, Names: []string{info.TabID, info.Label}, Title: info.Title, URL: info.URL}
		if c.Browser.Current(info.Name) == info.Tab {
			t.Name, t.Names = info.Name, append(t.Names, info.Name)
		}
		for id, url := range info.Tab.FrameURLs() {
			t.HasCaptcha = t.HasCaptcha || CaptchaType(url) != ""
			if address.Host(url) != "" && originPart(url) != originPart(info.URL) {
				t.Frames = append(t.Frames, OpenFrame{id, url})
			}
		}
		slices.SortFunc(t.Frames, func(a, b OpenFrame) int { return strings.Compare(a.URL+a.ID, b.URL+b.ID) })
		tabs[i] = t
	}
	return tabs, err
}

// originPart takes an address as Chrome writes it, with a slash after the host.
func originPart(address string) string {
	parts := strings.SplitN(address, "/", 4)
	return strings.Join(parts[:min(3, len(parts))], "/")
}
