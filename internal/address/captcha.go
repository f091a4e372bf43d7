package address

import (
	"regexp"
	"strings"
	"sync"
)

// The providers of captchas.
const (
	ReCaptcha    = "reCAPTCHA"
	HCaptcha     = "hCaptcha"
	Turnstile    = "Turnstile"
	Arkose       = "Arkose"
	OctoCaptcha  = "OctoCaptcha"
	OtherCaptcha = "unknown provider"
)

// Captcha is what a frame's address tells. It is zero for a frame that is none.
type Captcha struct {
	Provider string
	// Badge is set for one that asks nothing of anyone, and Standby for a challenge that pages load hidden.
	Badge, Standby bool
}

type captchaRule struct {
	provider string
	// at matches a host and a path. A path alone counts, because sites serve a provider's frame under their own name.
	at *regexp.Regexp
}

var captchaRules = sync.OnceValue(func() []captchaRule {
	rule := func(provider, hosts, segments string) captchaRule {
		return captchaRule{provider, regexp.MustCompile(`^([^/]*\.)?(` + hosts + `)/|/(` + segments + `)(\.\w+)?(/|$)`)}
	}
	return []captchaRule{
		rule(Arkose, `arkoselabs\.(com|cn)|funcaptcha\.com`, `funcaptcha|arkoselabs`),
		rule(ReCaptcha, `recaptcha\.net`, `recaptcha[/-](api2?|enterprise|anchor|bframe)`),
		rule(HCaptcha, `hcaptcha\.com`, `hcaptcha`),
		rule(Turnstile, `challenges\.cloudflare\.com`, `cdn-cgi/challenge-platform`),
		rule(OctoCaptcha, `octocaptcha\.com`, `octocaptcha`),
		rule(OtherCaptcha, `[^/]*captcha[^/]*\.\w+`, `captcha`),
	}
})

// CaptchaAt goes by the host and by whole segments of the path, so that a page which only mentions one is none.
func CaptchaAt(address string) Captcha {
	address = strings.ToLower(address)
	place, _, _ := strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
	_, place, _ = strings.Cut(place, "://")
	_, path, _ := strings.Cut(place, "/")
	for _, rule := range captchaRules() {
		if host := Host(address); host != "" && rule.at.MatchString(host+"/"+path) {
			return Captcha{
				Provider: rule.provider,
				Badge:    strings.Contains(address, "size=invisible") || strings.Contains(address, "checkbox-invisible") || strings.HasSuffix(path, "/aframe"),
				Standby:  strings.HasSuffix(path, "/bframe") || strings.Contains(address, "frame=challenge"),
			}
		}
	}
	return Captcha{}
}
