package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"skeg/internal/config"
	"skeg/internal/fault"
)

const (
	// gridPulse is the gap between the calls that keep a session alive. The grid does not count CDP traffic.
	gridPulse = 5 * time.Second
	// missedPulses is how many may fail in a row before the session counts as lost.
	missedPulses = 3
)

var errNoSession = errors.New("the grid knows no such session")

// gridSession is a transport to a browser of a Selenium Grid. Closing it releases the browser.
type gridSession struct {
	Transport
	grid    endpoint
	path    string
	stop    context.CancelFunc
	pulsing sync.WaitGroup
	closing sync.Once
}

// gridRequest is the W3C request for a new session.
func gridRequest(settings config.Launch) []byte {
	args := []string{"--window-size=1280,800", "--enable-features=CDPScreenshotNewSurface"}
	if settings.Headed != nil && !*settings.Headed {
		args = append(args, "--headless")
	}
	if settings.IgnoreHTTPSErrors {
		args = append(args, "--ignore-certificate-errors")
	}
	for flag, value := range map[string]string{"--user-agent=": settings.UserAgent, "--proxy-server=": settings.Proxy, "--proxy-bypass-list=": settings.ProxyBypass} {
		if value != "" {
			args = append(args, flag+value)
		}
	}
	type object = map[string]any
	request, _ := json.Marshal(object{"capabilities": object{"alwaysMatch": object{ // strings always encode
		"browserName": "chrome", "goog:chromeOptions": object{"args": append(args, settings.Args...)},
		"unhandledPromptBehavior": "ignore", // or the driver would answer a page's dialogs
	}}})
	return request
}

func askGrid(ctx context.Context, settings config.Launch) (*Instance, error) {
	grid, err := parseEndpoint(settings.Grid)
	if err != nil || !strings.HasPrefix(grid.url.Scheme, "http") {
		return nil, fault.New(fault.BadArgument, "the grid's address is not an http or https URL").WithNext("give one such as --grid http://localhost:4444")
	}
	var granted struct {
		ID           string `json:"sessionId"`
		Capabilities struct {
			CDP string `json:"se:cdp"`
		} `json:"capabilities"`
	}
	err = grid.webDriver(ctx, http.MethodPost, "/session", gridRequest(settings), &granted)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no slot came free in time")
	}
	if err != nil || granted.ID == "" {
		return nil, fault.New(fault.NoBrowser, "the grid at %s gave no browser: %w", grid.url.Host, cmp.Or(err, errors.New("what listens there is not a grid"))).
			WithNext("check that it has a free Chrome slot; a node without a display needs --headed false")
	}
	session := &gridSession{grid: grid, path: "/session/" + granted.ID}
	address, err := session.connect(ctx, granted.Capabilities.CDP)
	if err != nil {
		session.release()
		return nil, fault.New(fault.NoBrowser, "the grid at %s gave a browser, but no CDP connection to it: %w", grid.url.Host, withoutAddress(err)).
			WithNext("use Selenium Grid 4 with CDP on, and let WebSockets through any proxy before it")
	}
	alive, stop := context.WithCancel(context.Background())
	session.stop = stop
	session.pulsing.Go(func() { session.keepAlive(alive) })
	return &Instance{Transport: session, Settings: settings, Attached: true, DebugURL: address}, nil
}

func (s *gridSession) connect(ctx context.Context, given string) (address string, err error) {
	at, err := parseEndpoint(given)
	if given == "" || err != nil {
		return "", errors.New("the session has no se:cdp address")
	}
	// A node names itself by an address that may work only inside the grid, but the grid's own passes the connection on.
	if strings.HasSuffix(at.url.Path, s.path+"/se/cdp") {
		at = endpoint{url: s.grid.at(s.path + "/se/cdp"), header: s.grid.header}
		at.url.Scheme = strings.Replace(at.url.Scheme, "http", "ws", 1)
	}
	s.Transport, address, err = at.connect(ctx)
	return address, err
}

// keepAlive also notices a node that has gone without closing its connections.
func (s *gridSession) keepAlive(ctx context.Context) {
	ticker := time.NewTicker(gridPulse)
	defer ticker.Stop()
	for missed := 0; missed < missedPulses; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		limited, cancel := context.WithTimeout(ctx, discoveryLimit)
		err := s.grid.webDriver(limited, http.MethodGet, s.path+"/timeouts", nil, nil)
		cancel()
		switch {
		case err == nil:
			missed = 0
		case errors.Is(err, errNoSession):
			missed = missedPulses
		default:
			missed++
		}
	}
	_ = s.Transport.Close() // the reader's failure reports it
}

func (s *gridSession) Close() (err error) {
	s.closing.Do(func() {
		s.stop()
		s.pulsing.Wait()
		err = s.Transport.Close()
		s.release()
	})
	return err
}

func (s *gridSession) release() {
	ctx, cancel := context.WithTimeout(context.Background(), discoveryLimit)
	defer cancel()
	_ = s.grid.webDriver(ctx, http.MethodDelete, s.path, nil, nil) // failing that, the grid's own timeout ends it
}

func (at endpoint) at(path string) *url.URL {
	address := *at.url
	address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/")+path, ""
	return &address
}

func (at endpoint) webDriver(ctx context.Context, method, path string, body []byte, value any) error {
	response, err := at.send(ctx, method, at.at(path).String(), body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	var refusal struct{ Error, Message string }
	// An answer that is no JSON is told by its status, or by the missing value.
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer)
	if response.StatusCode == http.StatusOK {
		_ = json.Unmarshal(answer.Value, &value)
		return nil
	}
	if _ = json.Unmarshal(answer.Value, &refusal); refusal.Error == "invalid session id" {
		return errNoSession
	}
	reason, _, _ := strings.Cut(refusal.Message, "\n")
	return fmt.Errorf("it answered %s", strings.TrimSpace(response.Status+" "+reason))
}

// withoutAddress drops the URL from an error of net/http, because services put tokens in it.
func withoutAddress(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
