package surfagent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"skeg/internal/address"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

type captchaBody struct {
	Action string     `json:"action" enum:"detect,read,next,prev,submit,audio,restart,right,left" jsonschema:"right and left are next and prev"`
	Tab    tabPattern `json:"tab,omitempty" jsonschema:"required for detect; otherwise by default the first tab that shows a captcha"`
}

func (b captchaBody) tab() tabPattern { return b.Tab }

func (b captchaBody) does() []string {
	return []string{cmp.Or(map[string]string{"detect": "get attr", "read": "snapshot"}[b.Action], "click")}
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
		if j.Tab == nil {
			return nil, Missing(`"tab"`)
		}
		found, err := look(j, peeking, captchasIn)
		for i := range found {
			found[i].Frame = ""
		}
		return fields{"captchas": found}, err
	}
	widget, err := j.openWidget()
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
			var done command.Report
			if err = j.run("click", target(button.Ref), &done); err == nil {
				reply["clicked"], reply["ref"], reply["effect"] = true, button.Ref, done.Effect
			}
			return reply, err
		}
	}
	return reply, fault.New(fault.NotFound, "the captcha has no %q control", body.Action).WithNext(`the action "read" lists its buttons`)
}

// embedded is a frame's element, drawn or not.
type embedded struct {
	Type    string  `json:"type"`
	Src     string  `json:"src"`
	ID      *string `json:"id"`
	Visible bool    `json:"visible"`
	Frame   string  `json:"frame,omitempty"`
}

// captchasAmong gives the type other to one whose provider surfagent does not know.
func captchasAmong(frames []embedded, other string) []embedded {
	found := []embedded{}
	for _, f := range frames {
		if provider := address.CaptchaAt(f.Src).Provider; provider != "" {
			if f.Type, f.Src = strings.ToLower(provider), snapshot.Shorten(f.Src, 200); provider == address.Turnstile || provider == address.OtherCaptcha {
				f.Type = other
			}
			found = append(found, f)
		}
	}
	return found
}

func captchasIn(ctx context.Context, s *page.Script) ([]embedded, error) {
	if err := s.Survey(ctx); err != nil {
		return nil, err
	}
	frames, err := page.Ask[[]embedded](ctx, s, "embeddedFrames", nil)
	return captchasAmong(frames, "unknown-captcha"), err
}

// widget is what a captcha's frame, and the frames in it, show.
type widget struct {
	Instructions string
	Buttons      []page.Element
}

func (j *job) readWidget(ctx context.Context) (shown widget, err error) {
	walked, _, err := j.Tab.Snapshot(ctx, page.View{})
	var words []string
	for _, line := range walked.Lines {
		if line.Is(snapshot.Control) && slices.Contains([]string{"button", "link", "generic"}, line.Role) {
			shown.Buttons = append(shown.Buttons, page.Element{Ref: snapshot.RefName(line.Ref), Role: line.Role, Name: line.Name})
		} else if line.Role != "iframe" && line.Role != "img" {
			words = append(words, line.Name, line.Text)
		}
	}
	shown.Instructions = snapshot.Shorten(strings.Join(strings.Fields(strings.Join(words, " ")), " "), 500)
	return shown, err
}

// openWidget leaves the job in the captcha's frame. Without a tab, it takes the first that shows one.
func (j *job) openWidget() (widget, error) {
	places := []command.Place{j.Place}
	if j.Tab == nil {
		tabs, err := openTabs(j.ctx, j.call.Browser)
		if err != nil {
			return widget{}, err
		}
		places = nil
		for _, t := range tabs {
			if slices.ContainsFunc(slices.Collect(maps.Values(t.frames)), isCaptcha) {
				places = append(places, command.Place{Tab: t.tab})
			}
		}
	}
	for _, j.Place = range places {
		if best, err := j.challenge(); err != nil || j.Frame != "" {
			return best, err
		}
		j.leave()
	}
	return widget{}, fault.New(fault.NotFound, "No captcha is open").WithNext(`the action "detect" lists a tab's captchas`)
}

func isCaptcha(at string) bool { return address.CaptchaAt(at).Provider != "" }

// challenge goes to the captcha with the most controls, or to no frame if none is showing.
func (j *job) challenge() (best widget, err error) {
	frames := []embedded{{Visible: true, Frame: j.Frame}}
	if !isCaptcha(j.Tab.FrameURLs()[j.Frame]) {
		if frames, err = look(j, peeking, captchasIn); err != nil {
			return best, err
		}
	}
	var chosen string
	for _, f := range frames {
		if j.Frame = f.Frame; !f.Visible || f.Frame == "" {
			continue
		}
		shown, err := own(j, reading, j.readWidget)
		if err != nil {
			return best, err
		}
		if chosen == "" || len(shown.Buttons) > len(best.Buttons) {
			best, chosen = shown, f.Frame
		}
	}
	j.Frame = chosen
	return best, nil
}
