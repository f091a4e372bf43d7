package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestADanglingLinkIsNoAbsentFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(filepath.Join(dir, "moved"), filepath.Join(dir, "link")); err != nil {
		t.Skip("skipped, because this system makes no links")
	}
	for name, refused := range map[string]bool{"link": true, "link/skeg/settings.json": true, "absent/settings.json": false} {
		if _, err := (&Watched[int]{Path: filepath.Join(dir, name)}).Get(); (err != nil) != refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheBadLineOfDotEnvIsCounted(t *testing.T) {
	for text, want := range map[string]int{"A=1\n\n# c\nno good!\nB=2\n": 4, "A=\"1\n2\"\nB='open\nC=3\n": 3} {
		if got := firstBadLine(text); got != want {
			t.Errorf("%q: line %d, want %d", text, got, want)
		}
	}
}
