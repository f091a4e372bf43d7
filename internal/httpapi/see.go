package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

func seeRoutes() []route {
	return []route{
		post(route{
			path: "/recon", summary: "Map a page: its controls, forms, overlays and text, with a selector and a ref for each control.",
			returns: "url, title, tabId, timestamp, meta, headings, navigation, elements, totalElements, forms, landmarks, overlays, captchas, contentSummary",
			example: `{"url":"http://localhost:4000","keepTab":true}`,
		}, recon),
		post(route{
			path: "/read", summary: "Read a page's main content as sections, or one element.",
			returns: "title, url, sections, notifications, resultText, plainText; with a selector: tag, text, html", example: `{"tab":"0"}`,
		}, read),
		post(route{
			path: "/extract", summary: "Pull named values, or rows of them, out of a page.",
			returns: "success, data, count", example: `{"tab":"0","schema":{"title":"h1"}}`,
		}, extract),
		post(route{
			path: "/screenshot", summary: "Take a picture of the viewport, the whole page or one element. No file is written.",
			returns: "success, data (base64), format, mimeType, width, height", example: `{"tab":"0","format":"jpeg"}`,
		}, screenshot),
		post(route{
			path: "/eval", summary: "Run JavaScript in the page, for up to 30 s.",
			returns: "result; if it throws, also error", example: `{"tab":"0","expression":"document.title"}`,
		}, eval),
		post(route{
			path: "/wait-for", summary: "Wait for exactly one of: a selector, a text, a part of the address, an expression.",
			returns: "success, condition, elapsedMs", example: `{"tab":"0","selector":"h1"}`,
		}, waitFor),
	}
}

type reconBody struct {
	URL     string     `json:"url,omitempty" jsonschema:"a page to open in a new tab, map and close; give this or tab"`
	Tab     tabPattern `json:"tab,omitempty" jsonschema:"an open tab"`
	KeepTab bool       `json:"keepTab,omitempty" jsonschema:"leave the new tab open"`
	WaitMs  float64    `json:"waitMs,omitempty" jsonschema:"with url, a pause after the page has loaded, up to 60000"`
	Mode    string     `json:"mode,omitempty" enum:"full,slim" jsonschema:"slim gives only forms, overlays and the 20 most useful elements"`
}

func recon(j *job, body reconBody) (reply fields, err error) {
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	switch {
	case err != nil:
	case body.URL != "":
		if err := j.call("face-blank", command.BlankArgs{Background: !body.KeepTab}, &j.tab); err != nil {
			return nil, err
		}
		defer func() {
			if !body.KeepTab || err != nil {
				j.ctx = context.WithoutCancel(j.ctx)
				_ = j.call("face-discard", nil, nil) // a tab that has gone needs no closing
			}
		}()
		if err = j.call("open", command.OpenArgs{URL: body.URL}, nil); err == nil {
			err = j.pause(pause)
		}
	case body.Tab != "":
		err = j.enter(body.Tab)
	default:
		err = missing(`"url" or "tab"`)
	}
	if err != nil {
		return nil, err
	}
	return j.mapTab(body.Mode == "slim")
}

func (j *job) mapTab(slim bool) (fields, error) {
	reply, err := j.callFields("route-map", command.MapArgs{Slim: slim})
	if err != nil {
		return nil, err
	}
	var found []command.Captcha
	if err := j.call("route-captchas", nil, &found); err != nil {
		return nil, err
	}
	captchas := []fields{}
	for _, captcha := range found {
		captchas = append(captchas, fields{"type": captcha.Type, "src": snapshot.Shorten(captcha.Src, 200)})
	}
	if title, _ := reply["title"].(json.RawMessage); string(title) == `""` && j.find(tabPattern(j.tab.ID)) == nil {
		reply["title"] = j.tab.Title
	}
	if slim {
		reply["mode"] = "slim"
	}
	reply["tabId"], reply["captchas"], reply["_reconMs"] = j.tab.ID, captchas, j.elapsed()
	reply["timestamp"] = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	return reply, nil
}

