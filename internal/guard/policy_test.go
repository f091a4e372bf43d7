package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/guard"
	"skeg/internal/surfagent"
)

// The verdicts are those of agent-browser 0.41.2, or of its documentation where a policy names a kind.
func TestAgentBrowsersPoliciesMeanTheSame(t *testing.T) {
	for _, c := range []struct{ policy, command, args, want string }{
		{`{"default": "allow", "deny": ["eval", "download", "upload"]}`, "eval", `{"script": "1"}`, "deny"},
		{`{"deny": ["evaluate"]}`, "eval", `{"script": "1"}`, "deny"},
		{`{"allow": [], "deny": ["click"]}`, "get url", `{}`, "allow"},
		{`{"default": "deny", "allow": []}`, "get url", `{}`, "deny"},
		{`{"confirm": ["url"]}`, "get url", `{}`, "confirm"},
		{`{"confirm": ["url"]}`, "get title", `{}`, "allow"},
		{`{"allow": ["launch", "gettext"]}`, "get text", `{"target": "a"}`, "allow"},
		{`{"allow": ["launch", "gettext"]}`, "get html", `{"target": "a"}`, "deny"},
		{`{"allow": ["read"]}`, "read", `{}`, "allow"},
		{`{"deny": ["tab_new", "cookies_set", "har_start", "nth"]}`, "find last", `{"target": "a"}`, "deny"},
		{`{"deny": ["storage_get"]}`, "storage session get", `{}`, "deny"},
		{`{"deny": ["waitforfunction"]}`, "wait", `{"fn": "1"}`, "deny"},
	} {
		rules, err := guard.From(config.Guards{Policies: []string{fileOf(t, c.policy)}}, command.Names)
		if err != nil {
			t.Fatal(err)
		}
		if got := verdict(t, rules, command.Find(c.command), c.args); got != c.want {
			t.Errorf("%s under %s: %s, want %s", c.command, c.policy, got, c.want)
		}
	}
}

// Release 0.1.0 ran a route as hidden commands, and took their names in a policy.
func TestPoliciesMayNameRetiredCommands(t *testing.T) {
	for _, c := range []struct{ policy, route, args, want string }{
		{`{"deny": ["route-map"]}`, "/recon", `{"tab": "0"}`, "deny"},
		{`{"deny": ["route-map"]}`, "/read", `{"tab": "0"}`, "allow"},
		{`{"deny": ["route-digest"]}`, "/read", `{"tab": "0"}`, "deny"},
		{`{"deny": ["route-records"]}`, "/extract", `{"tab": "0", "schema": {"a": "a"}}`, "deny"},
		{`{"deny": ["route-holds"]}`, "/wait-for", `{"tab": "0", "text": "a"}`, "deny"},
		{`{"deny": ["route-screen"]}`, "/scroll", `{"tab": "0"}`, "deny"},
		{`{"deny": ["route-pick"]}`, "/hover", `{"tab": "0", "text": "a"}`, "deny"},
		{`{"deny": ["route-captchas", "route-widget"]}`, "/captcha", `{"action": "read"}`, "deny"},
		{`{"deny": ["route-watch", "route-submit", "route-submission"]}`, "/fill", `{"tab": "0", "fields": [], "submit": "form"}`, "deny"},
		{`{"deny": ["route-handlers", "route-dispatch"]}`, "/dispatch", `{"tab": "0", "selector": "a", "event": "click"}`, "deny"},
		{`{"deny": ["face-tabs"]}`, "/tabs", `{}`, "deny"},
		{`{"deny": ["face-tabs"]}`, surfagent.FindTab, `{"tab": "0"}`, "deny"},
		{`{"deny": ["face-blank", "face-discard"]}`, "/recon", `{"url": "a.test"}`, "deny"},
		{`{"deny": ["face-front"]}`, "/focus", `{"tab": "0"}`, "deny"},
		{`{"deny": ["face-dialogs"]}`, "/eval", `{"tab": "0", "expression": "1"}`, "deny"},
		{`{"confirm": ["route-submit"]}`, "/fill", `{"tab": "0", "fields": [], "submit": "form"}`, "confirm"},
		{`{"allow": ["route-map"]}`, "/recon", `{"tab": "0"}`, "allow"},
		{`{"allow": ["route-map"]}`, "/recon", `{"url": "a.test"}`, "deny"},
		{`{"allow": ["route-holds"]}`, "/wait-for", `{"tab": "0", "expression": "1"}`, "deny"},
		{`{"allow": ["route-pick"]}`, "/click", `{"tab": "0", "text": "a"}`, "deny"},
		{`{"default": "deny", "confirm": ["face-dialogs"]}`, "/eval", `{"tab": "0", "expression": "1"}`, "deny"},
	} {
		rules, err := guard.ReadSettings(fileOf(t, `{"guards": {"actionPolicy": `+c.policy+`}}`), command.Names)
		if err != nil {
			t.Fatal(err)
		}
		if got := verdict(t, rules, surfagent.Find(c.route, true), c.args); got != c.want {
			t.Errorf("%s %s under %s: %s, want %s", c.route, c.args, c.policy, got, c.want)
		}
	}
	if _, err := guard.From(config.Guards{Confirm: []string{"route-mop"}}, command.Names); err == nil {
		t.Error("a misspelt name passed for a guard")
	}
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "guards.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func verdict(t *testing.T, rules guard.Rules, cmd *command.Command, args string) string {
	t.Helper()
	bound, err := cmd.Bind([]byte(args))
	if err != nil {
		t.Fatal(err)
	}
	got := "allow"
	for _, action := range append(bound.Needs.Does, bound.Needs.Action) {
		if held, err := rules.Judge(action); err != nil {
			return "deny"
		} else if held {
			got = "confirm"
		}
	}
	return got
}
