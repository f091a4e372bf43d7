package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	cdpemulation "github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

// MaxFrameDepth is how deep frames are followed.
const MaxFrameDepth = 12

// stage is how far a frame's document has loaded.
type stage int

const (
	committed stage = iota
	parsed
	loaded
)

// frame is guarded by its tab's lock.
type frame struct {
	id, parent string
	session    *cdp.Session
	url        string
	loader     string
	mimeType   string
	stage      stage
	// failure is the network error, if the frame shows Chrome's error page.
	failure string
	// commits counts documents, and moves counts those and changes of address within one.
	commits, moves int
	// requested is when the page last asked to navigate; navigating holds from the start of that until a new document or the end of the attempt.
	requested  time.Time
	navigating bool
	world      *world
	// starting lets one caller at a time start the script.
	starting sync.Mutex
}

type frameInfo struct {
	ID             string `json:"id"`
	ParentID       string `json:"parentId"`
	LoaderID       string `json:"loaderId"`
	URL            string `json:"url"`
	URLFragment    string `json:"urlFragment"`
	MimeType       string `json:"mimeType"`
	UnreachableURL string `json:"unreachableUrl"`
}

type frameTree struct {
	Frame    frameInfo   `json:"frame"`
	Children []frameTree `json:"childFrames"`
}

type frameEvent struct {
	FrameID        string `json:"frameId"`
	ParentFrameID  string `json:"parentFrameId"`
	Reason         string `json:"reason"`
	URL            string `json:"url"`
	Disposition    string `json:"disposition"`
	NavigationType string `json:"navigationType"`
}

// AttachedEvent announces a new session.
type AttachedEvent struct {
	SessionID string     `json:"sessionId"`
	Target    TargetInfo `json:"targetInfo"`
}

// TargetInfo is Chrome's description of a tab, frame or worker.
type TargetInfo struct {
	ID            string `json:"targetId"`
	Type          string `json:"type"`
	Title         string `json:"title"`
	URL           string `json:"url"`
	OpenerID      string `json:"openerId"`
	ParentFrameID string `json:"parentFrameId"`
	ContextID     string `json:"browserContextId"`
}

// DetachedEvent announces the end of a session.
type DetachedEvent struct {
	SessionID string `json:"sessionId"`
}

// errReplaced ends the calls into a document that is no longer there.
var errReplaced = fault.New(fault.Navigated, "the page or frame was replaced while the command ran")

func isReplaced(err error) bool {
	return fault.Is(err, fault.Navigated) || cdp.Because(err, cdp.DocumentGone)
}

