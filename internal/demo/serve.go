package demo

import (
	"net"
	"net/http"
	"strconv"
	"time"

	"skeg/internal/fault"
)

// DefaultPort is where the docs expect the site.
const DefaultPort = 4000

// Server is a site that is being served on the loopback address.
type Server struct {
	*Site
	// URL is the site's origin, such as http://localhost:4000.
	URL string

	server *http.Server
	ended  chan struct{}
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
	s := &Server{
		Site:  NewSite(),
		URL:   "http://localhost:" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		ended: make(chan struct{}),
	}
	s.server = &http.Server{Handler: s.Site, ReadHeaderTimeout: time.Minute}
	go func() {
		defer close(s.ended)
		_ = s.server.Serve(listener) // it retries what can be retried, and ends with Close
	}()
	return s, nil
}

func portError(format string, args ...any) error {
	return fault.New(fault.BadArgument, format, args...).WithNext("choose another with --port, or a free one with --port 0")
}

// Close stops serving at once.
func (s *Server) Close() {
	s.server.Close()
	<-s.ended
}
