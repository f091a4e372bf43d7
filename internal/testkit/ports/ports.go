// Package ports finds ports for tests. It stands apart from testkit so that the packages which testkit imports can use it.
package ports

import (
	"fmt"
	"net"
	"os"
	"sync/atomic"
	"testing"
)

var tried atomic.Int64

// Free returns a loopback port on which nothing listens just now. It lies below those that systems hand out
// by themselves, so the server of another test cannot be given it in the meantime.
func Free(t testing.TB) int {
	t.Helper()
	const first, count, perProcess = 12000, 20000, 101
	for range perProcess {
		port := first + (os.Getpid()*perProcess+int(tried.Add(1)))%count
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}
