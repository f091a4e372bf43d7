package surfagent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/page"
)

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

type reconReply struct {
	URL      string          `json:"url"`
	Title    string          `json:"title"`
	TabID    string          `json:"tabId"`
	Time     string          `json:"timestamp"`
	Mode     string          `json:"mode,omitempty"`
	Elements []mappedElement `json:"elements"`
	Total    int             `json:"totalElements"`
	Forms    []mappedForm    `json:"forms"`
	Overlays []mappedOverlay `json:"overlays"`
	Captchas []fields        `json:"captchas"`
	// Outline is nil in a slim map.
	*Outline
	// Truncated names the lists that were cut.
	Truncated []string `json:"truncated,omitempty"`
	Ms        int64    `json:"_reconMs"`
}

func recon(j *job, body reconBody) (reply reconReply, err error) {
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	switch b := j.call.Browser; {
	case err != nil:
	case body.URL != "":
		if j.Tab, err = b.OpenTab(j.ctx, browser.Opening{Background: !body.KeepTab}); err != nil {
			return reply, err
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
		return reply, err
	}
	return j.mapTab(body.Mode == "slim")
}

// mapTab lists the elements from the top of the page down, or if slim only the most useful.
func (j *job) mapTab(slim bool) (reply reconReply, err error) {
	options := mapOptions{Limit: mappedElements, Slim: slim}
	if slim {
		options.Limit, reply.Mode = slimElements, "slim"
	}
	m, err := look(j, reading, func(ctx context.Context, s *page.Script) (frameMap, error) { return mapFrame(ctx, s, options, 0) })
	if err != nil {
		return reply, err
	}
	slices.SortStableFunc(m.Elements, func(a, b mappedElement) int { return cmp.Or(a.rank-b.rank, a.Y-b.Y) })
	if m.Elements = m.Elements[:min(len(m.Elements), options.Limit)]; m.Total > len(m.Elements) {
		reply.Truncated = append(reply.Truncated, "elements")
	}
	if m.Outline != nil && len(m.Outline.Navigation) > mappedLinks {
		m.Outline.Navigation, reply.Truncated = m.Outline.Navigation[:mappedLinks], append(reply.Truncated, "navigation")
	}
	for _, h := range m.handles() {
		if h.Line != nil {
			h.Ref, h.Line = h.script.Node(*h.Line).RefName(), nil
		}
	}
	if m.Title == "" {
		listed, _ := j.listed() // a tab that has gone has no title
		m.Title = listed.Title
	}
	reply.Captchas = []fields{}
	for _, c := range captchasAmong(m.Embedded, "captcha") {
		reply.Captchas = append(reply.Captchas, fields{"type": c.Type, "src": c.Src})
	}
	reply.URL, reply.Title, reply.TabID, reply.Time = m.URL, m.Title, j.Tab.TargetID, time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	reply.Elements, reply.Total, reply.Forms, reply.Overlays, reply.Outline, reply.Ms = m.Elements, m.Total, m.Forms, m.Overlays, m.Outline, j.elapsed()
	return reply, nil
}
