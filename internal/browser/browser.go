package browser

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/secret"
)

// The size of a headless tab.
const (
	ViewportWidth  = 1280
	ViewportHeight = 720
)

// Browser is one running browser.
type Browser struct {
	Instance *chrome.Instance
	manager  *Manager
	asked    config.Launch
	conn     *cdp.Conn
	flusher  debouncer
	files    launchFiles
	setup    *setup
	tracer   tracer
	// mac is set for a browser on macOS, which need not be skeg's own system.
	mac           bool
	toldOfDisplay atomic.Bool
	// visits are guarded by the lock of the setup.
	visits []visit

	mu sync.Mutex
	// tabs are in order of creation.
	tabs []*tab
	// attached is closed and replaced whenever a tab arrives.
	attached chan struct{}
	// uses counts openings and activations, to order tabs by the latest.
	uses     int
	audio    []*audioTab
	personal personal
}

type tab struct {
	*page.Tab
	setup   *tabSetup
	opener  *page.Tab
	label   string
	lastUse int
	// claimed is set for a tab that skeg has opened or a name has taken, so that no other name takes it as spare.
	claimed bool
	// borrowed is set for a tab of the person's, which is closed only by a command that says so.
	borrowed bool
}

func (m *Manager) take(ctx context.Context, instance *chrome.Instance, asked config.Launch, files launchFiles) (*Browser, error) {
	b := &Browser{Instance: instance, manager: m, asked: asked, files: files, setup: &m.setup, conn: cdp.Open(instance.Transport), attached: make(chan struct{})}
	b.personal = personal{wanted: map[string]bool{}, ids: map[string]string{}}
	root := b.conn.Browser()
	cdp.On(root, "Target.attachedToTarget", b.tabArrived)
	cdp.On(root, "Target.detachedFromTarget", b.tabLeft)
	cdp.On(root, "Target.targetCreated", b.sharedWorkerArrived)
	cdp.On(root, "Fetch.requestPaused", b.judgeRequest)
	b.watchPreviews()
	// A session has one such filter, and Target.getTargets obeys it too. A print preview starts as "other".
	cdp.Post(root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}, {Type: "other"}, {Type: "shared_worker"}}})
	err := b.learnSystem(ctx)
	if err == nil {
		err = b.watchDownloads()
	}
	if err == nil {
		err = b.confine(ctx)
	}
	if err == nil {
		// Each new tab waits until it is set up, so that not even a popup's first dialog is missed.
		err = cdp.Do(ctx, root, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
		})
	}
	if err != nil {
		b.stop()
		return nil, err
	}
	return b, nil
}

// Session is the browser's own session.
func (b *Browser) Session() *cdp.Session { return b.conn.Browser() }

// Headed reports whether a person can see the browser.
func (b *Browser) Headed() bool {
	return b.Instance.Settings.Headed == nil || *b.Instance.Settings.Headed
}

func (b *Browser) ended() bool { return b.Session().Err() != nil }

func (b *Browser) stop() {
	b.flusher.stop()
	_ = b.conn.Close() // closing the pipe is what makes Chrome save its cookies and exit; it may be gone already
	ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
	defer cancel()
	_ = b.Instance.Wait(ctx) // past the limit, Wait has killed it
}

func (b *Browser) sharedWorkerArrived(e struct {
	Target page.TargetInfo `json:"targetInfo"`
}) {
	if e.Target.Type != "shared_worker" {
		return
	}
	for _, t := range b.Tabs() {
		t.NoteSharedWorker(e.Target.ID)
	}
}

func (b *Browser) tabArrived(e page.AttachedEvent) {
	if b.audioArrived(e) || isPreview(e.Target) || b.leftAlone(e) {
		return
	}
	id := b.idFor(e.Target.ID)
	t := &tab{setup: &tabSetup{jar: b.manager.names.jarWithID(e.Target.ContextID), media: Media{ColorScheme: b.asked.ColorScheme}}}
	t.Tab = page.Attach(b.Session().Child(e.SessionID), e.Target.ID, id, e.Target.URL, page.Host{
		Elsewhere:    b.Elsewhere() || b.Instance.Packaged,
		Mac:          b.mac,
		Alone:        func() bool { return len(b.Tabs()) == 1 && !b.Instance.Personal },
		Attended:     b.Headed(),
		SavesCookies: !b.Instance.Attached && t.setup.jar == "",
		Configure: func(p *page.Tab, session *cdp.Session, kind string) {
			b.configure(&member{Session: session, kind: kind, tab: p, own: t.setup})
		},
		PersonAnswered: b.manager.OnPersonsAnswer,
		MayBePrivate:   secret.MayBePrivate,
		Navigated:      func(*page.Tab) { b.manager.names.saveSoon() },
		Answered:       func(*page.Tab) { b.FlushCookiesSoon() },
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.tabs, func(other *tab) bool { return other.TargetID == e.Target.OpenerID }); at >= 0 {
		t.opener = b.tabs[at].Tab
		t.opener.NotePopup(t.Tab)
	}
	b.uses++
	t.lastUse, b.tabs = b.uses, append(b.tabs, t)
	close(b.attached)
	b.attached = make(chan struct{})
}

// configure sets up the session of a tab, frame or worker before any script runs in it. It must not wait.
func (b *Browser) configure(m *member) {
	defer b.enrol(m)
	if m.kind == "page" && !b.Headed() && !b.Instance.Attached {
		cdp.Post(m.Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: ViewportWidth, Height: ViewportHeight, DeviceScaleFactor: 1,
		})
	}
}

func (b *Browser) tabLeft(e page.DetachedEvent) {
	b.audioLeft(e)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabs = slices.DeleteFunc(b.tabs, func(t *tab) bool {
		if t.Session().ID != e.SessionID {
			return false
		}
		t.Session().End(fault.New(fault.TabGone, "the tab was closed"))
		return true
	})
}

// entry returns the first tab that passes the test, or nil.
func (b *Browser) entry(test func(*tab) bool) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.tabs, test); at >= 0 {
		return b.tabs[at]
	}
	return nil
}

// edit runs under the lock, on the entry of a tab that is still open.
func (b *Browser) edit(p *page.Tab, change func(*tab)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.Tab == p }); at >= 0 {
		change(b.tabs[at])
	}
}

// Tabs are the open tabs in order of creation.
func (b *Browser) Tabs() []*page.Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	tabs := make([]*page.Tab, len(b.tabs))
	for i, t := range b.tabs {
		tabs[i] = t.Tab
	}
	return tabs
}
