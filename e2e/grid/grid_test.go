//go:build grid && unix

package grid

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/flow"
	"skeg/internal/testkit"
)

func TestGrid(t *testing.T) {
	grid := startCluster(t)
	settings := []string{"SKEG_GRID=" + grid.url}
	if os.Geteuid() == 0 {
		settings = append(settings, "SKEG_ARGS=--no-sandbox")
	}
	t.Run("the core loop, an upload, and a session that is kept and released", func(t *testing.T) { coreLoop(t, grid, testkit.Private(t, settings...)) })
	t.Run("rows across sessions, and the loss of a node", func(t *testing.T) { loseNode(t, grid, testkit.Private(t, settings...)) })
}

func coreLoop(t *testing.T, grid *cluster, s *testkit.Skeg) {
	site := s.Open(`<input aria-label=Name id=who><button onclick="confirm('Sure?') && (out.textContent = 'Hello ' + who.value)">Greet</button>
		<p id=out role=status></p><input type=file id=file><script>
		file.onchange = async () => note(new Uint8Array(await crypto.subtle.digest('SHA-256', await file.files[0].arrayBuffer())).toHex())</script>`)
	if busy := grid.busyNodes(); len(busy) != 1 {
		t.Fatalf("one browser is running on %v", busy)
	}
	page := s.OK("snapshot", "-i")
	s.OK("fill", testkit.Ref(t, page, "textbox", "Name"), "Ann")
	s.OK("click", testkit.Ref(t, page, "button", "Greet"))

	// Only CDP is in use meanwhile, which the grid does not count, and the dialog must stay unanswered.
	s.NewTab().OK("wait", strconv.Itoa(2*sessionTimeout*1000))
	testkit.Contains(t, s.OK("dialog", "accept"), "Hello Ann")

	content := strings.Repeat(rand.Text(), 100_000)
	s.OK("upload", "#file", s.Write("large.bin", content))
	site.Saw(fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
	s.OK("screenshot", "page.png")

	s.OK("kill")
	if busy := grid.busyNodes(); len(busy) > 0 {
		t.Errorf("after kill, %v still has the session", busy)
	}
}

func loseNode(t *testing.T, grid *cluster, s *testkit.Skeg) {
	site := testkit.Serve(t, testkit.Pages{"/": `<form action=/send><input name=id aria-label=Id><button>Send</button></form>`})
	release := make(chan struct{})
	site.Handle("/send", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			fmt.Fprint(w, "Received")
		case <-r.Context().Done():
		}
	})
	s.Write("send.flow", "skeg flow 1\nopen "+site.URL+"/\nfill input ${id}\nclick button --timeout 120000\nwait --text Received\n")
	s.Write("rows.csv", "id\na\nb\nc\nd\n")
	command := []string{"flow", "run", "send.flow", "--data", "rows.csv", "--parallel", "2"}

	ended := make(chan testkit.Output, 1)
	go func() { ended <- s.Run(append(command, "--json")...) }()
	testkit.Eventually(t, "two rows are under way", func() bool { return len(site.Requests("/send")) == 2 })
	busy := grid.busyNodes()
	if len(busy) != 2 {
		t.Fatalf("two rows are running on %v", busy)
	}
	kill(grid.nodes[busy[0]])
	close(release)

	out := <-ended
	var first struct{ Data flow.Summary }
	testkit.Must(t, json.Unmarshal([]byte(out.Stdout), &first))
	if out.Exit != 1 || first.Data.Passed != 3 || len(first.Data.Unfinished) != 1 {
		t.Fatalf("want three rows passed and one unfinished: %s", out)
	}
	again := s.Run(command...)
	testkit.Contains(t, again.Stdout, fmt.Sprint("started and not finished: row ", first.Data.Unfinished[0]))
	var sent []string
	for _, request := range site.Requests("/send") {
		sent = append(sent, request.URL.Query().Get("id"))
	}
	if slices.Sort(sent); again.Exit != 1 || !slices.Equal(sent, []string{"a", "b", "c", "d"}) {
		t.Errorf("the site was sent %v; the second run: %s", sent, again)
	}
	if len(grid.busyNodes()) > 0 {
		t.Error("the other node still has its session")
	}
}