// adopt sets up the session of the tab or of a frame in another process, and lets it run.
func (t *Tab) adopt(session *cdp.Session, kind string) {
	t.update(func() { t.sessions[session.ID] = session })
	t.watchFrames(session)
	t.watchTraffic(session)
	enableNetwork(session)
	t.watchCookieHeaders(session)
	t.watchChooser(session)
	t.hearTyping(session)
	t.watchTargets(session)
	cdp.Post(session, cdppage.Enable, cdppage.EnableParams{})
	// Without this a background tab gets no frames, and a mouse move takes five seconds.
	cdp.Post(session, cdpemulation.SetFocusEmulationEnabled, cdpemulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.watchPrompts(session)
	t.loadFrameTree(session)
	t.resume(session, kind)
}

func (t *Tab) resume(session *cdp.Session, kind string) {
	cdp.Post(session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	t.host.Configure(t, session, kind)
	cdp.Post(session, runtime.RunIfWaitingForDebugger, cdp.None{})
}

func (t *Tab) watchTargets(session *cdp.Session) {
	children := map[string]*cdp.Session{}
	cdp.On(session, "Target.attachedToTarget", func(e AttachedEvent) {
		child := session.Child(e.SessionID)
		children[child.ID] = child
		if e.Target.Type != "iframe" {
			if e.Target.Type == "worker" { // a service worker serves other tabs too, and this one sees its answers anyway
				t.watchTraffic(child)
			}
			t.watchTargets(child)
			t.resume(child, e.Target.Type)
			return
		}
		t.update(func() {
			f := t.frameFor(e.Target.ID, e.Target.ParentFrameID, child)
			f.session, f.url = child, cmp.Or(e.Target.URL, f.url)
			t.dropWorld(f)
		})
		cdp.On(child, "Inspector.targetCrashed", func(struct{}) { t.update(func() { t.frameCrashed(e.Target.ID) }) })
		t.adopt(child, "iframe")
	})
	cdp.On(session, "Target.detachedFromTarget", func(e DetachedEvent) {
		child := children[e.SessionID]
		if child == nil {
			return
		}
		delete(children, child.ID)
		child.End(errReplaced)
		t.update(func() {
			for id, s := range t.sessions {
				if s.Err() != nil {
					delete(t.sessions, id)
				}
			}
			t.dropFrames(func(f *frame) bool { return f.session.Err() != nil })
		})
	})
}

// crashedFrame is the failure of a frame whose process has died. Calls into it would hang.
const crashedFrame = "its process crashed"

func (t *Tab) frameCrashed(id string) {
	if f := t.frames[id]; f != nil {
		t.dropWorld(f)
		t.dropFrames(func(other *frame) bool { return other != f && t.isBelow(other, f) })
		f.failure, f.navigating = crashedFrame, false
	}
}

// loadFrameTree learns of the frames that existed before the session, or that came back from the cache.
func (t *Tab) loadFrameTree(session *cdp.Session) {
	type reply struct {
		Tree frameTree `json:"frameTree"`
	}
	commits := read(t, func() int { return t.main.commits })
	pending := cdp.Send(session, cdp.Method[cdp.None, reply](cdppage.CommandGetFrameTree), cdp.None{})
	go func() {
		defer fault.Recover(nil)
		result, err := pending.Wait(context.Background())
		if err != nil {
			return // the session has ended, and its frames with it
		}
		var add func(tree frameTree)
		add = func(tree frameTree) {
			if f := t.frameFor(tree.Frame.ID, tree.Frame.ParentID, session); f.commits == 0 {
				f.mimeType = tree.Frame.MimeType
				f.url, f.stage = cmp.Or(strings.Trim(tree.Frame.URL+tree.Frame.URLFragment, ":"), f.url), loaded
			}
			for _, child := range tree.Children {
				add(child)
			}
		}
		t.update(func() {
			if t.main.commits == commits {
				add(result.Tree)
			}
		})
	}()
}

func (t *Tab) frameFor(id, parent string, session *cdp.Session) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id, session: session}
		t.frames[id] = f
	}
	f.parent = cmp.Or(parent, f.parent)
	return f
}

func (t *Tab) dropFrames(gone func(*frame) bool) {
	for id, f := range t.frames {
		if f != t.main && gone(f) {
			t.dropWorld(f)
			delete(t.frames, id)
		}
	}
}

func (t *Tab) watchFrames(session *cdp.Session) {
	on := func(method string, apply func(f *frame, e frameEvent)) {
		cdp.On(session, method, func(e frameEvent) {
			t.update(func() {
				if f := t.frames[e.FrameID]; f != nil {
					apply(f, e)
				}
			})
		})
	}
	cdp.On(session, "Page.frameAttached", func(e frameEvent) {
		t.update(func() { t.frameFor(e.FrameID, e.ParentFrameID, session).session = session })
	})
	on("Page.frameDetached", func(f *frame, e frameEvent) {
		if e.Reason != "swap" { // a swapped frame lives on in another process
			t.dropFrames(func(other *frame) bool { return other == f })
		}
	})
	on("Page.frameRequestedNavigation", func(f *frame, e frameEvent) {
		if e.Disposition == "currentTab" {
			f.requested = time.Now()
		}
	})
	on("Page.frameStartedNavigating", func(f *frame, e frameEvent) {
		f.navigating = !strings.Contains(strings.ToLower(e.NavigationType), "samedocument")
	})
	on("Page.frameStoppedLoading", func(f *frame, _ frameEvent) { f.navigating, f.requested, f.stage = false, time.Time{}, loaded })
	on("Page.navigatedWithinDocument", func(f *frame, e frameEvent) {
		if f.requested = (time.Time{}); f.url != e.URL {
			f.url = e.URL
			t.noteMove(f)
		} else {
			f.moves++
		}
	})
	cdp.On(session, "Page.frameNavigated", func(e struct {
		Frame frameInfo `json:"frame"`
		Type  string    `json:"type"`
	}) {
		restored := e.Type == "BackForwardCacheRestore"
		t.update(func() { t.commit(session, e.Frame, restored) })
		if restored {
			t.loadFrameTree(session)
		}
	})
	if session == t.session {
		cdp.On(session, "Page.domContentEventFired", func(struct{}) { t.update(func() { t.main.stage = max(t.main.stage, parsed) }) })
		cdp.On(session, "Page.loadEventFired", func(struct{}) { t.update(func() { t.main.stage = loaded }) })
	}
}

