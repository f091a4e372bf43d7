package chrome

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	discoveryLimit = 10 * time.Second
	browserPath    = "/devtools/browser"
	// portRetry is the pause between tries at the port of a browser that is starting, which sends no event when it opens.
	portRetry = 20 * time.Millisecond
)

// usualPorts are tried by --auto-connect when no browser advertises a port.
var usualPorts = []string{"9222", "9229"}

// endpoint is a debugging address. Its user name and password travel in a header.
type endpoint struct {
	url    *url.URL
	header http.Header
	// host replaces the Host header, for a browser that accepts only an IP address or localhost there.
	host string
}

func parseEndpoint(address string) (endpoint, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = "127.0.0.1:" + address
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || !strings.Contains(" http https ws wss ", " "+parsed.Scheme+" ") {
		// The address is left out because it may hold a password.
		return endpoint{}, fault.New(fault.BadArgument, "the browser's address is not a port, HOST:PORT, or an http, https, ws or wss URL").
			WithNext("give one such as --cdp 9222")
	}
	at := endpoint{url: parsed, header: http.Header{}}
	if user := parsed.User; user != nil {
		password, _ := user.Password()
		at.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		parsed.User = nil
	}
	return at, nil
}

func attach(ctx context.Context, address string, settings config.Launch) (*Instance, error) {
	at, err := parseEndpoint(address)
	if err != nil {
		return nil, err
	}
	transport, debugURL, err := at.connect(ctx)
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "no browser answers at %s: %w", at.url.Host, withoutAddress(err)).
			WithNext("start one there with --remote-debugging-port and a --user-data-dir of its own, or let skeg start one")
	}
	return &Instance{Transport: transport, Settings: settings, Attached: true, DebugURL: debugURL}, nil
}

func attachToAny(ctx context.Context, addresses []string, settings config.Launch) (*Instance, error) {
	for _, address := range addresses {
		if instance, err := attach(ctx, address, settings); err == nil {
			instance.Personal = true
			return instance, nil
		}
	}
	return nil, fault.New(fault.NoBrowser, "no running browser has remote debugging on").
		WithNext("in Chrome 144 or later, turn it on at %s; or give a port with --cdp", SwitchPage)
}

// advertised lists the addresses that browsers have noted in their usual directories.
func advertised() []string {
	var addresses []string
	for _, dir := range everydayDirs() {
		if address := advertisedIn(dir); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func advertisedIn(profile string) string {
	data, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	fields := strings.Fields(string(data))
	if err != nil || len(fields) != 2 {
		return ""
	}
	return "ws://127.0.0.1:" + fields[0] + fields[1]
}

func httpClient() *http.Client {
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
}

// send makes one request with the endpoint's credentials. Its error never holds the address, where a token may be.
func (at endpoint) send(ctx context.Context, method, address string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, withoutAddress(err)
	}
	maps.Copy(request.Header, at.header)
	if request.Host = at.host; body != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	response, err := httpClient().Do(request)
	return response, withoutAddress(err)
}

func (at endpoint) connect(ctx context.Context) (Transport, string, error) {
	if strings.HasPrefix(at.url.Scheme, "http") {
		var err error
		if at, err = at.discover(ctx); err != nil {
			return nil, "", err
		}
	}
	//nolint:bodyclose // Dial owns the response's body
	conn, response, err := websocket.Dial(ctx, at.url.String(), &websocket.DialOptions{HTTPClient: httpClient(), HTTPHeader: at.header, Host: at.host})
	if response != nil && response.StatusCode == http.StatusForbidden {
		return nil, "", errDeclined
	} else if err != nil {
		return nil, "", err
	}
	conn.SetReadLimit(-1)
	transport := socket{conn}
	if err := probe(ctx, transport); err != nil {
		return nil, "", errors.Join(err, transport.Close())
	}
	return transport, at.url.String(), nil
}

// discover asks an HTTP endpoint for its WebSocket address.
func (at endpoint) discover(ctx context.Context) (endpoint, error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryLimit)
	defer cancel()
	index := *at.url
	index.Path = strings.TrimSuffix(strings.TrimSuffix(index.Path, "/"), "/json/version") + "/json/version"
	response, err := at.send(ctx, http.MethodGet, index.String(), nil)
	if err != nil {
		return at, err
	}
	defer response.Body.Close()
	var version struct {
		Address string `json:"webSocketDebuggerUrl"`
	}
	switch response.StatusCode {
	case http.StatusOK:
		if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.Address == "" {
			return at, errors.New("what listens there is not a browser")
		}
	case http.StatusNotFound: // debugging that was turned on at chrome://inspect has no index
		version.Address = "ws://localhost" + browserPath
	case http.StatusInternalServerError:
		if at.host == "" {
			at.host = "localhost"
			return at.discover(ctx)
		}
		fallthrough
	default:
		return at, fmt.Errorf("it answered %s", response.Status)
	}
	return at.follow(version.Address)
}

// discoverOnceOpen is for a browser that has just started: it opens its port on another thread than the one that answers the pipe.
func (at endpoint) discoverOnceOpen(ctx context.Context) (endpoint, error) {
	for giveUp := time.After(discoveryLimit); ; {
		found, err := at.discover(ctx)
		if !errors.Is(err, syscall.ECONNREFUSED) {
			return found, err
		}
		select {
		case <-time.After(portRetry):
		case <-giveUp:
			return at, err
		}
	}
}

// follow turns the address that a browser gives for itself into one that works from here.
func (at endpoint) follow(address string) (endpoint, error) {
	next, err := parseEndpoint(address)
	if err != nil {
		return at, err
	}
	if !isLocal(next.url.Hostname()) && next.url.Hostname() != at.url.Hostname() {
		return next, nil // credentials stay with the host that they were given for
	}
	next.url.Scheme, next.url.Host = strings.Replace(at.url.Scheme, "http", "ws", 1), at.url.Host
	if next.url.RawQuery == "" {
		next.url.RawQuery = at.url.RawQuery
	}
	next.header, next.host = at.header, at.host
	return next, nil
}

// socket is a transport over a WebSocket.
type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error {
	_ = s.conn.CloseNow() // it fails only if the connection has already ended
	return nil
}
