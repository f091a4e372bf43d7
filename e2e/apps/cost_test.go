//go:build apps && unix

package apps

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"skeg/internal/testkit"
)

// cost is what an app's jobs have taken. The time is that spent inside skeg's calls.
type cost struct {
	calls, stale, pending, sent int
	// texts are the commands and their answers.
	texts []string
	time  time.Duration
}

func (c *cost) add(words []string, answer string, took time.Duration) {
	c.calls, c.time, c.texts = c.calls+1, c.time+took, append(c.texts, strings.Join(words, " "), answer)
	if strings.Contains(answer, "pending: ") {
		c.pending++
	}
	if strings.Contains(answer, "sent, not confirmed") {
		c.sent++
	}
}

// costTable has a row for each run of an app whose jobs all passed.
type costTable []string

var costs costTable

func (table *costTable) add(t *testing.T, app string, jobs int, c cost) {
	texts, err := json.Marshal(c.texts)
	testkit.Must(t, err)
	cmd := exec.CommandContext(t.Context(), "node", "tokens.mjs")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(texts), os.Stderr
	tokens, err := cmd.Output()
	testkit.Must(t, err)
	*table = append(*table, fmt.Sprintf("| %-10s | %4d | %5d | %6s | %7.1f | %5d | %7d | %4d |\n",
		app, jobs, c.calls, bytes.TrimSpace(tokens), c.time.Seconds(), c.stale, c.pending, c.sent))
}

func (table costTable) String() string {
	if len(table) == 0 {
		return ""
	}
	return "\n| App        | Jobs | Calls | Tokens | Seconds | Stale | Pending | Sent |\n|---|--:|--:|--:|--:|--:|--:|--:|\n" + strings.Join(table, "")
}
