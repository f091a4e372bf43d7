package page

import (
	"context"
	"fmt"
	"slices"
	"time"

	"skeg/internal/address"
	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// overlay is a box that floats over a page.
type overlay struct {
	ID    int           `json:"id"`
	Layer snapshot.Line `json:"layer"`
	// Kind is cookie, dialog, or float for one that is neither.
	Kind   string         `json:"kind"`
	Blocks bool           `json:"blocks"`
	Exit   *snapshot.Line `json:"exit"`
	// Choice says what pressing Exit means: reject, close or accept.
	Choice string   `json:"choice"`
	Frames []string `json:"frames"`
	world  *world
}

type overlayQuery struct {
	Whole  bool `json:"whole"`
	Dialog bool `json:"dialog"`
}

type overlayList struct {
	suspicion
	Overlays []overlay `json:"overlays"`
}

// overlaysIn lists a frame's overlays. One that holds a frame takes its kind and its button from in there.
func (t *Tab) overlaysIn(ctx context.Context, w *world, query overlayQuery) ([]overlay, error) {
	list, err := walk(ctx, w, func(bool) (overlayList, error) { return ask[overlayList](ctx, w, "overlays", query) })
	for i := range list.Overlays {
		o := &list.Overlays[i]
		o.world = w
		for _, id := range o.Frames {
			if o.Choice == "reject" {
				break
			}
			inner := t.overlaysOfChild(ctx, id, overlayQuery{Whole: true, Dialog: o.Kind != "float"})
			if len(inner) > 0 && inner[0].Exit != nil && (o.Exit == nil || inner[0].Choice == "reject") {
				o.Kind, o.Exit, o.Choice, o.world = inner[0].Kind, inner[0].Exit, inner[0].Choice, inner[0].world
			}
		}
	}
	return slices.DeleteFunc(list.Overlays, func(o overlay) bool { return o.Kind == "float" }), err
}

func (t *Tab) overlaysOfChild(ctx context.Context, id string, query overlayQuery) []overlay {
	limited, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	w, err := t.worldByID(limited, id)
	if err != nil {
		return nil
	}
	overlays, _ := t.overlaysIn(limited, w, query) // a frame that does not answer shows no button either
	return overlays
}

// overlays lists those of the scope's frame, or else those inside the frames below it.
func (t *Tab) overlays(ctx context.Context) ([]overlay, error) {
	w, err := t.scopeWorld(ctx)
	if err != nil {
		return nil, err
	}
	found, err := t.overlaysIn(ctx, w, overlayQuery{})
	if err != nil || len(found) > 0 {
		return found, err
	}
	for _, child := range t.childrenOf(w.frame) {
		found = append(found, t.overlaysOfChild(ctx, child.id, overlayQuery{})...)
	}
	return found, nil
}

func (o overlay) warning() string {
	switch {
	case o.Kind == "cookie" && o.Blocks:
		return "a cookie banner blocks the page; skeg dismiss answers it"
	case o.Kind == "cookie":
		return "a cookie banner is showing; skeg dismiss answers it"
	case o.Blocks:
		return o.Layer.Label() + " blocks the page; skeg snapshot -i shows it"
	}
	return ""
}

// Dismissal is an overlay that went away, and the control that did it.
type Dismissal struct {
	// Type is cookie or dialog, and Choice is reject, close or accept.
	Type    string `json:"type"`
	Choice  string `json:"choice"`
	Text    string `json:"text"`
	Overlay string `json:"overlay"`
	Pressed string `json:"-"`
}

// Dismiss presses the top overlay's refusing or closing control. It returns nil when there is no overlay.
func (t *Tab) Dismiss(ctx context.Context) (*Dismissal, Effect, error) {
	overlays, err := t.overlays(ctx)
	if err != nil || len(overlays) == 0 {
		return nil, Effect{}, err
	}
	at := slices.IndexFunc(overlays, func(o overlay) bool { return o.Exit != nil })
	if at < 0 || (at > 0 && overlays[0].Blocks) {
		return nil, Effect{}, fault.New(fault.NotFound, "a button that refuses or closes %s was not found, so nothing was pressed", overlays[0].Layer.Label()).
			WithNext("skeg snapshot -i shows its controls")
	}
	o := overlays[at]
	button := element{*o.Exit, o.world}
	const fadeIn = 2 * time.Second
	outcome, err := t.Click(ctx, button.target(fadeIn), Press{})
	if err != nil {
		return nil, Effect{}, err
	}
	if outcome.Effect.Navigation == nil && t.OpenDialog() == nil {
		if _, err := t.WaitFor(ctx, button.target(time.Second), "hidden"); err != nil {
			failure := fault.New(fault.NotApplied, "pressed %s, but %s is still there", button.Label(), o.Layer.Label())
			failure.Acted = true
			return nil, Effect{}, failure
		}
	}
	return &Dismissal{Type: o.Kind, Choice: o.Choice, Text: o.Exit.Name, Overlay: o.Layer.Name, Pressed: outcome.Element.Label}, outcome.Effect, nil
}

// captchaKind names the captcha that a frame's address belongs to, or is "". Badges that ask nothing of anyone do not count.
func captchaKind(at string) string {
	if captcha := address.CaptchaAt(at); !captcha.Badge {
		return captcha.Provider
	}
	return ""
}

func captchaWarning(kind string) string {
	return fmt.Sprintf(`captcha (%s): it needs a person; skeg handoff "Please solve the captcha"`, kind)
}

// captchaWarnings goes by the frames' addresses alone, so it skips the challenge frames that pages load hidden.
func (t *Tab) captchaWarnings() []string {
	var warnings []string
	for _, at := range t.FrameURLs() {
		if kind := captchaKind(at); kind != "" && !address.CaptchaAt(at).Standby {
			warnings = append(warnings, captchaWarning(kind))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
