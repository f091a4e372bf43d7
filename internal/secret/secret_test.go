package secret

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/snapshot"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	goleak.VerifyTestMain(m)
}

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}

func TestEveryFormOfASecretIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "Zq7x" + rapid.StringOfN(rapid.RuneFrom([]rune("ab1 \t\"'\\%&<>+/=*_[]é日😀")), 0, 12, -1).Draw(t, "middle") + "kV9w"
		m := (*Masker)(nil).With("s", value)
		for _, form := range []string{
			value, strings.ToUpper(value), quoted(value), quoted(quoted(value)), url.QueryEscape(value), url.PathEscape(value),
			url.QueryEscape(url.QueryEscape(value)), html.EscapeString(value), snapshot.Quote(value),
			snapshot.Quote(snapshot.Shorten(value, rapid.IntRange(6, 20).Draw(t, "limit"))), "…" + value[2:],
		} {
			text := "before " + form + " after"
			var back map[string][]string
			if err := json.Unmarshal(m.JSON([]byte(`{"k": [`+quoted(text)+`]}`)), &back); err != nil || back["k"][0] != m.Text(text) {
				t.Fatalf("%q in JSON gave %q, %v", text, back, err)
			}
			if got := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(m.Text(text), "before "), " after"), `"\…`); got != "[secret:s]" {
				t.Fatalf("%q gave %q", text, m.Text(text))
			}
		}
		if got := m.Text(base64.StdEncoding.EncodeToString([]byte("ann:" + value))); !strings.Contains(got, "[secret:s]") {
			t.Fatalf("base64 gave %q", got)
		}
	})
}

func TestMaskingLeavesTheShapeOfJSON(t *testing.T) {
	m := (*Masker)(nil).With("pin", "4711").With("word", "text")
	const given = `{"text":"a text","n":147110,"pin":4711,"base64":"iVBOR4711","key 4711":true}`
	const want = `{"text":"a [secret:word]","n":147110,"pin":"[secret:pin]","base64":"iVBOR4711","key [secret:pin]":true}`
	if got := string(m.JSON([]byte(given))); got != want {
		t.Fatal(got)
	}
}

func TestTheKeychainHoldsTheValueIfItCan(t *testing.T) {
	for _, failure := range []error{nil, errors.New("locked")} {
		keyring.MockInitWithError(failure)
		path := filepath.Join(t.TempDir(), "secrets.json")
		passedOver, err := Set(path, Entry{"shop", []string{"https://example.com"}, "hunter22"}, true)
		saved, _ := os.ReadFile(path) // a failure shows below
		if err != nil || !errors.Is(passedOver, failure) || strings.Contains(string(saved), "hunter22") != (failure != nil) {
			t.Fatalf("%v, %v, %s", err, passedOver, saved)
		}
		vault := Open(path)
		if err := vault.Refresh(); err != nil || vault.Masker().Text("hunter22") != "[secret:shop]" {
			t.Fatalf("not masked: %v", err)
		}
		if value, err := vault.Reveal("shop", "https://example.com"); value != "hunter22" {
			t.Fatal(value, err)
		}
		if err := Remove(path, "shop"); err != nil {
			t.Fatal(err)
		}
		if left, _ := keyring.Get(service, "shop"); left != "" {
			t.Fatal("the keychain still has it")
		}
	}
}

func BenchmarkMaskingASnapshot(b *testing.B) {
	m := (*Masker)(nil).With("a", "tide-table-1").With("b", "east/west 22")
	text := strings.Repeat(`- link "The tides of the North Sea" [ref=e12]`+"\n", 2000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		m.Text(text)
	}
}
