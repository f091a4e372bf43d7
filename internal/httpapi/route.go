package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// routeLimit ends a request whatever its steps' own limits add up to.
const routeLimit = 3 * time.Minute

// route is one of surfagent's.
type route struct {
	method, path string
	summary      string
	// returns describes the reply, and example is a body.
	returns, example string
	params           []command.Param
	run              func(j *job, body []byte) (fields, error)
}

// post makes a route whose body is tagged as command.Param describes. A reply beside an error is kept.
func post[B any](r route, run func(*job, B) (fields, error)) route {
	r.method, r.params = http.MethodPost, command.ParamsOf(reflect.TypeFor[B]())
	r.run = func(j *job, raw []byte) (fields, error) {
		var body B
		if err := decode(raw, r.params, &body); err != nil {
			return nil, err
		}
		return run(j, body)
	}
	return r
}

var routes = sync.OnceValue(func() []route {
	return slices.Concat(seeRoutes(), actRoutes(), []route{fillRoute()}, tabRoutes(), []route{captchaRoute()})
})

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
	body, err := readBody(w, r)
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

// decode ignores unknown fields, and takes null and "" for a field that was left out.
func decode(raw []byte, params []command.Param, into any) error {
	var given map[string]json.RawMessage
	if err := checkObject(raw); err != nil {
		return err
	}
	if err := json.Unmarshal(raw, &given); err != nil {
		return invalidJSON(err)
	}
	known := map[string]json.RawMessage{}
	for _, param := range params {
		value := given[param.Name]
		if text := string(value); text == "" || text == "null" || text == `""` && param.Type.Kind() == reflect.String {
			if param.Required {
				return missing("%q", param.Name)
			}
			continue
		}
		if json.Unmarshal(value, reflect.New(param.Type).Interface()) != nil {
			return badField(param.Name, typeName(command.SchemaOf([]command.Param{param}).Properties[param.Name]))
		}
		var word string
		if len(param.Enum) > 0 && (json.Unmarshal(value, &word) != nil || !slices.Contains(param.Enum, word)) {
			return badField(param.Name, "one of "+strings.Join(param.Enum, ", "))
		}
		known[param.Name] = value
	}
	return convert(known, into)
}

func convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func missing(format string, args ...any) error {
	return fault.New(fault.MissingArguments, "Provide "+format, args...).WithNext(seeReference)
}

func badField(name, want string) error {
	return fault.New(fault.BadArgument, "%q must be %s", name, want).WithNext(seeReference)
}

// milliseconds checks a field's range. Past the limit it is the limit, as in surfagent.
func milliseconds(name string, given, limit float64) (time.Duration, error) {
	if given < 0 {
		return 0, badField(name, "0 or more milliseconds")
	}
	return time.Duration(min(given, limit) * float64(time.Millisecond)), nil
}

// countSet is how many of some alternatives were given.
func countSet(given ...bool) int {
	return len(slices.DeleteFunc(given, func(set bool) bool { return !set }))
}
