package mcp

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEachBadLineGetsAnErrorAndTheRestGoOn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":3,"method":"ping"}`
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.SampledFrom([]string{ping, `{"id":2,oops}`, "\xff", "[]", "7", "{}", "[" + ping + "]"})).Draw(t, "lines")
		sound := strings.Count("\n"+strings.Join(lines, "\n"), "\n"+ping)
		var answers strings.Builder
		passed, err := io.ReadAll(&wire{in: bufio.NewReader(strings.NewReader(strings.Join(lines, "\r\n\n"))), out: &answers})
		if err != nil || string(passed) != strings.Repeat(ping+"\n", sound) || strings.Count(answers.String(), `"error"`) != len(lines)-sound {
			t.Fatalf("passed %s, answered %s, %v", passed, &answers, err)
		}
	})
}
