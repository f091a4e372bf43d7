package httpapi

import (
	_ "embed"
	"net/http"
	"regexp"
	"strings"

	"skeg/internal/surfagent"
)

// commandExamples has a paragraph for each route under /v1, which its last call names. They run in the reference's order.
//
//go:embed examples.txt
var commandExamples string

const usualHost = "localhost:3456"

// examplesFor gives each route's shell lines, by path, as the sender of this request would write them.
func examplesFor(r *http.Request) map[string]string {
	curl := "curl "
	if r.Header.Get("Authorization") != "" {
		curl += `-H "Authorization: Bearer $SKEG_TOKEN" `
	}
	host := r.Host
	if strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-:") != "" {
		host = "'" + strings.ReplaceAll(host, "'", "") + "'"
	}
	adapt := strings.NewReplacer("curl ", curl, usualHost, host).Replace

	examples := map[string]string{"/health": adapt("curl " + usualHost + "/health")}
	path := regexp.MustCompile(`/v1/[\w/]+`)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(commandExamples), "\n\n") {
		paths := path.FindAllString(paragraph, -1)
		examples[paths[len(paths)-1]] = adapt(paragraph)
	}
	for _, route := range surfagent.Routes() {
		examples[route.Path] = adapt("curl " + usualHost + route.Path)
		if route.Example != "" {
			examples[route.Path] += " -d '" + route.Example + "'"
		}
	}
	return examples
}
