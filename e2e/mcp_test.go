package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func needMCPClient(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(testkit.Root(), "node_modules", "@modelcontextprotocol")); err != nil {
		t.Skip("skipped, because the MCP client is not installed: run make unit")
	}
}

// TestMCP runs mcp.test.mjs, which drives the binary with the official TypeScript client.
func TestMCP(t *testing.T) {
	t.Parallel()
	needMCPClient(t)
	s := testkit.Private(t)
	testkit.Contains(t, s.Fails(fault.BadArgument, "mcp", "--tools", "eval,kill").Error, `"kill"`)
	address, _ := serving(t, s, "mcp", "--port", "0", "--tools", "Eval, get text")
	site := testkit.Serve(t, testkit.Pages{
		"/":     `<title>Till</title><input aria-label=Name><button onclick="this.after(confirm('Sure?') ? 'Paid' : 'Kept')">Pay</button>`,
		"/long": `<script>for (let i = 0; i < 3000; i++) document.write('<p><button>Row ' + i + '</button>')</script>`,
	})
	cmd := exec.CommandContext(t.Context(), "node", "mcp.test.mjs", s.Binary, address, site.URL)
	cmd.Env = s.Env()
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
}
