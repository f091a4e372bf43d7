package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	proto "github.com/chromedp/cdproto/cdp"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// names maps tab names to tabs. It outlives the browser.
type names struct {
	file  string
	saver debouncer
	// saving is held while the file is written. It guards closed, and is taken before mu.
	saving sync.Mutex
	closed bool
	// opening is held for reading while a tab is being opened.
	opening sync.RWMutex
	// releasing keeps two names from closing the last two tabs at once.
	releasing sync.Mutex

	mu       sync.Mutex
	bindings map[string]*binding
}

// binding is guarded by the lock of its names.
type binding struct {
	// tabs are those that the name has used, the current one last.
	tabs    []*page.Tab
	counter *page.Counter
	// lost is where the name was when its tab went, until it has another. saved is what the file says of it.
	lost, saved remembered
	lostBecause string
	isolated    bool
	// jar is an isolated name's browser context in jarBrowser.
	jar        proto.BrowserContextID
	jarBrowser *Browser
}

func (n *names) binding(name string) *binding {
	if n.bindings[name] == nil {
		n.bindings[name] = &binding{counter: &page.Counter{}}
	}
	return n.bindings[name]
}

func (n *names) ownerOf(t *page.Tab) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	for name, bound := range n.bindings {
		if slices.Contains(bound.tabs, t) {
			return name
		}
	}
	return ""
}

// currentOf is the name's tab, or nil if it has no live one.
func (n *names) currentOf(name string) *page.Tab {
	n.mu.Lock()
	defer n.mu.Unlock()
	if bound := n.bindings[name]; bound != nil && len(bound.tabs) > 0 && !bound.tabs[len(bound.tabs)-1].Closed() {
		return bound.tabs[len(bound.tabs)-1]
	}
	return nil
}

// Current is the name's tab, or nil if it has no live one. It opens nothing.
func (b *Browser) Current(name string) *page.Tab { return b.manager.names.currentOf(name) }

// Claim says what a caller wants of its tab.
type Claim struct {
	Name     string
	Isolated bool
	// Leaving is set when the caller is about to open an address, so that a lost page need not be brought back first.
	Leaving bool
	// Limit is how long a lost page may take to come back.
	Limit time.Duration
}

// TabFor returns the name's tab, opening or restoring one if need be. The notes say what had happened to it.
// Callers with the same name must take turns.
func (b *Browser) TabFor(ctx context.Context, claim Claim) (t *page.Tab, notes []string, err error) {
	n := b.manager.names
	n.mu.Lock()
	bound := n.binding(claim.Name)
	cause := cmp.Or(bound.lostBecause, "the daemon had ended")
	if last := len(bound.tabs) - 1; last >= 0 && bound.tabs[last].Closed() {
		if cause = "the tab had been closed"; fault.Is(bound.tabs[last].Session().Err(), fault.BrowserGone) {
			cause = "the tab had gone with the browser"
		}
		bound.lost, bound.lostBecause, notes = whereIs(bound.tabs[last]), cause, []string{cause}
	}
	if bound.tabs = slices.DeleteFunc(bound.tabs, (*page.Tab).Closed); len(bound.tabs) > 0 {
		t, bound.lost = bound.tabs[len(bound.tabs)-1], remembered{}
	}
	bound.isolated = bound.isolated || (claim.Isolated && t == nil)
	isolated, lost := bound.isolated, bound.lost
	n.mu.Unlock()

	if t == nil && lost.Target != "" && b.Instance.Personal {
		_, _ = b.Reach(ctx, lost.Target) // if it has gone, another is opened
	}
	switch survivor := b.entry(func(e *tab) bool { return e.TargetID == lost.Target }); {
	case claim.Isolated && !isolated:
		return nil, nil, fault.New(fault.Refused, "the tab name %s already uses the shared cookies", claim.Name).WithNext("give --isolated with a new --tabname")
	case t != nil && t.Crashed():
		lost, cause = whereIs(t), "the tab had crashed"+t.CrashCause()
	case t != nil && notes != nil:
		return t, []string{fmt.Sprintf("%s, so this is the one before it: %s %s", cause, t.ID, t.URL())}, nil
	case t != nil:
		return t, nil, nil
	case survivor != nil:
		return survivor.Tab, []string{"skeg found the tab again; its earlier refs are stale"}, b.Bind(claim.Name, survivor.Tab)
	default:
		if t, err = b.firstTab(ctx, claim.Name, isolated); err != nil {
			return nil, nil, err
		}
	}
	if lost.URL == "" && !t.Crashed() {
		return t, notes, nil
	}
	return t, []string{restore(ctx, t, lost, cause, claim)}, nil
}

