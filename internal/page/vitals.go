package page

import (
	"context"

	"skeg/internal/snapshot"
)

// Measure is one of a document's Web Vitals.
type Measure struct {
	// Value is in milliseconds, but for CLS.
	Value float64 `json:"value"`
	// Bound is "under" or "at least" where the browser has kept too little for the value itself.
	Bound string `json:"bound,omitempty"`
	// Element is the one to blame, if the page still has it.
	Element *Element `json:"element,omitempty"`
}

// Vitals measures the main frame's document, by the names lcp, cls, inp, fcp and ttfb. What has not happened is absent.
func (t *Tab) Vitals(ctx context.Context) (map[string]Measure, error) {
	measures := map[string]Measure{}
	err := t.persist(ctx, 0, func() error {
		w, err := t.worldOf(ctx, t.main)
		if err != nil {
			return err
		}
		read, err := ask[map[string]struct {
			Value  float64        `json:"value"`
			Bound  string         `json:"bound"`
			Blamed *snapshot.Line `json:"blamed"`
		}](ctx, w, "vitals", nil)
		for name, got := range read {
			measure := Measure{Value: got.Value, Bound: got.Bound}
			if got.Blamed != nil {
				measure.Element = new(element{*got.Blamed, w}.public())
			}
			measures[name] = measure
		}
		return err
	})
	return measures, err
}
