package chrome

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// SwitchPage is where a person lets programs ask to drive their everyday Chrome.
const SwitchPage = "chrome://inspect/#remote-debugging"

var errDeclined = errors.New("it answered 403 Forbidden")

// Approval is a connection to a Chrome that asks its user first. Chrome leaves the question up when a connection is
// dropped, and asks again for the next, so this one waits for the answer however long that takes.
type Approval struct {
	Settings config.Launch
	answered chan struct{}
	cancel   context.CancelFunc
	instance *Instance
	err      error
}

// AskApproval raises the question if the settings name such a Chrome, and otherwise returns nil.
func AskApproval(ctx context.Context, settings config.Launch) *Approval {
	at, asks := findAsking(ctx, candidates(settings))
	if !asks {
		return nil
	}
	a := &Approval{Settings: settings, answered: make(chan struct{})}
	ctx, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(a.answered)
		defer fault.Recover(func(bug *fault.Error) { a.err = bug })
		switch transport, debugURL, err := at.connect(ctx); {
		case errors.Is(err, errDeclined):
			a.err = fault.New(fault.Refused, "remote debugging was refused in Chrome, and skeg will not ask again").
				WithNext("if the user wants to be asked once more, they run skeg kill first")
		case err != nil:
			a.err = fault.New(fault.NoBrowser, "no browser answers at %s: %w", at.url.Host, withoutAddress(err)).
				WithNext("keep Chrome open, with the switch at %s on", SwitchPage)
		default:
			a.instance = &Instance{Transport: transport, Settings: settings, Attached: true, Personal: true, DebugURL: debugURL}
		}
	}()
	return a
}

// Answered is closed once the person has answered, or Chrome has gone.
func (a *Approval) Answered() <-chan struct{} { return a.answered }

// Result waits for the answer. A refusal has the code refused.
func (a *Approval) Result() (*Instance, error) {
	<-a.answered
	return a.instance, a.err
}

// Drop ends the connection.
func (a *Approval) Drop() {
	a.cancel()
	if instance, err := a.Result(); err == nil {
		_ = instance.Transport.Close() // nothing more is wanted of it
	}
}

// Switched is the address of the person's Chrome if its switch is on, or "". It raises no question.
func Switched(ctx context.Context) string {
	if at, asks := findAsking(ctx, advertised()); asks {
		return at.url.Host
	}
	return ""
}

// Asks reports whether the settings name a Chrome that would ask its user.
func Asks(ctx context.Context, settings config.Launch) bool {
	_, asks := findAsking(ctx, candidates(settings))
	return asks
}

// candidates are the addresses that Start would try to attach to.
func candidates(settings config.Launch) []string {
	switch {
	case settings.Grid != "":
	case settings.CDP != "":
		return []string{settings.CDP}
	case settings.AutoConnect:
		return append(advertised(), usualPorts...)
	case settings.DebugPort != 0:
		return []string{net.JoinHostPort(cmp.Or(settings.DebugHost, "127.0.0.1"), strconv.Itoa(settings.DebugPort))}
	}
	return nil
}

// findAsking looks at the first address that answers. A Chrome that asks is known by having no index.
func findAsking(ctx context.Context, addresses []string) (endpoint, bool) {
	ctx, cancel := context.WithTimeout(ctx, discoveryLimit)
	defer cancel()
	for _, address := range addresses {
		at, err := parseEndpoint(address)
		if err != nil || !at.isBare() {
			break
		}
		response, err := at.send(ctx, http.MethodGet, "http://"+at.url.Host+"/json/version", nil)
		if err != nil {
			continue
		}
		_ = response.Body.Close() // only the status counts
		if at.url.Scheme == "http" {
			at.url.Scheme, at.url.Path = "ws", browserPath
		}
		return at, response.StatusCode == http.StatusNotFound
	}
	return endpoint{}, false
}

// isBare is true of the address of a Chrome on this machine with no service in front of it.
func (at endpoint) isBare() bool {
	plain := at.url.Scheme == "http" && strings.Trim(at.url.Path, "/") == "" || at.url.Scheme == "ws" && strings.HasPrefix(at.url.Path, browserPath)
	return plain && isLocal(at.url.Hostname()) && at.url.RawQuery == "" && len(at.header) == 0
}
