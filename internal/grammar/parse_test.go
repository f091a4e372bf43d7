package grammar

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/grammar/testdata/shapes"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	m.Run()
}

func parse(t *testing.T, text string) (Line, error) {
	words, err := Split(text)
	if err != nil {
		t.Fatal(err)
	}
	return Parse(shapes.Table(), words)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`goto a.com`:                            `open {"url":"a.com"} []`,
		`--headers '{"A":"1"}' open a.com`:      `open {"headers":{"A":"1"},"url":"a.com"} []`,
		`get --json text --tabname=x #p`:        `get text {"target":"#p"} [{json true} {tabname x}]`,
		`--headed false get url --debug`:        `get url {} [{headed false} {debug true}]`,
		`--headed get url --headed FALSE`:       `get url {} [{headed true} {headed FALSE}]`,
		`--json false fill #a --json true`:      `fill {"target":"#a","text":"true"} [{json false} {json true}]`,
		`fill @e1 -5`:                           `fill {"target":"@e1","text":"-5"} []`,
		`fill @e1 "- milk"`:                     `fill {"target":"@e1","text":"- milk"} []`,
		`fill @e1 ""`:                           `fill {"target":"@e1","text":""} []`,
		`fill @e1 -x`:                           `fill {"target":"@e1","text":"-x"} []`,
		`fill @e1 "--a b" ---`:                  `fill {"target":"@e1","text":"--a b ---"} []`,
		`fill @e1 rm -f --force --json`:         `fill {"target":"@e1","text":"rm -f --force"} [{json true}]`,
		`fill @e1 -- --json -- -h`:              `fill {"target":"@e1","text":"--json -- -h"} []`,
		`-- fill @e1 --json`:                    `fill {"target":"@e1","text":"--json"} []`,
		`scroll 200`:                            `scroll {"pixels":200} []`,
		`scroll UP 0`:                           `scroll {"direction":"up","pixels":0} []`,
		`find role button --name Go`:            `find role {"name":"Go","role":"button"} []`,
		`find role textbox fill a --exact b`:    `find role {"action":"fill","exact":true,"role":"textbox","text":"a b"} []`,
		`--state s.json wait h1 --state hidden`: `wait {"for":"h1","state":"hidden"} [{state s.json}]`,
		`wait -f --json --timeout 150`:          `wait {"fn":"--json"} [{timeout 150}]`,
		`-f screenshot a.png`:                   `screenshot {"full":true,"path":"a.png"} []`,
		`screenshot #a a.png --full=false`:      `screenshot {"full":false,"path":"a.png","target":"#a"} []`,
		`click #a --full`:                       `click {"target":"#a"} []`,
		`tab 2`:                                 `tab {"tab":"2"} []`,
		`tab list`:                              `tab {} []`,
		`tab --json new a.com`:                  `tab new {"url":"a.com"} [{json true}]`,
		`tab --json 2`:                          `tab {"tab":"2"} [{json true}]`,
		`tab -- new`:                            `tab {"tab":"new"} []`,
		`window new`:                            `tab new {} []`,
		`select #s a -b2`:                       `select {"target":"#s","values":["a","-b2"]} []`,
		`set geo -2.25 off`:                     `set geo {"latitude":-2.25,"on":false} []`,
		`eval --stdin`:                          `eval {} []`,
	} {
		line, err := parse(t, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := fmt.Sprintf("%s %s %v", line.Command.Name, line.Args, line.Flags); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string][]string{
		`clik #a`:             {"unknown_command", "Unknown command: clik", "did you mean skeg click?"},
		`url`:                 {"unknown_command", "did you mean skeg get url?"},
		`""`:                  {"unknown_command"},
		`get txt #a`:          {"unknown_subcommand", "Unknown subcommand: txt\nValid options: text, url", "skeg get text?"},
		`cookies clean`:       {"unknown_subcommand", "skeg cookies clear?"},
		`get`:                 {"missing_arguments", "Usage: skeg get <text|url>"},
		`click`:               {"missing_arguments", "Missing arguments for: click\nUsage: skeg click SELECTOR"},
		`fill #a`:             {"missing_arguments", "fill SELECTOR TEXT…"},
		`get url --tabname`:   {"missing_arguments", "for: --tabname"},
		`click Sign in`:       {"bad_argument", `"in"`, "quotes"},
		`fill #a --force`:     {"bad_argument", "Unknown flag: --force", "put -- before"},
		`--tabnme x get url`:  {"bad_argument", "did you mean --tabname?"},
		`find role a --exat`:  {"bad_argument", "did you mean --exact?"},
		`get url -abc`:        {"bad_argument", "Unknown flag: -abc"},
		`scroll dwn`:          {"bad_argument", "one of up, down", "did you mean down?"},
		`scroll up far`:       {"bad_argument", "PX of scroll must be a whole number"},
		`set geo NaN`:         {"bad_argument", "must be a number"},
		`open a --headers x`:  {"bad_argument", "JSON object"},
		`eval 1 --stdin`:      {"bad_argument", "both"},
		`state list`:          {"unsupported", "state list is not supported"},
		`open a --restore-on`: {"unsupported"},
	} {
		line, err := parse(t, "--debug "+text)
		if err == nil {
			t.Errorf("%s gave %s", text, line.Args)
			continue
		}
		failure := fault.From(err)
		got := fmt.Sprint(failure.Code, " ", failure.Message, " ", failure.Next)
		if slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(got, part) }) {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}

