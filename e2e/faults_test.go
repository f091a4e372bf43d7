//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// browserOf returns the process id of the browser that the test's daemon has started.
func browserOf(s *testkit.Skeg) int {
	s.T.Helper()
	var status struct{ Browser struct{ PID int } }
	if s.Data(&status, "status"); status.Browser.PID <= 0 {
		s.T.Fatal("no browser is running")
	}
	return status.Browser.PID
}

// processStat gives the fields of /proc/PID/stat from the state on, or none for a process that has gone.
func processStat(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

// offspring are the process's descendants whose command line holds the text.
func offspring(root int, text string) (found []int) {
	children := map[string][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if stat := processStat(pid); len(stat) > 1 {
				children[stat[1]] = append(children[stat[1]], pid)
			}
		}
	}
	for queue := children[strconv.Itoa(root)]; len(queue) > 0; queue = append(queue[1:], children[strconv.Itoa(queue[0])]...) {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", queue[0])); strings.Contains(string(line), text) {
			found = append(found, queue[0])
		}
	}
	return found
}

func killNine(t testing.TB, pids ...int) {
	t.Helper()
	if len(pids) == 0 || slices.Min(pids) <= 1 {
		t.Fatalf("these are not the test's processes: %v", pids)
	}
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL) // one may have gone with another
	}
	awaitEnd(t, pids...)
}

func awaitEnd(t testing.TB, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		testkit.Eventually(t, fmt.Sprintf("process %d has ended", pid), func() bool { return processEnded(pid) })
	}
}

// hangingIn starts a command that only a fault can end, in a tab that shows the site.
func hangingIn(s *testkit.Skeg, site *testkit.Site) func() testkit.Output {
	end := inBackground(s, "--timeout", "600000", "eval", "note('hanging'), new Promise(() => {})")
	site.Saw("hanging")
	return func() testkit.Output { return <-end }
}

// tells runs a command that must succeed with this output, and say these things besides.
func tells(s *testkit.Skeg, want string, notes []string, args ...string) {
	s.T.Helper()
	out := s.Run(args...)
	if out.Exit != 0 || out.Stdout != want || (notes == nil && out.Stderr != "") {
		s.T.Fatalf("skeg %q should print %q: %s", args, want, out)
	}
	testkit.Contains(s.T, out.Stderr, notes...)
}

// awaitNoBrowser waits until the daemon has noticed. A command before that is one that the fault interrupts.
func awaitNoBrowser(s *testkit.Skeg) {
	s.T.Helper()
	testkit.Eventually(s.T, "the daemon has no browser", func() bool { return strings.Contains(s.Run("status").Stdout, "not running") })
}

var shopPages = testkit.Pages{
	"/list": `<title>List</title><button onclick="note('marked')">Mark</button>`,
	"/form": `<title>Form</title><form method="post" action="/order"><button>Order</button></form>`,
	// The address is the same for GET and POST, so that any return to it counts.
	"/order": `<title>Ordered</title>`,
}

func TestFaultTabsComeBackAfterKillNine(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := testkit.Serve(t, shopPages)
	reader, buyer := s.WithTab("reader"), s.WithTab("buyer")
	reader.OK("open", site.URL+"/list")
	buyer.OK("open", site.URL+"/form")
	refs := []string{testkit.Ref(t, reader.OK("snapshot"), "button", "Mark")}

	// The daemon goes twice, since what the second knows of refs comes from the first.
	for round, victim := range []string{"browser", "daemon", "daemon"} {
		browser, daemon := browserOf(s), runningDaemon(t, s)
		family := append(offspring(browser, ""), browser)
		buyer.OK("click", "button")
		address := fmt.Sprint(site.URL, "/list?round=", round)
		reader.OK("open", address)
		refs = append(refs, testkit.Ref(t, reader.OK("snapshot"), "button", "Mark"))
		cause := "the daemon had ended"
		if victim == "daemon" {
			killNine(t, daemon)
		} else {
			interrupted := hangingIn(reader, site)
			killNine(t, browser)
			testkit.Contains(t, interrupted().Stderr, "browser_gone")
			cause = "the browser had ended"
		}
		awaitEnd(t, family...)

		tells(reader, "List", []string{cause, "opened " + address + " again"}, "get", "title")
		tells(buyer, "Form", []string{"opened " + site.URL + "/form again", "did not send again"}, "get", "title")
		tells(buyer, "Form", nil, "get", "title")
		fresh := testkit.Ref(t, reader.OK("snapshot"), "button", "Mark")
		if slices.Contains(refs, fresh) {
			t.Fatalf("after the %s was killed, %s is handed out again", victim, fresh)
		}
		reader.Fails(fault.StaleRef, "click", refs[len(refs)-1])
		refs = append(refs, fresh)
		if orders, tabs := len(site.Requests("/order")), s.OK("tab", "list"); orders != round+1 || strings.Count(tabs, site.URL) != 2 {
			t.Fatalf("after the %s was killed there are %d orders for %d clicks, and these tabs:\n%s", victim, orders, round+1, tabs)
		}
	}
	s.OK("kill")
	tells(reader, "about:blank", nil, "get", "url")
}

