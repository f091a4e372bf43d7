package trust

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"skeg/internal/fault"
)

func TestListen(t *testing.T) {
	for _, host := range []string{"0.0.0.0", "::", "192.0.2.1", "localhost.example"} {
		if _, err := Listen(host, 0, ""); !fault.Is(err, fault.Refused) {
			t.Errorf("%s without a token: %v", host, err)
		}
	}
	listener, err := Listen("", 0, "")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		t.Errorf("bound to %s", address)
	}
	if _, err := Listen("localhost", address.Port, ""); !fault.Is(err, fault.BadArgument) {
		t.Errorf("a port in use: %v", err)
	}
}

func TestGuard(t *testing.T) {
	const here, app = "localhost:3456", "http://localhost:5173"
	type header = map[string]string
	for name, test := range map[string]struct {
		policy Policy
		host   string
		header header
		status int
		allows string
	}{
		"a program":         {host: here, status: 200},
		"IPv6":              {host: "[::1]:3456", status: 200},
		"a typed address":   {host: here, header: header{"Sec-Fetch-Site": "none"}, status: 200},
		"a rebound name":    {host: "localhost.example:3456", status: 403},
		"any interface":     {host: "0.0.0.0:3456", status: 403},
		"another port":      {host: here, header: header{"Origin": app}, status: 403},
		"a sandbox":         {policy: Policy{Origins: []string{"null"}}, host: here, header: header{"Origin": "null"}, status: 403},
		"an image":          {host: here, header: header{"Sec-Fetch-Site": "cross-site"}, status: 403},
		"a neighbour's":     {policy: Policy{SameOrigin: true}, host: here, header: header{"Sec-Fetch-Site": "same-site"}, status: 403},
		"its own, unasked":  {host: here, header: header{"Origin": "http://" + here}, status: 403},
		"its own":           {policy: Policy{SameOrigin: true}, host: here, header: header{"Origin": "http://" + here}, status: 200},
		"its own, rebound":  {policy: Policy{SameOrigin: true}, host: "a.example", header: header{"Origin": "http://a.example"}, status: 403},
		"a listed origin":   {policy: Policy{Origins: []string{app + "/"}}, host: here, header: header{"Origin": app}, status: 200, allows: app},
		"no token":          {policy: Policy{Token: "key"}, host: here, status: 401},
		"a wrong token":     {policy: Policy{Token: "key"}, host: here, header: header{"Authorization": "Bearer ke"}, status: 401},
		"the token":         {policy: Policy{Token: "key"}, host: "box.example", header: header{"Authorization": "bearer key"}, status: 200},
		"a page with token": {policy: Policy{Token: "key"}, host: here, header: header{"Authorization": "Bearer key", "Origin": app}, status: 403},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", http.NoBody)
		request.Host = test.host
		for key, value := range test.header {
			request.Header.Set(key, value)
		}
		reply, reached := httptest.NewRecorder(), false
		Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true }), test.policy).ServeHTTP(reply, request)
		if allows := reply.Header().Get("Access-Control-Allow-Origin"); reply.Code != test.status || reached != (test.status == 200) || allows != test.allows {
			t.Errorf("%s: status %d, reached %t, allows %q", name, reply.Code, reached, allows)
		}
	}
}
