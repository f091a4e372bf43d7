//go:build grid && unix

// Package grid tests skeg on a real Selenium Grid. make test-grid runs it.
package grid

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// sessionTimeout is how long a node keeps a session that nobody calls, in seconds.
const sessionTimeout = 15

// cluster is a hub and two nodes of one slot each, all on loopback.
type cluster struct {
	t   *testing.T
	url string
	// nodes are by their addresses.
	nodes map[string]*exec.Cmd
}

func startCluster(t *testing.T) *cluster {
	driver, err := exec.LookPath("chromedriver")
	testkit.Must(t, err)
	port := func() string { return strconv.Itoa(ports.Free(t)) }
	hub := port()
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + port(), "--subscribe-events", "tcp://127.0.0.1:" + port()}
	c := &cluster{t, "http://127.0.0.1:" + hub, map[string]*exec.Cmd{}}
	c.start("hub", hub, append(bus, "--healthcheck-interval", "10")...)
	stereotype := fmt.Sprintf(`stereotype={"browserName":"chrome","goog:chromeOptions":{"binary":%q}}`, testkit.Browser(t))
	for range 2 {
		node := port()
		c.nodes["http://127.0.0.1:"+node] = c.start("node", node, append(bus,
			"--selenium-manager", "false", "--detect-drivers", "false", "--max-sessions", "1", "--session-timeout", strconv.Itoa(sessionTimeout),
			"--driver-configuration", "display-name=chrome", "max-sessions=1", "webdriver-executable="+driver, stereotype)...)
	}
	// Three JVMs on a busy machine need longer than anything else that tests wait for.
	limit := time.After(5 * testkit.Patience)
	for tick := time.Tick(250 * time.Millisecond); !c.ready(); {
		select {
		case <-tick:
		case <-limit:
			t.Fatal("the nodes have not joined the hub")
		}
	}
	return c
}

func (c *cluster) ready() bool {
	nodes := statusOf(c.url).Nodes
	return len(nodes) == 2 && nodes[0].Availability == "UP" && nodes[1].Availability == "UP"
}

func (c *cluster) start(role, port string, flags ...string) *exec.Cmd {
	jars := os.Getenv("SKEG_TEST_GRID_JARS")
	if jars == "" {
		c.t.Fatal("run this with make test-grid")
	}
	// Chrome puts a socket under its temporary directory, whose path must be short.
	dir, err := os.MkdirTemp("/tmp", "grid")
	testkit.Must(c.t, err)
	log, err := os.Create(filepath.Join(dir, "log"))
	testkit.Must(c.t, err)
	cmd := exec.Command("java", append([]string{
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-cp", filepath.Join(jars, "*"), "org.openqa.selenium.grid.Main",
		role, "--host", "127.0.0.1", "--bind-host", "true", "--port", port, "--tracing", "false",
	}, flags...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, "SE_OFFLINE=true", "SE_AVOID_STATS=true"}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	testkit.Must(c.t, cmd.Start())
	c.t.Cleanup(func() {
		kill(cmd)
		if text, _ := os.ReadFile(log.Name()); c.t.Failed() {
			c.t.Logf("the %s on port %s said:\n%s", role, port, text[max(0, len(text)-3000):])
		}
		_ = log.Close()
		_ = os.RemoveAll(dir) // a browser may still be writing as it dies
	})
	return cmd
}

// kill ends a process with its driver and browser, as the loss of a machine would.
func kill(cmd *exec.Cmd) {
	if cmd.ProcessState == nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended by itself
		_ = cmd.Wait()                                      // it was killed
	}
}

// status is what the hub or a node says of itself, and zero if it does not answer.
type status struct {
	Nodes []struct{ Availability string }
	Node  struct{ Slots []struct{ Session *struct{} } }
}

func statusOf(address string) status {
	var answer struct{ Value status }
	if response, err := http.Get(address + "/status"); err == nil {
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&answer) // one that is starting may say anything
	}
	return answer.Value
}

// busyNodes asks the nodes themselves, because the hub learns of their sessions late.
func (c *cluster) busyNodes() (nodes []string) {
	for node := range c.nodes {
		if slots := statusOf(node).Node.Slots; len(slots) > 0 && slots[0].Session != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
