package surfagent

import (
	"cmp"
	"context"
	"maps"
	"math"
	"strings"
	"unicode/utf16"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// point acts on a picked element, and words the two refusals as surfagent does.
func (j *job) point(name string, args wanted, into any) (picked, fields, error) {
	found, err := j.pick(args)
	if err != nil {
		return found, worded(err, fault.NotFound, "Element not found"), err
	}
	if err := j.run(name, target(found.Ref), into); err != nil {
		return found, worded(err, fault.Disabled, "Element is disabled"), err
	}
	return found, fields{"success": true, "ref": found.Ref}, nil
}

type clickBody struct {
	inTab
	wanted
	WaitAfter float64 `json:"waitAfter,omitempty" jsonschema:"a pause after the click, up to 10000 ms"`
}

func (clickBody) does() []string { return []string{"click"} }

func click(j *job, body clickBody) (fields, error) {
	if body.Selector == "" && body.Text == "" {
		return nil, Missing(`"selector" or "text"`)
	}
	pause, err := milliseconds("waitAfter", body.WaitAfter, 10_000)
	if err != nil {
		return nil, err
	}
	var done command.Report
	found, reply, err := j.point("click", wanted{body.Selector, body.Text, true}, &done)
	if err != nil {
		return reply, err
	}
	reply["clicked"], reply["effect"] = found.Tag+": "+found.Text, done.Effect
	if found.Link != "" && done.Effect.Navigation != nil {
		reply["navigated"] = found.Link
	}
	return reply, j.pause(pause)
}

type hoverBody struct {
	inTab
	wanted
	X *float64 `json:"x,omitempty" jsonschema:"with y, a point of the viewport"`
	Y *float64 `json:"y,omitempty" jsonschema:"see x"`
}

func (b hoverBody) does() []string {
	if b.Selector == "" && b.Text == "" {
		return []string{"mouse move"}
	}
	return []string{"hover"}
}

func hover(j *job, body hoverBody) (fields, error) {
	byElement := body.Selector != "" || body.Text != ""
	if !byElement && (body.X == nil || body.Y == nil) {
		return nil, Missing(`"selector", "text", or both "x" and "y"`)
	}
	if !byElement {
		return hoverAt(j, *body.X, *body.Y)
	}
	var done struct {
		command.Report
		X, Y float64
	}
	found, reply, err := j.point("hover", body.wanted, &done)
	if err == nil {
		maps.Copy(reply, fields{"hovered": found.Tag + ": " + found.Text, "x": done.X, "y": done.Y, "effect": done.Effect})
	}
	return reply, err
}

func hoverAt(j *job, x, y float64) (fields, error) {
	if j.Frame != "" {
		return nil, BadField("tab", `a tab and not a frame, with "x" and "y"`)
	}
	if limit := 1e6; min(x, y) < 0 || max(x, y) > limit {
		return nil, fault.New(fault.BadArgument, `"x" and "y" must be a point of the viewport`).WithNext(SeeReference)
	}
	var done command.Report
	if err := j.run("mouse move", fields{"x": x, "y": y}, &done); err != nil {
		return nil, err
	}
	if done.Element == nil || done.Element.Ref == "" {
		return nil, fault.New(fault.NotVisible, "%g,%g is outside the viewport", x, y).WithNext("POST /scroll first")
	}
	found, _ := j.pick(wanted{Selector: "@" + done.Element.Ref}) // the move itself may have taken it away
	return fields{"success": true, "hovered": found.Tag + ": " + found.Text, "x": x, "y": y, "ref": done.Element.Ref, "effect": done.Effect}, nil
}

type typeBody struct {
	inTab
	Keys   string `json:"keys" is:"private" jsonschema:"the characters"`
	Submit string `json:"submit,omitempty" enum:"enter,tab" jsonschema:"a key to press afterwards"`
}

func (b typeBody) does() []string {
	if b.Submit != "" {
		return []string{"keyboard type", "press"}
	}
	return []string{"keyboard type"}
}

func typeKeys(j *job, body typeBody) (fields, error) {
	var done command.Report
	keys := body.Keys
	switch body.Submit {
	case "enter":
		keys += "\n"
	case "tab":
		keys += "\t"
	}
	if err := j.run("keyboard type", fields{"text": keys}, &done); err != nil {
		return nil, err
	}
	reply := fields{"typed": len(utf16.Encode([]rune(body.Keys))), "submitted": body.Submit != "", "effect": done.Effect}
	if done.Element == nil || done.Element.Ref == "" {
		j.call.Note("nothing had the focus, so the keys went to the page itself")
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

// The reply has the text that is then on screen.
func (scrollBody) does() []string { return []string{"scroll", "read"} }

func scroll(j *job, body scrollBody) (fields, error) {
	amount, direction := *cmp.Or(body.Amount, new(800.0)), "down"
	if (body.Direction == "up") != (amount < 0) {
		direction = "up"
	}
	var done struct {
		command.Report
		Position, End int
	}
	if err := j.run("scroll", fields{"direction": direction, "pixels": int(min(math.Abs(amount), 1e8))}, &done); err != nil {
		return nil, err
	}
	screen, err := look(j, peeking, screenText)
	return fields{
		"scrollY": done.Position, "scrollHeight": done.End + screen.Height, "viewportHeight": screen.Height,
		"atBottom": done.Position >= done.End-2, "contentPreview": screen.Text, "effect": done.Effect,
	}, err
}

type screen struct {
	Text   string `json:"text"`
	Height int    `json:"height"`
}

func screenText(ctx context.Context, s *page.Script) (screen, error) {
	if err := s.Survey(ctx); err != nil {
		return screen{}, err
	}
	return page.Ask[screen](ctx, s, "screenText", nil)
}

type dismissBody struct{ inTab }

func (dismissBody) does() []string { return []string{"dismiss"} }

func dismiss(j *job, _ dismissBody) (fields, error) {
	var done struct {
		command.Report
		Dismissed []struct{ Type, Choice, Text string }
	}
	err := j.run("dismiss", nil, &done)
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
