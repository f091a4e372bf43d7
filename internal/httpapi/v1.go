package httpapi

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// maxTimeout is the longest limit that a request may ask for, in milliseconds.
const maxTimeout = 3_600_000

func pathOf(c *command.Command) string { return "/v1/" + strings.ReplaceAll(c.Name, " ", "/") }

// runCommand serves POST /v1/get/text and its like: the body is the command's arguments.
func (s *Server) runCommand(w http.ResponseWriter, r *http.Request, name string) (int, fields) {
	c := command.Find(strings.ReplaceAll(name, "/", " "))
	if c == nil || c.Hidden || c.ForPeople {
		return http.StatusNotFound, withFailure(nil, fault.New(fault.UnknownCommand, "Unknown command: %s", name).WithNext(seeReference))
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", "OPTIONS, POST")
		return http.StatusMethodNotAllowed, withFailure(nil, fault.New(fault.Unsupported, "commands are called with POST").WithNext("POST %s", pathOf(c)))
	}
	body, err := receive(w, r)
	if err == nil && len(body) > 0 {
		err = checkObject(body)
	}
	req := s.request(c.Name, body)
	if err == nil {
		err = applyQuery(&req, r.URL.RawQuery)
	}
	var reply engine.Reply
	if err == nil {
		reply, err = s.Caller.Call(r.Context(), req)
	}
	if err != nil {
		failure := fault.From(err)
		answer := withFailure(nil, failure)
		if failure.Data != nil {
			answer["data"] = failure.Data
		}
		return failure.Code.Info().Status, answer
	}
	return http.StatusOK, withNotes(fields{"success": true, "data": reply.Data, "text": reply.Text}, reply.Notes)
}

// applyQuery reads what global flags are on the command line. A misspelt name would mean the wrong tab, so it is refused.
func applyQuery(req *engine.Request, raw string) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return fault.New(fault.BadArgument, "the query cannot be read: %w", err).WithNext(seeReference)
	}
	for name, values := range query {
		value, want := values[0], ""
		switch ms, notNumber := strconv.Atoi(value); {
		case len(values) > 1:
			want = "given once"
		case name == "tabname" && value != "":
			req.Tab = value
		case name == "tabname":
			want = "a name"
		case name == "isolated" && (strings.EqualFold(value, "true") || strings.EqualFold(value, "false")): // Python writes True
			req.Isolated = strings.EqualFold(value, "true")
		case name == "isolated":
			want = "true or false"
		case name == "timeout" && notNumber == nil && ms > 0 && ms <= maxTimeout:
			req.Timeout = time.Duration(ms) * time.Millisecond
		case name == "timeout":
			want = "from 1 to " + strconv.Itoa(maxTimeout) + " milliseconds"
		default:
			want = "tabname, isolated or timeout; arguments go in the body"
		}
		if want != "" {
			return fault.New(fault.BadArgument, "the query parameter %q must be %s", name, want).WithNext(seeReference)
		}
	}
	return nil
}
