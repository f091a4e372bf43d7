package guard

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// Reach says which files and addresses one caller may use.
type Reach struct {
	Rules
	// Remote is set for a caller over HTTP or MCP, who is not known to be the user.
	Remote bool
	Layout config.Layout
}

// File refuses a local file, given by its absolute path.
func (r Reach) File(path string) error {
	private := append([]string{config.UserFile(".")}, r.policyFiles...)
	if r.Remote {
		private = append(append(private, r.Layout.Sys()), r.Layout.Profiles()...)
	}
	const name = "the user can name a folder by starting the server with --files DIR"
	switch outside := slices.IndexFunc(r.Folders, func(folder string) bool { return !isUnder(path, folder) }); {
	case r.Remote && len(r.Folders) == 0:
		return fault.New(fault.Refused, "local files cannot be used over HTTP or MCP, because no folder was named for them").WithNext(name)
	case r.Remote && outside >= 0:
		return fault.New(fault.Refused, "%s is outside %s, the folder for files over HTTP and MCP", path, r.Folders[outside]).WithNext("use a path in that folder")
	case slices.ContainsFunc(private, func(own string) bool { return own != "" && isUnder(path, own) }):
		return fault.New(fault.Refused, "%s is one of skeg's own files", path).WithNext("use another path")
	}
	return nil
}

// resolved follows the links in a path, of which the end may not exist yet. It is "" if a link leads nowhere.
func resolved(path string) string {
	if whole, err := filepath.EvalSymlinks(path); err == nil {
		return whole
	}
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return ""
	}
	if parent := resolved(filepath.Dir(path)); parent != "" {
		return filepath.Join(parent, filepath.Base(path))
	}
	return ""
}

func isUnder(path, folder string) bool {
	path, folder = resolved(filepath.Clean(path)), resolved(folder)
	known, _ := os.Stat(folder) // one that does not exist yet is compared by name alone
	for ; path != "" && folder != ""; path = filepath.Dir(path) {
		// Identity also holds where the disk ignores letter case.
		if info, err := os.Stat(path); path == folder || (err == nil && os.SameFile(info, known)) {
			return true
		}
		if filepath.Dir(path) == path {
			break
		}
	}
	return false
}

// SchemeOf is the scheme of what an address shows, in lower case, and rest the address from that scheme on.
func SchemeOf(address string) (scheme, rest string) {
	for rest = strings.TrimSpace(address); ; {
		first, inner, _ := strings.Cut(rest, ":")
		if scheme = strings.ToLower(first); scheme != "view-source" {
			return scheme, rest
		}
		rest = strings.TrimSpace(inner)
	}
}

// Address refuses an address that a tab shows or is to open. origin is its origin, if it is on the web.
func (r Reach) Address(address, origin string) error {
	switch scheme, rest := SchemeOf(address); {
	case origin != "" && !r.Domains.Allows(origin):
		return r.Outside(origin)
	case origin != "" || scheme == "" || scheme == "data" || scheme == "blob" || strings.HasPrefix(rest, "about:blank"):
		return nil
	case scheme == "file" && r.NoFileURLs:
		return refuse("file: addresses are refused by the guard no-file-urls")
	case scheme == "file" && r.Domains != nil:
		return r.Outside("a file: address")
	case scheme == "file":
		return r.fileAddress(rest)
	case r.Remote || len(r.Names()) > 0:
		// The browser's own pages show its history and passwords, and change its settings.
		return refuse("%s: addresses are refused over HTTP and MCP, and while any guard is in force", scheme)
	}
	return nil
}

// Outside is the refusal of something that the allowed domains do not cover.
func (r Rules) Outside(what string) *fault.Error {
	return refuse("%s is not in the allowed domains (%s)", what, r.Domains)
}

func (r Reach) fileAddress(address string) error {
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil || parsed.Path == "" || (parsed.Host != "" && parsed.Host != "localhost") {
		if !r.Remote {
			return nil // the browser may make sense of it, and the tab's address is checked again
		}
		return fault.New(fault.BadURL, "%q is not the address of a local file", address).WithNext("write it as file:///path")
	}
	if runtime.GOOS == "windows" {
		return r.File(filepath.FromSlash(strings.TrimPrefix(parsed.Path, "/")))
	}
	return r.File(parsed.Path)
}
