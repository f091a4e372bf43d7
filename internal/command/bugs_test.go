package command_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"testing"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/testkit"
)

// local is an engine in the test's own process, since the binary cannot know a command that a test defines.
type local struct {
	*engine.Engine
	t      *testing.T
	layout config.Layout
	base   engine.Request
}

func open(t *testing.T, html string) local {
	l := local{t: t, layout: config.Layout{Base: t.TempDir()}}
	l.base = engine.Request{Launch: config.Launch{ExecutablePath: testkit.Browser(t), Headed: new(false)}, Wait: testkit.Patience}
	site := testkit.Serve(t, testkit.Pages{"/": html})
	t.Setenv("HOME", t.TempDir())
	l.Engine = engine.New(l.layout)
	t.Cleanup(func() { testkit.Must(t, l.Close()) })
	l.ok("open", fmt.Sprintf(`{"url": %q}`, site.URL))
	return l
}

func (l local) call(name, args string) (engine.Reply, error) {
	l.base.Command, l.base.Args = name, json.RawMessage(args)
	return l.Call(l.t.Context(), l.base)
}

func (l local) ok(name, args string) string {
	l.t.Helper()
	reply, err := l.call(name, args)
	testkit.Must(l.t, err)
	return reply.Text
}

type unprintable struct{}

func (unprintable) Text() string { panic("a bug in a result") }

func TestABugCostsOnlyItsCommand(t *testing.T) {
	add := func(name string, after func(*command.Call)) {
		command.AddOn(t, command.Spec{Name: name, Kind: guard.Click}, func(ctx context.Context, c *command.Call, target page.Target, _ command.Targeted) (unprintable, error) {
			_, err := c.Tab.Click(ctx, target, page.Press{})
			after(c)
			return unprintable{}, err
		})
	}
	add("after input", func(*command.Call) { panic("a bug in a command") })
	add("in the result", func(*command.Call) {})
	add("in another goroutine", func(c *command.Call) {
		var shown sync.WaitGroup
		shown.Add(1)
		done := sync.OnceFunc(shown.Done)
		defer c.Tab.Watch(100, func(page.Picture) { done(); panic("a bug in a handler") })()
		shown.Wait()
	})
	l := open(t, `<button onclick="this.textContent++">0</button>`)
	for i, name := range []string{"after input", "in the result", "in another goroutine"} {
		_, err := l.call(name, `{"target": "button"}`)
		if failure := fault.From(err); failure.Code != fault.Internal || !failure.Acted {
			t.Errorf("a panic %s gave %s, acted %v", name, failure.Code, failure.Acted)
		}
		if clicks := l.ok("get text", `{"target": "button"}`); clicks != fmt.Sprint(i+1) {
			t.Errorf("after a panic %s the page counts %s clicks", name, clicks)
		}
	}
}
