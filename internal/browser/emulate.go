package browser

import (
	"cmp"
	"context"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"

	"skeg/internal/cdp"
	"skeg/internal/page"
)

// Size is in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Screen is what a tab is shown on. Only a device has a Display and a UserAgent.
type Screen struct {
	Viewport, Display Size
	Scale             float64
	Mobile            bool
	UserAgent         string
}

// Media are the preferences that a page is told of. An empty one is the browser's own.
type Media struct{ ColorScheme, Motion string }

// Position is a place on earth, in degrees.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// SetScreen replaces the tab's screen.
func (b *Browser) SetScreen(ctx context.Context, t *page.Tab, screen Screen) error {
	return b.change(ctx, t, func(own *tabSetup) { own.screen = screen }, b.applyScreen)
}

func (b *Browser) applyScreen(out *replies, m *member) {
	s := m.own.screen
	if m.kind == "page" {
		send(out, m, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(s.Viewport.Width), Height: int64(s.Viewport.Height), DeviceScaleFactor: s.Scale, Mobile: s.Mobile,
			ScreenWidth: int64(s.Display.Width), ScreenHeight: int64(s.Display.Height),
		})
	}
	send(out, m, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: s.Mobile})
	send(out, m, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: cmp.Or(s.UserAgent, b.asked.UserAgent)})
}

// SetMedia replaces the tab's preferences.
func (b *Browser) SetMedia(ctx context.Context, t *page.Tab, media Media) error {
	media.ColorScheme = cmp.Or(media.ColorScheme, b.asked.ColorScheme)
	return b.change(ctx, t, func(own *tabSetup) { own.media = media }, b.applyMedia)
}

func (b *Browser) applyMedia(out *replies, m *member) {
	send(out, m, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: m.own.media.ColorScheme}, {Name: "prefers-reduced-motion", Value: m.own.media.Motion},
	}})
}

// SetPosition tells every page where it is, and lets every page ask.
func (b *Browser) SetPosition(ctx context.Context, position Position) error {
	return b.change(ctx, nil, func(*tabSetup) { b.setup.position = &position }, b.applyPosition)
}

func (b *Browser) applyPosition(out *replies, m *member) {
	if m.kind != "page" {
		return
	}
	type override struct {
		Position
		Accuracy float64 `json:"accuracy"`
	}
	// The position comes first, so that no page is ever allowed to learn the real one.
	send(out, m, cdp.Method[override, cdp.None](emulation.CommandSetGeolocationOverride), override{*b.setup.position, 1})
	if !b.isPersonal(m.own.jar) { // there the grant would tell every site in the person's tabs where they really are
		b.permit("geolocation", "", m.own.jar)
	}
}

// permit grants a permission to an origin, or with "" to all.
func (b *Browser) permit(name, origin string, jar proto.BrowserContextID) {
	cdp.Post(b.Session(), cdpbrowser.SetPermission, permission(name, "granted", origin, jar))
}

func permission(name string, setting cdpbrowser.PermissionSetting, origin string, jar proto.BrowserContextID) cdpbrowser.SetPermissionParams {
	return cdpbrowser.SetPermissionParams{Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: setting, Origin: origin, BrowserContextID: jar}
}

// SetOffline cuts every tab off the network, or lets it back.
func (b *Browser) SetOffline(ctx context.Context, offline bool) error {
	return b.change(ctx, nil, func(*tabSetup) { b.setup.offline = offline }, b.applyOffline)
}

func (b *Browser) applyOffline(out *replies, m *member) {
	type conditions struct {
		Offline  bool `json:"offline"`
		Latency  int  `json:"latency"`
		Download int  `json:"downloadThroughput"`
		Upload   int  `json:"uploadThroughput"`
	}
	send(out, m, cdp.Method[conditions, cdp.None]("Network.emulateNetworkConditions"), conditions{b.setup.offline, 0, -1, -1})
	b.confineSockets(m)
}

// SetHeaders replaces the headers that every request of every tab carries.
func (b *Browser) SetHeaders(ctx context.Context, headers map[string]string) error {
	return b.change(ctx, nil, func(*tabSetup) { b.setup.headers = headers }, b.applyHeaders)
}

func (b *Browser) applyHeaders(out *replies, m *member) {
	type extra struct {
		Headers map[string]string `json:"headers"`
	}
	send(out, m, cdp.Method[extra, cdp.None](network.CommandSetExtraHTTPHeaders), extra{b.setup.headers})
}
