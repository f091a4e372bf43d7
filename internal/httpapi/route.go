package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/surfagent"
)

// runRoute serves one of surfagent's routes.
func (s *Server) runRoute(w http.ResponseWriter, r *http.Request, path string) (int, fields) {
	routes := surfagent.Routes()
	at := slices.IndexFunc(routes, func(known surfagent.Route) bool { return known.Path == path && known.Method == r.Method })
	if at < 0 {
		var names []string
		for _, known := range routes {
			names = append(names, known.Method+" "+known.Path)
		}
		failure := fault.New(fault.UnknownCommand, "Not found. Endpoints: %s, GET /health, POST /v1/<command>", strings.Join(names, ", "))
		return http.StatusNotFound, withFailure(nil, failure.WithNext(seeReference))
	}
	var args json.RawMessage
	body, err := receive(w, r)
	if err == nil && r.Method == http.MethodPost {
		args, err = knownFields(body, routes[at].Params)
	}
	var reply engine.Reply
	if err == nil {
		reply, err = s.callRoute(r.Context(), routes[at], args)
	}
	if err == nil {
		return http.StatusOK, withNotes(fieldsIn(reply.Data), reply.Notes)
	}
	failure := fault.From(err)
	if failure.Notes = append(reply.Notes, failure.Notes...); failure.Code == fault.TabNotFound {
		failure.Next = surfagent.SeeTabs
	}
	var partial fields
	_ = json.Unmarshal(failure.Data, &partial) // most failures come with none
	return surfagent.Status(failure.Code), withFailure(partial, failure)
}

// callRoute gives the notes of finding the tab even beside an error.
func (s *Server) callRoute(ctx context.Context, route surfagent.Route, args json.RawMessage) (found engine.Reply, err error) {
	req := s.request(surfagent.FindTab, nil)
	req.Wait, req.Timeout = surfagent.ElementWait, 0
	if !req.DelayLoopback {
		req.NavDelay = 0 // surfagent's clients get no pause that they did not set
	}
	var place surfagent.Found
	if pattern := route.Tab(args); pattern != "" {
		req.Args, _ = json.Marshal(fields{"tab": pattern}) // a string always encodes
		found, err = s.Caller.Call(ctx, req)
		if err = cmp.Or(err, json.Unmarshal(found.Data, &place)); err != nil {
			return found, err
		}
	}
	req.Command, req.Args, req.TabID, req.Frame = route.Path, args, place.Tab, place.Frame
	reply, err := s.Caller.Call(ctx, req)
	reply.Notes = append(found.Notes, reply.Notes...)
	return reply, err
}

func fieldsIn(data json.RawMessage) fields {
	var raw map[string]jsonv2.Value                                 // unlike encoding/json, it reads a large result only once
	_ = jsonv2.Unmarshal(data, &raw, jsonv2.AllowInvalidUTF8(true)) // the engine wrote it
	reply := fields{}
	for key, value := range raw {
		reply[key] = json.RawMessage(value)
	}
	return reply
}
