// Package version says which skeg this is.
package version

import (
	"os"
	"strconv"
)

// Version is the release. A build sets it with -ldflags "-X skeg/internal/version.Version=…".
var Version = "0.1.0"

// Build tells two builds of one release apart, at the cost of one stat. It is the size of the
// executable, which copies of a binary share, and "" if that cannot be learned.
func Build() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 36)
}
