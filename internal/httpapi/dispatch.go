package httpapi

import (
	"cmp"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/command"
)

// anyJSON is passed on unread.
type anyJSON struct{ json.RawMessage }

func (anyJSON) Schema() *jsonschema.Schema { return &jsonschema.Schema{} }

type dispatchBody struct {
	inTab
	Selector   string             `json:"selector" jsonschema:"a ref, or a selector whose first match counts"`
	Event      string             `json:"event,omitempty" jsonschema:"the event's type; required without reactDebug"`
	Bubbles    *bool              `json:"bubbles,omitempty" jsonschema:"by default true"`
	Cancelable *bool              `json:"cancelable,omitempty" jsonschema:"by default true"`
	Detail     anyJSON            `json:"detail,omitempty" jsonschema:"makes it a CustomEvent"`
	EventInit  map[string]anyJSON `json:"eventInit,omitempty" jsonschema:"more fields for the event's constructor"`
	ReactDebug bool               `json:"reactDebug,omitempty" jsonschema:"fire nothing, and list the handlers"`
}

func dispatch(j *job, body dispatchBody) (reply fields, err error) {
	if body.Event == "" && !body.ReactDebug {
		return nil, missing(`"event"`)
	}
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	reply = fields{}
	defer func() { reply["_dispatchMs"] = j.elapsed() }()
	picked, err := j.pick(command.PickArgs{Selector: body.Selector})
	if err != nil {
		return reply, err
	}
	reply["success"], reply["ref"] = true, picked.Ref
	if body.ReactDebug {
		var handlers json.RawMessage
		err = j.call("route-handlers", target(picked.Ref), &handlers)
		reply["reactHandlers"] = handlers
		return reply, err
	}
	init := fields{"bubbles": cmp.Or(body.Bubbles, new(true)), "cancelable": cmp.Or(body.Cancelable, new(true))}
	if body.Detail.RawMessage != nil {
		init["detail"] = body.Detail
	}
	for name, value := range body.EventInit {
		init[name] = value
	}
	var done acted
	if err := j.call("route-dispatch", fields{"target": "@" + picked.Ref, "event": body.Event, "init": init}, &done); err != nil {
		return reply, err
	}
	if picked.Role != "" {
		picked.Tag += "[role=" + picked.Role + "]"
	}
	reply["dispatched"], reply["effect"] = body.Event+" on "+picked.Tag, done.Effect
	return reply, nil
}
