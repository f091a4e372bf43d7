package page

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"skeg/internal/inpage"
)

// ListOption is a line of a native dropdown's open list.
type ListOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

type openList struct {
	Options []ListOption `json:"options"`
	// InFrame is set when the focus is in a frame below.
	InFrame bool `json:"inFrame"`
}

// OpenList gives the options of the native dropdown that has the focus, if one has. It does not wait for the tab's turn.
func (t *Tab) OpenList(ctx context.Context) ([]ListOption, error) { return t.useOpenList(ctx, nil) }

// ChooseForPerson closes the open list. It chooses the option, if the list has it.
func (t *Tab) ChooseForPerson(ctx context.Context, option ListOption) {
	_, _ = t.useOpenList(ctx, &option) // the person sees whether it worked
	t.notePerson()
}

func (t *Tab) useOpenList(ctx context.Context, choice *ListOption) ([]ListOption, error) {
	const frameLimit = 5 * time.Second
	ctx, cancel := t.WhileResponsive(ctx)
	defer cancel()
	argument, _ := json.Marshal(choice) // plain data always encodes
	look := func(f *frame) (openList, error) {
		ctx, cancel := context.WithTimeout(ctx, frameLimit)
		defer cancel()
		ran, err := t.runIsolated(ctx, f, "("+inpage.OpenList+")("+string(argument)+")")
		if err != nil {
			return openList{}, err
		}
		return decodeAnswer[openList](ran.object)
	}
	list, err := look(t.main)
	if !list.InFrame {
		return list.Options, err
	}
	for _, f := range read(t, func() []*frame { return slices.Collect(maps.Values(t.frames)) }) {
		if list, _ := look(f); list.Options != nil { // a frame that does not answer offers nothing
			return list.Options, nil
		}
	}
	return nil, nil
}
