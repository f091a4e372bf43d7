package surfagent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/address"
	"skeg/internal/browser"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
)

const (
	// FindTab is the command that takes {"tab": …} and gives a Found. A route is then called for that very tab,
	// so that one which is held for a person cannot come to mean another.
	FindTab = "face-find-tab"
	// SeeTabs is the next step when a tab is not found.
	SeeTabs = `GET /tabs lists what "tab" can name`
)

// Found is the id of a tab, and perhaps of a frame in it.
type Found struct{ Tab, Frame string }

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

func (b inTab) tab() tabPattern { return b.Tab }

type openTab struct {
	ID    string `json:"id"`
	Index int    `json:"index"`
	Name  string `json:"name,omitempty"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// names are skeg's other ones, and frames has the addresses by id.
	names  []string
	frames map[string]string
	tab    *page.Tab
}

// openTabs puts the tab that was last opened or brought to the front first.
func openTabs(ctx context.Context, b *browser.Browser) ([]openTab, error) {
	if len(b.Tabs()) == 0 { // a new browser has no window yet, and clients count on a tab 0
		if err := b.KeepOpen(ctx); err != nil {
			return nil, err
		}
	}
	infos, err := b.ListAll(ctx)
	slices.SortStableFunc(infos, func(a, b browser.TabInfo) int { return b.Recency - a.Recency })
	tabs := make([]openTab, len(infos))
	for i, info := range infos {
		tabs[i] = openTab{info.TargetID, i, "", info.Title, info.URL, []string{info.TabID, info.Label}, nil, info.Tab}
		if info.Tab == nil {
			continue
		}
		if tabs[i].frames = info.Tab.FrameURLs(); b.Current(info.Name) == info.Tab {
			tabs[i].Name = info.Name
		}
	}
	return tabs, err
}

// listed is the job's tab as the browser lists it now.
func (j *job) listed() (openTab, error) {
	tabs, err := openTabs(j.ctx, j.call.Browser)
	if at := slices.IndexFunc(tabs, func(t openTab) bool { return t.tab == j.Tab }); at >= 0 {
		return tabs[at], nil
	}
	return openTab{}, cmp.Or[error](err, fault.New(fault.TabNotFound, "Tab not found: %s", j.Tab.TargetID))
}

var tabFinder = sync.OnceValue(func() *command.Command {
	spec := command.Spec{Name: FindTab, Kind: guard.Housekeeping, Scope: command.OnBrowser, ReadOnly: true, Unlogged: true}
	return command.Composite(spec, func(inTab) []string { return nil }, func(ctx context.Context, c *command.Call, b inTab) (any, error) {
		if t, err := c.Browser.FindTab(string(b.Tab)); err == nil && t.TargetID == string(b.Tab) { // which spares asking Chrome
			return Found{Tab: t.TargetID}, nil
		}
		tabs, err := openTabs(ctx, c.Browser)
		if err != nil {
			return nil, err
		}
		found, err := matchTab(tabs, string(b.Tab))
		if err == nil {
			_, err = c.Browser.Reach(ctx, found.Tab)
		}
		return found, err
	})
})

// matchTab takes the first rule that fits: index, id or name, a part of a tab's address or title, a part of a foreign frame's address.
func matchTab(tabs []openTab, pattern string) (Found, error) {
	if index, err := strconv.ParseUint(pattern, 10, 31); err == nil && int(index) < len(tabs) {
		return Found{Tab: tabs[index].ID}, nil
	}
	within := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(pattern)) }
	for _, fits := range []func(openTab) bool{
		func(t openTab) bool { return t.ID == pattern || t.Name == pattern || slices.Contains(t.names, pattern) },
		func(t openTab) bool { return within(t.URL) || within(t.Title) },
	} {
		if at := slices.IndexFunc(tabs, fits); at >= 0 {
			return Found{Tab: tabs[at].ID}, nil
		}
	}
	for _, t := range tabs {
		for _, id := range slices.SortedFunc(maps.Keys(t.frames), func(a, b string) int { return strings.Compare(t.frames[a]+a, t.frames[b]+b) }) {
			if at := t.frames[id]; within(at) && address.Host(at) != "" && address.Origin(at) != address.Origin(t.URL) {
				return Found{t.ID, id}, nil
			}
		}
	}
	return Found{}, fault.New(fault.TabNotFound, "Tab not found: %s", pattern)
}

type tabsBody struct{}

func (tabsBody) tab() tabPattern { return "" }
func (tabsBody) does() []string  { return []string{"tab list"} }

func listTabs(j *job, _ tabsBody) (fields, error) {
	tabs, err := openTabs(j.ctx, j.call.Browser)
	return fields{"tabs": tabs}, err
}

type focusBody struct{ inTab }

func (focusBody) does() []string { return []string{"tab"} }

func focus(j *job, _ focusBody) (fields, error) {
	t, err := j.listed()
	if err != nil {
		return nil, err
	}
	return fields{"id": t.ID, "title": t.Title, "url": t.URL}, j.call.Browser.Activate(j.ctx, j.Tab)
}
