package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestTheGapBetweenVisitsKeepsToTheTimeLimit(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := s.Open(`<p>One</p>`)
	hour := s.WithEnv("SKEG_NAV_DELAY_MS=3600000")
	hour.Fails(fault.Timeout, "open", site.URL+"/never", "--timeout", "500")

	// An open that is interrupted in the gap must not book the hour after it.
	ctx, interrupt := context.WithCancel(t.Context())
	waiting := hour.WithTab("waiting").Command(ctx, "open", site.URL+"/never")
	testkit.Must(t, waiting.Start())
	testkit.Eventually(t, "the open has its tab", func() bool { return strings.Contains(s.OK("tab"), "waiting") })
	interrupt()
	_ = waiting.Wait() // it was killed
	testkit.Eventually(t, "the open has ended", func() bool { return strings.Contains(s.WithTab("waiting").OK("log"), "canceled") })
	started, second := time.Now(), s.WithEnv("SKEG_NAV_DELAY_MS=1000")
	for range 2 {
		second.OK("open", site.URL, "--timeout", fmt.Sprint(testkit.Patience.Milliseconds()))
	}
	if took := time.Since(started); took < time.Second {
		t.Errorf("two opens took only %s", took)
	}
	if len(site.Requests("/never")) > 0 {
		t.Error("the site was visited within the gap")
	}
}

func TestAGapThatTheUserSetsHoldsForEveryWayToOpen(t *testing.T) {
	t.Parallel()
	// The default gap spares loopback, so the site gets another name.
	s := testkit.Private(t, "AGENT_BROWSER_NAV_DELAY_MS=", "SKEG_ARGS=--host-resolver-rules=MAP shop.test 127.0.0.1")
	site := testkit.Serve(t, testkit.Pages{"/": `<p>One</p>`})
	address := strings.NewReplacer("127.0.0.1", "shop.test", "localhost", "shop.test").Replace(site.URL)
	s.OK("open", address)
	hour := s.WithEnv("SKEG_NAV_DELAY_MS=3600000")
	flow := s.Write("open.flow", "skeg flow 1\nopen "+address)
	for _, line := range [][]string{{"read", address}, {"tab", "new", address}, {"flow", "run", flow}, {"chat"}} {
		typed := "go to " + address + "\n"
		before := len(site.Requests("/"))
		out := hour.WithStdin(typed).Run(append(line, "--timeout", "30000")...)
		if len(site.Requests("/")) != before || !strings.Contains(out.String(), "the gap since the last visit") {
			t.Errorf("%v skipped the gap that was set:\n%s", line, out)
		}
		s.WithEnv("SKEG_NAV_DELAY_MS=0").OK("open", address)
		before = len(site.Requests("/"))
		// The default gap would outlast this limit, or be mentioned.
		out = s.WithStdin(typed).Run(append(line, "--timeout", "4000")...)
		if len(site.Requests("/")) == before || strings.Contains(out.String(), "gap") {
			t.Errorf("%v kept the default gap:\n%s", line, out)
		}
	}
}