func (t *Tab) commit(session *cdp.Session, info frameInfo, restored bool) {
	f := t.frameFor(info.ID, info.ParentID, session)
	t.dropWorld(f)
	t.dropFrames(func(other *frame) bool { return other.session == session && other != f && t.isBelow(other, f) })
	f.session, f.loader, f.url = session, info.LoaderID, cmp.Or(info.UnreachableURL, info.URL+info.URLFragment)
	f.navigating, f.requested, f.stage, f.failure = false, time.Time{}, committed, ""
	f.mimeType = info.MimeType
	f.commits++
	if restored {
		f.stage = loaded // no load event follows
	}
	if document := t.work.Document(f.loader); info.UnreachableURL != "" && document.Status == 0 {
		f.failure = cmp.Or(document.Error, "the page could not be loaded")
	}
	if f != t.main {
		t.work.Replaced(f.id, f.loader)
	} else {
		t.work.Replaced("", f.loader)
		t.scope, t.crashed, t.endedFor = "", false, ""
		t.ordered = t.ordered && f.url == "about:blank" // a new tab's blank page may come first
		if t.allowScripts() {
			t.journal.notify("this page began to load while scripts were still off, so some may not have run; skeg reload runs them all")
		}
		t.watchCookieWrites()
		t.dialogs.arriveAt(f.url)
		t.journal.newDocument = true
	}
	t.noteMove(f)
}

func (t *Tab) noteMove(f *frame) {
	f.moves++
	if f != t.main {
		return
	}
	t.journal.moved = true
	method := t.work.Document(f.loader).Method
	if t.posted = method != "" && method != "GET"; f.failure == "" && !t.posted {
		t.restorable = f.url
	}
	go func() { defer fault.Recover(nil); t.host.Navigated(t) }()
}

// isBelow also holds for a frame whose parent has already been dropped.
func (t *Tab) isBelow(f, ancestor *frame) bool {
	for f != nil && f != ancestor && f != t.main {
		f = t.frames[f.parent]
	}
	return f == nil || f == ancestor
}

// HasFrame reports whether the frame belongs to this tab.
func (t *Tab) HasFrame(id string) bool { return read(t, func() bool { return t.frames[id] != nil }) }

// FrameURLs gives the address of each frame below the main one, by frame id.
func (t *Tab) FrameURLs() map[string]string {
	t.mu.Lock()
	defer t.mu.Unlock()
	urls := map[string]string{}
	for id, f := range t.frames {
		if f != t.main {
			urls[id] = f.url
		}
	}
	return urls
}

func (t *Tab) childrenOf(parent *frame) []*frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	var children []*frame
	for _, f := range t.frames {
		if f.parent == parent.id {
			children = append(children, f)
		}
	}
	slices.SortFunc(children, func(a, b *frame) int { return strings.Compare(a.id, b.id) })
	return children
}

type frameKey struct{}

// InFrame makes the calls under ctx start from this frame, whatever the tab's own scope is.
func InFrame(ctx context.Context, frameID string) context.Context {
	return context.WithValue(ctx, frameKey{}, frameID)
}

// scopeFrame is the frame that selectors and snapshots start from.
func (t *Tab) scopeFrame(ctx context.Context) (*frame, error) {
	chosen, _ := ctx.Value(frameKey{}).(string)
	t.mu.Lock()
	defer t.mu.Unlock()
	if f := t.frames[cmp.Or(chosen, t.scope, t.main.id)]; f != nil {
		return f, nil
	}
	t.scope = ""
	return nil, fault.New(fault.NotFound, "the selected frame was not found: the page has removed it, so the tab is back in its main frame")
}

// SelectFrame scopes the tab's selectors and snapshots to the frame that the target shows, until the tab navigates.
func (t *Tab) SelectFrame(ctx context.Context, target Target) (string, error) {
	el, err := t.find(ctx, target)
	if err != nil {
		return "", err
	}
	if el.Frame == "" {
		return "", fault.New(fault.WrongElement, "%s is not a frame", el.Label())
	}
	t.update(func() { t.scope = el.Frame })
	return el.Label(), nil
}

// SelectMainFrame undoes SelectFrame.
func (t *Tab) SelectMainFrame() { t.update(func() { t.scope = "" }) }
