package demo_test

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

func TestTheTourBuysAKettleAndLeavesNothingBehind(t *testing.T) {
	temporary, err := os.MkdirTemp("", "t") // short, since a socket will live in it
	testkit.Must(t, err)
	defer os.RemoveAll(temporary)
	profile := filepath.Join(t.TempDir(), "profile")
	skeg := testkit.Private(t, "TMPDIR="+temporary, "SKEG_PROFILE="+profile)

	testkit.Contains(t, skeg.OK("demo", "--port", "0"),
		"$ skeg snapshot -i", `- button "Add to basket" [ref=e`, "$ skeg click @e", "Kettle added to your basket",
		"422", "We do not ship to this postcode", "order 1041, 1 × Kettle, priority shipping, €45")

	left, err := filepath.Glob(filepath.Join(temporary, "skeg*"))
	if err != nil || len(left) > 0 {
		t.Errorf("the tour left %q (%v)", left, err)
	}
	for _, personal := range []string{profile, skeg.Layout.Base} {
		if _, err := os.Stat(personal); err == nil {
			t.Errorf("the tour touched %s", personal)
		}
	}
}

func TestTheTourStopsAtAFailedStep(t *testing.T) {
	skeg := testkit.Private(t)
	// skeg is a program that runs, and is no browser.
	out := skeg.Run("demo", "--port", "0", "--executable-path", skeg.Binary)
	if out.Exit != 1 {
		t.Fatal(out)
	}
	testkit.Contains(t, out.Stderr, "the tour stopped: skeg open http://localhost:")
	testkit.Lacks(t, out.Stdout, "skeg snapshot", "Your turn")
}

func TestServeKeepsTheSiteUpUntilInterrupted(t *testing.T) {
	skeg := testkit.Browserless(t)
	server := skeg.Command(t.Context(), "demo", "--serve", "--port", "0")
	stdout, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	testkit.Must(t, err)
	words := strings.Fields(line)
	address, err := url.Parse(words[len(words)-1])
	testkit.Must(t, err)

	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	visitor{t, address.String(), client}.get("/shop", 200, "Kettle")
	for _, port := range []string{address.Port(), "70000"} {
		refused := skeg.Run("demo", "--serve", "--port", port)
		if refused.Exit != 1 {
			t.Fatal(refused)
		}
		testkit.Contains(t, refused.Stderr, "port "+port, "--port 0")
	}

	testkit.Must(t, server.Process.Signal(os.Interrupt))
	testkit.Must(t, server.Wait())
}
