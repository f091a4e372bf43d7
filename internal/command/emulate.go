package command

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"skeg/internal/address"
	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

// The limits of set viewport.
const (
	maxViewport = 10000
	maxScale    = 10
)

func emulateCommands() []*Command {
	const everywhere = "It holds for every tab, later ones too, until skeg kill."
	return []*Command{
		define(Spec{
			Name: "set viewport", Topic: Network, Kind: guard.Network, ReadOnly: true,
			Summary: "Give this tab a size, and end device emulation.", Examples: []string{"set viewport 1280 720"},
		}, setViewport),
		define(Spec{
			Name: "set device", Topic: Network, Kind: guard.Network, ReadOnly: true, Summary: "Give this tab the screen, touch and User-Agent of a device.",
			Details: `The names are Playwright's, such as "iPhone 15", "Pixel 9" or "iPad Mini landscape".`,
		}, setDevice),
		define(Spec{
			Name: "set media", Topic: Network, Kind: guard.Network, ReadOnly: true,
			Summary: "Tell this tab's pages which colours and motion to prefer.", Details: "What is left out goes back to the browser's own.",
		}, setMedia),
		define(Spec{
			Name: "set geo", Aliases: []string{"set geolocation"}, Topic: Network, Kind: guard.Network, Scope: OnBrowser,
			Summary: "Set the position that pages are given, and let them ask for it.", Details: everywhere,
		}, setPosition),
		define(Spec{Name: "set offline", Topic: Network, Kind: guard.Network, Scope: OnBrowser, Summary: "Cut the browser off the network, or let it back.", Details: everywhere},
			func(ctx context.Context, c *Call, args offlineArgs) (offlineResult, error) {
				offline := args.Offline == nil || *args.Offline
				return offlineResult{offline}, c.Browser.SetOffline(ctx, offline)
			}),
		define(Spec{
			Name: "set headers", Topic: Network, Kind: guard.Network, Scope: OnBrowser, Summary: "Add headers to every request, to every site.",
			Details: everywhere + " {} ends it. For a token, use open --headers, which gives it to one origin only.",
		}, func(ctx context.Context, c *Call, args headersArgs) (setResult, error) {
			if err := checkHeaders(args.Headers); err != nil {
				return setResult{}, err
			}
			return setResult{true, snapshot.Count(len(args.Headers), "header") + " for every site"}, c.Browser.SetHeaders(ctx, args.Headers)
		}),
		define(Spec{
			Name: "set credentials", Aliases: []string{"set auth"}, Topic: Network, Kind: guard.Network, Scope: OnTab, Summary: "Answer one origin's HTTP authentication.",
			Details: "Without --origin they go to the first origin that asks, among this page's and those that you open, and to no other. " + everywhere,
		}, setCredentials),
	}
}

type (
	viewportArgs struct {
		Width  int      `json:"width" arg:"WIDTH" jsonschema:"in CSS pixels"`
		Height int      `json:"height" arg:"HEIGHT" jsonschema:"in CSS pixels"`
		Scale  *float64 `json:"scale,omitempty" arg:"SCALE" jsonschema:"device pixels per CSS pixel; by default 1"`
	}
	deviceArgs struct {
		Device string `json:"device" arg:"NAME…" jsonschema:"the device"`
	}
	mediaArgs struct {
		Scheme string `json:"colorScheme,omitempty" arg:"SCHEME" enum:"dark,light,no-preference" jsonschema:"the colour scheme"`
		Motion string `json:"motion,omitempty" arg:"MOTION" enum:"reduced-motion" jsonschema:"ask for less motion"`
	}
	positionArgs struct {
		Latitude  float64 `json:"latitude" arg:"LATITUDE" jsonschema:"degrees north"`
		Longitude float64 `json:"longitude" arg:"LONGITUDE" jsonschema:"degrees east"`
	}
	offlineArgs struct {
		Offline *bool `json:"offline,omitempty" arg:"on|off" jsonschema:"by default on"`
	}
	headersArgs struct {
		Headers map[string]string `json:"headers" arg:"JSON" is:"private" jsonschema:"the headers, as an object"`
	}
	credentialsArgs struct {
		User     string `json:"user" arg:"USER" jsonschema:"the user name"`
		Password string `json:"password" arg:"PASSWORD" is:"private" jsonschema:"the password"`
		Origin   string `json:"origin,omitempty" flag:"origin" jsonschema:"the origin that gets them"`
	}

	viewportResult struct {
		browser.Size
		Scale float64 `json:"scale"`
	}
	deviceResult struct {
		Device    string       `json:"device"`
		Viewport  browser.Size `json:"viewport"`
		UserAgent string       `json:"userAgent"`
	}
	mediaResult struct {
		Emulated bool `json:"emulated"`
		said
	}
	positionResult struct{ browser.Position }
	offlineResult  struct {
		Offline bool `json:"offline"`
	}
)

