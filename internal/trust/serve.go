package trust

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Serve answers in the background. Its stop ends the context of every request, and so their WebSockets too.
func Serve(listener net.Listener, handler http.Handler) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }() // it retries what can be retried, and returns only when closed
	return sync.OnceFunc(func() {
		cancel()
		_ = server.Close() // the port is given up either way
		<-ended
	})
}
