package e2e

import (
	"strconv"
	"testing"

	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

// The browser only says that it is on a Mac. Command+A selects nothing here unless the editing command is sent with it.
func TestKeysFollowARemoteBrowsersSystem(t *testing.T) {
	t.Parallel()
	port := strconv.Itoa(ports.Free(t))
	testkit.Private(t, "SKEG_CDP_PORT="+port, "SKEG_USER_AGENT=Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Chrome/150").OK("open")
	s := testkit.Private(t, "SKEG_CDP="+port)
	site := s.Open(`<input value=whole onkeydown="event.key == 'a' && note('meta ' + event.metaKey + ', control ' + event.ctrlKey)">`)
	s.OK("focus", "input")
	s.OK("press", "ControlOrMeta+a")
	site.Saw("meta true, control false")
	s.OK("press", "Backspace")
	s.Want("", "get", "value", "input")
}
