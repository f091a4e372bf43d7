package e2e

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"skeg/internal/demo"
	"skeg/internal/testkit"
)

func TestTheReferencesExamplesWorkInOrder(t *testing.T) {
	t.Parallel()
	site, err := demo.Serve(0)
	testkit.Must(t, err)
	defer site.Close()
	s := testkit.Private(t, "SKEG_TOKEN=a-long-random-string")
	address, _ := serving(t, s, "start", "--port", "0", "--files", ".")
	page := api{s, address}.send(http.MethodGet, "/docs", "", "Authorization", "Bearer a-long-random-string").
		is(http.StatusOK, "skeg demo --serve", "SKEG_TOKEN", "--files .").raw
	testkit.Lacks(t, page, "3456/", "a-long-random-string")

	script := "set -x\n"
	for _, section := range regexp.MustCompile(`(?s)<section id="(.*?)">(.*?)</section>`).FindAllStringSubmatch(page, -1) {
		_, example, _ := strings.Cut(html.UnescapeString(section[2]), "<pre>")
		example, _, _ = strings.Cut(example, "</pre>")
		if !strings.Contains(example, strings.TrimPrefix(address, "http://")+section[1]) {
			t.Errorf("%s has no example", section[1])
		}
		script += example + "\n"
	}
	output := runShell(t, s, strings.ReplaceAll(script, "localhost:4000", strings.TrimPrefix(site.URL, "http://")))
	testkit.Contains(t, output, "Kettle added", "A real shop would now expect your parcel", `"cdpConnected":true`)
}
