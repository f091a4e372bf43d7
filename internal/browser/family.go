package browser

import (
	"context"
	"slices"

	"skeg/internal/page"
)

// TabsOf lists the name's open tabs, and after them the nameless ones that those have opened.
func (b *Browser) TabsOf(name string) []*page.Tab {
	all := b.Tabs()
	family := slices.DeleteFunc(slices.Clone(all), func(t *page.Tab) bool { return b.OwnerOf(t) != name })
	for i := 0; i < len(family); i++ {
		for _, t := range all {
			if b.OwnerOf(t) == "" && b.entry(func(e *tab) bool { return e.Tab == t && e.opener == family[i] }) != nil {
				family = append(family, t)
			}
		}
	}
	return family
}

// ReleaseAll closes the tabs that TabsOf lists. A blank one takes the place of the browser's last.
func (b *Browser) ReleaseAll(ctx context.Context, name string) error {
	b.manager.names.releasing.Lock()
	defer b.manager.names.releasing.Unlock()
	for _, t := range slices.Backward(b.TabsOf(name)) {
		if b.giveBack(ctx, t) {
			continue
		}
		if b.isLast(ctx) {
			if _, err := b.OpenTab(ctx, Opening{}); err != nil {
				return err
			}
		}
		if err := b.Release(ctx, name, t); err != nil {
			return err
		}
	}
	return nil
}
