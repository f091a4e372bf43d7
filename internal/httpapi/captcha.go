package httpapi

import (
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

type captchaBody struct {
	Action string     `json:"action" enum:"detect,read,next,prev,submit,audio,restart,right,left" jsonschema:"right and left are next and prev"`
	Tab    tabPattern `json:"tab,omitempty" jsonschema:"required for detect; otherwise by default the first tab that shows a captcha"`
}

// controlWords are what widgets call the control of each action.
func controlWords(action string) []string {
	switch action {
	case "next", "right":
		return []string{"next", "right"}
	case "prev", "left":
		return []string{"prev", "left"}
	case "submit":
		return []string{"submit", "verify"}
	case "restart":
		return []string{"restart", "reload", "refresh", "new challenge"}
	}
	return []string{action}
}

func captcha(j *job, body captchaBody) (fields, error) {
	if body.Action == "detect" {
		return detectCaptchas(j, body.Tab)
	}
	widget, err := j.openWidget(body.Tab)
	if err != nil {
		return fields{"found": false}, err
	}
	if body.Action == "read" {
		reply := fields{"found": true, "instructions": nil}
		if widget.Instructions != "" {
			reply["instructions"] = widget.Instructions
		}
		names := []string{}
		for _, button := range widget.Buttons {
			if button.Name != "" {
				names = append(names, button.Name)
			}
		}
		reply["buttons"] = names
		return reply, nil
	}
	reply := fields{"found": true, "action": body.Action, "clicked": false}
	for _, word := range controlWords(body.Action) {
		for _, button := range widget.Buttons {
			if !strings.Contains(" "+strings.ToLower(button.Name), " "+word) {
				continue
			}
			var done acted
			if err = j.call("click", target(button.Ref), &done); err == nil {
				reply["clicked"], reply["ref"], reply["effect"] = true, button.Ref, done.Effect
			}
			return reply, err
		}
	}
	return reply, fault.New(fault.NotFound, "the captcha has no %q control", body.Action).WithNext(`the action "read" lists its buttons`)
}

func detectCaptchas(j *job, pattern tabPattern) (fields, error) {
	if pattern == "" {
		return nil, missing(`"tab"`)
	}
	var found []command.Captcha
	err := j.enter(pattern)
	if err == nil {
		err = j.call("route-captchas", nil, &found)
	}
	if err != nil {
		return nil, err
	}
	listed := []fields{}
	for _, c := range found {
		if c.Type == "captcha" {
			c.Type = "unknown-captcha"
		}
		listed = append(listed, fields{"type": c.Type, "src": snapshot.Shorten(c.Src, 200), "id": c.ID, "visible": c.Visible})
	}
	return fields{"captchas": listed}, nil
}

// openWidget leaves the job in the captcha's frame. Of several in a tab, the challenge is the one with the most controls.
func (j *job) openWidget(pattern tabPattern) (best command.Widget, err error) {
	patterns := []tabPattern{pattern}
	if pattern == "" {
		tabs, err := j.tabs()
		if err != nil {
			return best, err
		}
		patterns = nil
		for _, t := range tabs {
			if t.HasCaptcha {
				patterns = append(patterns, tabPattern(t.ID))
			}
		}
	}
	for _, pattern := range patterns {
		j.leaveTab()
		frames, err := j.captchaFrames(pattern)
		if err != nil {
			return best, err
		}
		var chosen string
		for _, j.frame.ID = range frames {
			var widget command.Widget
			if err := j.call("route-widget", nil, &widget); err != nil {
				return best, err
			}
			if chosen == "" || len(widget.Buttons) > len(best.Buttons) {
				best, chosen = widget, j.frame.ID
			}
		}
		if j.frame.ID = chosen; chosen != "" {
			return best, nil
		}
	}
	return best, fault.New(fault.NotFound, "No captcha is open").WithNext(`the action "detect" lists a tab's captchas`)
}

func (j *job) captchaFrames(pattern tabPattern) (frames []string, err error) {
	if err := j.enter(pattern); err != nil {
		return nil, err
	}
	if command.CaptchaType(j.frame.URL) != "" {
		return []string{j.frame.ID}, nil
	}
	var found []command.Captcha
	err = j.call("route-captchas", nil, &found)
	for _, c := range slices.DeleteFunc(found, func(c command.Captcha) bool { return !c.Visible || c.Frame == "" }) {
		frames = append(frames, c.Frame)
	}
	return frames, err
}
