package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"skeg/internal/testkit"
)

const socketTries = `<script>
const dial = address => new Promise(done => { new WebSocket(address).onclose = done });
async function call(port) {
	const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:127.0.0.1:' + port}]});
	peer.createDataChannel('');
	await peer.setLocalDescription();
	await new Promise(done => { peer.onicecandidate = done });
}
</script>`

func TestDomainsGivenLaterHoldForSocketsByHostAndPort(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site, other := s.Open(socketTries), testkit.Serve(t, nil)
	listen := func() (port int, heard chan struct{}) {
		conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		testkit.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		heard = make(chan struct{})
		go func() {
			if _, err := conn.Read(make([]byte, 1500)); err == nil {
				close(heard)
			}
		}()
		return conn.LocalAddr().(*net.UDPAddr).Port, heard
	}
	closed := func(heard chan struct{}) bool {
		select {
		case <-heard:
			return true
		default:
			return false
		}
	}
	freePort, free := listen()
	s.Eval(fmt.Sprintf("call(%d)", freePort))
	testkit.Eventually(t, "WebRTC reaches the listener without a list", func() bool { return closed(free) })

	s.OK("--allowed-domains", site.URL+",*.shop.localhost,[::1]:9", "set", "offline", "on")
	testkit.Contains(t, s.WithTab("other").Run("open", site.URL+"/?offline").Stderr, "set offline off")
	s.OK("set", "offline", "off")
	confinedPort, confined := listen()
	s.Eval(fmt.Sprintf("call(%d)", confinedPort))
	shop := strings.Replace(other.URL, "127.0.0.1", "a.shop.localhost", 1)
	for _, address := range []string{site.URL + "/own", shop + "/shop", site.Other + "/out/host", other.URL + "/out/port"} {
		s.Eval(fmt.Sprintf("dial(%q).then(() => 0)", strings.Replace(address, "http", "ws", 1)))
	}
	site.Requested("/own")
	other.Requested("/shop")
	wantNoWayOut(t, site, []string{"host"})
	wantNoWayOut(t, other, []string{"port"})
	if closed(confined) {
		t.Error("WebRTC reached the listener")
	}
}
