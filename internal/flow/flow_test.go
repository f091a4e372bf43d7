package flow

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/selector"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type fataler interface{ Fatalf(string, ...any) }

// argument is a field of a flow's last step, with every variable set to the value.
func argument(t fataler, text, field, value string) (string, error) {
	f, err := Parse("f", text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	args, err := f.Steps[len(f.Steps)-1].expand(func(string) (string, error) { return value, nil })
	var fields map[string]any
	_ = json.Unmarshal(args, &fields)
	got, _ := fields[field].(string)
	return got, err
}

func TestAFlowAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":    "skeg flow 1\nfill #a 'x # y'\n",
		"windows":  "\ufeffskeg flow 1\r\n\r\nfill #a 'x # y'\r\n",
		"old mac":  "skeg flow 1\rfill #a 'x # y'",
		"utf-16":   "\xff\xfe" + strings.Join(strings.Split("skeg flow 1\nfill #a 'x # y'", ""), "\x00") + "\x00",
		"typed":    "# Mine\n Skeg  Flow 1 \n\tFill\t#a \"x # y\"  # it's a remark\n",
		"a script": "skeg flow 1\nskeg fill '#a' x '#' y\n",
	} {
		f, err := Load(file(t, text))
		if err != nil || len(f.Steps) != 1 || string(f.Steps[0].args) != `{"target":"#a","text":"x # y"}` {
			t.Errorf("%s: %+v, %v", name, f, err)
		}
	}
}

func TestABrokenFlowIsRefusedBeforeItRuns(t *testing.T) {
	for text, want := range map[string]string{
		"open a":                                  ":1: a flow begins by naming its format",
		"skeg flow 3\nopen a":                     "format 3",
		"skeg flow 1\n":                           "no steps",
		"skeg flow 1\nopen a\nclik b":             ":3: Unknown command",
		"skeg flow 1\nfill a don't":               ":2: the line cannot be split",
		"skeg flow 1\nfill a ${b":                 ":2: a ${ is not followed",
		"skeg flow 1\nopen a --executable-path b": "only --timeout",
		"skeg flow 1\nopen a --tabname b":         "only --timeout",
		"skeg flow 1\nstream enable":              "for a person",
		"skeg flow 1\nvar a=b":                    "declared once",
		"skeg flow 1\nfill a caf\xe9":             "not UTF-8",
	} {
		if _, err := Load(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestAValueStaysTextWhereItStands(t *testing.T) {
	for _, c := range []struct{ line, field, value, want string }{
		{"fill a ${v}", "text", "--json ${v} $$", "--json ${v} $$"},
		{"fill a $5 $${v}${newline}", "text", "", "$5 ${v}\n"},
		{"open ${v}/a", "url", "http://h:1", "http://h:1/a"},
		{"open h/${v}?q=${v}", "url", "a/b &c", "h/a%2Fb%20&c?q=a%2Fb+%26c"},
		{"eval f(${v})", "script", `a");x`, `f("a\u{22}\u{29}\u{3b}x")`},
		{`eval "f('${v}')"`, "script", `a'`, `f('a\u{27}')`},
		{"click #row-${v}", "target", "7", "#row-7"},
		{"click #row-${v}", "target", "7, .delete", ""},
	} {
		if got, err := argument(t, "skeg flow 1\n"+c.line, c.field, c.value); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %q: %q, %v", c.line, c.value, got, err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.String().Draw(t, "value")
		target, _ := argument(t, "skeg flow 1\nclick '@button \"Buy\" in \"${v}\"'", "target", value)
		if parsed, err := selector.Parse(target); err != nil || len(parsed.Steps) != 1 || parsed.Steps[0].Row != value {
			t.Fatalf("%s: %+v, %v", target, parsed, err)
		}
	})
}

func filledWith(text string) actionlog.Record {
	args, _ := json.Marshal(map[string]string{"target": "@e1", "text": text})
	return actionlog.Record{TabID: "t1", Command: "fill", Args: args, Element: &actionlog.Element{Role: "textbox", Name: "Note"}}
}

func TestWhatWasTypedIsReplayed(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"$", "{", "}", "${a}", "'", `"`, `\`, " ", "#", " # ", "\n", "\t", "--", "--json", "-", "é", "a"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		draft, err := Write([]actionlog.Record{filledWith(text)})
		if err != nil {
			t.Fatalf("%v", err)
		}
		if got, err := argument(t, draft.Text, "text", "a variable"); got != text {
			t.Fatalf("%s gives %q, %v", draft.Text, got, err)
		}
	})
}

func TestAnyTextIsReadOrRefusedWithACode(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"var", "try", "skeg", "fill", "a", "${a}", "${", "'", `"`, `\`, " ", " ", "#", "\n", ",", ";", "=", "\t"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		_, flowErr := Parse("f", "skeg flow 1\n"+text)
		_, tableErr := parseTable("t", text, &Flow{Variables: []string{"a"}})
		for _, err := range []error{flowErr, tableErr} {
			if err != nil && fault.From(err).Code == fault.Internal {
				t.Fatalf("%v", err)
			}
		}
	})
}

