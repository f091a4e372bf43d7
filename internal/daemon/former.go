package daemon

import (
	"os"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// former is a client of the daemon that an earlier release, or agent-browser-session, has kept in the runtime
// directory. It is nil if none has.
func (c *Client) former() *Client {
	layout := config.Layout{Base: c.Layout.Runtime}
	if layout.Base == "" {
		return nil
	}
	if info, err := os.Lstat(layout.Sys()); err != nil || !info.IsDir() {
		return nil
	}
	return &Client{Layout: layout}
}

// signpost lets programs that look in the runtime directory find the daemon's files. It refuses to start
// a daemon beside one that is there, which would have the logins, or past the guards that one has left.
func (c *Client) signpost() error {
	if former := c.former(); former != nil {
		if _, err := os.Stat(former.Layout.Guards()); err == nil || owned(former.Layout) {
			return fault.New(fault.Daemon, "an earlier release of skeg has its daemon in %s", former.Layout.Base).
				WithNext("skeg kill, once no agent needs its tabs; logins are kept")
		}
		if accepting(former.Layout) {
			return foreign(former.Layout)
		}
	} else if c.Layout.Runtime != "" && os.MkdirAll(c.Layout.Runtime, 0o700) == nil {
		_ = os.Symlink(c.Layout.Sys(), config.Layout{Base: c.Layout.Runtime}.Sys()) // it may be there, and skeg does not need it
	}
	return nil
}
