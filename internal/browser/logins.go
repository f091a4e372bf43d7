package browser

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"skeg/internal/address"
	"skeg/internal/cdp"
)

// Login answers an HTTP authentication challenge.
type Login struct{ User, Password string }

// logins belong to one origin each, because any frame, image or redirect can ask for a password.
type logins struct {
	byOrigin map[string]Login
	// unbound is a login whose origin is not known yet. The first of the candidates to ask for it gets it.
	unbound    *Login
	candidates []string
}

func (l *logins) origins() []string {
	return slices.AppendSeq(slices.Clone(l.candidates), maps.Keys(l.byOrigin))
}

func (l *logins) bind(origin string, login Login) {
	if l.byOrigin == nil {
		l.byOrigin = map[string]Login{}
	}
	l.byOrigin[origin] = login
}

func (l *logins) claim(origin string) *Login {
	if slices.Contains(l.candidates, origin) {
		l.bind(origin, *l.unbound)
		l.unbound, l.candidates = nil, nil
	}
	if login, known := l.byOrigin[origin]; known {
		return &login
	}
	return nil
}

// SetLogin gives an origin its login. With no origin, it goes to the first that asks among those passed to Expect.
func (b *Browser) SetLogin(ctx context.Context, origin string, login Login) error {
	return b.change(ctx, nil, func(*tabSetup) {
		if origin == "" {
			b.setup.logins.unbound, b.setup.logins.candidates = &login, nil
		} else {
			b.setup.logins.bind(origin, login)
		}
	}, b.applyInterception)
}

// Expect says that the caller has chosen this address, so that it may have a login that has no origin yet.
func (b *Browser) Expect(ctx context.Context, url string) error {
	l, origin := &b.setup.logins, address.Origin(url)
	isNews := func() bool { return l.unbound != nil && origin != "" && !slices.Contains(l.candidates, origin) }
	b.setup.mu.Lock()
	news := isNews()
	b.setup.mu.Unlock()
	if !news {
		return nil
	}
	return b.change(ctx, nil, func(*tabSetup) {
		if isNews() {
			const maxCandidates = 20
			l.candidates = append(l.candidates[max(0, len(l.candidates)-maxCandidates):], origin)
		}
	}, b.applyInterception)
}

// proxyLogin is the login in --proxy, which Chrome takes only when the proxy asks for it.
func (b *Browser) proxyLogin() *Login {
	address := b.asked.Proxy
	if !strings.Contains(address, "@") || b.Instance.Attached {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	password, _ := parsed.User.Password()
	return &Login{parsed.User.Username(), password}
}

func (b *Browser) answerChallenges(m *member) {
	var answered recent[string] // only the connection's reader touches it
	cdp.On(m.Session, "Fetch.authRequired", func(e struct {
		pausedRequest
		Challenge struct {
			Source string `json:"source"`
			Origin string `json:"origin"`
		} `json:"authChallenge"`
	}) {
		login := b.proxyLogin()
		if e.Challenge.Source != "Proxy" {
			b.setup.mu.Lock()
			login = b.setup.logins.claim(address.Origin(e.Challenge.Origin))
			b.setup.mu.Unlock()
		}
		answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		// A second challenge means that the login is wrong, and repeating it would lock the account.
		if attempt := string(e.ID) + e.Challenge.Source; login != nil && !slices.Contains(answered, attempt) {
			answered.add(attempt)
			answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.User, Password: login.Password}
		}
		cdp.Post(m.Session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.ID, AuthChallengeResponse: answer})
	})
}
