package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// subject is the skeg under test, with a throw-away profile and a browser that reaches one host.
type subject struct {
	binary, dir, port string
	env               []string
	// wall is the browser's proxy for every other host, and refuses all.
	wall *httptest.Server
}

func newSubject(binary, browser string, host *url.URL, env []string) (*subject, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &subject{binary: binary, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	if s.dir, err = os.MkdirTemp("", "audit"); errors.Join(err, listener.Close()) != nil {
		return nil, err
	}
	s.wall = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the audit's browser reaches only the host under test", http.StatusForbidden)
	}))
	s.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "SKEG_SOCKET_DIR=" + s.dir, "SKEG_HEADED=false", "SKEG_EXECUTABLE_PATH=" + browser,
		"SKEG_CDP_PORT=" + s.port, "SKEG_IDLE_TIMEOUT=10m", "SKEG_DEFAULT_TIMEOUT=3000", "GORACE=atexit_sleep_ms=0",
		"SKEG_PROXY=" + s.wall.URL, "SKEG_PROXY_BYPASS=<-loopback>," + host.Host,
		"SKEG_ARGS=--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	}, env...)
	return s, nil
}

func (s *subject) end(ctx context.Context) error {
	_, err := s.run(context.WithoutCancel(ctx), "kill")
	s.wall.Close()
	return errors.Join(err, os.RemoveAll(s.dir))
}

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// answer is the JSON that skeg prints, as far as the audit reads it.
type answer struct {
	Success, Acted bool
	Error, Code    string
	Data           struct {
		Snapshot, URL, Outcome string
		Value                  any
		Box                    box
		Element                struct{ Ref, Role, Name string }
		Effect                 told
		Earlier                json.RawMessage
	}
	raw string
}

type told struct {
	Navigation                       *struct{ SameDocument bool }
	NewTabs                          []struct{ TabID string }
	Dialogs                          []struct{ Answer string }
	Added, Changed, Removed          []string
	Pending, Warnings                []string
	Omitted, OmittedRemoved, QuietMs int
	Earlier                          *told
}

func (s *subject) run(ctx context.Context, args ...string) (a answer, err error) {
	cmd := exec.CommandContext(ctx, s.binary, append([]string{"--json"}, args...)...)
	cmd.Env, cmd.Dir = s.env, s.dir
	printed, ran := cmd.Output()
	if a.raw = strings.TrimSpace(string(printed)); json.Unmarshal(printed, &a) != nil {
		return a, fmt.Errorf("skeg %q printed %q: %w", args, printed, errors.Join(ran, errors.New("that is no answer")))
	}
	return a, nil
}

// must is run for what the walk cannot go on without.
func (s *subject) must(ctx context.Context, args ...string) (answer, error) {
	a, err := s.run(ctx, args...)
	if err == nil && !a.Success {
		err = fmt.Errorf("skeg %q: %s", args, a.Error)
	}
	return a, err
}

// line is a snapshot's line that has a ref.
type line struct {
	ref, role, name string
	states          []string
	// rest is the value, the hint and the row.
	rest, text string
}

var lineForm = regexp.MustCompile(`(?m)^\s*- (\S+)(?: "((?:[^"\\]|\\.)*)")? \[ref=(e\d+)\]((?: \[[^\]]*\])*)(.*)$`)

func linesOf(snapshot string) (lines []line) {
	for _, m := range lineForm.FindAllStringSubmatch(snapshot, -1) {
		states := strings.FieldsFunc(m[4], func(r rune) bool { return strings.ContainsRune(" []", r) })
		lines = append(lines, line{m[3], m[1], strings.ReplaceAll(m[2], `\"`, `"`), states, m[5], strings.TrimSpace(m[0])})
	}
	return lines
}

func (l line) has(state string) bool { return slices.Contains(l.states, state) }

var valueForm = regexp.MustCompile(`^: "(?:[^"\\]|\\.)*"`)

// facts leave out what tells of a line's neighbours and not of itself.
func (l line) facts() string {
	own := slices.DeleteFunc(slices.Clone(l.states), func(state string) bool {
		return state == "covered" || state == "transparent" || strings.HasPrefix(state, "nth=")
	})
	return fmt.Sprint(l.role, l.name, own, valueForm.FindString(l.rest))
}
