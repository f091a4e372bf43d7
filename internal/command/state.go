package command

import (
	"context"
	"fmt"
	"slices"
	"time"

	"skeg/internal/browser"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

// stateLimit allows for a visit to each origin of a state.
const stateLimit = 2 * time.Minute

func stateCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "state save", Topic: State, Kind: guard.State, Scope: OnTab, ReadOnly: true, Limit: stateLimit,
			Summary: "Save the cookies and local storage to a file that only you can read.",
			Details: "The format is Playwright's storage state. Storage is taken from the last 100 origins visited since the browser started. " +
				"Whoever has the file has your logins.",
			Examples: []string{"state save login.json"},
		}, saveState),
		define(Spec{
			Name: "state load", Topic: State, Kind: guard.State, Scope: OnTab, Limit: stateLimit, Summary: "Add the cookies and local storage of a file.",
			Details: "It takes a storage state, or a JSON list of cookies as cookie editors export it. A broken file changes nothing.",
		}, loadState),
	}
}

func summaryOf(cookies int, state *browser.State) string {
	return fmt.Sprintf("%s and the storage of %s", snapshot.Count(cookies, "cookie"), snapshot.Count(len(state.Origins), "origin"))
}

func saveState(ctx context.Context, c *Call, args writeArgs) (fileResult, error) {
	state, err := c.Browser.State(ctx, c.Tab)
	if err != nil {
		return fileResult{}, err
	}
	state.Cookies = c.allowedCookies(state.Cookies)
	state.Origins = slices.DeleteFunc(state.Origins, func(o browser.OriginState) bool { return !c.Guards.Domains.Allows(o.Origin) })
	return fileResult{c.path(args.Path), "Saved " + summaryOf(len(state.Cookies), state) + " to"}, writePrivateJSON(c.path(args.Path), state, nil)
}

func loadState(ctx context.Context, c *Call, args loadArgs) (fileResult, error) {
	state, err := browser.ReadState(c.path(args.Path))
	if err != nil {
		return fileResult{}, err
	}
	taken, notes, err := c.Browser.LoadState(ctx, c.Tab, state)
	c.Notes = slices.Concat(c.Notes, notes)
	return fileResult{c.path(args.Path), "Loaded " + summaryOf(taken, state) + " from"}, err
}
