package httpapi

import (
	"context"
	"encoding/json"
	"time"

	"skeg/internal/command"
	"skeg/internal/snapshot"
)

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
	if err := json.Unmarshal(reply["captchas"].(json.RawMessage), &found); err != nil {
		return nil, err
	}
	captchas := []fields{}
	for _, captcha := range found {
		captchas = append(captchas, fields{"type": captcha.Type, "src": snapshot.Shorten(captcha.Src, 200)})
	}
	if title, _ := reply["title"].(json.RawMessage); string(title) == `""` && j.refresh() == nil {
		reply["title"] = j.tab.Title
	}
	if slim {
		reply["mode"] = "slim"
	}
	reply["tabId"], reply["captchas"], reply["_reconMs"] = j.tab.ID, captchas, j.elapsed()
	reply["timestamp"] = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	return reply, nil
}
