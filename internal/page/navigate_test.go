package page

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

func TestNormalizeURL(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com": "https://example.com", " httpbin.org/a b ": "https://httpbin.org/a b", "example.com:8443/100%": "https://example.com:8443/100%",
		"localhost:3000": "http://localhost:3000", "[::1]:80": "http://[::1]:80", "app.localhost": "http://app.localhost",
		"HTTP://a.test": "HTTP://a.test", "about:blank": "about:blank", "a.test/?to=ftp://b": "https://a.test/?to=ftp://b",
		"": "", "two words": "", "http://": "", "/tmp/page.html": "", "ftp://a.test": "", " JavaScript:x": "", "a.test:port": "", "mailto:ann@a.test": "",
	} {
		got, err := NormalizeURL(typed)
		if got != want || (want == "") != fault.Is(err, fault.BadURL) {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestANormalizedAddressStaysAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringMatching(`(https?://|data:|//)?[a-z0-9.]{0,8}(:[0-9]{1,4})?([/?#][ -~]{0,10})?`).Draw(t, "typed")
		once, err := NormalizeURL(typed)
		if twice, again := NormalizeURL(once); err == nil && (again != nil || twice != once) {
			t.Fatalf("%q became %q and then %q, %v", typed, once, twice, again)
		}
	})
}