func TestFaultRenderersCrash(t *testing.T) {
	t.Parallel()
	// Without a spare renderer, a new process is the new page's.
	s := testkit.Private(t, "SKEG_ARGS=--disable-features=SpareRendererForSitePerProcess")
	site := testkit.Serve(t, shopPages)
	other := s.WithTab("other")
	other.OK("open", site.URL+"/form")
	other.Eval("window.kept = 'kept'")
	browser := browserOf(s)
	renderersOf := func(step func()) []int {
		before := offspring(browser, "--type=renderer")
		step()
		return slices.DeleteFunc(offspring(browser, "--type=renderer"), func(pid int) bool { return slices.Contains(before, pid) })
	}

	var ref string
	renderers := renderersOf(func() { s.OK("open", site.URL+"/list"); ref = testkit.Ref(t, s.OK("snapshot"), "button", "Mark") })
	interrupted := hangingIn(s, site)
	killNine(t, renderers...)
	testkit.Contains(t, interrupted().Stderr, "the tab crashed", "tab_gone")
	tells(s, "List", []string{"the tab had crashed", "opened " + site.URL + "/list again"}, "get", "title")
	s.Fails(fault.StaleRef, "click", ref)

	// A frame's renderer takes only the frame with it.
	renderers = renderersOf(func() {
		s.Eval(`new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {src: '` + site.Other + `/form', onload}))).then(() => 0)`)
		ref = testkit.Ref(t, s.OK("snapshot"), "button", "Order")
	})
	killNine(t, renderers...)
	testkit.Eventually(t, "the snapshot tells of the crash", func() bool { return strings.Contains(s.OK("snapshot"), "crashed") })
	s.Fails(fault.StaleRef, "click", ref)
	s.OK("click", "text=Mark")
	site.Saw("marked")
	s.Eval(`new Promise((onload) => Object.assign(document.querySelector('iframe'), {src: '` + site.Other + `/form?again', onload})).then(() => 0)`)
	s.OK("click", testkit.Ref(t, s.OK("snapshot"), "button", "Order"))
	site.Requested("/order")
	tells(other, `"kept"`, nil, "eval", "kept")
}

// relay passes connections on to a port until cut is called, and goes on accepting new ones.
func relay(t *testing.T, port int) (address string, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	var mu sync.Mutex
	var open []net.Conn
	cut = func() {
		mu.Lock()
		defer mu.Unlock()
		for _, conn := range open {
			_ = conn.Close() // it may have ended by itself
		}
	}
	t.Cleanup(func() { testkit.Must(t, listener.Close()); cut() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // until either end goes
		_ = to.Close()
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
			if err != nil {
				_ = near.Close()
				continue
			}
			mu.Lock()
			open = append(open, near, far)
			mu.Unlock()
			go pass(near, far)
			go pass(far, near)
		}
	}()
	return listener.Addr().String(), cut
}

func TestFaultTheConnectionToAnAttachedBrowserDrops(t *testing.T) {
	t.Parallel()
	port := ports.Free(t)
	owner := testkit.Private(t, fmt.Sprint("SKEG_CDP_PORT=", port))
	site := testkit.Serve(t, shopPages)
	owner.OK("open", site.URL+"/form")
	address, cut := relay(t, port)

	s := testkit.Private(t)
	s.OK("--cdp", "ws://"+address+strings.SplitN(owner.OK("get", "cdp-url"), strconv.Itoa(port), 2)[1], "open", site.URL+"/list")
	ref := testkit.Ref(t, s.OK("snapshot"), "button", "Mark")
	s.Eval("window.kept = 'kept'")
	interrupted := hangingIn(s, site)
	cut()
	testkit.Contains(t, interrupted().Stderr, "browser_gone")
	tells(s, `"kept"`, []string{"connected again", "found the tab again"}, "eval", "kept")
	s.Fails(fault.StaleRef, "click", ref)
	s.OK("click", "button")
	site.Saw("marked")

	// With that browser gone, skeg must not start one of its own in its place.
	owner.OK("kill")
	awaitNoBrowser(s)
	s.Fails(fault.NoBrowser, "get", "title")
}

func TestFaultAStartThatFailsLeavesTheDaemonUsable(t *testing.T) {
	t.Parallel()
	holder, s := testkit.Private(t), testkit.Private(t)
	holder.Want("1", "--profile", holder.Path("profile"), "eval", "window.n = 1")
	testkit.Contains(t, s.Fails(fault.NoBrowser, "--executable-path", s.Path("absent"), "get", "url").Error, s.Path("absent"))
	daemon := runningDaemon(t, s)
	testkit.Contains(t, s.Fails(fault.ProfileInUse, "--profile", holder.Path("profile"), "get", "url").Error, holder.Path("profile"))
	tells(s, "2", nil, "eval", "1+1")
	holder.Want("1", "eval", "n")
	holder.OK("kill") // before its profile is removed
	if runningDaemon(t, s) != daemon {
		t.Error("the daemon is another one")
	}
}

