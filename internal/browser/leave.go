package browser

import (
	"context"
	"slices"

	"skeg/internal/page"
)

// Leave closes all of a name's tabs and forgets the name, which must not be used again: its refs would start anew.
func (b *Browser) Leave(ctx context.Context, name string) error {
	n := b.manager.names
	n.mu.Lock()
	tabs := slices.DeleteFunc(slices.Clone(n.binding(name).tabs), (*page.Tab).Closed)
	n.mu.Unlock()
	for _, t := range tabs {
		if b.giveBack(ctx, t) {
			continue
		}
		if err := b.KeepOpen(ctx); err != nil {
			return err
		}
		if err := b.Release(ctx, name, t); err != nil {
			return err
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.bindings, name)
	return nil
}

// KeepOpen adds a spare tab unless two are open, because a window closes with its last tab.
func (b *Browser) KeepOpen(ctx context.Context) error {
	if !b.isLast(ctx) {
		return nil
	}
	spare, err := b.OpenTab(ctx, Opening{Background: len(b.Tabs()) > 0})
	b.edit(spare, func(t *tab) { t.claimed = false })
	return err
}
