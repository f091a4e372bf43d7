package config

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skeg/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestPrecedence(t *testing.T) {
	s, err := Load([]Flag{{"tabname", "flag"}, {"extension", "/c"}, {"max-output", "5"}}, environment{
		"SKEG_TABNAME": "variable", "SKEG_PROXY": "own", "AGENT_BROWSER_PROXY": "alias", "BROWSER_PATH": "/opt/b", "CDP_PORT": "9333\r",
		"AGENT_BROWSER_EXTENSIONS": "/a, /b", "SKEG_MAX_OUTPUT": "not read", "SKEG_HEADED": "no", "SKEG_IDLE_TIMEOUT": "3m",
		"SKEG_ARGS": "--window-size=1,2,--lang=de\n--x",
	}.get)
	if err != nil || s.Tab != "flag" || s.MaxOutput != 5 || s.APIPort != 3456 || s.IdleTimeout != 3*time.Minute || s.NavDelay != 5*time.Second || s.DelayLoopback {
		t.Errorf("got %+v, %v", s, err)
	}
	want := Launch{
		Headed: new(true), Proxy: "own", ExecutablePath: "/opt/b", DebugPort: 9333,
		Extensions: []string{"/a", "/b", "/c"}, Args: []string{"--window-size=1,2", "--lang=de", "--x"},
	}
	if !reflect.DeepEqual(s.Launch, want) {
		t.Errorf("got %+v", s.Launch)
	}
	s, _ = Load(nil, environment{"AGENT_BROWSER_NAV_DELAY_MS": "0", "AGENT_BROWSER_HEADED": "0"}.get)
	if s.NavDelay != 0 || !s.DelayLoopback || *s.Launch.Headed {
		t.Errorf("got %+v", s)
	}
	if s, _ = Load(nil, environment{}.get); !reflect.ValueOf(s.Launch).IsZero() {
		t.Errorf("with nothing given: %+v", s.Launch)
	}
}

func TestBadValuesAreNamed(t *testing.T) {
	for want, flags := range map[string][]Flag{
		`--cdp must be a port from 1 to 65535`: {{"cdp", "70000"}},
		`--timeout must be milliseconds`:       {{"timeout", "-5"}},
		`--channel must be one of chrome,`:     {{"channel", "firefox"}},
		`--extension cannot be used`:           {{"cdp", "9333"}, {"extension", "x"}},
		`not supported`:                        {{"profile", "Default"}},
		`AGENT_BROWSER_STREAM_PORT must be`:    nil,
	} {
		env := environment{"SKEG_JSON": "1"}
		if flags == nil {
			env["AGENT_BROWSER_STREAM_PORT"] = "on"
		}
		if s, err := Load(flags, env.get); err == nil || !strings.Contains(err.Error(), want) || !s.JSON {
			t.Errorf("%v gave %v, want %q", flags, err, want)
		}
	}
}

func TestAnyValueIsTakenOrRefusedWithACode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		setting := rapid.SampledFrom(Table()).Draw(t, "setting")
		value := rapid.OneOf(rapid.String(), rapid.StringMatching(`-?[0-9]{1,22}(ms|h)?`)).Draw(t, "value")
		s, err := Load([]Flag{{setting.Flag, value}}, environment{"SKEG_" + setting.Env: value}.get)
		if err != nil && !fault.Is(err, fault.BadArgument) && !fault.Is(err, fault.Unsupported) || s.Timeout < 0 || s.MaxOutput < 0 {
			t.Fatalf("got %+v, %v", s, err)
		}
	})
}

func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{"--": false}
	for _, setting := range Table() {
		for _, name := range append(setting.Variables(), "--"+setting.Flag) {
			if seen[name] || setting.Help == "" {
				t.Errorf("%s is taken, or has no help", name)
			}
			seen[name] = name != "--"
		}
	}
}

func TestEveryLaunchSettingCanDiffer(t *testing.T) {
	running := Launch{Headed: new(true)}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Launch]()) {
		var given Launch
		value := reflect.ValueOf(&given).Elem().FieldByIndex(field.Index)
		for _, sample := range []any{"x", 1, true, new(false), []string{"x"}} {
			if reflect.TypeOf(sample) == field.Type {
				value.Set(reflect.ValueOf(sample))
			}
		}
		if len(given.Differences(running)) != 1 && field.Name != "DebugHost" && field.Name != "Desktop" {
			t.Errorf("a change of %s gives %v", field.Name, given.Differences(running))
		}
		if names := slices.Concat(given.Differences(given), Launch{}.Differences(given)); len(names) > 0 {
			t.Errorf("%v differ though they are the same or were not given", names)
		}
	}
}

func TestLayout(t *testing.T) {
	for name, value := range map[string]string{"HOME": "/h", "SKEG_SOCKET_DIR": "", "AGENT_BROWSER_SOCKET_DIR": "", "XDG_RUNTIME_DIR": ""} {
		t.Setenv(name, value)
	}
	for _, step := range [][4]string{
		{"HOME", "/h", "/h/.agent-browser", "/h/.agent-browser"},
		{"XDG_RUNTIME_DIR", "/run", "/h/.agent-browser", "/h/.agent-browser"},
		{"AGENT_BROWSER_SOCKET_DIR", "/a", "/a", "/a"},
		{"SKEG_SOCKET_DIR", "/s", "/s", "/s"},
	} {
		t.Setenv(step[0], step[1])
		if l := DefaultLayout(); l.Socket() != step[2]+"/sys/main.sock" || l.Profile(true) != step[3]+"/headed-profile/main" {
			t.Errorf("with %s: %+v", step[0], l)
		}
	}
}

func TestDotEnv(t *testing.T) {
	dir := t.TempDir()
	read := func(content string) (func(string) string, error) {
		if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return DotEnv(dir)
	}
	if _, err := DotEnv(dir); err != nil {
		t.Errorf("with no file: %v", err)
	}
	t.Setenv("C_API_KEY", "real")
	t.Setenv("SKEG_EXECUTABLE_PATH", "")
	get, err := read("\ufeffA_API_KEY=one\r\n\r\n# note\r\nexport b_api_key = \"two\"\r\nC_API_KEY=file\r\nSKEG_EXECUTABLE_PATH=/x\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := []string{get("A_API_KEY"), get("B_API_KEY"), get("C_API_KEY"), get("SKEG_EXECUTABLE_PATH")}; !slices.Equal(got, []string{"one", "two", "real", ""}) {
		t.Errorf("got %q", got)
	}
	if get, err := read("# note\rA_API_KEY=one\r"); err != nil || get("A_API_KEY") != "one" {
		t.Errorf("lines that end in CR gave %v", err)
	}
	// PowerShell's > writes UTF-16.
	if get, err := read("\xff\xfe" + strings.Join(strings.Split("A_API_KEY=one", ""), "\x00") + "\x00"); err != nil || get("A_API_KEY") != "one" {
		t.Errorf("a UTF-16 file gave %v", err)
	}
	if _, err := read(`A_API_KEY="secret`); !fault.Is(err, fault.FileError) || strings.Contains(err.Error(), "secret") {
		t.Errorf("a broken file gave %v", err)
	}
}
