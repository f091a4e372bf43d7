package httpapi

import (
	"cmp"
	"maps"
	"math"
	"strings"
	"unicode/utf16"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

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
	keys := body.Keys
	switch body.Submit {
	case "enter":
		keys += "\n"
	case "tab":
		keys += "\t"
	}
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
