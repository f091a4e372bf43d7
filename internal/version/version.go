// Package version says which skeg this is.
package version

import (
	"os"
	"strconv"
)

// Version is the release. A build sets it with -ldflags "-X skeg/internal/version.Version=…".
var Version = "0.2.0"

// Build tells two builds of one release apart, at the cost of one stat. It is made from the size of
// the executable, which copies of a binary share, and is "" if that cannot be learned.
func Build(executable string) string {
	info, err := os.Stat(executable)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 36)
}
