package command

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"skeg/internal/address"
	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/snapshot"
)

func cookieCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "cookies get", Aliases: []string{"cookies"}, Topic: State, Kind: guard.State, Scope: OnTab, ReadOnly: true, PageText: true,
			Summary: "List the cookies of every site, or of one address.", Examples: []string{"cookies --url localhost:4000"},
		}, listCookies),
		define(Spec{Name: "cookies set", Topic: State, Kind: guard.State, Scope: OnTab, Summary: "Set a cookie, by default for this page's host.", Examples: []string{"cookies set theme dark"}}, setCookie),
		define(Spec{Name: "cookies clear", Topic: State, Kind: guard.State, Scope: OnTab, Summary: "Delete every cookie, which logs out of every site."},
			func(ctx context.Context, c *Call, _ none) (clearedResult, error) {
				return clearedResult{true, "all cookies"}, c.Browser.ClearCookies(ctx, c.Tab)
			}),
	}
}

type (
	cookiesArgs struct {
		URL string `json:"url,omitempty" flag:"url" jsonschema:"only the cookies that are sent to this address"`
	}
	setCookieArgs struct {
		Name     string   `json:"name" arg:"NAME" jsonschema:"the cookie's name"`
		Value    string   `json:"value" arg:"VALUE" is:"private" jsonschema:"its value"`
		URL      string   `json:"url,omitempty" flag:"url" jsonschema:"an address of the host that gets it"`
		Domain   string   `json:"domain,omitempty" flag:"domain" jsonschema:"the host, or with a leading dot its subdomains too"`
		Path     string   `json:"path,omitempty" flag:"path" jsonschema:"by default /"`
		HTTPOnly bool     `json:"httpOnly,omitempty" flag:"http-only,httpOnly" jsonschema:"hide it from scripts"`
		Secure   bool     `json:"secure,omitempty" flag:"secure" jsonschema:"send it over https only"`
		SameSite string   `json:"sameSite,omitempty" flag:"same-site,sameSite" enum:"Strict,Lax,None" jsonschema:"whether other sites' pages may send it"`
		Expires  *float64 `json:"expires,omitempty" flag:"expires" jsonschema:"seconds since 1970; by default it lasts for the session"`
	}
)

type cookiesResult struct {
	Cookies []browser.Cookie `json:"cookies"`
}

func (r cookiesResult) Text() string {
	return EachLine(r.Cookies, func(c browser.Cookie) string { return snapshot.Plain(c.Name + "=" + c.Value) })
}

// addressOr completes an address as typed, or with none gives the fallback.
func addressOr(typed, fallback string) (string, error) {
	if typed == "" {
		return fallback, nil
	}
	return address.Complete(typed)
}

func listCookies(ctx context.Context, c *Call, args cookiesArgs) (cookiesResult, error) {
	address, err := addressOr(args.URL, "")
	if err != nil {
		return cookiesResult{}, err
	}
	cookies, err := c.Browser.Cookies(ctx, c.Tab, address)
	return cookiesResult{c.allowedCookies(cookies)}, err
}

// allowedCookies leaves out the logins of sites that the caller may not visit.
func (c *Call) allowedCookies(cookies []browser.Cookie) []browser.Cookie {
	return slices.DeleteFunc(cookies, func(cookie browser.Cookie) bool { return !c.Guards.Domains.AllowsCookie(cookie.Domain) })
}

func setCookie(ctx context.Context, c *Call, args setCookieArgs) (setResult, error) {
	url, err := addressOr(args.URL, c.Tab.URL())
	if err != nil {
		return setResult{}, err
	}
	cookie := browser.Cookie{
		Name: args.Name, Value: args.Value, Domain: strings.ToLower(args.Domain), Path: cmp.Or(args.Path, "/"),
		HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite, Expires: *cmp.Or(args.Expires, new(-1.0)),
	}
	if cookie.Domain == "" {
		cookie.URL = url
	}
	if err := cookie.Check(); err != nil {
		return setResult{}, fault.New(fault.BadArgument, "the cookie %w", err).WithNext("skeg cookies set --help")
	}
	if err := c.Browser.SetCookies(ctx, c.Tab, []browser.Cookie{cookie}); err != nil {
		return setResult{}, err
	}
	if cookie.Expires >= 0 && cookie.Expires < float64(time.Now().Unix()) {
		c.Note("--expires counts seconds since 1970 and this time has passed, so the cookie is deleted")
	}
	return setResult{true, "the cookie " + args.Name + " for " + cmp.Or(cookie.Domain, address.Host(url))}, nil
}
