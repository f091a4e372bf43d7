package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestASecretIsTypedOnItsOriginAndSeenNowhere(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	value := `Zq7x "é<&>\ %41/` + strings.Repeat("kV9w", 60)
	site := testkit.Serve(t, testkit.Pages{
		"/": `<iframe src="{{OTHER}}/foreign"></iframe><input id=field aria-label=Word><input id=short maxlength=12><p id=echo></p><a id=link>Link</a><script>
			field.oninput = () => {
				const typed = field.value;
				note(typed); console.log(typed); fetch('/api?' + new URLSearchParams({typed}), {method: 'POST', body: JSON.stringify({typed})});
				document.title = echo.textContent = localStorage[typed] = typed;
				link.textContent = typed.toUpperCase(); link.href = location.hash = '#' + encodeURIComponent(typed);
			}</script>`,
		"/foreign": `<input aria-label=Foreign oninput="note('leaked')">`,
	})
	set := []string{"secret", "set", "shop", "--origin", site.URL + "/login", "--no-keychain"}
	s.Fails(fault.BadArgument, set...)
	s.Fails(fault.MissingArguments, "secret", "set", "shop")
	s.OK("open", site.URL)
	s.WithStdin(value + "\r\n").OK(set...)
	s.Want("shop for "+site.URL+" (file)", "secret", "list")
	stored := filepath.Join(s.Home, ".config", "skeg", "secrets.json")
	wantOwnerOnly(t, stored)
	s.Fails(fault.Refused, "read", "file://"+stored)
	s.Fails(fault.Refused, "upload", "#field", stored)

	s.OK("network", "har", "start")
	s.Fails(fault.Refused, "fill", testkit.Ref(t, s.OK("snapshot", "-i"), "textbox", "Foreign"), "--secret", "shop")
	s.Fails(fault.BadArgument, "fill", "#field", "--secret", "other")
	s.Fails(fault.MissingArguments, "fill", "#field")
	seen := s.Run("fill", "#field", "--secret", "shop").String() + s.Run("fill", "#short", "--secret", "shop").String()
	if site.Saw(value); len(site.Notes()) > 0 {
		t.Fatalf("pages saw %q", site.Notes())
	}
	for _, line := range [][]string{
		{"snapshot", "-u"}, {"read", "--all"}, {"get", "value", "#field"}, {"get", "value", "#short"}, {"get", "html", "body"}, {"get", "url"}, {"tab"},
		{"console"}, {"network", "requests"}, {"storage", "local"}, {"extract", "a=#echo", "--csv"}, {"hover", "#link"},
		{"eval", "JSON.stringify([field.value])"}, {"eval", "throw new Error(field.value)"},
	} {
		for _, form := range []string{"--json=false", "--json"} {
			out := s.Run(append(line, form)...).String()
			if seen += out; !strings.Contains(out, "[secret:shop]") {
				t.Errorf("skeg %q %s shows no mask: %s", line, form, out)
			}
		}
	}
	s.OK("secret", "remove", "shop")
	s.Want("No secrets are stored", "secret", "list")
	s.Fails(fault.BadArgument, "fill", "#field", "--secret", "shop")
	s.OK("network", "har", "stop", "log.har")
	seen += s.OK("get", "title") + s.OK("log") + fileText(t, s.Path("log.har")) + fileText(t, actionlog.Path(s.Layout)) + fileText(t, stored)
	for line := range strings.Lines(seen) {
		testkit.Lacks(t, strings.ToLower(line), "zq7x", "kv9w")
	}
}
