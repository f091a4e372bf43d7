package agent

import (
	"encoding/json"
	"fmt"
	"slices"

	"skeg/internal/effect"
)

// caveatOf says, from an action's result, why a step that ran may not have done what was wanted. It is empty otherwise.
func caveatOf(data json.RawMessage) string {
	var result struct {
		Effect effect.Effect
		// Moved is how far a scroll went.
		Moved *int
	}
	_ = json.Unmarshal(data, &result) // a result of another shape has no caveat
	fx := result.Effect
	open := slices.IndexFunc(fx.Dialogs, func(d effect.Dialog) bool { return d.Answer == "" })
	failed := slices.IndexFunc(fx.Requests, func(r effect.Request) bool { return r.Failed() && !r.Background })
	switch {
	case open >= 0:
		return "the page waits for an answer to its " + fx.Dialogs[open].Label()
	case fx.Navigation != nil && fx.Navigation.Error != "":
		return "the page did not load: " + fx.Navigation.Error
	case fx.Navigation != nil && fx.Navigation.Status >= 400:
		return fmt.Sprintf("the site answered with error %d", fx.Navigation.Status)
	case failed >= 0:
		return "a request failed: " + fx.Requests[failed].String()
	case fx.StoppedBy != "":
		return "the form was not sent, because the browser finds " + fx.StoppedBy + " invalid"
	case result.Moved != nil && *result.Moved == 0 && len(fx.Items)+len(fx.Traces) == 0:
		return "the page did not move"
	case fx.QuietMs > 0:
		return "nothing changed"
	}
	return ""
}
