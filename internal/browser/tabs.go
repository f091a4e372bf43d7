package browser

import (
	"context"
	"slices"
	"strconv"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// MaxTabs is how many tabs may be open before skeg refuses to open another.
const MaxTabs = 100

// Opening says how to open a tab.
type Opening struct {
	Label  string
	Window bool
	// Background leaves the front tab in front.
	Background bool
	// Jar is the browser context that holds its cookies, or "" for the profile's.
	Jar proto.BrowserContextID
}

// OpenTab opens a blank tab that belongs to no name.
func (b *Browser) OpenTab(ctx context.Context, opening Opening) (*page.Tab, error) {
	open := len(b.Tabs())
	if open >= MaxTabs {
		return nil, fault.New(fault.TooLarge, "%d tabs are open, which is the limit", open).WithNext("skeg tab close, in tabs that are no longer needed")
	}
	if opening.Label != "" && b.entry(func(t *tab) bool { return t.label == opening.Label }) != nil {
		return nil, fault.New(fault.BadArgument, "a tab is already labelled %q", opening.Label).WithNext("skeg tab %s goes there", opening.Label)
	}
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: opening.Jar, Background: &opening.Background}
	if opening.Window {
		params.NewWindow = new(true)
	}
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	// A tab that arrives before its id is known would look spare to another name.
	b.manager.names.opening.RLock()
	defer b.manager.names.opening.RUnlock()
	created, err := cdp.Call(ctx, b.Session(), target.CreateTarget, params)
	if err == nil && b.Instance.Personal { // as it arrived, nothing told it from one of the person's
		err = b.attach(ctx, string(created.TargetID))
	}
	for err == nil {
		b.mu.Lock()
		attached := b.attached
		at := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.TargetID == string(created.TargetID) })
		if at >= 0 {
			defer b.mu.Unlock()
			b.tabs[at].label, b.tabs[at].claimed = opening.Label, true
			return b.tabs[at].Tab, nil
		}
		b.mu.Unlock()
		select {
		case <-attached:
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-b.conn.Done():
			err = b.Session().Err()
		}
	}
	return nil, err
}

// seeThrough is for a step that the caller's giving up must not leave half done, such as a tab that exists and has no owner.
func seeThrough(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(context.WithoutCancel(ctx), startLimit, fault.New(fault.Timeout, "the browser did not answer within %s", startLimit))
}

// takeSpare claims a blank tab that nobody is using, or returns nil.
func (b *Browser) takeSpare() *page.Tab {
	if !b.manager.names.opening.TryLock() {
		return nil
	}
	defer b.manager.names.opening.Unlock()
	spare := b.entry(func(t *tab) bool {
		blank := slices.Contains([]string{"about:blank", "chrome://newtab/", "chrome://new-tab-page/"}, t.URL())
		if blank && !t.claimed && t.opener == nil && t.setup.jar == "" {
			t.claimed = true
			return true
		}
		return false
	})
	if spare == nil {
		return nil
	}
	return spare.Tab
}

// CloseTab closes a tab without asking its page, and returns once it has gone.
func (b *Browser) CloseTab(ctx context.Context, t *page.Tab) error {
	if err := cdp.Do(ctx, b.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.TargetID)}); err != nil && !t.Closed() {
		return err
	}
	select {
	case <-t.Session().Done():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Discard closes a tab without waiting for it to go.
func (b *Browser) Discard(t *page.Tab) {
	cdp.Post(b.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.TargetID)})
}

// LabelOf is the tab's label, or "".
func (b *Browser) LabelOf(p *page.Tab) (label string) {
	b.edit(p, func(t *tab) { label = t.label })
	return label
}

// Activate brings a tab to the front.
func (b *Browser) Activate(ctx context.Context, p *page.Tab) error {
	b.edit(p, func(t *tab) {
		b.uses++
		t.lastUse = b.uses
	})
	return cdp.Do(ctx, b.Session(), target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(p.TargetID)})
}

// TabInfo describes an open tab.
type TabInfo struct {
	Index int    `json:"index"`
	TabID string `json:"tabId"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Label string `json:"label,omitempty"`
	// Name is the tab name that the tab belongs to.
	Name string `json:"name,omitempty"`
	// Personal is set for a tab of the person's, in their own browser.
	Personal bool   `json:"personal,omitempty"`
	TargetID string `json:"-"`
	// Recency is higher for the tab that was opened or activated later.
	Recency int `json:"-"`
	// OpenerID is the id of the tab whose popup this is.
	OpenerID string    `json:"-"`
	Tab      *page.Tab `json:"-"`
}

// List describes the tabs in order of creation. It asks no page anything, so a hung one does not hold it up.
func (b *Browser) List(ctx context.Context) ([]TabInfo, error) {
	targets, err := b.targets(ctx)
	titles := map[string]string{}
	for _, info := range targets {
		titles[info.ID] = info.Title
	}
	b.mu.Lock()
	infos := make([]TabInfo, len(b.tabs))
	for i, t := range b.tabs {
		infos[i] = TabInfo{Index: i, TabID: t.ID, URL: t.URL(), Title: titles[t.TargetID], Label: t.label, Personal: t.borrowed, TargetID: t.TargetID, Recency: t.lastUse, Tab: t.Tab}
		if t.opener != nil {
			infos[i].OpenerID = t.opener.ID
		}
	}
	b.mu.Unlock()
	for i := range infos {
		infos[i].Name = b.manager.names.ownerOf(infos[i].Tab)
	}
	return infos, err
}

func (b *Browser) targets(ctx context.Context) ([]page.TargetInfo, error) {
	targets, err := cdp.Call(ctx, b.Session(), cdp.Method[target.GetTargetsParams, struct {
		All []page.TargetInfo `json:"targetInfos"`
	}](target.CommandGetTargets), target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	return targets.All, err
}

// FindTab takes an index, an id such as t2, a label or a tab name.
func (b *Browser) FindTab(word string) (*page.Tab, error) {
	tabs := b.Tabs()
	if index, err := strconv.Atoi(word); err == nil && index >= 0 && index < len(tabs) {
		return tabs[index], nil
	}
	if t := b.entry(func(t *tab) bool { return t.ID == word || t.TargetID == word || t.label == word }); t != nil && word != "" {
		return t.Tab, nil
	}
	if t := b.manager.names.currentOf(word); t != nil {
		return t, nil
	}
	return nil, fault.New(fault.TabNotFound, "Tab not found: %s", word)
}