func TestFaultAFileThatCannotBeWrittenStaysWhole(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	s.Open(`<h1>Page</h1><script>localStorage.big = 'x'.repeat(5000)</script>`)
	writers := [][]string{{"screenshot"}, {"pdf"}, {"state", "save"}}
	for _, args := range writers {
		testkit.Contains(t, s.Fails(fault.FileError, append(args, filepath.Join(s.Write("earlier.png", "whole"), "below.png"))...).Error, "not a directory")
	}
	// To the daemon, the disk is now full after a few bytes of any file.
	daemon := runningDaemon(t, s)
	var before unix.Rlimit
	testkit.Must(t, unix.Prlimit(daemon, unix.RLIMIT_FSIZE, nil, &before))
	testkit.Must(t, unix.Prlimit(daemon, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 16, Max: before.Max}, nil))
	for _, args := range writers {
		failure := s.Fails(fault.FileError, append(args, "earlier.png")...)
		testkit.Contains(t, failure.Error+failure.Next, s.Path("earlier.png"), "file too large", "free space")
		content, err := os.ReadFile(s.Path("earlier.png"))
		if files, _ := os.ReadDir(s.Dir); err != nil || string(content) != "whole" || len(files) != 1 {
			t.Fatalf("%s left %q (%v) and the files %v", args, content, err, files)
		}
	}
	testkit.Contains(t, s.OK("snapshot"), "Page")
	testkit.Must(t, unix.Prlimit(daemon, unix.RLIMIT_FSIZE, &before, nil))
	s.OK("screenshot", "earlier.png")
}

// closeFromOutside closes the tabs that show the address, behind skeg's back.
func closeFromOutside(s *testkit.Skeg, port int, address string) {
	s.T.Helper()
	ask := func(path string) []byte {
		response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json/%s", port, path))
		testkit.Must(s.T, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.Must(s.T, err)
		return body
	}
	var targets []struct{ ID, Type, URL string }
	testkit.Must(s.T, json.Unmarshal(ask("list"), &targets))
	for _, target := range targets {
		if target.Type == "page" && strings.HasPrefix(target.URL, address) {
			ask("close/" + target.ID)
		}
	}
}

func TestFaultAPersonClosesTabsOfAHeadedBrowser(t *testing.T) {
	t.Parallel()
	port := ports.Free(t)
	s := onScreen(t, fmt.Sprint("SKEG_CDP_PORT=", port))
	site := testkit.Serve(t, shopPages)
	site.Page("/note", `<input aria-label="Note"><button onclick="out.textContent = 'Saved ' + document.querySelector('input').value">Save</button><p id="out"></p>`)
	behind, front := s.WithTab("behind"), s.WithTab("front")
	behind.OK("open", site.URL+"/note")
	front.OK("open", site.URL+"/list")

	seen := behind.OK("snapshot", "-i")
	behind.OK("fill", testkit.Ref(t, seen, "textbox", "Note"), "milk")
	testkit.Contains(t, behind.OK("click", testkit.Ref(t, seen, "button", "Save")), "Saved milk")
	behind.OK("screenshot", "behind.png")
	behind.Want(`"false false"`, "eval", "document.cookie = 'headed=1', navigator.webdriver + ' ' + /Headless/.test(navigator.userAgent)")

	interrupted := hangingIn(behind, site)
	closeFromOutside(s, port, site.URL+"/note")
	testkit.Contains(t, interrupted().Stderr, "the tab was closed", "tab_gone")
	tells(behind, site.URL+"/note", []string{"the tab had been closed", "again"}, "get", "url")
	behind.Fails(fault.StaleRef, "click", testkit.Ref(t, seen, "button", "Save"))

	// The window goes with its last tab.
	front.OK("open", site.URL+"/form")
	front.OK("click", "button")
	closeFromOutside(s, port, "")
	testkit.Eventually(t, "no tab is left", func() bool { return strings.Contains(s.Run("status").Stdout, "tabs: 0") })
	tells(front, "Form", []string{"the tab had been closed", "did not send again"}, "get", "title")
	tells(behind, `"headed=1"`, []string{"the tab had been closed"}, "eval", "document.cookie")

	// A headed browser that starts after a crash has a session of its own that it could bring back.
	front.OK("click", "button")
	killNine(t, browserOf(s))
	awaitNoBrowser(s)
	tells(front, "Form", []string{"the browser had ended"}, "get", "title")
	if orders, tabs := len(site.Requests("/order")), s.OK("tab", "list"); orders != 2 || strings.Count(tabs, site.URL) != 1 {
		t.Errorf("there are %d orders for 2 clicks, and these tabs:\n%s", orders, tabs)
	}

	s.OK("kill")
	s.OK("--headed", "false", "open", site.URL+"/list")
	s.Want(`""`, "--headed", "false", "eval", "document.cookie")
}
