package surfagent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image/jpeg"
	"image/png"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

type readBody struct {
	inTab
	Selector string `json:"selector,omitempty" jsonschema:"only this element"`
}

func (readBody) does() []string { return []string{"read"} }

func read(j *job, body readBody) (any, error) {
	if body.Selector == "" {
		return look(j, reading, func(ctx context.Context, s *page.Script) (json.RawMessage, error) {
			got, err := page.Walk[struct {
				page.Suspicion
				Digest json.RawMessage `json:"digest"`
			}](ctx, s, "digest", nil)
			return got.Digest, err
		})
	}
	found, err := j.pick(wanted{Selector: body.Selector})
	if err != nil {
		return worded(err, fault.NotFound, "not found"), err
	}
	var got struct{ Text, HTML string }
	for _, name := range []string{"get text", "get html"} {
		if err := j.run(name, target(found.Ref), &got); err != nil {
			return nil, err
		}
	}
	const limit = 5000
	return fields{"tag": found.Tag, "text": snapshot.Shorten(strings.TrimSpace(got.Text), limit), "html": snapshot.Shorten(got.HTML, limit), "ref": found.Ref}, nil
}

type screenshotBody struct {
	inTab
	Selector string `json:"selector,omitempty" jsonschema:"crop to this element"`
	FullPage bool   `json:"fullPage,omitempty" jsonschema:"the whole page, not only the viewport"`
	Format   string `json:"format,omitempty" enum:"png,jpeg" jsonschema:"by default png"`
	Quality  *int   `json:"quality,omitempty" jsonschema:"of a JPEG, from 0 to 100; by default 80"`
}

func (screenshotBody) does() []string { return []string{"screenshot"} }

func screenshot(j *job, body screenshotBody) (fields, error) {
	format := cmp.Or(body.Format, "png")
	args := fields{"inline": true, "format": format, "quality": body.Quality, "full": body.FullPage && body.Selector == ""}
	if body.Selector != "" {
		found, err := j.pick(wanted{Selector: body.Selector})
		if err != nil {
			return nil, err
		}
		args["target"] = "@" + found.Ref
	}
	var shot struct{ Base64 []byte }
	if err := j.run("screenshot", args, &shot); err != nil {
		return nil, err
	}
	measure := png.DecodeConfig
	if format == "jpeg" {
		measure = jpeg.DecodeConfig
	}
	size, err := measure(bytes.NewReader(shot.Base64))
	return fields{
		"success": true, "data": shot.Base64, "format": format, "mimeType": "image/" + format,
		"width": size.Width, "height": size.Height, "_screenshotMs": j.elapsed(),
	}, err
}

type evalBody struct {
	inTab
	Expression string `json:"expression" jsonschema:"the JavaScript; statements are allowed, and a promise is awaited"`
}

func (evalBody) does() []string { return []string{"eval"} }

func eval(j *job, body evalBody) (fields, error) {
	var value struct{ Result json.RawMessage }
	err := j.run("eval", fields{"script": body.Expression}, &value)
	reply := fields{"result": value.Result}
	if fault.Is(err, fault.Timeout) {
		reply["error"] = "Eval timed out after 30s"
	}
	if dialogs := j.Tab.TakeDialogs(); len(dialogs) > 0 {
		reply["effect"] = fields{"dialogs": dialogs}
	}
	return reply, err
}
