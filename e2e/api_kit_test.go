package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

// serving starts a command that prints its address first, and ends it with the test.
func serving(t *testing.T, s *testkit.Skeg, args ...string) (address string, stop func()) {
	t.Helper()
	cmd := s.Command(t.Context(), args...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	stop = func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have been stopped already
		testkit.Lacks(t, complaints.String(), "DATA RACE", "panic")
	}
	t.Cleanup(stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("skeg %s did not start: %s", args[0], &complaints)
	}
	return strings.TrimSpace(line[strings.Index(line, "http://"):]), stop
}

// api calls a server, in the tab of its Skeg unless a body names another.
type api struct {
	*testkit.Skeg
	url string
}

type body = map[string]any

func startAPI(t *testing.T, s *testkit.Skeg) api {
	t.Helper()
	address, _ := serving(t, s, "start", "--port", "0")
	return api{s, strings.Replace(address, "localhost", "127.0.0.1", 1)}
}

// sub runs a subtest with a tab of its own.
func (a api) sub(t *testing.T, name string, test func(t *testing.T, a api)) {
	t.Run(name, func(t *testing.T) { test(t, api{a.For(t).NewTab(), a.url}) })
}

// answer is an HTTP reply.
type answer struct {
	t      testing.TB
	status int
	raw    string
}

func (a api) send(method, path, content string, headers ...string) answer {
	a.T.Helper()
	request, err := http.NewRequestWithContext(a.T.Context(), method, a.url+path, strings.NewReader(content))
	testkit.Must(a.T, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := http.DefaultClient.Do(request)
	testkit.Must(a.T, err)
	defer reply.Body.Close()
	raw, err := io.ReadAll(reply.Body)
	testkit.Must(a.T, err)
	return answer{a.T, reply.StatusCode, string(raw)}
}

func (a api) try(path string, fields body) answer {
	a.T.Helper()
	if _, named := fields["tab"]; strings.HasPrefix(path, "/v1/") {
		path += "?tabname=" + a.Tab
	} else if !named {
		fields["tab"] = a.Tab
	}
	content, err := json.Marshal(fields)
	testkit.Must(a.T, err)
	return a.send(http.MethodPost, path, string(content))
}

func (a api) post(path string, fields body) answer {
	a.T.Helper()
	return a.try(path, fields).is(http.StatusOK)
}

func (r answer) is(status int, parts ...string) answer {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.1000s", r.status, status, r.raw)
	}
	testkit.Contains(r.t, r.raw, parts...)
	return r
}

// at follows a path such as "filled.0.error". It gives a string as it is, and anything else as JSON.
func (r answer) at(path string) string {
	r.t.Helper()
	var value any
	r.into(&value)
	for key := range strings.SplitSeq(path, ".") {
		index, _ := strconv.Atoi(key)
		if object, ok := value.(body); ok {
			value = object[key]
		} else if list, ok := value.([]any); ok && index < len(list) {
			value = list[index]
		} else {
			value = nil
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	encoded, err := json.Marshal(value)
	testkit.Must(r.t, err)
	return string(encoded)
}

func (r answer) into(value any) {
	r.t.Helper()
	testkit.Must(r.t, json.Unmarshal([]byte(r.raw), value))
}

// has takes pairs of a path and the value that must be there.
func (r answer) has(pairs ...any) answer {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got, want := r.at(fmt.Sprint(pairs[i])), fmt.Sprint(pairs[i+1]); got != want {
			r.t.Errorf("%s is %s, want %s, in %.1500s", pairs[i], got, want, r.raw)
		}
	}
	return r
}
