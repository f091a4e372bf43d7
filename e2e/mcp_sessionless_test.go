package e2e

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skeg/internal/testkit"
)

func TestMCPOverHTTPWithoutSessions(t *testing.T) {
	t.Parallel()
	s := testkit.New(t).WithTab("")
	server := s.Command(t.Context(), "mcp", "--port", "0")
	out, err := server.StdoutPipe()
	testkit.Must(t, errors.Join(err, server.Start()))
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	address := strings.TrimSpace(strings.TrimPrefix(line, "Serving MCP on"))
	site := testkit.Serve(t, testkit.Pages{"/one": `<h1>First</h1>`, "/two": `<h1>Second</h1>`, "/three": `<h1>Third</h1>`})
	connect := func(name, address string) func(tool string, args map[string]any) string {
		session, err := sdk.NewClient(&sdk.Implementation{Name: name}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: address}, nil)
		testkit.Must(t, err)
		t.Cleanup(func() { _ = session.Close() }) // the server may have gone
		if version := session.InitializeResult().ProtocolVersion; version < "2026-07-28" {
			t.Fatalf("the server offered only %s", version)
		}
		return func(tool string, args map[string]any) string {
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
			testkit.Must(t, err)
			return result.Content[0].(*sdk.TextContent).Text
		}
	}
	one, two, three := connect("one", address), connect("two", address), connect("one", address+"?client=twin")
	one("open", map[string]any{"url": site.URL + "/one"})
	two("open", map[string]any{"url": site.URL + "/two"})
	three("open", map[string]any{"url": site.URL + "/three"})
	testkit.Contains(t, one("snapshot", nil), "First")
	testkit.Contains(t, two("snapshot", nil), "Second")
	testkit.Contains(t, three("snapshot", nil), "Third")
	testkit.Must(t, errors.Join(server.Process.Signal(os.Interrupt), server.Wait()))
	testkit.Lacks(t, s.NewTab().OK("tab"), site.URL)
}
