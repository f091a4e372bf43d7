package httpapi

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// routeLimit ends a request whatever its steps' own limits add up to.
const routeLimit = 3 * time.Minute

// route is one of surfagent's.
type route struct {
	method, path string
	doc
	params []command.Param
	run    func(j *job, body []byte) (fields, error)
}

// doc is what the reference says of a route. returns describes the reply, and example is a body.
type doc struct{ summary, returns, example string }

// post makes a route whose body is tagged as command.Param describes. A reply beside an error is kept.
func post[B any](path string, run func(*job, B) (fields, error), about doc) route {
	r := route{method: http.MethodPost, path: path, doc: about, params: command.ParamsOf(reflect.TypeFor[B]())}
	r.run = func(j *job, raw []byte) (fields, error) {
		var body B
		if err := decode(raw, r.params, &body); err != nil {
			return nil, err
		}
		return run(j, body)
	}
	return r
}

func (s *Server) runRoute(w http.ResponseWriter, r *http.Request, path string) (int, fields) {
	at := slices.IndexFunc(routes(), func(known route) bool { return known.path == path && known.method == r.Method })
	if at < 0 {
		var names []string
		for _, known := range routes() {
			names = append(names, known.method+" "+known.path)
		}
		failure := fault.New(fault.UnknownCommand, "Not found. Endpoints: %s, GET /health, POST /v1/<command>", strings.Join(names, ", "))
		return http.StatusNotFound, withFailure(nil, failure.WithNext(seeReference))
	}
	ctx, cancel := context.WithTimeoutCause(r.Context(), routeLimit, fault.New(fault.Timeout, "%s did not finish within %s", path, routeLimit))
	defer cancel()
	j := &job{server: s, ctx: ctx, started: time.Now()}
	defer j.leaveTab()
	body, err := receive(w, r)
	var reply fields
	if err == nil {
		reply, err = routes()[at].run(j, body)
	}
	if err == nil {
		return http.StatusOK, withNotes(reply, j.notes)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = context.Cause(ctx)
	}
	failure := fault.From(err)
	failure.Notes = j.notes
	return routeStatus(failure.Code), withFailure(reply, failure)
}

// routeStatus is 200 where the page refuses, because surfagent's clients look at success or error.
func routeStatus(code fault.Code) int {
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
	return err != nil && routeStatus(fault.From(err).Code) == http.StatusOK
}

// worded gives an error of one code the words that surfagent's clients look for.
func worded(err error, code fault.Code, words string) fields {
	if fault.Is(err, code) {
		return fields{"error": words}
	}
	return nil
}
