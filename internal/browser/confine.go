package browser

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"skeg/internal/address"
	"skeg/internal/cdp"
	"skeg/internal/chrome"
	"skeg/internal/config"
	"skeg/internal/guard"
	"skeg/internal/page"
)

// Confinement is the part of the guards that the browser itself must keep. A request cannot be traced to
// the caller who caused it, so it holds for all, and it only ever narrows.
type Confinement struct {
	Domains     guard.Domains
	NoDownloads bool
}

// maxBlocked is how many blocked origins a tab keeps for its next report.
const maxBlocked = 5

// Confinement is the one in force.
func (m *Manager) Confinement() Confinement {
	m.setup.mu.Lock()
	defer m.setup.mu.Unlock()
	return m.setup.confinement
}

// Confine narrows the confinement of the running browser and of later ones, and reports whether that changed it.
func (m *Manager) Confine(ctx context.Context, more Confinement) (changed bool, err error) {
	narrowed := func() (Confinement, bool) {
		now := m.Confinement()
		next := Confinement{now.Domains.Within(more.Domains), now.NoDownloads || more.NoDownloads}
		return next, next.NoDownloads != now.NoDownloads || (now.Domains == nil) != (next.Domains == nil) ||
			slices.ContainsFunc(now.Domains, func(d guard.Domain) bool { return !slices.Contains(next.Domains, d) })
	}
	if _, changed = narrowed(); !changed {
		return false, nil
	}
	select { // a browser that is starting would miss it
	case m.starting <- struct{}{}:
		defer func() { <-m.starting }()
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	next, changed := narrowed()
	m.setup.mu.Lock()
	m.setup.confinement = next
	m.setup.mu.Unlock()
	b := m.Running()
	if b == nil {
		return changed, nil
	}
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	if err := b.confine(ctx); err != nil {
		return changed, err
	}
	for _, t := range b.Tabs() {
		b.directDownloads(b.setupOf(t).jar)
	}
	b.directDownloads("")
	return changed, b.change(ctx, nil, func(*tabSetup) {}, b.applyConfinement)
}

// confine has every request of the browser paused, those of shared and service workers included.
func (b *Browser) confine(ctx context.Context) error {
	if b.manager.Confinement().Domains == nil {
		return nil
	}
	return cdp.Do(ctx, b.Session(), fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}})
}

// applyConfinement is for a document that is older than the confinement. It joins in only once its own interception changes.
func (b *Browser) applyConfinement(out *replies, m *member) {
	if b.setup.confinement.Domains != nil {
		send(out, m, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "none:"}}})
		b.applyInterception(out, m)
		b.confineSockets(m)
	}
}

// confineSockets covers what is never paused, by taking it offline: WebSockets to other hosts, and WebRTC's packets.
// It must follow any other change of the network's conditions, which would replace it.
func (b *Browser) confineSockets(m *member) {
	domains := b.setup.confinement.Domains
	if domains == nil {
		return
	}
	var rules []*network.Conditions
	for _, pattern := range append(socketPatterns(domains), "http://*:*/*", "https://*:*/*") {
		rules = append(rules, &network.Conditions{URLPattern: pattern, Offline: b.setup.offline, DownloadThroughput: -1, UploadThroughput: -1})
	}
	rest := &network.Conditions{Offline: true, PacketLoss: 100, DownloadThroughput: -1, UploadThroughput: -1}
	// A browser that is too old to know this call is still confined in the other ways.
	cdp.Post(m.Session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: append(rules, rest)})
}

// socketPatterns are in the syntax of URLPattern.
func socketPatterns(domains guard.Domains) (patterns []string) {
	for _, d := range domains {
		host := d.Host
		if strings.Contains(host, ":") {
			host = "[" + strings.ReplaceAll(host, ":", `\:`) + "]"
		}
		if d.Subdomains {
			host = "{*.}?" + host
		}
		rest := host + ":" + cmp.Or(d.Port, "*") + "/*"
		patterns = append(patterns, "ws://"+rest, "wss://"+rest)
	}
	return patterns
}

// start launches or attaches to a browser. Early connections and a shared worker's WebSockets can be neither paused
// nor taken offline, so a browser that skeg launches is also kept from resolving any other host.
func (m *Manager) start(ctx context.Context, settings config.Launch) (*chrome.Instance, error) {
	confined := settings
	if domains := m.Confinement().Domains; domains != nil {
		rules := []string{"MAP * ~NOTFOUND", "127.0.0.1"} // the microphone's page is there
		for _, d := range domains {
			if rules = append(rules, d.Host); d.Subdomains {
				rules = append(rules, "*."+d.Host)
			}
		}
		rules = append(rules, proxyHosts(settings.Proxy)...)
		confined.Args = append(slices.Clip(settings.Args), "--host-resolver-rules="+strings.Join(rules, ", EXCLUDE "))
	}
	instance, err := chrome.Start(ctx, confined, m.layout)
	if err == nil {
		instance.Settings.Args = settings.Args
	}
	return instance, err
}

func proxyHosts(given string) (hosts []string) {
	proxies := []string{given}
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy"} {
		proxies = append(proxies, os.Getenv(name), os.Getenv(strings.ToUpper(name)))
	}
	for _, proxy := range proxies {
		if host := cmp.Or(address.Host(proxy), address.Host("http://"+proxy)); host != "" {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func (b *Browser) judgeRequest(e pausedRequest) {
	origin := address.Origin(e.Request.URL)
	scheme, _ := guard.SchemeOf(e.Request.URL)
	if (scheme != "http" && scheme != "https") || b.manager.Confinement().Domains.Allows(origin) || b.isAudio(origin) {
		cdp.Post(b.Session(), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
		return
	}
	reason := network.ErrorReasonBlockedByClient
	if e.Type == "Document" {
		reason = network.ErrorReasonAborted // which leaves the tab on its page
	}
	if t := b.entry(func(t *tab) bool { return t.HasFrame(e.Frame) }); t != nil {
		b.noteBlocked(t.setup, origin)
		b.noteBlocked(b.setupOf(t.opener), origin)
	}
	cdp.Post(b.Session(), fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: reason})
}

// isAudio spots the requests of skeg's own microphone page.
func (b *Browser) isAudio(origin string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.audio, func(a *audioTab) bool { return a.origin == origin })
}

func (b *Browser) noteBlocked(own *tabSetup, origin string) {
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	if !slices.Contains(own.blocked, origin) {
		own.blocked = append(own.blocked[max(0, len(own.blocked)+1-maxBlocked):], origin)
	}
}

// TakeBlocked lists the latest origins that the tab was kept from since the last call.
func (b *Browser) TakeBlocked(t *page.Tab) (origins []string) {
	own := b.setupOf(t)
	b.setup.mu.Lock()
	defer b.setup.mu.Unlock()
	origins, own.blocked = own.blocked, nil
	return origins
}
