package browser

import (
	"encoding/json"
	"flag"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/page"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

func TestEveryDeviceIsWhole(t *testing.T) {
	for _, line := range strings.Split(strings.TrimSpace(deviceTable), "\n")[1:] {
		asked, _, _ := strings.Cut(line, "|")
		if !strings.HasPrefix(asked, "Desktop") {
			asked += " landscape"
		}
		name, screen, err := Device(strings.ToUpper(asked), "Chrome/150.0.1.2")
		if err != nil || name != asked || screen.Viewport.Height == 0 || screen.Display.Width == 0 || screen.Scale < 1 || !strings.Contains(screen.UserAgent, "Gecko") {
			t.Errorf("%s: %s, %+v, %v", asked, name, screen, err)
		}
	}
}

func TestASavedStateReadsBackAndACutOneIsRefused(t *testing.T) {
	cookie := rapid.Custom(func(t *rapid.T) Cookie {
		return Cookie{
			Name: rapid.StringMatching(`\w{1,8}`).Draw(t, "name"), Value: rapid.StringMatching(`[\w"=é ]{0,8}`).Draw(t, "value"),
			Domain: ".example.com", Path: "/", Expires: rapid.Float64Range(-1, 4e9).Draw(t, "expires"), Secure: true,
			SameSite: rapid.SampledFrom([]string{"Lax", "Strict", "None"}).Draw(t, "sameSite"), Partition: rapid.SampledFrom([]string{"", "https://example.org"}).Draw(t, "partition"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := &State{Cookies: rapid.SliceOfN(cookie, 1, 4).Draw(t, "cookies"), Origins: []OriginState{
			{"https://example.com", rapid.SliceOfN(rapid.Make[page.Item](), 1, 4).Draw(t, "items")},
		}}
		data, _ := json.Marshal(want) // a failure shows below
		if got, err := parseState(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave %+v, %v", data, got, err)
		}
		if _, err := parseState(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut file was taken")
		}
	})
}