type readRequest struct {
	inTab
	Selector string `json:"selector,omitempty" jsonschema:"only this element"`
}

func read(j *job, body readRequest) (fields, error) {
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

// worded gives an error of one code the words that surfagent's clients look for.
func worded(err error, code fault.Code, words string) fields {
	if fault.Is(err, code) {
		return fields{"error": words}
	}
	return nil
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
	measure := map[string]func(io.Reader) (image.Config, error){"png": png.DecodeConfig, "jpeg": jpeg.DecodeConfig}[format]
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

type waitBody struct {
	inTab
	Selector   string   `json:"selector,omitempty" jsonschema:"an element that must be there"`
	Text       string   `json:"text,omitempty" jsonschema:"a text that must be visible"`
	URL        string   `json:"url,omitempty" jsonschema:"a part of the address"`
	Expression string   `json:"expression,omitempty" jsonschema:"JavaScript that must become truthy"`
	Timeout    *float64 `json:"timeout,omitempty" jsonschema:"in milliseconds, up to 60000; by default 10000"`
	Interval   *float64 `json:"interval,omitempty" jsonschema:"the longest gap between two looks; by default 200"`
}

// waitFor takes no turn in the tab, since another request may be what it is waiting for.
func waitFor(j *job, body waitBody) (fields, error) {
	conditions := map[string]string{"selector": body.Selector, "text": body.Text, "url": body.URL, "expression": body.Expression}
	maps.DeleteFunc(conditions, func(_, value string) bool { return value == "" })
	if len(conditions) != 1 {
		return nil, missing(`exactly one of "selector", "text", "url" and "expression"`)
	}
	condition := slices.Collect(maps.Keys(conditions))[0]
	limit, badLimit := milliseconds("timeout", *cmp.Or(body.Timeout, new(10_000.0)), maxPause)
	interval, badInterval := milliseconds("interval", *cmp.Or(body.Interval, new(200.0)), maxPause)
	if err := cmp.Or(badLimit, badInterval); err != nil {
		return nil, err
	}
	if err := j.find(body.Tab); err != nil {
		return nil, err
	}
	// The first looks come sooner, because most waits are short.
	for gap := 10 * time.Millisecond; ; gap = max(10*time.Millisecond, min(gap*3/2, interval)) {
		held, err := j.holds(body, limit)
		reply := fields{"success": held, "condition": condition, "elapsedMs": j.elapsed()}
		left := limit - time.Since(j.started)
		if held || err != nil {
			return reply, err
		}
		if left <= 0 {
			return withFailure(reply, fault.New(fault.Timeout, "Timed out after %d ms waiting for the %s %s", limit.Milliseconds(), condition, conditions[condition]).
				WithNext(`POST /recon shows the page; "timeout" allows longer`)), nil
		}
		if err := j.pause(min(gap, left)); err != nil {
			return nil, err
		}
	}
}

// holds gives up on a look that a busy tab keeps well past the limit.
func (j *job) holds(body waitBody, limit time.Duration) (held bool, err error) {
	if body.URL != "" {
		return j.isAt(body.URL)
	}
	whole := j.ctx
	limited, cancel := context.WithDeadline(whole, j.started.Add(limit+2*time.Second))
	defer func() { cancel(); j.ctx = whole }()
	j.ctx = limited
	err = j.call("route-holds", command.Condition{Selector: body.Selector, Text: body.Text, Script: body.Expression}, &held)
	if err != nil && limited.Err() != nil && whole.Err() == nil {
		return false, nil
	}
	return held, err
}

func (j *job) isAt(part string) (bool, error) {
	frame := j.frame
	if err := j.find(tabPattern(j.tab.ID)); err != nil {
		return false, err
	}
	if j.frame = frame; frame.ID == "" {
		return strings.Contains(j.tab.URL, part), nil
	}
	return slices.ContainsFunc(j.tab.Frames, func(f command.OpenFrame) bool { return f.ID == frame.ID && strings.Contains(f.URL, part) }), nil
}