func (r viewportResult) Text() string {
	return fmt.Sprintf("✓ The viewport is %d×%d", r.Width, r.Height)
}

func (r deviceResult) Text() string {
	return fmt.Sprintf("✓ This tab is now %s, %d×%d", r.Device, r.Viewport.Width, r.Viewport.Height)
}

func (r positionResult) Text() string {
	return fmt.Sprintf("✓ The position is %g, %g", r.Latitude, r.Longitude)
}

func (r offlineResult) Text() string {
	return "✓ The browser is " + either(r.Offline, "offline", "online")
}

func setViewport(ctx context.Context, c *Call, args viewportArgs) (viewportResult, error) {
	size, scale := browser.Size{Width: args.Width, Height: args.Height}, *cmp.Or(args.Scale, new(1.0))
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxViewport || scale <= 0 || scale > maxScale {
		return viewportResult{}, fault.New(fault.BadArgument, "a viewport's sides are from 1 to %d pixels, and its scale is above 0 and at most %d", maxViewport, maxScale)
	}
	return viewportResult{size, scale}, c.Browser.SetScreen(ctx, c.Tab, browser.Screen{Viewport: size, Scale: scale})
}

func setDevice(ctx context.Context, c *Call, args deviceArgs) (deviceResult, error) {
	product, err := c.Browser.Product(ctx)
	if err != nil {
		return deviceResult{}, err
	}
	name, screen, err := browser.Device(args.Device, product)
	if err != nil {
		return deviceResult{}, err
	}
	return deviceResult{name, screen.Viewport, screen.UserAgent}, c.Browser.SetScreen(ctx, c.Tab, screen)
}

func setMedia(ctx context.Context, c *Call, args mediaArgs) (mediaResult, error) {
	media := browser.Media{ColorScheme: args.Scheme}
	if args.Motion != "" {
		media.Motion = "reduce"
	}
	what := cmp.Or(strings.Join(strings.Fields(args.Scheme+" "+args.Motion), " and "), "what the browser does")
	return mediaResult{true, said("✓ Pages are told to prefer " + what)}, c.Browser.SetMedia(ctx, c.Tab, media)
}

func setPosition(ctx context.Context, c *Call, args positionArgs) (positionResult, error) {
	if math.Abs(args.Latitude) > 90 || math.Abs(args.Longitude) > 180 {
		return positionResult{}, fault.New(fault.BadArgument, "a latitude is from -90 to 90 and a longitude from -180 to 180, in that order")
	}
	return positionResult{browser.Position(args)}, c.Browser.SetPosition(ctx, browser.Position(args))
}

// checkHeaders keeps values out of its error, since they are often tokens.
func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }) {
			return fault.New(fault.BadArgument, "%q cannot be the name of a header", name)
		}
		if strings.ContainsAny(value, "\r\n\x00") {
			return fault.New(fault.BadArgument, "the value of the header %s has a line end", name)
		}
	}
	return nil
}

// OriginIn is the origin of an address as people type it.
func OriginIn(typed string) (string, error) {
	url, err := address.Complete(typed)
	origin := address.Origin(url)
	if err == nil && (origin == "" || strings.Contains(origin, "*")) {
		err = fault.New(fault.BadURL, "%q is not one http or https origin", typed).WithNext("give one such as https://example.com")
	}
	return origin, err
}

func setCredentials(ctx context.Context, c *Call, args credentialsArgs) (setResult, error) {
	login := browser.Login{User: args.User, Password: args.Password}
	if args.Origin != "" {
		origin, err := OriginIn(args.Origin)
		if err != nil {
			return setResult{}, err
		}
		return setResult{true, "the credentials for " + origin}, c.Browser.SetLogin(ctx, origin, login)
	}
	if err := c.Browser.SetLogin(ctx, "", login); err != nil {
		return setResult{}, err
	}
	return setResult{true, "the credentials for the first origin that asks, among this page's and those that you open"}, c.Browser.Expect(ctx, c.Tab.URL())
}
