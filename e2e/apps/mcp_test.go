//go:build apps && unix

package apps

import (
	"encoding/json"
	"os"
	"os/exec"

	"skeg/internal/testkit"
)

// toolArguments gives a command line's words the names that its tool has for them.
func toolArguments(words []string) map[string]any {
	switch verb, rest := words[0], words[1:]; {
	case verb == "open":
		return map[string]any{"url": rest[0]}
	case verb == "snapshot":
		return map[string]any{"interactive": true}
	case verb == "wait" && len(rest) == 2:
		return map[string]any{rest[0][len("--"):]: rest[1]}
	case verb == "fill":
		return map[string]any{"target": rest[0], "text": rest[1]}
	case verb == "upload":
		return map[string]any{"target": rest[0], "files": rest[1:]}
	default:
		return map[string]any{"target": rest[0]}
	}
}

// useMCP sends the rest of the job's commands through skeg mcp and the official client, in a tab of its own.
func (a *agent) useMCP(tools string) {
	t, formerly := a.t, a.send
	cmd := exec.Command("node", "client.mjs", a.s.Binary, "mcp", "--tools", tools, "--files", a.s.Dir)
	cmd.Env, cmd.Stderr = a.s.Env(), os.Stderr
	calls, err := cmd.StdinPipe()
	testkit.Must(t, err)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() {
		a.send = formerly
		testkit.Must(t, calls.Close())
		testkit.Must(t, cmd.Wait())
	})
	results := json.NewDecoder(out)
	a.send = func(words []string) (string, bool) {
		testkit.Must(t, json.NewEncoder(calls).Encode(map[string]any{"name": words[0], "arguments": toolArguments(words)}))
		var result struct {
			Text    string
			IsError bool
		}
		testkit.Must(t, results.Decode(&result))
		return result.Text, !result.IsError
	}
}
