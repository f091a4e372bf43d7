package demo

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
)

// pages holds each page's template, joined with the layout, by name.
type pages map[string]*template.Template

func loadPages() pages {
	loaded := pages{}
	entries, _ := fs.ReadDir(files, "templates/pages") // embedded, so it is there
	for _, entry := range entries {
		page := template.Must(template.ParseFS(files, "templates/layout.html", "templates/pages/"+entry.Name()))
		loaded[strings.TrimSuffix(entry.Name(), ".html")] = page
	}
	return loaded
}

// view is what every template sees.
type view struct {
	look
	Title   string
	Section string // the first part of the path, which marks the current link
	Session *session
	Basket  basket
	Data    any
}

func (s *Site) render(v *visit, reply response) response {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.URL.Path, "/"), "/")
	var body bytes.Buffer
	err := s.pages[reply.page].ExecuteTemplate(&body, "document", view{
		look: s.look, Title: reply.title, Section: section, Session: v.session, Basket: s.basketOf(v.session), Data: reply.data,
	})
	if err != nil {
		return response{status: http.StatusInternalServerError, contentType: "text/plain", body: []byte(err.Error())}
	}
	return response{status: reply.status, contentType: "text/html; charset=utf-8", body: s.look.renameInHTML(body.Bytes())}
}

func (s *Site) styleSheet(*visit) response {
	css, _ := files.ReadFile("static/site.css") // embedded, so it is there
	return response{status: http.StatusOK, contentType: "text/css; charset=utf-8", body: s.look.renameInCSS(css)}
}
