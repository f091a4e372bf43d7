package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/guard"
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
		path := filepath.Join(t.TempDir(), "policy.json")
		if err := os.WriteFile(path, []byte(c.policy), 0o600); err != nil {
			t.Fatal(err)
		}
		rules, err := guard.From(config.Guards{Policies: []string{path}}, command.Names)
		if err != nil {
			t.Fatal(err)
		}
		bound, err := command.Find(c.command).Bind([]byte(c.args))
		if err != nil {
			t.Fatal(err)
		}
		got := "allow"
		if held, err := rules.Judge(bound.Needs.Action); err != nil {
			got = "deny"
		} else if held {
			got = "confirm"
		}
		if got != c.want {
			t.Errorf("%s under %s: %s, want %s", c.command, c.policy, got, c.want)
		}
	}
}
