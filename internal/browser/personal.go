package browser

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// personal is what skeg knows of the tabs in a person's own browser, by Chrome's ids. It is guarded by the browser's lock.
// skeg has no session in their tabs, so it neither sees nor changes what happens there.
type personal struct {
	// wanted are about to be attached to, and ids are those that their tabs are listed under.
	wanted map[string]bool
	ids    map[string]string
}

// isPersonal reports whether the jar is that of the person's own profile.
func (b *Browser) isPersonal(jar proto.BrowserContextID) bool {
	return b.Instance.Personal && jar == ""
}

// leftAlone reports whether a tab that has arrived is the person's, and then lets go of it.
func (b *Browser) leftAlone(e page.AttachedEvent) bool {
	if !b.Instance.Personal {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	has := func(id string) bool {
		return slices.ContainsFunc(b.tabs, func(t *tab) bool { return t.TargetID == id })
	}
	if !has(e.Target.ID) && (b.personal.wanted[e.Target.ID] || has(e.Target.OpenerID)) {
		delete(b.personal.wanted, e.Target.ID)
		return false
	}
	session := b.Session().Child(e.SessionID)
	defer session.End(context.Canceled)
	cdp.Post(session, runtime.RunIfWaitingForDebugger, cdp.None{})
	b.detach(e.SessionID)
	return true
}

func (b *Browser) detach(sessionID string) {
	cdp.Post(b.Session(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(sessionID)})
}

// attach takes charge of a tab in the person's browser. It has arrived by the time that Chrome answers.
func (b *Browser) attach(ctx context.Context, targetID string) error {
	b.mu.Lock()
	b.personal.wanted[targetID] = true
	b.mu.Unlock()
	return cdp.Do(ctx, b.Session(), target.AttachToTarget, target.AttachToTargetParams{TargetID: target.ID(targetID), Flatten: new(true)})
}

// idFor gives one of the person's tabs the same id before and after skeg takes charge of it.
func (b *Browser) idFor(targetID string) string {
	if !b.Instance.Personal {
		return b.manager.nextID()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.personal.ids[targetID] == "" {
		b.personal.ids[targetID] = b.manager.nextID()
	}
	return b.personal.ids[targetID]
}

func (m *Manager) nextID() string { return "t" + strconv.FormatInt(m.lastTab.Add(1), 10) }

// ListAll is List, followed by the person's own tabs, which have no Tab.
func (b *Browser) ListAll(ctx context.Context) ([]TabInfo, error) {
	infos, err := b.List(ctx)
	if err != nil || !b.Instance.Personal {
		return infos, err
	}
	targets, err := b.targets(ctx)
	var theirs []TabInfo
	for _, info := range targets {
		driven := slices.ContainsFunc(infos, func(known TabInfo) bool { return known.TargetID == info.ID })
		if info.Type == "page" && !driven && !isPreview(info) && !b.isAudioTab(info) {
			theirs = append(theirs, TabInfo{TabID: b.idFor(info.ID), TargetID: info.ID, URL: info.URL, Title: info.Title, Personal: true})
		}
	}
	slices.SortFunc(theirs, func(a, b TabInfo) int { // Chrome's order changes from call to call
		return cmp.Or(len(a.TabID)-len(b.TabID), cmp.Compare(a.TabID, b.TabID))
	})
	for _, info := range theirs {
		info.Index = len(infos)
		infos = append(infos, info)
	}
	return infos, err
}

// Reach is FindTab for a caller who has named the tab, and so may mean one of the person's. skeg then borrows that.
func (b *Browser) Reach(ctx context.Context, word string) (*page.Tab, error) {
	t, notFound := b.FindTab(word)
	if notFound == nil || !b.Instance.Personal {
		return t, notFound
	}
	infos, err := b.ListAll(ctx)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(infos, func(info TabInfo) bool {
		return info.Tab == nil && slices.Contains([]string{strconv.Itoa(info.Index), info.TabID, info.TargetID}, word)
	})
	if at < 0 {
		return nil, notFound
	}
	if err := b.attach(ctx, infos[at].TargetID); err != nil {
		return nil, fault.New(fault.TabNotFound, "Tab not found: %s has just gone", word)
	}
	if t, err = b.FindTab(infos[at].TargetID); err == nil {
		b.edit(t, func(e *tab) { e.claimed, e.borrowed = true, true })
	}
	return t, err
}

// giveBack lets go of a borrowed tab, which stays open, and reports whether it was one.
func (b *Browser) giveBack(ctx context.Context, t *page.Tab) bool {
	if b.entry(func(e *tab) bool { return e.Tab == t && e.borrowed }) == nil {
		return false
	}
	b.detach(t.Session().ID)
	select {
	case <-t.Session().Done():
	case <-ctx.Done():
	}
	return true
}

// isLast reports whether at most one tab is open, without which the window would close.
func (b *Browser) isLast(ctx context.Context) bool {
	if open := len(b.Tabs()); open > 1 || !b.Instance.Personal {
		return open <= 1
	}
	infos, _ := b.ListAll(ctx) // a browser that cannot say is treated with care
	return len(infos) <= 1
}
