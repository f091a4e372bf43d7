package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestAClosedEngineLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) }) // after the site has closed
	site := testkit.Serve(t, testkit.Pages{
		"/":      `<iframe src="{{OTHER}}/frame"></iframe><button onclick="alert('Hello'); window.open('/frame')">Go</button>`,
		"/frame": `<script>new Worker(URL.createObjectURL(new Blob([''])))</script>`,
	})
	launch := config.Launch{ExecutablePath: testkit.Browser(t), Headed: new(false)}
	e := engine.New(config.Layout{Base: t.TempDir()})
	defer e.Close()
	call := func(name, args string) error {
		_, err := e.Call(t.Context(), engine.Request{Command: name, Args: json.RawMessage(args), Launch: launch, Timeout: testkit.Patience})
		return err
	}
	testkit.Must(t, call("open", fmt.Sprintf(`{"url": %q}`, site.URL)))
	testkit.Must(t, call("snapshot", `{}`))
	testkit.Must(t, call("click", `{"target": "button"}`))

	interrupted := make(chan error, 1)
	go func() { interrupted <- call("eval", `{"script": "note('hanging'), new Promise(() => {})"}`) }()
	site.Saw("hanging")
	testkit.Must(t, e.Close())
	for _, err := range []error{<-interrupted, call("get url", `{}`)} {
		if !fault.Is(err, fault.BrowserGone) {
			t.Errorf("a call to a closed engine ended with %v", err)
		}
	}
}
