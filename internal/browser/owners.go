package browser

import (
	"slices"

	"skeg/internal/page"
)

// OwnerOf is the tab name that the tab belongs to, or "".
func (b *Browser) OwnerOf(t *page.Tab) string { return b.manager.names.ownerOf(t) }

// HasTab reports whether the name has a tab that need not be opened or restored first.
func (b *Browser) HasTab(name string) bool {
	n := b.manager.names
	n.mu.Lock()
	defer n.mu.Unlock()
	bound := n.bindings[name]
	return bound != nil && slices.ContainsFunc(bound.tabs, func(t *page.Tab) bool { return !t.Closed() && !t.Crashed() })
}

// Elsewhere reports whether the browser may be on another machine. Even a loopback port may lead to a container or a tunnel.
func (b *Browser) Elsewhere() bool { return b.Instance.Attached && !b.Instance.Settings.AutoConnect }

// HasWindow reports whether a person at this machine is sure to see the browser.
func (b *Browser) HasWindow() bool { return b.Headed() && !b.Elsewhere() }

// IsPopup reports whether another tab, which is still open, has opened this one.
func (b *Browser) IsPopup(t *page.Tab) bool {
	return b.entry(func(e *tab) bool { return e.Tab == t && e.opener != nil && !e.opener.Closed() }) != nil
}
