package command_test

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skeg/internal/actionlog"
	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/daemon"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/flow"
	"skeg/internal/guard"
	"skeg/internal/httpapi"
	"skeg/internal/mcp"
	"skeg/internal/page"
	"skeg/internal/testkit"
)

type retypeArgs struct {
	command.Targeted
	Words string `json:"words" arg:"WORDS…" is:"typed" jsonschema:"the new text"`
}

// The command is that of CONTRIBUTING.md, and no other code knows its name or its argument's.
func TestACommandThatTypesNeedsOnlyItsDefinition(t *testing.T) {
	command.AddOn(t, command.Spec{Name: "retype", Topic: command.Act, Kind: guard.Fill, Flow: command.NoTextCheck, Summary: "Replace a field's text key by key."},
		func(ctx context.Context, c *command.Call, target page.Target, args retypeArgs) (command.Entered, error) {
			entry, err := c.Tab.Fill(ctx, target, args.Words, true)
			return command.ReportEntry(entry, "Retyped"), err
		})
	l := open(t, `<input id=city aria-label=City><input id=word type=password aria-label=Word>`)
	typed := func(face string) {
		t.Helper()
		if got := l.ok("get value", `{"target": "#city"}`); got != face {
			t.Errorf("after %s the field holds %q", face, got)
		}
	}

	var printed strings.Builder
	app := cli.New(nil)
	app.Caller, app.Stdout, app.Stderr, app.Getenv = l, &printed, &printed, func(string) string { return "" }
	app.Run(t.Context(), []string{"retype", "#city", "the", "CLI"})
	typed("the CLI")
	app.Run(t.Context(), []string{"--help"})
	testkit.Contains(t, printed.String(), `Retyped textbox "City"`, "retype SELECTOR WORDS…")

	api := &httpapi.Server{Caller: l, Base: l.base}
	api.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/v1/retype", strings.NewReader(`{"target": "#city", "words": "HTTP"}`)))
	typed("HTTP")

	callTool(t, l, "retype", map[string]string{"target": "#city", "words": "MCP"})
	typed("MCP")

	l.ok("flow start", `{}`)
	l.ok("retype", `{"target": "#word", "words": "hunter2"}`)
	l.ok("retype", `{"target": "#city", "words": "Oslo"}`)
	log, err := os.ReadFile(actionlog.Path(l.layout))
	testkit.Must(t, err)
	testkit.Lacks(t, string(log), "hunter2")
	records, err := actionlog.Read(actionlog.Path(l.layout))
	testkit.Must(t, err)
	history, _ := flow.History(records, engine.DefaultTab)
	draft, err := flow.Write(history)
	testkit.Must(t, err)
	testkit.Contains(t, draft.Text, `retype '@textbox "Word"' '${word}'`, `retype '@textbox "City"' Oslo`)

	l.base.Guards.Policies = []string{filepath.Join(t.TempDir(), "policy.json")}
	testkit.Must(t, os.WriteFile(l.base.Guards.Policies[0], []byte(`{"deny": ["fill"]}`), 0o600))
	if _, err := l.call("retype", `{"target": "#city", "words": "Bergen"}`); !fault.Is(err, fault.Refused) {
		t.Errorf("under a policy that denies fill: %v", err)
	}
	typed("Oslo")
}

func callTool(t *testing.T, l local, name string, args any) {
	l.base.Tab = engine.DefaultTab
	server, err := mcp.New(mcp.Config{Caller: l, Base: l.base, Daemon: &daemon.Client{Layout: l.layout}, Say: t.Logf}, []string{"all"})
	testkit.Must(t, err)
	listener := httptest.NewServer(server.Handler())
	defer listener.Close()
	defer server.Close()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: listener.URL + "/mcp"}, nil)
	testkit.Must(t, err)
	defer session.Close()
	_, err = session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: args})
	testkit.Must(t, err)
}
