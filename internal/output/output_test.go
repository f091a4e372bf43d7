package output

import (
	"testing"
)

func TestAPageCannotDriveTheTerminal(t *testing.T) {
	if got := forTerminal("✓ a\x1b]0;x\a\u009b\r\n\tb\r", true); got != "\x1b[32m✓\x1b[0m a\ufffd]0;x\ufffd\ufffd\n\tb\ufffd" {
		t.Errorf("got %q", got)
	}
}

// Tokenizers give English with code about four bytes a token; three leaves a margin.
