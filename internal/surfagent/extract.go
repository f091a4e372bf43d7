package surfagent

import (
	"context"
	"maps"
	"slices"

	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/selector"
)

type extractBody struct {
	inTab
	Schema   map[string]string `json:"schema" jsonschema:"a selector for each name"`
	Root     string            `json:"root,omitempty" jsonschema:"the element in which to look"`
	Multiple bool              `json:"multiple,omitempty" jsonschema:"one object for each match of root"`
}

func (extractBody) does() []string { return []string{"extract"} }

func extract(j *job, body extractBody) (fields, error) {
	if len(body.Schema) == 0 {
		return nil, Missing(`"schema" with at least one name and selector`)
	}
	if body.Multiple && body.Root == "" {
		return nil, Missing(`"root" with "multiple"`)
	}
	objects, err := look(j, reading, func(ctx context.Context, s *page.Script) ([]fields, error) { return j.objects(ctx, s, body) })
	switch {
	case err != nil:
		return nil, err
	case body.Multiple:
		return fields{"success": true, "data": objects, "count": len(objects)}, nil
	case len(objects) == 0:
		return nil, fault.New(fault.NotFound, "Element not found: %s", body.Root)
	}
	return fields{"success": true, "data": objects[0], "count": 1}, nil
}

// objects finds each field inside the root. Without a root, or if it is a ref, a field is found in the whole page.
func (j *job) objects(ctx context.Context, s *page.Script, body extractBody) (objects []fields, err error) {
	names := slices.Sorted(maps.Keys(body.Schema))
	parsed, steps := make([]selector.Selector, len(names)), make([][]selector.Step, len(names))
	for i, name := range names {
		if parsed[i], err = selector.Parse(body.Schema[name]); err != nil {
			return nil, err
		}
		steps[i] = parsed[i].Steps
	}
	rows := [][]*string{make([]*string, len(names))}
	if err = s.Survey(ctx); err == nil && body.Root != "" {
		var root selector.Selector
		if root, err = selector.Parse(body.Root); err == nil {
			rows, err = j.records(ctx, s, root, body.Multiple, steps)
		}
	}
	objects = make([]fields, len(rows))
	for i := range objects {
		objects[i] = fields{}
	}
	for column, name := range names {
		alone := body.Root == "" || parsed[column].Ref != 0
		var whole [][]*string
		if alone && err == nil {
			whole, err = j.records(ctx, s, parsed[column], false, [][]selector.Step{{}})
		}
		for i, row := range rows {
			if objects[i][name] = nil; !alone {
				objects[i][name] = row[column]
			} else if len(whole) > 0 {
				objects[i][name] = whole[0][0]
			}
		}
	}
	return objects, err
}

// records reads the fields below the first match of root, or below every match, and follows a root into frames.
// A field without steps is the match itself.
func (j *job) records(ctx context.Context, s *page.Script, root selector.Selector, every bool, steps [][]selector.Step) ([][]*string, error) {
	first, err := j.Tab.First(ctx, root)
	id, path := 0, root.Steps
	if first != nil && root.Ref != 0 {
		if first, err = j.Tab.First(ctx, selector.Selector{Source: root.Source, Ref: root.Ref}); first != nil {
			s, id = first.Script(), first.ID
		}
	}
	if first == nil {
		return nil, err
	}
	for {
		got, err := page.Ask[struct {
			Values  [][]*string `json:"values"`
			Frame   string      `json:"frame"`
			Rest    int         `json:"rest"`
			Invalid string      `json:"invalid"`
		}](ctx, s, "records", fields{"id": id, "steps": path, "fields": steps, "every": every})
		if got.Invalid != "" {
			return nil, fault.New(fault.BadSelector, "Invalid selector: %s", got.Invalid)
		}
		if err != nil || got.Rest == 0 {
			return got.Values, err
		}
		id, path = 0, path[len(path)-got.Rest:]
		if s, err = s.Frame(ctx, got.Frame); err != nil {
			return nil, err
		}
	}
}
