package browser

import (
	"context"
	"regexp"

	"github.com/chromedp/cdproto/network"

	"skeg/internal/cdp"
	"skeg/internal/page"
)

// inScratchTab calls work on an empty page of each origin, in the jar of the tab. No server is asked for anything.
func (b *Browser) inScratchTab(ctx context.Context, beside *page.Tab, origins []string, work func(t *page.Tab, index int) error) error {
	if len(origins) == 0 {
		return nil
	}
	t, err := b.OpenTab(ctx, Opening{Jar: b.setupOf(beside).jar, Background: true})
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), changePatience)
		defer cancel()
		_ = b.CloseTab(closing, t) // the work is done, and a tab that is slow to go still goes
	}()
	cdp.Post(t.Session(), network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	err = b.change(ctx, t, func(own *tabSetup) {
		own.scratch, own.routes = true, []Route{{Glob: "*", Matches: regexp.MustCompile(""), Body: new("<!doctype html>")}}
	}, b.applyInterception)
	for i := 0; err == nil && i < len(origins); i++ {
		if _, err = t.Open(ctx, origins[i]+"/"); err == nil {
			err = work(t, i)
		}
	}
	return err
}

// Clipboard writes the text, if there is one, and reads the clipboard. It does so from a page
// of its own, so that no site is given the permission.
func (b *Browser) Clipboard(ctx context.Context, beside *page.Tab, text *string) (content string, err error) {
	const origin = "https://clipboard.skeg.invalid"
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		b.permit(permission, origin, b.setupOf(beside).jar)
	}
	err = b.inScratchTab(ctx, beside, []string{origin}, func(t *page.Tab, _ int) (err error) {
		content, err = t.Clipboard(ctx, text)
		return err
	})
	return content, err
}
