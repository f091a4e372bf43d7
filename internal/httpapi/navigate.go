package httpapi

import (
	"cmp"
	"errors"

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

func navigate(j *job, body navigateBody) (fields, error) {
	if command.CountSet(body.URL != "", body.Back, body.Forward) != 1 {
		return nil, missing(`exactly one of "url", "back" and "forward"`)
	}
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	if err == nil {
		err = j.find(body.Tab)
	}
	if err == nil {
		err = j.awaitTurn()
	}
	if err != nil {
		return nil, err
	}
	if j.frame.ID != "" {
		return nil, fault.New(fault.BadArgument, `"tab" names a frame, and only a tab can navigate`).WithNext("name the tab, or set location with /eval")
	}
	name, args := "open", any(command.OpenArgs{URL: body.URL})
	if body.Back {
		name, args = "back", nil
	} else if body.Forward {
		name, args = "forward", nil
	}
	if err := j.call("face-front", nil, nil); err != nil {
		return nil, err
	}
	reply, err := j.callFields(name, args)
	if err != nil {
		return fields{"url": j.tab.URL, "title": j.tab.Title}, err
	}
	if pause == 0 {
		return reply, nil
	}
	if err := j.pause(pause); err != nil {
		return nil, err
	}
	// The page may have moved on meanwhile.
	var now struct{ URL, Title string }
	err = errors.Join(j.call("get url", nil, &now), j.call("get title", nil, &now))
	reply["url"], reply["title"] = cmp.Or(now.URL, j.tab.URL), now.Title
	return reply, err
}
