package actionlog

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLogIsBoundedAndKeepsTheNewestWithoutGaps(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log", "actions.jsonl")
	log := New(path)
	defer log.Close()
	log.limit = 4000
	for range 1000 {
		must(t, log.Add(Record{Command: "click"}))
	}
	records, err := Read(path)
	must(t, err)
	if len(records) < 30 || len(records) > 100 {
		t.Fatalf("two files of 4000 bytes hold %d records", len(records))
	}
	for i, record := range records {
		if want := 1001 - len(records) + i; record.Seq != want {
			t.Fatalf("record %d has the number %d, want %d", i, record.Seq, want)
		}
	}
	if all, last := log.After(0), log.After(998); len(all) != kept || len(last) != 2 || last[0].Seq != 999 {
		t.Errorf("in memory: %d in all, and after 998: %v", len(all), last)
	}
	info, err := os.Stat(older(path))
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestHalfALineLosesOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "actions.jsonl")
	must(t, os.WriteFile(path, []byte(`{"v":1,"command":"open"}`+"\n"+`{"v":1,"comm`), 0o600))
	log := New(path)
	defer log.Close()
	must(t, log.Add(Record{Command: "click"}))
	if records, err := Read(path); err != nil || len(records) != 2 || records[1].Command != "click" {
		t.Errorf("%v, %v", records, err)
	}
}

func BenchmarkAdd(b *testing.B) {
	log := New(filepath.Join(b.TempDir(), "actions.jsonl"))
	defer log.Close()
	record := Record{
		Command: "click", Args: json.RawMessage(`{"target":"@e3"}`), URL: "http://localhost:4000/shop",
		Element: &Element{Role: "button", Name: "Add to basket", Row: "Kettle"},
	}
	record.Effect.Effect = fromPrinted([]string{"POST /basket → 200", "new: status: Kettle added"})
	for b.Loop() {
		must(b, log.Add(record))
	}
}
