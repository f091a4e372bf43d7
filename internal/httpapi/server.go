// Package httpapi is skeg over HTTP: surfagent's routes, the whole command table under /v1, and their reference.
// It only translates: each route is a command for the engine.
package httpapi

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
)

// Server answers requests. It checks no Origin, Host or token: put it behind trust.Guard.
type Server struct {
	Caller engine.Caller
	// Base holds what every call gets: limits, the directory and launch settings.
	Base engine.Request
	// DaemonRuns keeps /health from starting a daemon that its user has ended.
	DaemonRuns func(context.Context) bool
}

// fields is a JSON object on its way out.
type fields map[string]any

// encode copies what is JSON already, which an encoder would scan once more.
func (f fields) encode() ([]byte, error) {
	out := []byte{'{'}
	for i, key := range slices.Sorted(maps.Keys(f)) {
		if i > 0 {
			out = append(out, ',')
		}
		name, err := command.Marshal(key)
		value, _ := f[key].(json.RawMessage)
		if len(value) == 0 {
			value, err = command.Marshal(f[key])
		}
		if err != nil {
			return nil, fault.New(fault.Internal, "%q of the reply cannot be written as JSON: %w", key, err)
		}
		out = append(append(append(out, name...), ':'), value...)
	}
	return append(out, '}', '\n'), nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply fields
	status := http.StatusOK
	path := strings.TrimSuffix(r.URL.Path, "/")
	gets := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case r.Method == http.MethodOptions:
		w.WriteHeader(http.StatusNoContent)
		return
	case gets && (path == "" || path == "/docs"):
		serveReference(w, r)
		return
	case gets && path == "/openapi.json":
		reply = document()
	case path == "/health":
		status, reply = s.health(r.Context())
	case strings.HasPrefix(path, "/v1/"):
		status, reply = s.runCommand(w, r, strings.TrimPrefix(path, "/v1/"))
	default:
		status, reply = s.runRoute(w, r, path)
	}
	encoded, err := reply.encode()
	if err != nil {
		status = http.StatusInternalServerError
		encoded, _ = withFailure(nil, fault.From(err)).encode() // it holds only words
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(encoded) // a caller that has gone cannot be told
}

func (s *Server) request(name string, args json.RawMessage) engine.Request {
	req := s.Base
	req.Face, req.Command, req.Args = "http", name, args
	return req
}

func (s *Server) health(ctx context.Context) (int, fields) {
	var health command.Health
	if s.DaemonRuns(ctx) {
		reply, _ := s.Caller.Call(ctx, s.request("face-health", nil)) // a daemon that fails is not healthy
		_ = json.Unmarshal(reply.Data, &health)
	}
	if !health.Connected {
		return http.StatusServiceUnavailable, fields{"status": "error", "cdpConnected": false}
	}
	return http.StatusOK, fields{"status": "ok", "cdpConnected": true, "tabCount": health.Tabs}
}

// withFailure adds an error to a reply, and keeps an error text that the route has chosen.
func withFailure(reply fields, failure *fault.Error) fields {
	if reply == nil {
		reply = fields{}
	}
	if chosen, ok := reply["error"]; !ok {
		reply["error"] = failure.Message
	} else if chosen != failure.Message {
		reply["detail"] = failure.Message
	}
	reply["success"], reply["code"], reply["next"] = false, failure.Code, failure.Next
	if failure.Acted {
		reply["acted"] = true
	}
	return withNotes(reply, failure.Notes)
}

func withNotes(reply fields, notes []string) fields {
	if len(notes) > 0 {
		reply["notes"] = notes
	}
	return reply
}
