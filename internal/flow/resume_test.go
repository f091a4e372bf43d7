package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skeg/internal/fault"
	"skeg/internal/snapshot"
)

// batchOver plans a run over a results file. The variable pin is private by its name, and wort by its field.
func batchOver(path, rows, month string) (*Batch, error) {
	b := &Batch{Flow: &Flow{Variables: []string{"id", "note", "month", "pin", "wort"}}, Values: Values{"month": month, "pin": month, "wort": month}}
	var err error
	if b.Table, err = parseTable("t", rows, b.Flow); err != nil {
		return nil, err
	}
	if b.Results, err = OpenResults(path, b.Table); err != nil {
		return nil, err
	}
	if err = b.plan(); err != nil {
		b.Results.Close()
	}
	return b, err
}

func TestAResumedRunRepeatsAndSkipsNothing(t *testing.T) {
	const first = "id,wort\n007,a\nbad,a\n"
	for name, c := range map[string]struct {
		rows, month string
		damage      func(string) string
		want        string
	}{
		"the same":           {first, "Jan", nil, "runs []"},
		"added and sorted":   {"wort,id,x\na,9,\na,bad,\na,007,\n", "Jan", nil, "runs [0]"},
		"corrected":          {"id,wort\n007,a\ngood,a\n", "Jan", nil, "runs [1]"},
		"a new password":     {"id,wort\n007,b\nbad,b\n", "Jan", nil, "runs [1]"},
		"password moved out": {"id\n007\nbad\n", "Jan", nil, "runs [1]"},
		"rows deleted":       {"id,wort\nbad,a\n", "Jan", nil, "runs []"},
		"zeros lost":         {"id,wort\n7,a\nbad,a\n", "Jan", nil, "gone: row 1"},
		"another value":      {first, "Feb", nil, "the value of month"},
		"another column":     {"id,wort,note\n007,a,x\n", "Jan", nil, "now uses [id, note]"},
		"half a last line":   {first, "Jan", func(s string) string { return s + `{"row":3,"ke` }, "runs []"},
		"half a line":        {first, "Jan", func(s string) string { return strings.Replace(s, `,"status":"passed"`, "\n", 1) }, "line 2 of"},
		"a strange status":   {first, "Jan", func(s string) string { return strings.Replace(s, "passed", "done", 1) }, "line 2 of"},
	} {
		path := filepath.Join(t.TempDir(), "r.jsonl")
		b, err := batchOver(path, first, "Jan")
		for i, status := range []Status{Passed, Failed} {
			b.results[i].Status = status
			b.sign(&b.results[i], b.Table.Rows[i], map[string]bool{"id": false, "month": false, "pin": false, "wort": true})
			if err != nil || b.Results.append(b.results[i]) != nil {
				t.Fatal(err)
			}
		}
		b.Results.Close()
		if data, _ := os.ReadFile(path); c.damage != nil && os.WriteFile(path, []byte(c.damage(string(data))), 0o600) != nil {
			t.Fatal("not written")
		}
		for range 2 { // opening it must not spoil it
			b, err = batchOver(path, c.rows, c.month)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint("runs ", b.waiting)
				_, _ = b.Results.file.WriteString("\n")
				b.Results.Close()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("%s: %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestResultsCutAnywhereKeepTheirWholeLines(t *testing.T) {
	const header, line = `{"skegResults":2,"columns":["id"]}` + "\n", `{"row":1,"key":"é%d","status":"passed","steps":12}` + "\n"
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Sprintf(line+line+line, 1, 2, 3)
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]
		r := &Results{}
		if _, err := r.read([]byte(header + text)); err != nil || len(r.earlier) != strings.Count(text, "}") {
			t.Fatalf("%q: %d results, %v", text, len(r.earlier), err)
		}
		if _, err := r.read([]byte(header + "x" + rapid.String().Draw(t, "junk"))); !fault.Is(err, fault.FileError) {
			t.Fatalf("junk gives %v", err)
		}
	})
}

func TestATitleOrAnOddHeaderIsNeverARow(t *testing.T) {
	f := &Flow{Variables: []string{"customer", "unit_price", "quantity"}}
	for text, want := range map[string]string{
		"Customer,,\n,,\nCustomer,City,Zip\nAnna,Oslo,0150": "1 Anna; columns in use: customer; ignored: City, Zip",
		"Customer\n\nCustomer;City\nAnna;Oslo":              "1 Anna; columns in use: customer; ignored: City",
		"\"Unit\nprice\",Customer\n5,Anna":                  "1 Anna; columns in use: unit_price, customer",
		"Customer,May,2026\nCustomer,City,Zip\nAnna,Oslo,1": "looks like a header",
		"Customer,,\nKunde,Ort,PLZ\nAnna,Oslo,1":            "may be a title",
		"Customer,Quantity (pcs)\nAnna,5":                   "nearly names the variable quantity",
		"Customer,Quantiy\nAnna,5":                          "nearly names the variable quantity",
		"Customer,UnitPrice\nAnna,5":                        "nearly names the variable unit_price",
	} {
		table, err := parseTable("t", text, f)
		if err == nil {
			err = table.CheckColumns(f, func(string) bool { return false })
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(len(table.Rows), " ", table.Rows[0].Values["customer"], "; ", table.describeColumns())
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}

func TestTheNearestControl(t *testing.T) {
	page := []snapshot.Ref{{Role: "button", Name: "Place your order"}, {Role: "button", Name: "Cancel"}, {Role: "link", Name: "Save"}}
	for name, want := range map[string]string{"Place order": "button Place your order", "Cancl": "button Cancel", "Save": "link Save", "Zoom": "", "Cancel": ""} {
		role, near, found := nearest("button", name, page)
		if found != (want != "") || (found && role+" "+near != want) {
			t.Errorf("%s: %s %s, want %q", name, role, near, want)
		}
	}
}
