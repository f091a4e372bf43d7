package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"skeg/internal/cdp"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// Cookie has the fields of Playwright's storage state. A Domain that starts with a dot includes subdomains.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
	// Expires is in seconds since 1970, or -1 for the end of the session.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// Partition is the top-level site under which alone the cookie is sent.
	Partition string `json:"partitionKey,omitempty"`
	CrossSite *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// wireCookie is a cookie as Chrome writes it.
type wireCookie struct {
	Cookie
	Key *partitionKey `json:"partitionKey,omitempty"`
}

type partitionKey struct {
	Site      string `json:"topLevelSite"`
	CrossSite bool   `json:"hasCrossSiteAncestor"`
}

type cookieList struct {
	Cookies []wireCookie `json:"cookies"`
}

// Cookies lists the cookies of the tab's jar: those sent to the address, or with "" all.
func (b *Browser) Cookies(ctx context.Context, t *page.Tab, address string) ([]Cookie, error) {
	var pending cdp.Pending[cookieList]
	if address == "" {
		pending = cdp.Send(b.Session(), cdp.Method[storage.GetCookiesParams, cookieList](storage.CommandGetCookies), storage.GetCookiesParams{BrowserContextID: b.setupOf(t).jar})
	} else {
		pending = cdp.Send(t.Session(), cdp.Method[network.GetCookiesParams, cookieList](network.CommandGetCookies), network.GetCookiesParams{URLs: []string{address}})
	}
	list, err := pending.Wait(ctx)
	cookies := []Cookie{}
	for _, c := range list.Cookies {
		if c.SameSite = cmp.Or(c.SameSite, "Lax"); c.Key != nil {
			c.Partition, c.CrossSite = c.Key.Site, &c.Key.CrossSite
		}
		cookies = append(cookies, c.Cookie)
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(strings.Compare(a.Domain, b.Domain), strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	return cookies, err
}

// SetCookies puts cookies into the tab's jar. If Chrome finds one malformed, it sets none.
func (b *Browser) SetCookies(ctx context.Context, t *page.Tab, cookies []Cookie) error {
	var list cookieList
	for _, c := range cookies {
		wire := wireCookie{Cookie: c}
		if c.Partition != "" {
			wire.Key = &partitionKey{c.Partition, c.CrossSite == nil || *c.CrossSite}
		}
		list.Cookies = append(list.Cookies, wire)
	}
	err := cdp.Do(ctx, t.Session(), cdp.Method[cookieList, cdp.None](network.CommandSetCookies), list)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.New(fault.BadArgument, "no cookie was set, because the browser finds one malformed (%s)", refusal.Message).
			WithNext("look for a semicolon or a line end, a bad domain, or a __Secure- or __Host- name that is not secure")
	}
	return err
}

// ClearCookies empties the tab's jar.
func (b *Browser) ClearCookies(ctx context.Context, t *page.Tab) error {
	if b.isPersonal(b.setupOf(t).jar) {
		return fault.New(fault.Refused, "that would log the user out of every site in their own browser").WithNext("give --isolated with a new --tabname, for an empty jar")
	}
	return cdp.Do(ctx, t.Session(), network.ClearBrowserCookies, cdp.None{})
}
