package cli

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/grammar/testdata/shapes"
	"skeg/internal/output"
	"skeg/internal/version"
)

// echo answers with its request's target, and fails on "#covered".
type echo struct{ requests []engine.Request }

func (e *echo) Call(_ context.Context, req engine.Request) (engine.Reply, error) {
	e.requests = append(e.requests, req)
	var args struct{ Target string }
	if err := json.Unmarshal(req.Args, &args); err != nil {
		return engine.Reply{}, err
	}
	if args.Target == "#covered" {
		return engine.Reply{}, &fault.Error{Code: fault.Covered, Message: "it is <under>", Next: "skeg dismiss", Acted: true, Notes: []string{"restarted"}}
	}
	data, err := json.Marshal(map[string]string{"text": args.Target, "url": "http://a.test/long"})
	return engine.Reply{Text: args.Target, Data: data}, err
}

type transcript struct {
	stdout, stderr string
	exit           int
	requests       []engine.Request
}

func run(t *testing.T, text, stdin string, env ...string) transcript {
	t.Helper()
	words, err := grammar.Split(text)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	caller := &echo{}
	app := &App{
		Table: shapes.Table(), Locals: []*Local{Batch(), Complete(), GetSkill()}, Caller: caller,
		Stdin: strings.NewReader(stdin),
		Printer: output.Printer{Program: "other", Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string {
			for _, entry := range env {
				if value, ok := strings.CutPrefix(entry, name+"="); ok {
					return value
				}
			}
			return ""
		}},
	}
	exit := app.Run(t.Context(), words)
	return transcript{strings.TrimSuffix(stdout.String(), "\n"), strings.TrimSuffix(stderr.String(), "\n"), exit, caller.requests}
}

func TestOutput(t *testing.T) {
	const url = `"url":"http://a.test/long"`
	for _, c := range []struct {
		line, stdin, stdout, stderr string
		exit                        int
	}{
		{line: `get text hello`, stdout: "hello"},
		{line: `get text hello --json`, stdout: `{"success":true,"data":{"text":"hello",` + url + `},"error":null}`},
		{line: `click #covered`, exit: 1, stderr: "⚠ restarted\n✗ it is <under> (covered)\n" +
			"  input may have reached the page: look before you repeat it\n  next: other dismiss"},
		{line: `click #covered --json`, exit: 1,
			stdout: `{"success":false,"data":null,"error":"it is <under>","code":"covered","next":"other dismiss","acted":true,"notes":["restarted"]}`},
		{line: `click`, exit: 1, stderr: "Missing arguments for: click\nUsage: other click SELECTOR\n  next: other click --help"},
		{line: `bogus --json`, exit: 1,
			stdout: `{"success":false,"data":null,"error":"Unknown command: bogus","type":"unknown_command","code":"unknown_command","next":"other --help"}`},
		{line: `click a -f`, stdout: "a", stderr: "⚠ --full ignored: click does not use it"},
		{line: `-V`, stdout: "other " + version.Version},
		{line: `--max-output 3 get text 日本語です`, stdout: "日本語\n[truncated: 3 of 5 characters; raise --max-output for more]"},
		{line: `--max-output 3 get text 日本語`, stdout: "日本語"},
		{line: `--max-output 3 --content-boundaries click longer`, stdout: "longer"},
		{line: `--max-output 3 get text longer --json`, stdout: `{"success":true,"data":{"text":"lon\n[truncated: 3 of 6 characters; ` +
			`raise --max-output for more]","truncated":true,` + url + `},"error":null,"truncated":true}`},
		{line: `batch "get text 'a b'" "" kill "get text c"`, exit: 1, stdout: "a b\nc", stderr: "Unknown command: kill\n  next: did you mean other fill?"},
		{line: `batch`, stdin: "\ufeffget text #a\r\n\r\nget text b\r\n", stdout: "#a\nb"},
		{line: `batch --json`, stdin: "[]", stdout: "[]"},
		{line: `batch --bail --json`, stdin: "\ufeff" + `[["get","text",5],["batch"],["get","url"]]`, exit: 1,
			stdout: `[{"command":["get","text","5"],"success":true,"result":{"text":"5",` + url + `},"error":null},` +
				`{"command":["batch"],"success":false,"result":null,"error":"batch cannot run inside a batch","code":"refused","next":"run it by itself"}]`},
		{line: `__complete -- ""`, stdout: "batch\nclick\ncookies\neval\nfill\nfind\nget\ngoto\nopen\nscreenshot\nscroll\nselect\nset\nskills\nstate\ntab\nwait\nwindow"},
		{line: `__complete -- --json get t`, stdout: "text"},
		{line: `__complete -- tab ""`, stdout: "list\nnew"},
		{line: `__complete -- scroll u`, stdout: "up"},
		{line: `__complete -- wait --state h`, stdout: "hidden"},
		{line: `__complete -- find role --exa`, stdout: "--exact"},
		{line: `__complete -- --tabname ""`},
	} {
		if got := run(t, c.line, c.stdin); got.stdout != c.stdout || got.stderr != c.stderr || got.exit != c.exit {
			t.Errorf("%s: exit %d\nstdout: %s\nstderr: %s", c.line, got.exit, got.stdout, got.stderr)
		}
	}
}

