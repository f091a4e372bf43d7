package command

import (
	"skeg/internal/effect"
	"skeg/internal/page"
)

// Facts are what the action log keeps of a result.
type Facts struct {
	Element, Onto *page.Element
	Effect        effect.Effect
	Outcome       effect.ReadBack
	// Readable is set when a field's value was read back, which a password's never is.
	Readable bool
}

// FactsOf is zero for a result that only gives a value.
func FactsOf(result Result) Facts {
	if r, ok := result.(interface{ facts() Facts }); ok {
		return r.facts()
	}
	return Facts{}
}

func (r Report) facts() Facts { return Facts{Element: r.Element, Effect: r.Effect, Outcome: r.Outcome} }

func (r Entered) facts() Facts {
	return Facts{Element: r.Element, Effect: r.Effect, Readable: r.Value != nil}
}

func (r dragResult) facts() Facts {
	return Facts{Element: r.Element, Onto: &r.Onto, Effect: r.Effect, Outcome: r.Outcome}
}

func (r pageResult) facts() Facts { return Facts{Effect: r.Effect} }

func (r waitResult) facts() Facts { return Facts{Element: r.Element} }
