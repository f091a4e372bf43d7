package httpapi

import (
	"embed"
	"html"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/surfagent"
	"skeg/internal/version"
)

//go:embed reference
var referenceFiles embed.FS

func serveReference(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	_, _ = w.Write([]byte(referencePage())) // a caller that has gone cannot be told
}

// entry is one route or command on the reference page.
type entry struct {
	method, path, summary, details, returns, example string
	params                                           []command.Param
}

// markup is HTML. Text becomes markup only through text.
type markup string

func text(plain string) markup { return markup(html.EscapeString(plain)) }

// el takes the inside of a start tag, which must be a constant or escaped.
func el(tag string, children ...markup) markup {
	name, _, _ := strings.Cut(tag, " ")
	var out strings.Builder
	for _, child := range children {
		out.WriteString(string(child))
	}
	return markup("<" + tag + ">" + out.String() + "</" + name + ">")
}

var referencePage = sync.OnceValue(func() string {
	var index, body []markup
	group := func(title string, entries []entry) {
		if len(entries) == 0 {
			return
		}
		index, body = append(index, el("h2", text(title))), append(body, el("h2", text(title)))
		for _, e := range entries {
			index, body = append(index, el(`a href="#`+html.EscapeString(e.path)+`"`, text(e.path))), append(body, e.markup())
		}
	}
	for _, topic := range command.Topics {
		var entries []entry
		for _, c := range command.Offered() {
			if c.Topic == topic {
				returns := strings.Join(resultSchema(c.Result, nil).PropertyOrder, ", ")
				entries = append(entries, entry{http.MethodPost, pathOf(c), c.Summary, c.Details, returns, "", c.Params()})
			}
		}
		group(string(topic), entries)
	}
	var entries []entry
	for _, r := range surfagent.Routes() {
		entries = append(entries, entry{r.Method, r.Path, r.Summary, "", r.Returns, r.Example, r.Params})
	}
	group(routesTag, append(entries, entry{method: http.MethodGet, path: "/health", summary: healthHelp, returns: "status, cdpConnected, tabCount"}))

	var codes []markup
	for _, info := range fault.Catalog {
		codes = append(codes, el("tr", el("td", el("code", text(string(info.Code)))), el("td", text(strconv.Itoa(info.Status))), el("td", text(info.Meaning))))
	}
	page, _ := referenceFiles.ReadFile("reference/page.html") // both files are fixed at build time
	style, _ := referenceFiles.ReadFile("reference/page.css")
	return strings.NewReplacer(
		"<!--style-->", string(el("style", markup(style))), "<!--version-->", string(text(version.Version)),
		"<!--index-->", string(el("div", index...)), "<!--entries-->", string(el("div", body...)), "<!--codes-->", string(el("tbody", codes...)),
	).Replace(string(page))
})

func (e entry) markup() markup {
	parts := []markup{el("h3", el(`span class="method"`, text(e.method)), " ", text(e.path)), el("p", text(strings.TrimSpace(e.summary+" "+e.details)))}
	var rows []markup
	schema := command.SchemaOf(e.params)
	for _, param := range e.params {
		name, kind := el("code", text(param.Name)), typeName(schema.Properties[param.Name])
		if param.Required {
			name += " " + el(`span class="required"`, "required")
		}
		if len(param.Enum) > 0 {
			kind = strings.Join(param.Enum, " | ")
		}
		rows = append(rows, el("tr", el("td", name), el("td", text(strings.TrimPrefix(strings.TrimPrefix(kind, "a "), "an "))), el("td", text(param.Help))))
	}
	if rows != nil {
		parts = append(parts, el("table", rows...))
	}
	if e.returns != "" {
		parts = append(parts, el(`p class="returns"`, el("b", "Returns"), " ", text(e.returns)))
	}
	if e.example != "" {
		parts = append(parts, el("pre", text("curl localhost:3456"+e.path+" -d '"+e.example+"'")))
	}
	return el(`section id="`+html.EscapeString(e.path)+`"`, parts...)
}
