package httpapi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/command"
	"skeg/internal/fault"
)

// tabPattern is a string, or an index as a number.
type tabPattern string

func (p *tabPattern) UnmarshalJSON(data []byte) error {
	var index uint32
	if json.Unmarshal(data, &index) == nil {
		*p = tabPattern(strconv.Itoa(int(index)))
		return nil
	}
	return json.Unmarshal(data, (*string)(p))
}

func (tabPattern) Schema() *jsonschema.Schema {
	return &jsonschema.Schema{Types: []string{"string", "integer"}}
}

const seeTabs = `GET /tabs lists what "tab" can name`

type inTab struct {
	Tab tabPattern `json:"tab" jsonschema:"an index into /tabs, an id, a tab name, or a part of the address or title of a tab or of a frame from another origin"`
}

func (j *job) tabs() (tabs []command.OpenTab, err error) {
	if err = j.call("face-tabs", nil, &tabs); err == nil {
		j.server.listed.Store(&tabs)
	}
	return tabs, err
}

// identify is find for a route that needs only the tab's id. An id that was listed before needs no new list,
// and if its tab has gone, the route's first command says so.
func (j *job) identify(pattern tabPattern) error {
	if listed := j.server.listed.Load(); listed != nil && slices.ContainsFunc(*listed, func(t command.OpenTab) bool { return t.ID == string(pattern) }) {
		j.tab = command.OpenTab{ID: string(pattern)}
		return nil
	}
	return j.find(pattern)
}

// find keeps the job's tab when it fails, because a call without one would go to the default tab.
func (j *job) find(pattern tabPattern) error {
	tabs, err := j.tabs()
	if err != nil {
		return err
	}
	tab, frame, err := matchTab(tabs, string(pattern))
	if err == nil {
		j.tab, j.frame = tab, frame
	}
	return err
}

// refresh reads the tab's address, title and frames again, and stays in the frame.
func (j *job) refresh() error {
	defer func(frame command.OpenFrame) { j.frame = frame }(j.frame)
	return j.find(tabPattern(j.tab.ID))
}

// matchTab takes the first rule that fits: index, id or name, a part of a tab's address or title, a part of a frame's address.
func matchTab(tabs []command.OpenTab, pattern string) (tab command.OpenTab, frame command.OpenFrame, err error) {
	if index, err := strconv.ParseUint(pattern, 10, 31); err == nil && int(index) < len(tabs) {
		return tabs[index], frame, nil
	}
	within := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(pattern)) }
	for _, fits := range []func(command.OpenTab) bool{
		func(t command.OpenTab) bool { return t.ID == pattern || slices.Contains(t.Names, pattern) },
		func(t command.OpenTab) bool { return within(t.URL) || within(t.Title) },
	} {
		if at := slices.IndexFunc(tabs, fits); at >= 0 {
			return tabs[at], frame, nil
		}
	}
	for _, t := range tabs {
		if at := slices.IndexFunc(t.Frames, func(f command.OpenFrame) bool { return within(f.URL) }); at >= 0 {
			return t, t.Frames[at], nil
		}
	}
	return tab, frame, fault.New(fault.TabNotFound, "Tab not found: %s", pattern).WithNext(seeTabs)
}

func listTabs(j *job, _ []byte) (fields, error) {
	tabs, err := j.tabs()
	if err != nil {
		return nil, err
	}
	listed := make([]fields, len(tabs))
	for i, t := range tabs {
		listed[i] = fields{"id": t.ID, "index": i, "title": t.Title, "url": t.URL}
		if t.Name != "" {
			listed[i]["name"] = t.Name
		}
	}
	return fields{"tabs": listed}, nil
}

func focus(j *job, body inTab) (fields, error) {
	if err := j.find(body.Tab); err != nil {
		return nil, err
	}
	return fields{"id": j.tab.ID, "title": j.tab.Title, "url": j.tab.URL}, j.call("face-front", nil, nil)
}
