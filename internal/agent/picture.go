package agent

import (
	"context"
	"encoding/json"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// picture shows the model a canvas and no other part of the page, because a picture cannot be masked as text is.
func picture(ctx context.Context, a *action, in onControl) (string, error) {
	a.title = "look at the canvas " + in.Ref.target()
	var element struct{ Tag string }
	switch err := a.query(ctx, "describe", args{Target: in.Ref.target()}, &element); {
	case err != nil:
		return "", err
	case a.Model.Blind:
		return "", fault.New(fault.Unsupported, "this model cannot be shown pictures")
	case element.Tag != "canvas":
		return "", fault.New(fault.WrongElement, "%s is not a canvas; read and find give its text", in.Ref.target())
	}
	reply, err := a.call(ctx, "screenshot", command.Fields{"target": in.Ref.target(), "format": "jpeg", "inline": true})
	if err != nil {
		return "", err
	}
	var shot struct{ Base64 []byte }
	err = json.Unmarshal(reply.Data, &shot)
	a.picture = shot.Base64
	return "Took a picture. It is shown only once.", err
}
