package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"

	"skeg/internal/address"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// State is a jar's cookies and local storage, in the format that Playwright calls storage state.
type State struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
	// notes tell what the file had that cannot be loaded.
	notes []string
}

// OriginState is the local storage of one origin.
type OriginState struct {
	Origin string      `json:"origin"`
	Items  []page.Item `json:"localStorage"`
}

// maxVisits is how many of the latest origins are remembered. Chrome cannot list those that have storage.
const maxVisits = 100

type visit struct {
	jar    proto.BrowserContextID
	origin string
}

// noteVisit runs under the lock of the setup.
func (b *Browser) noteVisit(jar proto.BrowserContextID, url string) {
	if latest := (visit{jar, address.Origin(url)}); latest.origin != "" {
		earlier := slices.DeleteFunc(b.visits, func(v visit) bool { return v == latest })
		b.visits = append(earlier[max(0, len(earlier)+1-maxVisits):], latest)
	}
}

func (b *Browser) originsOf(jar proto.BrowserContextID) (origins []string) {
	for _, t := range b.Tabs() {
		if origin := address.Origin(t.URL()); origin != "" && b.setupOf(t).jar == jar {
			origins = append(origins, origin)
		}
	}
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	for _, v := range b.visits {
		if v.jar == jar {
			origins = append(origins, v.origin)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// State gathers the cookies of the tab's jar, and the local storage of the origins lately visited in it.
func (b *Browser) State(ctx context.Context, t *page.Tab) (*State, error) {
	cookies, err := b.Cookies(ctx, t, "")
	if err != nil {
		return nil, err
	}
	state, origins := &State{Cookies: cookies, Origins: []OriginState{}}, b.originsOf(b.setupOf(t).jar)
	return state, b.inScratchTab(ctx, t, origins, func(scratch *page.Tab, i int) error {
		items, err := scratch.Storage(ctx, page.StorageOrder{})
		if len(items) > 0 {
			state.Origins = append(state.Origins, OriginState{origins[i], items})
		}
		return err
	})
}

// LoadState adds a state to the tab's jar. The notes tell what of it was left out, and taken how many cookies were not.
func (b *Browser) LoadState(ctx context.Context, t *page.Tab, state *State) (taken int, notes []string, err error) {
	notes = slices.Clone(state.notes)
	fresh := slices.DeleteFunc(slices.Clone(state.Cookies), func(c Cookie) bool { return c.Expires >= 0 && c.Expires < float64(time.Now().Unix()) })
	if expired := len(state.Cookies) - len(fresh); expired > 0 {
		notes = append(notes, fmt.Sprintf("%s had expired, so a login may have too", snapshot.Count(expired, "cookie")))
	}
	if err := b.SetCookies(ctx, t, fresh); err != nil {
		return 0, notes, err
	}
	held, err := b.Cookies(ctx, t, "")
	if err != nil {
		return 0, notes, err
	}
	var dropped []string
	for _, c := range fresh {
		domain := strings.TrimPrefix(cmp.Or(c.Domain, address.Host(c.URL)), ".")
		if at := slices.IndexFunc(held, func(h Cookie) bool {
			return h.Name == strings.TrimSpace(c.Name) && h.Value == strings.TrimSpace(c.Value) && strings.EqualFold(strings.TrimPrefix(h.Domain, "."), domain)
		}); at >= 0 {
			held, taken = slices.Delete(held, at, at+1), taken+1
		} else {
			dropped = append(dropped, c.Name+" for "+domain)
		}
	}
	if len(dropped) > 0 {
		notes = append(notes, fmt.Sprintf("the browser did not keep %s: %s", snapshot.Count(len(dropped), "cookie"), snapshot.Shorten(strings.Join(dropped, ", "), 300)))
	}
	origins, jar := make([]string, len(state.Origins)), b.setupOf(t).jar
	b.setup.mu.Lock()
	for i, o := range state.Origins {
		origins[i] = o.Origin
		b.noteVisit(jar, o.Origin)
	}
	b.setup.mu.Unlock()
	return taken, notes, b.inScratchTab(ctx, t, origins, func(scratch *page.Tab, i int) error {
		_, err := scratch.Storage(ctx, page.StorageOrder{Set: state.Origins[i].Items})
		return err
	})
}
