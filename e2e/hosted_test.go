package e2e

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
)

func TestAHostedBrowserBehindTLSAndCredentials(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("skipped, because only on Linux can a variable make a certificate trusted")
	}
	host := testkit.Private(t, "SKEG_CDP_PORT="+strconv.Itoa(ports.Free(t)))
	host.OK("open")
	browser, err := url.Parse(strings.Replace(host.OK("get", "cdp-url"), "ws:", "http:", 1))
	testkit.Must(t, err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = browser, browser.Host }}
	service := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "hush/word" || r.URL.Query().Get("key") != "hush-key" {
			http.Error(w, "refused: "+r.URL.String(), http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { _ = service.Config.Close() })
	address := "wss://ann:hush%2Fword@" + service.Listener.Addr().String() + "/browser?key=hush-key"

	distrustful := testkit.Private(t).Fails(fault.NoBrowser, "--cdp", address, "open")
	testkit.Contains(t, distrustful.Error, "certificate")
	authority := host.Write("authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: service.Certificate().Raw})))
	s := testkit.Private(t, "SSL_CERT_FILE="+authority)
	wrong := s.Fails(fault.NoBrowser, "--cdp", strings.Replace(address, "word", "wrong", 1), "open")
	testkit.Contains(t, wrong.Error, "401")
	malformed := s.Run("--cdp", strings.Replace(address, "%2F", "%zz", 1), "open")

	s = s.WithEnv("SKEG_CDP=" + address)
	site := s.Open(`<input type=file multiple id=files><button onclick="files.click()">Choose</button><script>
		files.onchange = async () => { for (const file of files.files) {
			const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
			note([file.name, file.type, [...hash].map(byte => byte.toString(16).padStart(2, '0')).join('')].join(' '));
		} }</script>`)
	large := strings.Repeat(rand.Text(), 30_000)
	s.OK("upload", "#files", s.Write("large.pdf", large), s.Write("empty.png", ""))
	site.Saw(fmt.Sprintf("large.pdf application/pdf %x", sha256.Sum256([]byte(large))), fmt.Sprintf("empty.png image/png %x", sha256.Sum256(nil)))
	s.OK("upload", "button", s.Write("small.pdf", "small"))
	site.Saw(fmt.Sprintf("small.pdf application/pdf %x", sha256.Sum256([]byte("small"))))
	site = s.Open(dropSheet)
	s.OK("upload", "#zone", s.Write("dropped.txt", "far"))
	site.Saw("dropped.txt holds far")
	site = s.Open(filePicker)
	s.OK("upload", "#pick", s.Write("picked.txt", "away"))
	site.Saw("picked.txt holds away")

	said := []string{distrustful.Error, wrong.Error, malformed.String(), s.Run("status").String(), s.Run("status", "--json").String(),
		s.Run("connect", address).String(), s.Run("--cdp", address+"2", "get", "url").String(), s.Run("doctor").String()}
	for _, path := range []string{s.Layout.Log(), actionlog.Path(s.Layout)} {
		log, err := os.ReadFile(path)
		testkit.Must(t, err)
		said = append(said, string(log))
	}
	testkit.Lacks(t, strings.Join(said, "\n"), "hush")
}
