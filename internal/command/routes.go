package command

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/selector"
	"skeg/internal/snapshot"
)

// The arguments and results of the commands behind the HTTP API's own routes.
type (
	// MapArgs are the arguments of route-map.
	MapArgs struct {
		Slim bool `json:"slim,omitempty"`
	}
	// PickArgs are the arguments of route-pick.
	PickArgs struct {
		Selector string `json:"selector,omitempty"`
		Caption  string `json:"caption,omitempty"`
		SameTab  bool   `json:"sameTab,omitempty"`
	}
	// Picked is the result of route-pick.
	Picked = page.Picked
	// Screen is the result of route-screen.
	Screen = page.Screen
	// FormNear is the result of route-watch.
	FormNear = page.FormNear
	// Submission is the result of route-submission.
	Submission = page.Submission
	// DispatchArgs are the arguments of route-dispatch.
	DispatchArgs struct {
		Targeted
		Event string          `json:"event"`
		Init  json.RawMessage `json:"init"`
	}
	// RecordsArgs are the arguments of route-records. Without a root, each field is found in the whole page.
	RecordsArgs struct {
		Root   string   `json:"root,omitempty"`
		Every  bool     `json:"every,omitempty"`
		Fields []string `json:"fields"`
	}
	// Condition is the argument of route-holds. One field is set.
	Condition struct {
		Selector string `json:"selector,omitempty"`
		Text     string `json:"text,omitempty"`
		Script   string `json:"script,omitempty" is:"script"`
	}
	// Captcha is a captcha's frame.
	Captcha struct {
		// Type is arkose, recaptcha, hcaptcha, octocaptcha or captcha.
		Type string `json:"type"`
		page.Embedded
	}
	// Widget is what a captcha's frame shows.
	Widget struct {
		Instructions string         `json:"instructions"`
		Buttons      []page.Element `json:"buttons"`
	}
)

func routeCommands() []*Command {
	reads := func(name, kind string) Spec {
		return Spec{Name: name, Kind: kind, ReadOnly: true, PageText: true, Limit: LoadLimit}
	}
	peeks := func(name, kind string) Spec {
		return Spec{Name: name, Kind: kind, ReadOnly: true, PageText: true, Unlogged: true}
	}
	return []*Command{
		helper(reads("route-map", guard.Snapshot), mapPage),
		helper(reads("route-digest", guard.Get), func(ctx context.Context, c *Call, _ none) (json.RawMessage, error) { return c.Tab.Digest(ctx) }),
		helper(peeks("route-screen", guard.Get), func(ctx context.Context, c *Call, _ none) (Screen, error) { return c.Tab.Screen(ctx) }),
		helper(peeks("route-pick", guard.Get), pick),
		helper(reads("route-records", guard.Get), records),
		helper(peeks("route-holds", guard.Wait), holds),
		helper(peeks("route-captchas", guard.Get), captchas),
		helper(reads("route-widget", guard.Get), widget),
		helper(peeks("route-watch", guard.Get), onTarget((*page.Tab).WatchSubmission)),
		helper(reads("route-handlers", guard.Get), onTarget((*page.Tab).ReactHandlers)),
		helper(peeks("route-submission", guard.Get), onTarget(func(t *page.Tab, ctx context.Context, target page.Target) (Submission, error) {
			return t.Submission(ctx, target.Ref)
		})),
		helper(Spec{Name: "route-submit", Kind: guard.Click}, onTarget(func(t *page.Tab, ctx context.Context, target page.Target) (Report, error) {
			return reported(t.SubmitForm(ctx, target))
		})),
		helper(Spec{Name: "route-dispatch", Kind: guard.Interact, Also: guard.Click}, func(ctx context.Context, c *Call, args DispatchArgs) (Report, error) {
			target, err := c.target(args.Target)
			if err != nil {
				return Report{}, err
			}
			return reported(c.Tab.Dispatch(ctx, target, page.Synthetic{Event: args.Event, Init: args.Init}))
		}),
	}
}

