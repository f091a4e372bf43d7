package httpapi

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

func actRoutes() []route {
	return []route{
		post(route{
			path: "/click", summary: "Click an element with a real pointer. A link with target=_blank opens in the same tab.",
			returns: "success, clicked, navigated, ref, effect", example: `{"tab":"0","text":"Shop"}`,
		}, click),
		post(route{
			path: "/hover", summary: "Move the pointer onto an element, or to a point.",
			returns: "success, hovered, x, y, ref, effect", example: `{"tab":"0","selector":"h1"}`,
		}, hover),
		post(route{
			path: "/type", summary: "Type into whatever has the focus, without clearing it.",
			returns: "typed, submitted, ref, effect", example: `{"tab":"0","keys":"tides"}`,
		}, typeKeys),
		post(route{
			path: "/scroll", summary: "Scroll the page, or the pane that a wheel would move.",
			returns: "scrollY, scrollHeight, viewportHeight, atBottom, contentPreview, effect", example: `{"tab":"0","amount":400}`,
		}, scroll),
		post(route{
			path: "/dismiss", summary: "Refuse a cookie banner, or close a dialog.",
			returns: "dismissed: [{type, text}], count, effect", example: `{"tab":"0"}`,
		}, dismiss),
		post(route{
			path: "/dispatch", summary: "Fire one synthetic event, or list an element's React handlers.",
			returns: "success, dispatched or reactHandlers, ref, effect", example: `{"tab":"0","selector":"h1","event":"click"}`,
		}, dispatch),
	}
}

type loosely struct {
	Selector string `json:"selector,omitempty" jsonschema:"a ref, or a selector whose first match counts"`
	Text     string `json:"text,omitempty" jsonschema:"a control's caption or a part of it, used if no selector matches"`
}

// point acts on a picked element, and words the two refusals as surfagent does.
func (j *job) point(name string, args command.PickArgs, into any) (command.Picked, fields, error) {
	picked, err := j.pick(args)
	if err != nil {
		return picked, worded(err, fault.NotFound, "Element not found"), err
	}
	if err := j.call(name, target(picked.Ref), into); err != nil {
		return picked, worded(err, fault.Disabled, "Element is disabled"), err
	}
	return picked, fields{"success": true, "ref": picked.Ref}, nil
}

type clickBody struct {
	inTab
	loosely
	WaitAfter float64 `json:"waitAfter,omitempty" jsonschema:"a pause after the click, up to 10000 ms"`
}

