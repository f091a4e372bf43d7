package surfagent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/inpage"
	"skeg/internal/page"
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

func (b dispatchBody) does() []string {
	switch {
	case b.ReactDebug:
		return []string{"get attr"}
	case strings.HasPrefix(b.Event, "key"):
		return []string{"click", "press"}
	}
	return []string{"click", "mouse down"}
}

func dispatch(j *job, body dispatchBody) (reply fields, err error) {
	if body.Event == "" && !body.ReactDebug {
		return nil, Missing(`"event"`)
	}
	reply = fields{}
	defer func() { reply["_dispatchMs"] = j.elapsed() }()
	found, err := j.pick(wanted{Selector: body.Selector})
	if err != nil {
		return reply, err
	}
	reply["success"], reply["ref"] = true, found.Ref
	if body.ReactDebug {
		reply["reactHandlers"], err = own(j, reading, func(ctx context.Context) (json.RawMessage, error) {
			node, err := j.Tab.Find(ctx, j.targetOf(found.Ref))
			if err != nil {
				return nil, err
			}
			return node.CallInPage(ctx, inpage.Dispatch, fields{"handlers": true})
		})
		return reply, err
	}
	init := fields{"bubbles": cmp.Or(body.Bubbles, new(true)), "cancelable": cmp.Or(body.Cancelable, new(true))}
	if body.Detail.RawMessage != nil {
		init["detail"] = body.Detail
	}
	for name, value := range body.EventInit {
		init[name] = value
	}
	done, err := j.actOn(found.Ref, func(ctx context.Context, node page.Node) error {
		_, err := node.CallInPage(ctx, inpage.Dispatch, fields{"event": body.Event, "init": init})
		return err
	})
	if err != nil {
		return reply, err
	}
	if found.Role != "" {
		found.Tag += "[role=" + found.Role + "]"
	}
	reply["dispatched"], reply["effect"] = body.Event+" on "+found.Tag, done.Effect
	return reply, nil
}