func TestRequests(t *testing.T) {
	got := run(t, `--session s --timeout 250 batch "open a" "--tabname own get url"`, "", "AGENT_BROWSER_DEFAULT_TIMEOUT=1500")
	open, get := got.requests[0], got.requests[1]
	if open.Tab != "s" || open.Timeout != 250*time.Millisecond || open.Wait != 1500*time.Millisecond || open.NavDelay != 5*time.Second ||
		open.DelayLoopback || !open.TextOnly || open.Face != "cli" || open.Dir == "" {
		t.Errorf("open: %+v", open)
	}
	if get.Tab != "own" || strings.Count(got.stderr, "cookies are shared") != 1 {
		t.Errorf("get url: %+v\n%s", get, got.stderr)
	}
	if req := run(t, `eval --stdin --json`, "a\n\"b\"").requests[0]; string(req.Args) != `{"script":"a\n\"b\""}` || req.TextOnly {
		t.Errorf("eval --stdin: %+v", req)
	}
	for _, line := range []string{`batch "click a" "click 'b"`, `--cdp 0 get url`, `batch`} {
		if got := run(t, line, "[{}]"); got.exit != 1 || len(got.requests) > 0 {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestContentBoundaries(t *testing.T) {
	marked := regexp.MustCompile(`^--- PAGE_CONTENT nonce=(\w{20,}) ---\nhello\n--- END_PAGE_CONTENT nonce=(\w+) ---$`)
	first := marked.FindStringSubmatch(run(t, `--content-boundaries get text hello`, "").stdout)
	second := marked.FindStringSubmatch(run(t, `get text hello`, "", "SKEG_CONTENT_BOUNDARIES=1").stdout)
	if first == nil || second == nil || first[1] != first[2] || first[1] == second[1] {
		t.Errorf("got %q and %q", first, second)
	}
	if got := run(t, `--content-boundaries --json get text hello`, "").stdout; !strings.Contains(got, `"_boundary":{"nonce":"`) {
		t.Error(got)
	}
}

func TestHelp(t *testing.T) {
	for line, want := range map[string]string{
		``:                       "  get text SELECTOR ",
		`--help`:                 "--tabname NAME",
		`find role -h`:           "Usage: other find role ROLE [ACTION] [TEXT…] [--name NAME] [--exact]\n",
		`help click`:             "SELECTOR  an element",
		`get --help`:             "Usage: other get <text|url>",
		`tab --help`:             "tab new [URL]  About tab new.",
		`skills get core`:        "name: other\n",
		`skills get core --full`: "`other fill SELECTOR TEXT…`",
	} {
		if got := run(t, line, ""); got.exit != 0 || !strings.Contains(got.stdout, want) || strings.Contains(got.stdout, "__complete") {
			t.Errorf("%s lacks %q:\n%s%s", line, want, got.stdout, got.stderr)
		}
	}
}

func TestTheSkillIsShort(t *testing.T) {
	if len(skillText) > 1500*3 {
		t.Errorf("the skill has %d bytes", len(skillText))
	}
}