func onTarget[R any](run func(*page.Tab, context.Context, page.Target) (R, error)) func(context.Context, *Call, Targeted) (R, error) {
	return func(ctx context.Context, c *Call, args Targeted) (result R, err error) {
		target, err := c.target(args.Target)
		if err != nil {
			return result, err
		}
		return run(c.Tab, ctx, target)
	}
}

func reported(outcome page.Outcome, err error) (Report, error) { return report(outcome, ""), err }

func pick(ctx context.Context, c *Call, args PickArgs) (Picked, error) {
	loose := page.Loose{Caption: args.Caption, Wait: c.Wait, SameTab: args.SameTab}
	target, err := c.optionalTarget(args.Selector)
	if err != nil {
		return Picked{}, err
	}
	if target != nil {
		loose.Selector = &target.Selector
	}
	return c.Tab.Pick(ctx, loose)
}

func records(ctx context.Context, c *Call, args RecordsArgs) ([][]*string, error) {
	fields := make([]selector.Selector, len(args.Fields))
	steps := make([][]selector.Step, len(fields))
	for i, source := range args.Fields {
		var err error
		if fields[i], err = selector.Parse(source); err != nil {
			return nil, err
		}
		steps[i] = fields[i].Steps
	}
	rows := [][]*string{make([]*string, len(fields))}
	if args.Root != "" {
		root, err := selector.Parse(args.Root)
		if err == nil {
			rows, err = c.Tab.Records(ctx, root, args.Every, steps)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, field := range fields {
		if args.Root != "" && field.Ref == 0 {
			continue
		}
		own, err := c.Tab.Records(ctx, field, false, [][]selector.Step{{}})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row[i] = nil; len(own) > 0 {
				row[i] = own[0][0]
			}
		}
	}
	return rows, nil
}

// holds looks once, so that a long wait does not keep others from the tab.
func holds(ctx context.Context, c *Call, args Condition) (bool, error) {
	var err error
	switch {
	case args.Text != "":
		err = c.Tab.WaitForText(ctx, args.Text, 0)
	case args.Script != "":
		err = c.Tab.WaitForScript(ctx, args.Script, 0)
	default:
		var target page.Target
		if target.Selector, err = selector.Parse(args.Selector); err == nil {
			_, err = c.Tab.WaitFor(ctx, target, "attached")
		}
	}
	if ctx.Err() == nil && (fault.Is(err, fault.Timeout) || fault.Is(err, fault.Navigated)) {
		return false, nil
	}
	return err == nil, err
}

type mapped struct {
	page.Map
	Captchas []Captcha `json:"captchas"`
}

func mapPage(ctx context.Context, c *Call, args MapArgs) (mapped, error) {
	m, err := c.Tab.Map(ctx, args.Slim)
	return mapped{m, captchasAmong(m.Embedded)}, err
}

func captchas(ctx context.Context, c *Call, _ none) ([]Captcha, error) {
	frames, err := c.Tab.EmbeddedFrames(ctx)
	return captchasAmong(frames), err
}

func captchasAmong(frames []page.Embedded) []Captcha {
	var found []Captcha
	for _, f := range frames {
		if kind := CaptchaType(f.Src); kind != "" {
			found = append(found, Captcha{kind, f})
		}
	}
	return found
}

// CaptchaType names the captcha that an address belongs to, or is "".
func CaptchaType(address string) string {
	place, _, _ := strings.Cut(strings.ToLower(address), "?")
	for _, kind := range [][2]string{
		{"arkoselabs", "arkose"}, {"funcaptcha", "arkose"}, {"recaptcha", "recaptcha"}, {"hcaptcha", "hcaptcha"},
		{"octocaptcha", "octocaptcha"}, {"captcha", "captcha"}, {"challenges.cloudflare.com", "captcha"},
	} {
		if strings.Contains(place, kind[0]) {
			return kind[1]
		}
	}
	return ""
}

// widget reads the request's frame and the frames in it.
func widget(ctx context.Context, c *Call, _ none) (Widget, error) {
	walked, _, err := c.Tab.Snapshot(ctx, page.View{})
	var shown Widget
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
