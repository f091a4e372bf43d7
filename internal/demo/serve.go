package demo

import (
	"net"
	"strconv"
	"time"

	"skeg/internal/fault"
	"skeg/internal/trust"
)

// DefaultPort is where the docs expect the site.
const DefaultPort = 4000

// Server is a site that is being served on the loopback address.
type Server struct {
	*Site
	// URL is the site's origin, such as http://localhost:4000.
	URL string
	// Close stops serving at once.
	Close func()
}

// Serve starts a new site on the port, or on a free one if the port is 0.
func Serve(port int) (*Server, error) {
	// "localhost" may mean ::1 to a browser, and a program that listens only there would get the site's visitors.
	if conn, err := net.DialTimeout("tcp", net.JoinHostPort("::1", strconv.Itoa(port)), time.Second); err == nil {
		conn.Close()
		return nil, portError("port %d is taken", port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, portError("cannot serve on port %d: %w", port, err)
	}
	site := NewSite()
	return &Server{site, "http://localhost:" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), trust.Serve(listener, site)}, nil
}

func portError(format string, args ...any) error {
	return fault.New(fault.BadArgument, format, args...).WithNext("choose another with --port, or a free one with --port 0")
}
