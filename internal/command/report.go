package command

import (
	"strings"

	"skeg/internal/effect"
	"skeg/internal/page"
)

// Report is the part that every action's result has.
type Report struct {
	// Element is the one that was acted on.
	Element *page.Element `json:"element,omitempty"`
	Effect  effect.Effect `json:"effect"`
	// Outcome is how a verb with a goal has ended.
	Outcome  effect.ReadBack `json:"outcome,omitempty"`
	headline string
}

// Text is the headline with the effect below it.
func (r Report) Text() string { return r.Effect.Under("✓ " + r.headline) }

func (r Report) reported() Report { return r }

func report(outcome page.Outcome, headline string) Report {
	r := Report{Effect: outcome.Effect, Outcome: outcome.Read, headline: strings.Join(append([]string{headline}, outcome.Remarks...), "\n  ")}
	if outcome.Element.Ref != "" {
		r.Element = &outcome.Element
	}
	return r
}

// reportOn starts the headline with a verb and ends it with the element.
func reportOn(outcome page.Outcome, verb string) Report {
	return report(outcome, verb+" "+outcome.Element.Label)
}

// The results that only say what was done.
type (
	setResult struct {
		Set  bool `json:"set"`
		what string
	}
	clearedResult struct {
		Cleared bool `json:"cleared"`
		what    string
	}
	fileResult struct {
		Path string `json:"path"`
		did  string
	}
)

func (r setResult) Text() string     { return "✓ Set " + r.what }
func (r clearedResult) Text() string { return "✓ Cleared " + r.what }
func (r fileResult) Text() string    { return "✓ " + r.did + " " + r.Path }

type startedResult struct {
	Started bool `json:"started"`
	said
}