func TestChecksAndLocatorsKeepOnlyWhatLasts(t *testing.T) {
	m := memory{typed: []string{"Ann"}, issued: []string{"1041"}, counters: []string{"link Basket"}}
	for _, c := range [][2]string{
		{m.lastingWords("Order 1041 is confirmed"), "is confirmed"},
		{m.lastingWords("Saved on Friday 25 Dec at 13:05"), "Saved on"},
		{m.lastingWords("Welcome back, Ann"), "Welcome back"},
		{m.lastingWords("Saving…"), ""},
		{m.lastingWords("3 items"), ""},
		{m.urlPattern("https://shop.test/orders/1041?at=5"), "**/orders/*?**"},
		{m.urlPattern("https://shop.test/#/users/Ann"), "*://*/#/users/*"},
		{m.locator(actionlog.Element{Role: "button", Name: "Remove", Row: "Kettle · 2 × €40"}), `@button "Remove" in "Kettle"`},
		{m.locator(actionlog.Element{Role: "link", Name: "View", Row: "Order 1041 · Birch"}), `@link "View" in "Birch"`},
		{m.locator(actionlog.Element{Role: "link", Name: "View", Row: "Order 900 · 5 min ago"}), `@link "View" in "Order 900"`},
		{m.locator(actionlog.Element{Role: "link", Name: "View", Row: "17"}), `@link "View" in "17"`},
		{m.locator(actionlog.Element{Role: "link", Name: "Basket (2)"}), `@link "Basket…"`},
		{m.locator(actionlog.Element{Role: "link", Name: "Page 2"}), `@link "Page 2"`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestHistoryIsThatOfOneNameSinceItGotItsTab(t *testing.T) {
	log := []actionlog.Record{
		{Run: "old", Seq: 1, Tab: "a", TabID: "t3"},
		{Run: "new", Seq: 1, Tab: "a", TabID: "t1"},
		{Run: "new", Seq: 2, Tab: "a", TabID: "t1", Now: actionlog.NoTab},
		{Run: "new", Seq: 3, TabID: "t3"},
		{Run: "new", Seq: 4, Tab: "b", TabID: "t2"},
		{Run: "new", Seq: 5, Tab: "a", TabID: "t3"},
	}
	if history, whole := History(log, "a"); !whole || !reflect.DeepEqual(history, []actionlog.Record{log[3], log[5]}) {
		t.Errorf("%+v, %v", history, whole)
	}
	if _, whole := History(log[3:], "a"); whole {
		t.Error("a log that has lost its beginning passes for whole")
	}
}

func TestATableAsPeopleSaveIt(t *testing.T) {
	f := &Flow{Variables: []string{"full_name", "city"}}
	for _, text := range []string{
		"full_name,city\n\"Lee, Ann\",Tromsø\n",
		"\ufeffFull Name;CITY;Note\r\n\r\nLee, Ann; Tromsø ;x\r\n;;\r\n",
		"Customers, \"May\n\ncity\tfull-name\nTromsø\tLee, Ann",
	} {
		table, err := LoadTable(file(t, text), f)
		if err != nil || len(table.Rows) != 1 || table.Rows[0].Values["full_name"] != "Lee, Ann" || table.Rows[0].Values["city"] != "Tromsø" {
			t.Errorf("%q: %+v, %v", text, table, err)
		}
	}
	for text, want := range map[string]string{
		"full_name,city\nLee, Ann,Oslo": ":2: the row has more values",
		"full_name,city\n\nAnn":         ":3: the row has fewer values",
		"city,City\na,b":                "two columns",
		"Ann,Oslo":                      "no header",
		"city\n":                        "no rows",
		"city\n\"Oslo\nBergen":          "line 2",
	} {
		if _, err := LoadTable(file(t, text), f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestANonBreakingSpacePartsWordsOutsideQuotes(t *testing.T) {
	f, err := Parse("f", "skeg flow 1\nwait\u00a0--text\u00a0'5\u00a0€'")
	if err != nil {
		t.Fatal(err)
	}
	if got := string(f.Steps[0].args); got != "{\"text\":\"5\u00a0€\"}" {
		t.Errorf("got %q", got)
	}
}

func TestATotalIsNotRunAsARow(t *testing.T) {
	for text, refused := range map[string]bool{"a,n\nAnn,1\nTotal:,1": true, "a,n\nTotal,1\nAnn,1": false, "a,n\nAnn,1\nBo,total": false} {
		if _, err := parseTable("t", text, &Flow{Variables: []string{"a"}}); (err != nil) != refused {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestMasksAndNamedValuesBecomeVariables(t *testing.T) {
	for text, want := range map[string]string{
		"[secret:pin]-03-01": "'${pin_value}-03-01'", "a ••• b": "'a ${value} b'", "Crane": "'${title}'", "$5 Crane, Cranes": "'$$5 ${title}, Cranes'",
	} {
		if draft, err := Write([]actionlog.Record{filledWith("Crane"), filledWith(text)}, "title=Crane"); err != nil || !strings.HasSuffix(draft.Text, want+"\n") {
			t.Errorf("%s gives %s, %v", text, draft.Text, err)
		}
	}
	if _, err := Write([]actionlog.Record{filledWith("Rope")}, "title=Crane"); !fault.Is(err, fault.BadArgument) {
		t.Errorf("a value that was never typed gives %v", err)
	}
}

func TestWhatIsNotSureIsWarnedOf(t *testing.T) {
	args := json.RawMessage(`{"target":"@e1","onto":"5,5"}`)
	for want, r := range map[string]actionlog.Record{
		"Nothing showed":        {Outcome: "sent", Element: &actionlog.Element{Role: "button", Name: "Card"}},
		"not sure":              {Element: &actionlog.Element{Role: "button", Name: "Card", Unsure: true}},
		`in "Kettle · 2 × €40"`: {Element: &actionlog.Element{Role: "button", Name: "Card", Row: "Kettle · 2 × €40", Shared: []int{0}}},
	} {
		r.TabID, r.Command, r.Args = "t1", "drag", args
		if draft, err := Write([]actionlog.Record{r}); err != nil || !strings.Contains(strings.Join(draft.Warnings, ""), want) {
			t.Errorf("%q, %v, want %s", draft.Warnings, err, want)
		}
	}
}
