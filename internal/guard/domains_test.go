package guard

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

func TestDomainsAsPeopleTypeThem(t *testing.T) {
	domains, err := ParseDomains([]string{" HTTPS://Example.com/ ", "*.example.org", "localhost:3000", "::1"})
	if err != nil {
		t.Fatal(err)
	}
	for origin, want := range map[string]bool{
		"http://example.com:81": true, "https://example.com.": true, "https://www.example.com": false, "https://example.com.test": false,
		"https://example.org": true, "https://a.b.example.org": true, "https://notexample.org": false,
		"http://localhost:3000": true, "http://localhost": false, "http://[::1]:80": true, "": false,
	} {
		if domains.Allows(origin) != want {
			t.Errorf("%q: want %v", origin, want)
		}
	}
	for _, entry := range []string{"", "*", "example.com/admin", "ann@example.com", "ex*.com", "bücher.example", ".example.com", "a:b"} {
		if _, err := ParseDomains([]string{entry}); err == nil {
			t.Errorf("%q was taken", entry)
		}
	}
}

func TestTwoListsAllowExactlyWhatBothDo(t *testing.T) {
	const host = `([ab]\.){0,2}[ab](:8[01])?`
	list := rapid.SliceOfN(rapid.StringMatching(`(\*\.)?`+host), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		first, errFirst := ParseDomains(list.Draw(t, "first"))
		second, errSecond := ParseDomains(list.Draw(t, "second"))
		for _, name := range rapid.SliceOfN(rapid.StringMatching(host), 30, 30).Draw(t, "hosts") {
			origin := "http://" + name
			if errFirst != nil || errSecond != nil || first.Within(second).Allows(origin) != (first.Allows(origin) && second.Allows(origin)) {
				t.Fatalf("%s within %s is %s, which is wrong for %s", first, second, first.Within(second), origin)
			}
		}
	})
}
