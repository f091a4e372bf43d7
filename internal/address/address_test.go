package address

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestComplete(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com": "https://example.com", " httpbin.org/a b ": "https://httpbin.org/a b", "example.com:8443/100%": "https://example.com:8443/100%",
		"localhost:3000": "http://localhost:3000", "[::1]:80": "http://[::1]:80", "app.localhost": "http://app.localhost",
		"HTTP://a.test": "HTTP://a.test", "about:blank": "about:blank", "a.test/?to=ftp://b": "https://a.test/?to=ftp://b",
		"": "", "two words": "", "http://": "", "/tmp/page.html": "", "ftp://a.test": "", " JavaScript:x": "", "a.test:port": "", "mailto:ann@a.test": "",
	} {
		got, err := Complete(typed)
		if got != want || (want == "") != fault.Is(err, fault.BadURL) {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestANormalizedAddressStaysAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringMatching(`(https?://|data:|//)?[a-z0-9.]{0,8}(:[0-9]{1,4})?([/?#][ -~]{0,10})?`).Draw(t, "typed")
		once, err := Complete(typed)
		if twice, again := Complete(once); err == nil && (again != nil || twice != once) {
			t.Fatalf("%q became %q and then %q, %v", typed, once, twice, again)
		}
	})
}

func TestSiteAndOrigin(t *testing.T) {
	for _, c := range []struct{ address, site, origin string }{
		{"https://www.Shop.co.uk:443/a%zz", "shop.co.uk", "https://www.shop.co.uk"},
		{"https://bank.co.uk./", "bank.co.uk", "https://bank.co.uk."},
		{"HTTP://api.example.com:8080?x", "example.com", "http://api.example.com:8080"},
		{"https://alice.github.io/", "alice.github.io", "https://alice.github.io"},
		{"http://10.0.1.2/", "10.0.1.2", "http://10.0.1.2"},
		{"http://[::1]:3000/", "::1", "http://[::1]:3000"},
		{"wss://live.example.com/feed", "example.com", ""},
		{"http://localhost:80", "localhost", "http://localhost"},
		{"about:blank", "", ""},
	} {
		if site, origin := Site(c.address), Origin(c.address); site != c.site || origin != c.origin {
			t.Errorf("%s has the site %q and the origin %q, want %q and %q", c.address, site, origin, c.site, c.origin)
		}
	}
}
