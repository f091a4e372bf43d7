package httpapi

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// elementWait is how long a route waits for an element. surfagent's clients expect a quick no.
const elementWait = 500 * time.Millisecond

// job is one request to a route, and the tab that it works in.
type job struct {
	server  *Server
	ctx     context.Context
	started time.Time
	tab     command.OpenTab
	frame   command.OpenFrame
	notes   []string
	release func()
}

// call runs a command in the job's tab and decodes its data, unless into is nil.
func (j *job) call(name string, args, into any) error {
	err := j.callOnce(name, args, into)
	// A dialog that came up between two requests has nobody to answer it.
	if fault.Is(err, fault.DialogOpen) && !fault.From(err).Acted {
		var answered struct {
			Dialog struct{ Type, Message string }
		}
		if j.callOnce("dialog dismiss", nil, &answered) == nil {
			j.notes = append(j.notes, "dismissed an open "+answered.Dialog.Type+": "+answered.Dialog.Message)
			return j.callOnce(name, args, into)
		}
	}
	return err
}

func (j *job) callOnce(name string, args, into any) error {
	req := j.server.request(name, nil)
	req.TabID, req.Frame, req.Wait, req.Timeout, req.DismissDialogs = j.tab.ID, j.frame.ID, elementWait, 0, true
	if !req.DelayLoopback {
		req.NavDelay = 0 // surfagent's clients get no pause that they did not set
	}
	if args != nil {
		var err error
		if req.Args, err = json.Marshal(args); err != nil {
			return err
		}
	}
	reply, err := j.server.Caller.Call(j.ctx, req)
	if err != nil {
		reply.Notes = fault.From(err).Notes
	}
	if fault.Is(err, fault.TabNotFound) {
		err = fault.From(err).WithNext(seeTabs)
	}
	for _, note := range reply.Notes {
		if !slices.Contains(j.notes, note) {
			j.notes = append(j.notes, note)
		}
	}
	if err != nil || into == nil {
		return err
	}
	if raw, ok := into.(*json.RawMessage); ok {
		*raw = reply.Data
		return nil
	}
	return json.Unmarshal(reply.Data, into)
}

// callFields is call for a result whose fields go into the reply as they are.
func (j *job) callFields(name string, args any) (fields, error) {
	var data json.RawMessage
	if err := j.call(name, args, &data); err != nil {
		return nil, err
	}
	var raw map[string]jsonv2.Value // unlike encoding/json, it reads a large result only once
	if err := jsonv2.Unmarshal(data, &raw, jsonv2.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	reply := fields{}
	for key, value := range raw {
		reply[key] = json.RawMessage(value)
	}
	return reply, nil
}

// acted is what every action's result has.
type acted struct {
	Element struct{ Ref string }
	Effect  json.RawMessage
}

func (j *job) pick(args command.PickArgs) (picked command.Picked, err error) {
	err = j.call("route-pick", args, &picked)
	return picked, err
}

func target(ref string) command.Targeted { return command.Targeted{Target: "@" + ref} }

func (j *job) elapsed() int64 { return time.Since(j.started).Milliseconds() }

func (j *job) pause(duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-j.ctx.Done():
		return fault.New(fault.Canceled, "the request was cancelled")
	}
}

// enter finds the tab and waits for its turn there. A route is several commands, and another
// client's must not come between them, or Enter would land in the wrong field.
func (j *job) enter(pattern tabPattern) error {
	if err := j.identify(pattern); err != nil {
		return err
	}
	return j.awaitTurn()
}

func (j *job) awaitTurn() (err error) {
	if j.release, err = j.server.turns.Take(j.ctx, j.tab.ID); err != nil {
		return fault.New(fault.Canceled, "the request was cancelled while the tab was busy")
	}
	return nil
}

func (j *job) leaveTab() {
	if j.release != nil {
		j.release()
		j.release = nil
	}
}

// effect is as much of an effect as routes look at.
type effect struct {
	Navigation *struct{}
	Requests   []struct{}
	QuietMs    int
}

func effectOf(done acted) (e effect) {
	_ = json.Unmarshal(done.Effect, &e) // the engine wrote it
	return e
}
