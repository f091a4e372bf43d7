package address

import "testing"

func TestCaptchaAt(t *testing.T) {
	for at, want := range map[string]Captcha{
		"https://www.google.com/recaptcha/api2/anchor?k=1":                            {Provider: ReCaptcha},
		"https://www.recaptcha.net/recaptcha/enterprise/anchor":                       {Provider: ReCaptcha},
		"https://www.google.com/recaptcha/api2/anchor?size=invisible":                 {Provider: ReCaptcha, Badge: true},
		"https://www.google.com/recaptcha/api2/aframe":                                {Provider: ReCaptcha, Badge: true},
		"https://www.google.com/recaptcha/api2/bframe?k=1":                            {Provider: ReCaptcha, Standby: true},
		"http://localhost:4000/recaptcha-anchor":                                      {Provider: ReCaptcha},
		"https://newassets.hcaptcha.com/captcha/v1/hcaptcha.html#frame=checkbox":      {Provider: HCaptcha},
		"https://newassets.hcaptcha.com/captcha/v1/hcaptcha.html#frame=challenge":     {Provider: HCaptcha, Standby: true},
		"https://assets.shop.example/static/hcaptcha.html#frame=checkbox-invisible":   {Provider: HCaptcha, Badge: true},
		"https://challenges.cloudflare.com/cdn-cgi/challenge-platform/h/b/turnstile/": {Provider: Turnstile},
		"https://CLIENT-API.ArkoseLabs.com:443/v2/enforcement.html":                   {Provider: Arkose},
		"https://octocaptcha.com?origin_page=signup":                                  {Provider: OctoCaptcha},
		"https://geo.captcha-delivery.com/interstitial/":                              {Provider: OtherCaptcha},
		"https://shop.example/login/captcha.php":                                      {Provider: OtherCaptcha},

		"https://shop.example/products/turnstile-gate":         {},
		"https://shop.example/turnstile/":                      {},
		"https://blog.example/recaptcha-alternatives":          {},
		"https://blog.example/why-captchas-fail":               {},
		"https://www.google.com/recaptcha/about/":              {},
		"https://shop.example/search?q=/recaptcha/api2/anchor": {},
		"https://shop.example/help#/captcha":                   {},
		"https://challenges.cloudflare.com.shop.example/":      {},
		"data:text/html,/captcha/":                             {},
		"":                                                     {},
	} {
		if got := CaptchaAt(at); got != want {
			t.Errorf("%s is %+v, want %+v", at, got, want)
		}
	}
}
