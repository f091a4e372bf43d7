package surfagent

import (
	"cmp"

	"skeg/internal/command"
	"skeg/internal/fault"
)

type navigateBody struct {
	inTab
	URL     string  `json:"url,omitempty" jsonschema:"the address; give this, back or forward"`
	Back    bool    `json:"back,omitempty" jsonschema:"go back one page"`
	Forward bool    `json:"forward,omitempty" jsonschema:"go forward one page"`
	WaitMs  float64 `json:"waitMs,omitempty" jsonschema:"a pause after the page has loaded, up to 60000"`
}

func (b navigateBody) does() []string {
	switch {
	case b.Back:
		return []string{"back"}
	case b.Forward:
		return []string{"forward"}
	}
	return []string{"open"}
}

func navigate(j *job, body navigateBody) (fields, error) {
	if command.CountSet(body.URL != "", body.Back, body.Forward) != 1 {
		return nil, Missing(`exactly one of "url", "back" and "forward"`)
	}
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	if err != nil {
		return nil, err
	}
	if j.Frame != "" {
		return nil, fault.New(fault.BadArgument, `"tab" names a frame, and only a tab can navigate`).WithNext("name the tab, or set location with /eval")
	}
	var args, reply fields
	if body.URL != "" {
		args = fields{"url": body.URL}
	}
	before, err := j.listed()
	if err = cmp.Or(err, j.enter()); err == nil {
		err = j.call.Browser.Activate(j.ctx, j.Tab)
	}
	if err != nil {
		return nil, err
	}
	if err := j.run(body.does()[0], args, &reply); err != nil {
		return fields{"url": before.URL, "title": before.Title}, err
	}
	if pause == 0 {
		return reply, nil
	}
	if err := j.pause(pause); err != nil {
		return nil, err
	}
	// The page may have moved on meanwhile.
	return reply, cmp.Or(j.run("get url", nil, &reply), j.run("get title", nil, &reply))
}
