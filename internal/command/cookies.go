package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/page"
	"skeg/internal/secret"
	"skeg/internal/snapshot"
)

// stateLimit allows for a visit to each origin of a state.
const stateLimit = 2 * time.Minute

func cookieCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "cookies get", Aliases: []string{"cookies"}, Topic: State, Scope: OnTab, ReadOnly: true, PageText: true,
			Summary: "List the cookies of every site, or of one address.", Examples: []string{"cookies --url localhost:4000"},
		}, listCookies),
		define(Spec{Name: "cookies set", Topic: State, Scope: OnTab, Summary: "Set a cookie, by default for this page's host.", Examples: []string{"cookies set theme dark"}}, setCookie),
		define(Spec{Name: "cookies clear", Topic: State, Scope: OnTab, Summary: "Delete every cookie, which logs out of every site."},
			func(ctx context.Context, c *Call, _ none) (clearedResult, error) {
				return clearedResult{true, "all cookies"}, c.Browser.ClearCookies(ctx, c.Tab)
			}),
		define(Spec{
			Name: "state save", Topic: State, Scope: OnTab, ReadOnly: true, Limit: stateLimit,
			Summary: "Save the cookies and local storage to a file that only you can read.",
			Details: "The format is Playwright's storage state. Storage is taken from the last 100 origins visited since the browser started. " +
				"Whoever has the file has your logins.",
			Examples: []string{"state save login.json"},
		}, saveState),
		define(Spec{
			Name: "state load", Topic: State, Scope: OnTab, Limit: stateLimit, Summary: "Add the cookies and local storage of a file.",
			Details: "It takes a storage state, or a JSON list of cookies as cookie editors export it. A broken file changes nothing.",
		}, loadState),
	}
}

// The results that only say what was done.
type (
	setResult struct {
		Set  bool `json:"set"`
		what string
	}
	clearedResult struct {
		Cleared bool `json:"cleared"`
		what    string
	}
	fileResult struct {
		Path string `json:"path"`
		did  string
	}
)

func (r setResult) Text() string     { return "✓ Set " + r.what }
func (r clearedResult) Text() string { return "✓ Cleared " + r.what }
func (r fileResult) Text() string    { return "✓ " + r.did + " " + r.Path }

type (
	writeArgs struct {
		Path string `json:"path" arg:"PATH" path:"write" jsonschema:"the file to write"`
	}
	loadArgs struct {
		Path string `json:"path" arg:"PATH" path:"read" jsonschema:"the file to read"`
	}
	cookiesArgs struct {
		URL string `json:"url,omitempty" flag:"url" jsonschema:"only the cookies that are sent to this address"`
	}
	setCookieArgs struct {
		Name     string   `json:"name" arg:"NAME" jsonschema:"the cookie's name"`
		Value    string   `json:"value" arg:"VALUE" jsonschema:"its value"`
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
	return eachLine(r.Cookies, func(c browser.Cookie) string { return snapshot.Plain(c.Name + "=" + c.Value) })
}

func eachLine[T any](entries []T, line func(T) string) string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = line(entry)
	}
	return strings.Join(lines, "\n")
}

// addressOr completes an address as typed, or with none gives the fallback.
func addressOr(typed, fallback string) (string, error) {
	if typed == "" {
		return fallback, nil
	}
	return page.NormalizeURL(typed)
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
	address, err := addressOr(args.URL, c.Tab.URL())
	if err != nil {
		return setResult{}, err
	}
	cookie := browser.Cookie{
		Name: args.Name, Value: args.Value, Domain: strings.ToLower(args.Domain), Path: cmp.Or(args.Path, "/"),
		HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite, Expires: *cmp.Or(args.Expires, new(-1.0)),
	}
	if cookie.Domain == "" {
		cookie.URL = address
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
	return setResult{true, "the cookie " + args.Name + " for " + cmp.Or(cookie.Domain, page.HostOf(address))}, nil
}

func summaryOf(state *browser.State) string {
	return fmt.Sprintf("%s and the storage of %s", snapshot.Count(len(state.Cookies), "cookie"), snapshot.Count(len(state.Origins), "origin"))
}

func saveState(ctx context.Context, c *Call, args writeArgs) (fileResult, error) {
	state, err := c.Browser.State(ctx, c.Tab)
	if err != nil {
		return fileResult{}, err
	}
	state.Cookies = c.allowedCookies(state.Cookies)
	state.Origins = slices.DeleteFunc(state.Origins, func(o browser.OriginState) bool { return !c.Guards.Domains.Allows(o.Origin) })
	return fileResult{c.path(args.Path), "Saved " + summaryOf(state) + " to"}, writePrivateJSON(c.path(args.Path), state, nil)
}

func writePrivateJSON(path string, value any, mask *secret.Masker) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, bytes.NewReader(append(mask.JSON(data), '\n')), private)
}

func loadState(ctx context.Context, c *Call, args loadArgs) (fileResult, error) {
	state, err := browser.ReadState(c.path(args.Path))
	if err != nil {
		return fileResult{}, err
	}
	notes, err := c.Browser.LoadState(ctx, c.Tab, state)
	c.Notes = slices.Concat(c.Notes, notes)
	return fileResult{c.path(args.Path), "Loaded " + summaryOf(state) + " from"}, err
}
