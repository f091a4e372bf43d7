package agent_test

import (
	"strings"
	"testing"

	"skeg/internal/testkit"
	. "skeg/internal/voice/standin"
)

func TestItTypesASecretThatNoModelRequestHolds(t *testing.T) {
	const value = "Zq7x-kV9w"
	v := New(t)
	s := testkit.Private(t, append(v.Env(), "MISTRAL_API_KEY="+MistralKey)...)
	site := s.Open(`<input type=password aria-label=Password oninput="note(echo.textContent = value)"><p id=echo></p>
		<input aria-label=Comment oninput="note('comment')"><iframe src="{{OTHER}}/foreign"></iframe>`)
	site.Page("/foreign", `<input type=password aria-label=Foreign oninput="note('leaked')">`)
	s.OK("reload")
	s.WithStdin(value).OK("secret", "set", "shop", "--origin", site.URL, "--no-keychain")
	password := func(pairs ...any) func(Prompt) Move { return on("type", `textbox "Password"`, pairs...) }
	v.Model(Script(t,
		password(),
		after(t, `either "text" or "secret"`, password("text", "[secret:shop]")),
		after(t, "only the mask", password("secret", "Shop login")),
		after(t, "this site has: shop", on("type", `textbox "Foreign"`, "secret", "shop")),
		after(t, "nothing was typed", password("secret", "shop")),
		after(t, "Filled the secret shop", use("read")),
		after(t, "[secret:shop]", on("type", `textbox "Comment"`, "secret", "shop"))))
	out := s.WithStdin("no\n").Run("do", "log in with "+value)
	testkit.Contains(t, out.Stderr, `✓ type the secret "shop" into textbox "Password"`, `Shall I type the secret "shop" into textbox "Comment"`)
	s.Eval("note('end')")
	if site.Saw(value, "end"); len(site.Notes()) > 0 {
		t.Errorf("pages saw %q", site.Notes())
	}
	sent := strings.Join(v.Texts(Chat), "")
	testkit.Contains(t, sent, "log in with [secret:shop]")
	testkit.Lacks(t, sent+out.Stdout+out.Stderr, value)
}