func restore(ctx context.Context, t *page.Tab, lost remembered, cause string, claim Claim) string {
	if claim.Leaving {
		return cause + ", so this is a new one"
	}
	address := cmp.Or(lost.URL, "about:blank")
	release, err := t.Acquire(ctx)
	if err == nil {
		defer release()
		limit := cmp.Or(claim.Limit, startLimit)
		loading, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "it did not load within %s", limit))
		defer cancel()
		if _, err = t.Open(loading, address); loading.Err() != nil {
			t.Recover(ctx)
		}
	}
	if err != nil {
		return fmt.Sprintf("%s, and %s could not be opened again: %s", cause, address, fault.From(err).Message)
	}
	note := fmt.Sprintf("%s, so skeg opened %s again; its earlier refs and unsent input are lost", cause, address)
	if lost.Posted {
		note += "; it had gone on to the answer to a form, which skeg did not send again"
	}
	return note
}

func (b *Browser) firstTab(ctx context.Context, name string, isolated bool) (*page.Tab, error) {
	if !isolated {
		if spare := b.takeSpare(); spare != nil {
			return spare, b.Bind(name, spare)
		}
	}
	return b.NewTab(ctx, Claim{Name: name}, Opening{})
}

// NewTab opens a blank tab in the name's cookie jar, and makes it the name's current one.
func (b *Browser) NewTab(ctx context.Context, claim Claim, opening Opening) (*page.Tab, error) {
	n := b.manager.names
	n.mu.Lock()
	bound := n.binding(claim.Name)
	bound.isolated = bound.isolated || (claim.Isolated && len(bound.tabs) == 0)
	needsJar := bound.isolated && bound.jarBrowser != b
	opening.Jar = bound.jar
	n.mu.Unlock()
	if needsJar {
		ctx, cancel := seeThrough(ctx)
		defer cancel()
		jar, err := cdp.Call(ctx, b.Session(), target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
		if err != nil {
			return nil, err
		}
		opening.Jar = jar.BrowserContextID
		b.directDownloads(opening.Jar)
		n.mu.Lock()
		bound.jar, bound.jarBrowser = opening.Jar, b
		n.mu.Unlock()
	}
	t, err := b.OpenTab(ctx, opening)
	if err != nil {
		return nil, err
	}
	return t, b.Bind(claim.Name, t)
}

// JarOf is the browser context that holds the name's cookies, or "" for the profile's.
func (b *Browser) JarOf(name string) proto.BrowserContextID {
	n := b.manager.names
	n.mu.Lock()
	defer n.mu.Unlock()
	if bound := n.bindings[name]; bound != nil && bound.jarBrowser == b {
		return bound.jar
	}
	return ""
}

// jarWithID is the isolated name's jar that has this id, or "" for the profile's.
func (n *names) jarWithID(id string) proto.BrowserContextID {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, bound := range n.bindings {
		if string(bound.jar) == id {
			return bound.jar
		}
	}
	return ""
}

// Bind makes the tab the name's current one. Another name's tab is refused.
func (b *Browser) Bind(name string, t *page.Tab) error {
	if err := b.refuseForeign(name, t); err != nil {
		return err
	}
	b.edit(t, func(e *tab) { e.claimed = true })
	n := b.manager.names
	defer n.saveSoon()
	n.mu.Lock()
	defer n.mu.Unlock()
	bound := n.binding(name)
	bound.tabs = append(slices.DeleteFunc(bound.tabs, func(other *page.Tab) bool { return other == t }), t)
	bound.lost = remembered{}
	t.NumberRefsWith(bound.counter)
	return nil
}

func (b *Browser) refuseForeign(name string, t *page.Tab) error {
	if owner := b.manager.names.ownerOf(t); owner != "" && owner != name {
		return fault.New(fault.Refused, "tab %s belongs to the tab name %s", t.ID, owner).WithNext("use --tabname %s, or skeg tab new", owner)
	}
	return nil
}

// Release closes a tab of the name's, or one that has no name. The name goes back to the tab that it had before.
func (b *Browser) Release(ctx context.Context, name string, t *page.Tab) error {
	if err := b.refuseForeign(name, t); err != nil {
		return err
	}
	if b.isLast(ctx) {
		return fault.New(fault.Refused, "Cannot close the last tab").WithNext("skeg open about:blank empties it")
	}
	n := b.manager.names
	defer n.saveSoon()
	n.mu.Lock()
	bound := n.binding(name)
	bound.tabs = slices.DeleteFunc(bound.tabs, func(other *page.Tab) bool { return other == t })
	var jar proto.BrowserContextID
	if len(bound.tabs) == 0 && bound.jarBrowser == b {
		jar, bound.jar, bound.jarBrowser = bound.jar, "", nil
	}
	n.mu.Unlock()
	err := b.CloseTab(ctx, t)
	if jar != "" {
		cdp.Post(b.Session(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: jar})
	}
	return err
}
