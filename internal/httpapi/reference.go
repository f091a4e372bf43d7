package httpapi

import (
	"cmp"
	"embed"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/surfagent"
	"skeg/internal/version"
)

//go:embed reference
var referenceFiles embed.FS

func serveReference(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	page := template.Must(template.New("page.html").Funcs(template.FuncMap{"kind": kindOf}).ParseFS(referenceFiles, "reference/*"))
	_ = page.Execute(w, fields{"Version": version.Version, "Groups": groups(), "Codes": fault.Catalog, "Examples": examplesFor(r)}) // a caller that has gone cannot be told
}

// group is a heading of the reference page. A command is shown as a route is.
type group struct {
	Title   command.Topic
	Entries []surfagent.Route
}

func groups() (all []group) {
	for _, topic := range command.Topics {
		var entries []surfagent.Route
		for _, c := range command.Offered() {
			if c.Topic == topic {
				about := surfagent.Doc{Summary: strings.TrimSpace(c.Summary + " " + c.Details), Returns: strings.Join(resultSchema(c.Result, nil).PropertyOrder, ", ")}
				entries = append(entries, surfagent.Route{Method: http.MethodPost, Path: pathOf(c), Doc: about, Params: c.Params()})
			}
		}
		if entries != nil {
			all = append(all, group{topic, entries})
		}
	}
	health := surfagent.Route{Method: http.MethodGet, Path: "/health", Doc: surfagent.Doc{Summary: healthHelp, Returns: "status, cdpConnected, tabCount"}}
	return append(all, group{routesTag, append(slices.Clip(surfagent.Routes()), health)})
}

func kindOf(param command.Param) string {
	kind := typeName(command.SchemaOf([]command.Param{param}).Properties[param.Name])
	return cmp.Or(strings.Join(param.Enum, " | "), strings.TrimPrefix(strings.TrimPrefix(kind, "a "), "an "))
}
