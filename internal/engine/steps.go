package engine

import (
	"context"
	"encoding/json"
	"slices"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// steps runs the parts of one call.
type steps struct {
	engine *Engine
	req    Request
	call   *command.Call
	record *recording
}

func (s steps) Run(ctx context.Context, at command.Place, name string, args json.RawMessage) (json.RawMessage, error) {
	s.req.Command, s.req.Args, s.req.TextOnly = name, args, false
	return s.send(ctx, at)
}

func (s steps) Do(ctx context.Context, at command.Place, spec command.Spec, run func(context.Context) (any, error)) error {
	s.req.part, s.req.TextOnly = s.record.cmd.Part(spec, run), true
	_, err := s.send(ctx, at)
	return err
}

func (s steps) send(ctx context.Context, at command.Place) (json.RawMessage, error) {
	s.req.TabID, s.req.Frame, s.req.hasTurn, s.req.Agreed = at.Tab.TargetID, at.Frame, true, nil
	if s.req.confirmed != nil {
		s.req.confirmed = new("") // the address was checked for the whole, and a step may leave it
	}
	s.record.stepped = true
	reply, err := s.engine.call(ctx, s.req)
	return reply.Data, passNotes(s.call, reply, err)
}

// passNotes moves a step's notes to the call that it is a part of, and returns its error without them.
func passNotes(call *command.Call, reply Reply, err error) error {
	if err != nil {
		failure := fault.From(err)
		reply.Notes, failure.Notes, err = failure.Notes, nil, failure
	}
	for _, note := range reply.Notes {
		if !slices.Contains(call.Notes, note) {
			call.Notes = append(call.Notes, note)
		}
	}
	return err
}
