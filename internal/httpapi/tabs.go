package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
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

type inTab struct {
	Tab tabPattern `json:"tab" jsonschema:"an index into /tabs, an id, a tab name, or a part of the address or title of a tab or of a frame from another origin"`
}

func (j *job) tabs() (tabs []command.OpenTab, err error) {
	err = j.call("face-tabs", nil, &tabs)
	return tabs, err
}

func (j *job) find(pattern tabPattern) error {
	tabs, err := j.tabs()
	if err == nil {
		j.tab, j.frame, err = matchTab(tabs, string(pattern))
	}
	return err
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
	return tab, frame, fault.New(fault.TabNotFound, "Tab not found: %s", pattern).WithNext(`GET /tabs lists what "tab" can name`)
}

func tabRoutes() []route {
	return []route{
		{
			method: http.MethodGet, path: "/tabs", summary: "List the tabs, the one last opened or brought to the front first.",
			returns: "tabs: [{id, index, title, url, name}]", run: listTabs,
		},
		post(route{path: "/focus", summary: "Bring a tab to the front.", returns: "id, title, url", example: `{"tab":"localhost"}`},
			func(j *job, body inTab) (fields, error) {
				if err := j.find(body.Tab); err != nil {
					return nil, err
				}
				return fields{"id": j.tab.ID, "title": j.tab.Title, "url": j.tab.URL}, j.call("face-front", nil, nil)
			}),
		post(route{
			path: "/navigate", summary: "Open an address in a tab, or go back or forward, and bring the tab to the front.",
			returns: "url, title, status, effect", example: `{"tab":"0","url":"http://localhost:4000/shop"}`,
		}, navigate),
	}
}

func listTabs(j *job, _ []byte) (fields, error) {
	tabs, err := j.tabs()
	if err != nil {
		return nil, err
	}
	listed := make([]fields, len(tabs))
	for i, t := range tabs {
		if listed[i] = (fields{"id": t.ID, "index": i, "title": t.Title, "url": t.URL}); t.Name != "" {
			listed[i]["name"] = t.Name
		}
	}
	return fields{"tabs": listed}, nil
}

// maxPause is the longest waitMs or timeout, in milliseconds.
const maxPause = 60_000

type navigateBody struct {
	inTab
	URL     string  `json:"url,omitempty" jsonschema:"the address; give this, back or forward"`
	Back    bool    `json:"back,omitempty" jsonschema:"go back one page"`
	Forward bool    `json:"forward,omitempty" jsonschema:"go forward one page"`
	WaitMs  float64 `json:"waitMs,omitempty" jsonschema:"a pause after the page has loaded, up to 60000"`
}

func navigate(j *job, body navigateBody) (fields, error) {
	if countSet(body.URL != "", body.Back, body.Forward) != 1 {
		return nil, missing(`exactly one of "url", "back" and "forward"`)
	}
	pause, err := milliseconds("waitMs", body.WaitMs, maxPause)
	if err == nil {
		err = j.enter(body.Tab)
	}
	if err != nil {
		return nil, err
	}
	if j.frame.ID != "" {
		return nil, fault.New(fault.BadArgument, `"tab" names a frame, and only a tab can navigate`).WithNext("name the tab, or set location with /eval")
	}
	name, args := "open", any(command.OpenArgs{URL: body.URL})
	if body.URL == "" {
		name, args = map[bool]string{true: "back", false: "forward"}[body.Back], nil
	}
	if err := j.call("face-front", nil, nil); err != nil {
		return nil, err
	}
	reply, err := j.callFields(name, args)
	if err != nil {
		return fields{"url": j.tab.URL, "title": j.tab.Title}, err
	}
	if pause == 0 {
		return reply, nil
	}
	if err := j.pause(pause); err != nil {
		return nil, err
	}
	// The page may have moved on meanwhile.
	var now struct{ URL, Title string }
	err = errors.Join(j.call("get url", nil, &now), j.call("get title", nil, &now))
	reply["url"], reply["title"] = cmp.Or(now.URL, j.tab.URL), now.Title
	return reply, err
}
