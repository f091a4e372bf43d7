// Package surfagent is surfagent's routes, with all their quirks. Each is a command outside the table, which the guards
// judge as the commands that it stands for, and which runs its steps in one turn of its tab.
// What must run in the page is in inpage/js/surfagent.
package surfagent

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

const (
	// ElementWait is how long a route waits for an element. surfagent's clients expect a quick no.
	ElementWait = 500 * time.Millisecond
	// routeLimit ends a request whatever its steps' own limits add up to.
	routeLimit = 3 * time.Minute
	// maxPause is the longest waitMs or timeout, in milliseconds.
	maxPause = 60_000

	// SeeReference is the next step after a bad request.
	SeeReference = "GET /docs describes every route"
)

// Route is one of surfagent's. Its path is the name of its command.
type Route struct {
	Method, Path string
	Doc
	Params []command.Param
	// Tab reads what a body calls its tab, which is "" if it needs none.
	Tab     func(body json.RawMessage) string
	command *command.Command
}

// Doc is what the reference says of a route. Returns describes the reply, and Example is a body.
type Doc struct{ Summary, Returns, Example string }

type fields = command.Fields

// body is tagged as command.Param describes.
type body interface {
	tab() tabPattern
	// does names the commands as which the guards judge the request.
	does() []string
}

// post makes a route. The fields of a reply beside an error go with that error.
func post[B body, R any](path string, run func(*job, B) (R, error), about Doc) Route {
	spec := command.Spec{Name: path, Kind: guard.Housekeeping, Scope: command.BesideTab, ReadOnly: true, PageText: true, Unlogged: true, Limit: routeLimit}
	return Route{
		Method: http.MethodPost, Path: path, Doc: about, Params: command.ParamsOf(reflect.TypeFor[B]()),
		Tab: func(raw json.RawMessage) string {
			var b B
			_ = json.Unmarshal(raw, &b) // the command refuses a bad body
			return string(b.tab())
		},
		command: command.Composite(spec, B.does, func(ctx context.Context, c *command.Call, b B) (any, error) {
			j := &job{call: c, ctx: ctx, path: path, started: time.Now(), Place: command.Place{Tab: c.Tab, Frame: c.Frame}}
			defer j.leave()
			reply, err := run(j, b)
			if partial, ok := any(reply).(fields); ok && err != nil {
				failure := fault.From(err)
				failure.Data, _ = command.Marshal(partial) // it holds only plain data
				return nil, failure
			}
			return reply, err
		}),
	}
}

func (r Route) byGet() Route {
	r.Method, r.Params = http.MethodGet, nil
	return r
}

// Find returns the command of this name, or nil. It is for a tab that FindTab has named, or else for none.
func Find(name string, inTab bool) *command.Command {
	at := slices.IndexFunc(Routes(), func(r Route) bool { return r.Path == name })
	switch {
	case name == FindTab:
		return tabFinder()
	case at < 0:
		return nil
	}
	found := *Routes()[at].command
	if !inTab {
		found.Scope = command.OnBrowser
	}
	return &found
}

// Status is 200 where the page refuses, because surfagent's clients look at success or error.
func Status(code fault.Code) int {
	switch status := code.Info().Status; status {
	case http.StatusUnprocessableEntity, http.StatusConflict:
		return http.StatusOK
	case http.StatusGatewayTimeout:
		return http.StatusInternalServerError
	default:
		return status
	}
}

// refusedByPage tells what a route reports and goes on from, from what ends the request.
func refusedByPage(err error) bool {
	return err != nil && Status(fault.From(err).Code) == http.StatusOK
}

// worded gives an error of one code the words that surfagent's clients look for.
func worded(err error, code fault.Code, words string) fields {
	if fault.Is(err, code) {
		return fields{"error": words}
	}
	return nil
}

// Missing is the error for a field that was left out.
func Missing(format string, args ...any) error {
	return fault.New(fault.MissingArguments, "Provide "+format, args...).WithNext(SeeReference)
}

// BadField is the error for a field's value.
func BadField(name, want string) error {
	return fault.New(fault.BadArgument, "%q must be %s", name, want).WithNext(SeeReference)
}

// milliseconds checks a field's range. Past the limit it is the limit, as in surfagent.
func milliseconds(name string, given, limit float64) (time.Duration, error) {
	if given < 0 {
		return 0, BadField(name, "0 or more milliseconds")
	}
	return time.Duration(min(given, limit) * float64(time.Millisecond)), nil
}
