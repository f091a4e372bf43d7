package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"skeg/internal/address"
	"skeg/internal/effect"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// LoadLimit is how long a page may take to load.
const LoadLimit = 30 * time.Second

func navigateCommands() []*Command {
	history := func(spec Spec, move func(context.Context, *page.Tab) (effect.Effect, error)) *Command {
		spec.Topic, spec.Kind, spec.Scope, spec.Limit = Navigate, guard.Navigate, OnTab, LoadLimit
		return define(spec, func(ctx context.Context, c *Call, _ none) (movedResult, error) {
			c.Browser.SaveErrors(c.Tab)
			effect, err := move(ctx, c.Tab)
			result := movedResult{arrivedAt(c.Tab, effect)}
			c.Notes = append(c.Notes, result.remarks()...)
			return result, err
		})
	}
	return []*Command{
		define(Spec{
			Name: "open", Aliases: []string{"goto", "navigate"}, Topic: Navigate, Kind: guard.Navigate, Harmless: true, Scope: OnTab, Leaves: true, Limit: LoadLimit,
			Flow: SavedWithArguments, Tool: Tool{Default: true},
			Summary: "Open an address and wait for it to load.",
			Details: "An address without a scheme gets https://, or http:// on this machine. A network error fails; an HTTP error " +
				"does not, and its status is shown. Overlays and captchas are flagged. With no address, it only starts the browser.",
			Examples: []string{"open localhost:4000"},
		}, open),
		history(Spec{Name: "back", Harmless: true, Retreats: true, Summary: "Go back one page."},
			func(ctx context.Context, t *page.Tab) (effect.Effect, error) { return t.GoBy(ctx, -1) }),
		history(Spec{Name: "forward", Harmless: true, Retreats: true, Summary: "Go forward one page."},
			func(ctx context.Context, t *page.Tab) (effect.Effect, error) { return t.GoBy(ctx, 1) }),
		// It is not harmless, because it sends a form again.
		history(Spec{Name: "reload", Summary: "Load the page again."}, func(ctx context.Context, t *page.Tab) (effect.Effect, error) { return t.Reload(ctx) }),
		define(Spec{Name: "pushstate", Topic: Navigate, Kind: guard.Navigate, Harmless: true, Summary: "Go to an address of this origin without loading it, as a single-page app does."}, pushState),
	}
}

// OpenArgs are the arguments of open.
type OpenArgs struct {
	URL     string            `json:"url,omitempty" arg:"URL" is:"address" jsonschema:"the address"`
	Headers map[string]string `json:"headers,omitempty" flag:"headers" is:"private" jsonschema:"headers that this tab sends from now on to that origin, and to no other"`
}

func (a OpenArgs) needs(n *Needs) { n.addKind(a.Headers != nil, guard.Network) }

type pageResult struct {
	URL    string        `json:"url"`
	Title  string        `json:"title"`
	Status int           `json:"status,omitempty"`
	Effect effect.Effect `json:"effect"`
}

func arrivedAt(t *page.Tab, effect effect.Effect) pageResult {
	result := pageResult{URL: t.URL(), Status: t.Status(), Effect: effect}
	if effect.Navigation != nil {
		result.Title = effect.Navigation.Title
	}
	return result
}

// remarks are the effect's lines but for the navigation, which the result gives in its own form.
func (r pageResult) remarks() []string {
	r.Effect.Navigation = nil
	return r.Effect.Lines()
}

func (r pageResult) Text() string {
	lines := []string{"✓ " + cmp.Or(snapshot.Plain(r.Title), "(no title)"), snapshot.Plain(snapshot.Shorten(r.URL, 2000))}
	if r.Status > 0 {
		lines = append(lines, fmt.Sprintf("HTTP %d", r.Status))
	}
	return strings.Join(append(lines, r.remarks()...), "\n  ")
}

// movedResult prints the address alone, so that a shell can use it.
type movedResult struct{ pageResult }

func (r movedResult) Text() string { return r.URL }

func (r movedResult) remarks() []string {
	if r.Status >= 400 {
		return append(r.pageResult.remarks(), fmt.Sprintf("HTTP %d", r.Status))
	}
	return r.pageResult.remarks()
}

func open(ctx context.Context, c *Call, args OpenArgs) (pageResult, error) {
	if args.Headers != nil {
		origin, err := OriginIn(args.URL)
		if err = cmp.Or(err, checkHeaders(args.Headers)); err == nil {
			err = c.Browser.SetHostHeaders(ctx, c.Tab, origin, args.Headers)
		}
		if err != nil {
			return pageResult{}, err
		}
	}
	return visit(ctx, c, c.Tab, args.URL)
}

type pushArgs struct {
	URL string `json:"url" arg:"URL" jsonschema:"the address, which may be relative"`
}

type pushedResult struct {
	URL string `json:"url"`
	Report
}

func pushState(ctx context.Context, c *Call, args pushArgs) (pushedResult, error) {
	outcome, err := c.Tab.PushState(ctx, args.URL)
	return pushedResult{c.Tab.URL(), report(outcome, "Pushed "+args.URL)}, err
}

// visit opens an address as typed, or with none says where the tab is.
func visit(ctx context.Context, c *Call, t *page.Tab, typed string) (pageResult, error) {
	var effect effect.Effect
	if typed != "" {
		url, err := address.Complete(typed)
		if err == nil {
			err = c.Browser.Expect(ctx, url)
		}
		if err == nil {
			c.Browser.SaveErrors(t)
			effect, err = t.Open(ctx, url)
			err = c.judgeArrival(t, err)
		}
		if err != nil {
			return pageResult{}, err
		}
	}
	result := arrivedAt(t, effect)
	if effect.Navigation != nil {
		return result, nil
	}
	var err error
	result.Title, err = t.Title(ctx)
	return result, err
}

// visitNew is visit for a tab that the caller has just opened, and whose turn it has not taken.
func visitNew(ctx context.Context, c *Call, t *page.Tab, typed string) (pageResult, error) {
	release, err := t.Acquire(ctx)
	if err != nil {
		return pageResult{}, err
	}
	defer release()
	return visit(ctx, c, t, typed)
}
