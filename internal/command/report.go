package command

import (
	"skeg/internal/page"
)

// Report is the part that every action's result has.
type Report struct {
	// Element is the one that was acted on.
	Element  *page.Element `json:"element,omitempty"`
	Effect   page.Effect   `json:"effect"`
	headline string
}

// Text is the headline with the effect below it.
func (r Report) Text() string { return r.Effect.Under("✓ " + r.headline) }

// Reported gives the report of any result that embeds one.
func (r Report) Reported() Report { return r }

func report(outcome page.Outcome, headline string) Report {
	r := Report{Effect: outcome.Effect, headline: headline}
	if outcome.Element.Ref != "" {
		r.Element = &outcome.Element
	}
	return r
}

// reportOn starts the headline with a verb and ends it with the element.
func reportOn(outcome page.Outcome, verb string) Report {
	return report(outcome, verb+" "+outcome.Element.Label)
}
