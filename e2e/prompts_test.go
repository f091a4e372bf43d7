package e2e

import (
	"net/http"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

const (
	goOn       = `<p><button id=on onclick="note('went on')">Go on</button>`
	askPasskey = `navigator.credentials.get({publicKey: {challenge: new Uint8Array(32), allowCredentials: [{type: 'public-key', id: new Uint8Array(8), transports: ['usb']}]}})`
)

// promptScenarios hold with a window and without one.
func promptScenarios() []scenario {
	return []scenario{
		{name: "an app, by script", html: `<button id=ask onclick="location.assign('tunes:play/7')">Play</button>` + goOn, script: `
			$ click '#ask'
			+ prompt: the page asked to open the app for tunes: addresses; skeg held that back
			- no change
			$ click '#on'
			- prompt:
			saw went on`},
		{name: "an app, by a page that loads", html: `<a href=/launch>Join</a>`, pages: testkit.Pages{"/launch": `<script>location.href = 'calls://9'</script>` + goOn}, script: `
			$ open {{URL}}/launch
			+ calls: addresses; skeg held that back
			$ click '#on'
			saw went on`},
		{name: "an app, from a frame of another site", html: `<iframe src="{{OTHER}}/inner"></iframe>` + goOn, pages: testkit.Pages{"/inner": `<form action="wallet://pay"><button>Pay</button></form>`}, script: `
			$ snapshot -i
			~ "Pay" \[ref=(?P<pay>e\d+)
			$ click @{pay}
			+ wallet: addresses; skeg held that back`},
		{name: "a passkey", html: `<a href=/login>Log in</a>`, pages: testkit.Pages{"/login": `<input id=name aria-label=Name onkeydown="if (event.key == 'Enter') ` + askPasskey + `.catch(e => note(e.name))">` + goOn}, script: `
			$ open {{OTHER}}/login
			$ focus '#name'
			- prompt:
			$ press Enter
			+ prompt: the page asked for a passkey, which only a person
			- no change
			$ click '#on'
			+ skeg cancelled that
			saw AbortError
			saw went on`},
		{name: "passkeys that a field only suggests", html: `<a href=/login>Log in</a>`, pages: testkit.Pages{"/login": `<input autocomplete="username webauthn" aria-label=Name>` + goOn + `<script>
			navigator.credentials.get({mediation: 'conditional', publicKey: {challenge: new Uint8Array(32)}}).catch(e => note(e.name))</script>`}, script: `
			$ open {{OTHER}}/login
			- prompt:
			$ click '#on'
			- prompt:
			unseen AbortError`},
		{name: "print, from a hidden frame", html: `<button id=ask onclick="const f = document.createElement('iframe'); f.hidden = true; f.srcdoc = 'Label'
			f.onload = () => { f.contentWindow.print(); note('returned') }; document.body.append(f)">Label</button>` + goOn, script: `
			$ click '#ask'
			+ prompt: the page asked to print
			- no change
			saw returned
			$ pdf page.pdf
			$ click '#on'
			- prompt:
			saw went on`},
		{name: "a permission", html: `<button id=ask onclick="Notification.requestPermission()">Tell me</button>` + goOn, script: `
			$ click '#ask'
			+ asked for the permission "notifications"
			- no change
			$ click '#on'
			- prompt:
			saw went on`},
	}
}

func playOn(t *testing.T, s *testkit.Skeg, scenarios []scenario) {
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			s, site := s.For(t), testkit.Serve(t, sc.pages)
			site.Page("/start", sc.html)
			sc.run(t, s, site, s.OK("open", site.URL+"/start"))
		})
	}
}

func TestPromptsWithNoWindow(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	playOn(t, s, promptScenarios())

	t.Run("an app behind a redirect cannot be held back", func(t *testing.T) {
		s := s.For(t)
		site := s.Open(`<a href=/away>Desktop</a><button id=idle onclick="this.textContent += '.'">Idle</button>` + goOn)
		site.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "desk://open", http.StatusFound) })
		testkit.Contains(t, s.OK("click", "a"), "asked to open the app for desk: addresses", "skeg open about:blank")
		testkit.Eventually(t, "Chrome shows its prompt", func() bool { return s.Run("click", "#idle").Exit != 0 })
		s.Fails(fault.DialogOpen, "press", "Escape")
		s.OK("open", "about:blank")
		s.OK("back")
		s.OK("click", "#on")
		site.Saw("went on")
	})
}

func TestPromptsWithAWindow(t *testing.T) {
	t.Parallel()
	s := onScreen(t)
	playOn(t, s, promptScenarios())

	// The page asks when the server lets it, which stands for a person's click: no command is running.
	unprompted := func(s *testkit.Skeg, script string) (site *testkit.Site, ask func()) {
		site = s.Open(`<button id=idle>Idle</button>` + goOn)
		allowed := make(chan struct{})
		site.Handle("/turn", func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-allowed:
			case <-r.Context().Done():
			}
		})
		s.OK("click", "#idle")
		s.Eval(`void fetch('/turn').then(() => { ` + script + ` })`)
		return site, func() { close(allowed) }
	}
	t.Run("a person's print preview stays open", func(t *testing.T) {
		s := s.For(t)
		// For two seconds after an action, what the page does still counts as that action's.
		site, ask := unprompted(s, `setTimeout(() => { navigator.sendBeacon('/printing'); print(); note('returned') }, 3000)`)
		ask()
		site.Requested("/printing")
		testkit.Contains(t, s.Fails(fault.DialogOpen, "wait", "--text", "never there").Error, "print preview is open")
		s.OK("dialog", "dismiss")
		s.OK("click", "#on")
		site.Saw("returned", "went on")
	})
	t.Run("a person's app is not held back", func(t *testing.T) {
		s := s.For(t)
		site, ask := unprompted(s, `navigation.onnavigate = (e) => note('held: ' + e.defaultPrevented); location.href = 'tunes:play'`)
		ask()
		site.Saw("held: false")
	})
}
