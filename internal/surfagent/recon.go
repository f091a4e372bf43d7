package surfagent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/page"
)

// The most elements that a map lists.
const mappedElements, slimElements = 150, 20

type reconBody struct {
	URL     string     `json:"url,omitempty" jsonschema:"a page to open in a new tab, map and close; give this or tab"`
	Tab     tabPattern `json:"tab,omitempty" jsonschema:"an open tab"`
	KeepTab bool       `json:"keepTab,omitempty" jsonschema:"leave the new tab open"`
	WaitMs  float64    `json:"waitMs,omitempty" jsonschema:"with url, a pause after the page has loaded, up to 60000"`
	Mode    string     `json:"mode,omitempty" enum:"full,slim" jsonschema:"slim gives only forms, overlays and the 20 most useful elements"`
}

func (b reconBody) tab() tabPattern {
	if b.URL != "" {
		return ""
	}
	return b.Tab
}

func (b reconBody) does() []string {
	switch {
	case b.URL == "":
		return []string{"snapshot"}
	case b.KeepTab:
		return []string{"snapshot", "open", "tab new"}
	}
	return []string{"snapshot", "open"}
}

func recon(j *job, body reconBody) (_ json.RawMessage, err error) {
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	switch b := j.call.Browser; {
	case err != nil:
	case body.URL != "":
		if j.Tab, err = b.OpenTab(j.ctx, browser.Opening{Background: !body.KeepTab}); err != nil {
			return nil, err
		}
		defer func() {
			if !body.KeepTab || err != nil {
				ctx, cancel := context.WithTimeout(context.WithoutCancel(j.ctx), command.LoadLimit)
				defer cancel()
				_, _ = b.KeepOpen(ctx), b.CloseTab(ctx, j.Tab) // a tab that has gone needs no closing
			}
		}()
		if err = j.run("open", command.OpenArgs{URL: body.URL}, nil); err == nil {
			err = j.pause(pause)
		}
	case j.Tab == nil:
		err = Missing(`"url" or "tab"`)
	}
	if err != nil {
		return nil, err
	}
	return j.mapTab(body.Mode == "slim")
}

// mapTab lists the elements from the top of the page down, or if slim only the most useful.
func (j *job) mapTab(slim bool) (json.RawMessage, error) {
	limit, mode := mappedElements, ""
	if slim {
		limit, mode = slimElements, "slim"
	}
	got, err := look(j, reading, func(ctx context.Context, s *page.Script) (frameMap, error) { return mapFrame(ctx, s, limit, slim, 0) })
	if err != nil {
		return nil, err
	}
	m := got.Map
	slices.SortStableFunc(m.Elements, func(a, b *entry) int { return cmp.Or(a.rank-b.rank, *a.Y-*b.Y) })
	if m.Elements = m.Elements[:min(len(m.Elements), limit)]; m.Total > len(m.Elements) {
		m.Truncated = append([]string{"elements"}, m.Truncated...)
	}
	for _, e := range m.named() {
		if e.Line != nil {
			e.Ref, e.Line = e.script.Node(*e.Line).RefName(), nil
		}
	}
	if m.Title == "" {
		listed, _ := j.listed() // a tab that has gone has no title
		m.Title = listed.Title
	}
	for _, c := range captchasAmong(got.Embedded, "captcha") {
		m.Captchas = append(m.Captchas, fields{"type": c.Type, "src": c.Src})
	}
	m.TabID, m.Mode, m.Time, m.Ms = j.Tab.TargetID, mode, time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), j.elapsed()
	return jsonv2.Marshal(m, jsonv2.AllowInvalidUTF8(true))
}
