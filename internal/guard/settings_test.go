package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestARepeatedKeyIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"guards":{"noEval":true},"guards":{}}`:                  `"guards" twice`,
		`{"guards":{"noEval":true,"NOEVAL":false}}`:               `"NOEVAL" twice`,
		`{"guards":{"actionPolicy":{"deny":["eval"],"deny":[]}}}`: `"deny" twice`,
		`{"guards":{"noEval":1}}`:                                 `"guards.noEval" at line 1 must be true or false`,
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadSettings(path, func() []string { return nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}
