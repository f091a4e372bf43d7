package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image/jpeg"
	"image/png"
	"maps"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

type readBody struct {
	inTab
	Selector string `json:"selector,omitempty" jsonschema:"only this element"`
}

func read(j *job, body readBody) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	if body.Selector == "" {
		return j.callFields("route-digest", nil)
	}
	picked, err := j.pick(command.PickArgs{Selector: body.Selector})
	if err != nil {
		return worded(err, fault.NotFound, "not found"), err
	}
	var got struct{ Text, HTML string }
	for _, name := range []string{"get text", "get html"} {
		if err := j.call(name, target(picked.Ref), &got); err != nil {
			return nil, err
		}
	}
	const limit = 5000
	return fields{"tag": picked.Tag, "text": snapshot.Shorten(strings.TrimSpace(got.Text), limit), "html": snapshot.Shorten(got.HTML, limit), "ref": picked.Ref}, nil
}

type extractBody struct {
	inTab
	Schema   map[string]string `json:"schema" jsonschema:"a selector for each name"`
	Root     string            `json:"root,omitempty" jsonschema:"the element in which to look"`
	Multiple bool              `json:"multiple,omitempty" jsonschema:"one object for each match of root"`
}

func extract(j *job, body extractBody) (fields, error) {
	if len(body.Schema) == 0 {
		return nil, missing(`"schema" with at least one name and selector`)
	}
	if body.Multiple && body.Root == "" {
		return nil, missing(`"root" with "multiple"`)
	}
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(body.Schema))
	args := command.RecordsArgs{Root: body.Root, Every: body.Multiple}
	for _, name := range names {
		args.Fields = append(args.Fields, body.Schema[name])
	}
	var rows [][]*string
	if err := j.call("route-records", args, &rows); err != nil {
		return nil, err
	}
	objects := make([]fields, len(rows))
	for i, row := range rows {
		objects[i] = fields{}
		for column, name := range names {
			objects[i][name] = row[column]
		}
	}
	switch {
	case body.Multiple:
		return fields{"success": true, "data": objects, "count": len(objects)}, nil
	case len(objects) == 0:
		return nil, fault.New(fault.NotFound, "Element not found: %s", body.Root)
	}
	return fields{"success": true, "data": objects[0], "count": 1}, nil
}

type screenshotBody struct {
	inTab
	Selector string `json:"selector,omitempty" jsonschema:"crop to this element"`
	FullPage bool   `json:"fullPage,omitempty" jsonschema:"the whole page, not only the viewport"`
	Format   string `json:"format,omitempty" enum:"png,jpeg" jsonschema:"by default png"`
	Quality  *int   `json:"quality,omitempty" jsonschema:"of a JPEG, from 0 to 100; by default 80"`
}

func screenshot(j *job, body screenshotBody) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	format := cmp.Or(body.Format, "png")
	args := fields{"inline": true, "format": format, "quality": body.Quality, "full": body.FullPage && body.Selector == ""}
	if body.Selector != "" {
		picked, err := j.pick(command.PickArgs{Selector: body.Selector})
		if err != nil {
			return nil, err
		}
		args["target"] = "@" + picked.Ref
	}
	var shot struct{ Base64 []byte }
	if err := j.call("screenshot", args, &shot); err != nil {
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

func eval(j *job, body evalBody) (fields, error) {
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	var value struct{ Result json.RawMessage }
	err := j.call("eval", fields{"script": body.Expression}, &value)
	reply := fields{"result": value.Result}
	if fault.Is(err, fault.Timeout) {
		reply["error"] = "Eval timed out after 30s"
	}
	var dialogs []json.RawMessage
	if j.call("face-dialogs", nil, &dialogs) == nil && len(dialogs) > 0 {
		reply["effect"] = fields{"dialogs": dialogs}
	}
	return reply, err
}
