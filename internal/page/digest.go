package page

import (
	"context"
	"encoding/json"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/selector"
)

// Digest is the main content as a list of sections, with the notices that are showing. digest.js has its shape.
func (t *Tab) Digest(ctx context.Context) (json.RawMessage, error) {
	type answer struct {
		suspicion
		Digest json.RawMessage `json:"digest"`
	}
	got, err := inScope(ctx, t, func(w *world) (answer, error) {
		return walk(ctx, w, func(bool) (answer, error) { return ask[answer](ctx, w, "digest", nil) })
	})
	return got.Digest, err
}

// Screen is the text in the viewport, and the viewport's height.
type Screen struct {
	Text   string `json:"text"`
	Height int    `json:"height"`
}

// Screen reads the viewport.
func (t *Tab) Screen(ctx context.Context) (Screen, error) {
	return inScope(ctx, t, func(w *world) (Screen, error) {
		if err := w.survey(ctx); err != nil {
			return Screen{}, err
		}
		return ask[Screen](ctx, w, "screenText", nil)
	})
}

// Records reads the fields below the first match of root, or below every match. A field without steps is the match itself.
// Unlike Extract it takes refs, and follows a root into frames.
func (t *Tab) Records(ctx context.Context, root selector.Selector, every bool, fields [][]selector.Step) ([][]*string, error) {
	return inScope(ctx, t, func(w *world) ([][]*string, error) {
		if err := w.survey(ctx); err != nil {
			return nil, err
		}
		if found, err := t.match(ctx, root, inquiry{}); err != nil || found.Count == 0 {
			return nil, err
		}
		request := struct {
			byID
			Steps  []selector.Step   `json:"steps"`
			Fields [][]selector.Step `json:"fields"`
			Every  bool              `json:"every"`
		}{Steps: root.Steps, Fields: fields, Every: every}
		if root.Ref != 0 {
			entry, err := t.lookUpRef(root.Ref)
			if err != nil {
				return nil, err
			}
			w, request.ID = entry.world, entry.id
		}
		for {
			got, err := ask[struct {
				Values  [][]*string `json:"values"`
				Frame   string      `json:"frame"`
				Rest    int         `json:"rest"`
				Invalid string      `json:"invalid"`
			}](ctx, w, "records", request)
			if got.Invalid != "" {
				return nil, fault.New(fault.BadSelector, "Invalid selector: %s", got.Invalid)
			}
			if err != nil || got.Rest == 0 {
				return got.Values, err
			}
			request.ID, request.Steps = 0, request.Steps[len(request.Steps)-got.Rest:]
			if w, err = t.worldByID(ctx, got.Frame); err != nil {
				return nil, err
			}
		}
	})
}

// TakeDialogs returns the dialogs that no report has told of, which then count as told.
func (t *Tab) TakeDialogs() (dialogs []effect.Dialog) {
	t.update(func() { dialogs, t.journal.dialogs = t.journal.dialogs, nil })
	return dialogs
}