func click(j *job, body clickBody) (fields, error) {
	if body.Selector == "" && body.Text == "" {
		return nil, missing(`"selector" or "text"`)
	}
	pause, err := milliseconds("waitAfter", body.WaitAfter, 10_000)
	if err == nil {
		err = j.enter(body.Tab)
	}
	if err != nil {
		return nil, err
	}
	var done acted
	picked, reply, err := j.point("click", command.PickArgs{Selector: body.Selector, Caption: body.Text, SameTab: true}, &done)
	if err != nil {
		return reply, err
	}
	reply["clicked"], reply["effect"] = picked.Tag+": "+picked.Text, done.Effect
	if picked.Link != "" && effectOf(done).Navigation != nil {
		reply["navigated"] = picked.Link
	}
	j.leaveTab()
	return reply, j.pause(pause)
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

type hoverBody struct {
	inTab
	loosely
	X *float64 `json:"x,omitempty" jsonschema:"with y, a point of the viewport"`
	Y *float64 `json:"y,omitempty" jsonschema:"see x"`
}

func hover(j *job, body hoverBody) (fields, error) {
	byElement := body.Selector != "" || body.Text != ""
	if !byElement && (body.X == nil || body.Y == nil) {
		return nil, missing(`"selector", "text", or both "x" and "y"`)
	}
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	if !byElement {
		return hoverAt(j, *body.X, *body.Y)
	}
	var done struct {
		acted
		X, Y float64
	}
	picked, reply, err := j.point("hover", command.PickArgs{Selector: body.Selector, Caption: body.Text}, &done)
	if err == nil {
		maps.Copy(reply, fields{"hovered": picked.Tag + ": " + picked.Text, "x": done.X, "y": done.Y, "effect": done.Effect})
	}
	return reply, err
}

func hoverAt(j *job, x, y float64) (fields, error) {
	if j.frame.ID != "" {
		return nil, badField("tab", `a tab and not a frame, with "x" and "y"`)
	}
	if limit := 1e6; min(x, y) < 0 || max(x, y) > limit {
		return nil, fault.New(fault.BadArgument, `"x" and "y" must be a point of the viewport`).WithNext(seeReference)
	}
	var done acted
	if err := j.call("mouse move", fields{"x": x, "y": y}, &done); err != nil {
		return nil, err
	}
	if done.Element.Ref == "" {
		return nil, fault.New(fault.NotVisible, "%g,%g is outside the viewport", x, y).WithNext("POST /scroll first")
	}
	picked, _ := j.pick(command.PickArgs{Selector: "@" + done.Element.Ref}) // the move itself may have taken it away
	return fields{"success": true, "hovered": picked.Tag + ": " + picked.Text, "x": x, "y": y, "ref": done.Element.Ref, "effect": done.Effect}, nil
}

type typeBody struct {
	inTab
	Keys   string `json:"keys" jsonschema:"the characters"`
	Submit string `json:"submit,omitempty" enum:"enter,tab" jsonschema:"a key to press afterwards"`
}

func typeKeys(j *job, body typeBody) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	var done acted
	keys := body.Keys + map[string]string{"enter": "\n", "tab": "\t"}[body.Submit]
	if err := j.call("keyboard type", fields{"text": keys}, &done); err != nil {
		return nil, err
	}
	reply := fields{"typed": len(utf16.Encode([]rune(body.Keys))), "submitted": body.Submit != "", "effect": done.Effect}
	if done.Element.Ref == "" {
		j.notes = append(j.notes, "nothing had the focus, so the keys went to the page itself")
	} else {
		reply["ref"] = done.Element.Ref
	}
	return reply, nil
}

type scrollBody struct {
	inTab
	Direction string   `json:"direction,omitempty" enum:"down,up" jsonschema:"by default down"`
	Amount    *float64 `json:"amount,omitempty" jsonschema:"in pixels; by default 800"`
}

func scroll(j *job, body scrollBody) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	amount, direction := *cmp.Or(body.Amount, new(800.0)), "down"
	if (body.Direction == "up") != (amount < 0) {
		direction = "up"
	}
	var done struct {
		acted
		Position, End int
	}
	if err := j.call("scroll", fields{"direction": direction, "pixels": int(min(math.Abs(amount), 1e8))}, &done); err != nil {
		return nil, err
	}
	var screen command.Screen
	err := j.call("route-screen", nil, &screen)
	return fields{
		"scrollY": done.Position, "scrollHeight": done.End + screen.Height, "viewportHeight": screen.Height,
		"atBottom": done.Position >= done.End-2, "contentPreview": screen.Text, "effect": done.Effect,
	}, err
}

func dismiss(j *job, body inTab) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	var done struct {
		acted
		Dismissed []struct{ Type, Choice, Text string }
	}
	err := j.call("dismiss", nil, &done)
	dismissed := []fields{}
	for _, d := range done.Dismissed {
		if d.Type == "cookie" {
			d.Text = snapshot.Shorten(strings.ToLower(d.Text), 40)
		}
		dismissed = append(dismissed, fields{"type": d.Type, "text": d.Text, "choice": d.Choice})
	}
	reply := fields{"dismissed": dismissed, "count": len(dismissed)}
	if len(dismissed) > 0 {
		reply["effect"] = done.Effect
	}
	return reply, err
}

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