func TestEverythingLeftOutSaysSo(t *testing.T) {
	commands := append(shapes.Table(), shapes.Entry[struct{}]("session"), shapes.Entry[struct{}]("session list"), shapes.Entry[struct{}]("diff snapshot"), shapes.Entry[struct{}]("record start"))
	for _, o := range Omissions {
		for _, name := range o.Names {
			words := append(strings.Fields(strings.TrimSuffix(name, "…")), "click", "#a", "--json")
			if line, err := Parse(commands, words); !fault.Is(err, fault.Unsupported) || len(line.Flags) != 1 {
				t.Errorf("%q gave %v with %v", words, err, line.Flags)
			}
		}
	}
}

var awkward = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
	"", "--", "-", "-5", "-f", "-h", "--json", "--json=", "--headed", "--tabname", "--name", "--stdin", "--nope", "false",
	"new", "list", "up", "fill", "get", "text", "tab", "wait", "find", "role", "select", "screenshot", "#a", "a b", "it's", "200",
}))

func TestWordsUndoesParse(t *testing.T) {
	commands := shapes.Table()
	rapid.Check(t, func(t *rapid.T) {
		first, second := awkward.Draw(t, "first"), awkward.Draw(t, "second")
		for name, fields := range map[string]map[string]any{
			"fill": {"target": first, "text": second}, "select": {"target": first, "values": []string{second, first}},
			"tab": {"tab": first}, "wait": {"for": first, "fn": second}, "open": {"headers": map[string]string{first: second}},
			"find role": {"role": first, "action": "fill", "text": second, "name": first, "exact": true},
			"scroll":    {"pixels": rapid.Int().Draw(t, "pixels")},
			"set geo":   {"latitude": rapid.Float64Range(-90, 90).Draw(t, "latitude") + 0.5, "on": false},
		} {
			args, _ := json.Marshal(fields)
			line, err := words(commands, engine.Request{Command: name, Args: args, Tab: second})
			if err != nil {
				t.Fatalf("%s %s: %v", name, args, err)
			}
			if split, err := Split(Join(line)); err != nil || !slices.Equal(split, line) {
				t.Fatalf("%q came back as %q: %v", line, split, err)
			}
			back, err := Parse(commands, line)
			want, got := reflect.New(back.Command.Args).Interface(), reflect.New(back.Command.Args).Interface()
			if err != nil || json.Unmarshal(args, want) != nil || json.Unmarshal(back.Args, got) != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s %s came back through %q as %s: %v", name, args, line, back.Args, err)
			}
		}
	})
}

func TestWordsRefusesWhatNoLineCanSay(t *testing.T) {
	if line, err := words(shapes.Table(), engine.Request{Command: "find role", Args: []byte(`{"role":"a","text":"click"}`)}); err == nil {
		t.Errorf("got %q, which clicks", line)
	}
}

// checkAnyLine holds for all words: they give a usage error, or arguments that the command accepts.
func checkAnyLine(t interface{ Fatalf(string, ...any) }, commands []*command.Command, words []string) {
	line, err := Parse(commands, words)
	if err != nil {
		if failure := fault.From(err); failure.Code.Info().Status >= 500 || failure.Next == "" {
			t.Fatalf("%q gave %+v", words, failure)
		}
	} else if line.Plain() == nil {
		if err := line.Command.Decode(line.Args, reflect.New(line.Command.Args).Interface()); err != nil {
			t.Fatalf("%q gave %s: %v", words, line.Args, err)
		}
	}
	Candidates(commands, words, "")
}

func TestAnyLine(t *testing.T) {
	commands := shapes.Table()
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Fields(rapid.SampledFrom(spellings(commands)).Draw(t, "name"))
		checkAnyLine(t, commands, append(name, rapid.SliceOfN(awkward, 0, 5).Draw(t, "arguments")...))
		checkAnyLine(t, commands, rapid.SliceOfN(awkward, 0, 6).Draw(t, "words"))
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"fill,@e1,--,-5", "--headed,false,tab,new", "scroll,200", "find,role,a,fill,b,--name=x", "eval,--stdin=0", "-f,get", "--=,-="} {
		f.Add(seed)
	}
	commands := shapes.Table()
	f.Fuzz(func(t *testing.T, text string) { checkAnyLine(t, commands, strings.Split(text, ",")) })
}
