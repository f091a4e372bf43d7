package demo

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"text/template"
	"text/template/parse"
)

// pages holds each page's template, joined with the layout, by name.
type pages map[string]*template.Template

// markup is HTML of our own, which templates print as it is.
type markup string

// loadPages does without html/template, whose package-level regexps would add 0.2 ms to every CLI call. Escaping all
// output in one way is enough while values go only into text and quoted attributes, and none of a visitor's into a URL.
func loadPages() pages {
	loaded := pages{}
	entries, _ := fs.ReadDir(files, "templates/pages") // embedded, so it is there
	for _, entry := range entries {
		page := template.New("").Funcs(template.FuncMap{"escape": escape})
		template.Must(page.ParseFS(files, "templates/layout.html", "templates/pages/"+entry.Name()))
		for _, part := range page.Templates() {
			escapeOutput(part.Root)
		}
		loaded[strings.TrimSuffix(entry.Name(), ".html")] = page
	}
	return loaded
}

func escape(value any) string {
	if ours, ok := value.(markup); ok {
		return string(ours)
	}
	return template.HTMLEscapeString(fmt.Sprint(value))
}

// escapeOutput ends every action that prints with "| escape".
func escapeOutput(lists ...*parse.ListNode) {
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, node := range list.Nodes {
			switch node := node.(type) {
			case *parse.ActionNode:
				if len(node.Pipe.Decl) == 0 {
					call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("escape")}}
					node.Pipe.Cmds = append(node.Pipe.Cmds, call)
				}
			case *parse.IfNode:
				escapeOutput(node.List, node.ElseList)
			case *parse.RangeNode:
				escapeOutput(node.List, node.ElseList)
			case *parse.WithNode:
				escapeOutput(node.List, node.ElseList)
			}
		}
	}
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
		return serverError(err)
	}
	return response{status: reply.status, contentType: "text/html; charset=utf-8", body: s.look.renameInHTML(body.Bytes())}
}

func (s *Site) styleSheet(*visit) response {
	css, err := files.ReadFile("static/site.css")
	if err != nil {
		return serverError(err)
	}
	return response{status: http.StatusOK, contentType: "text/css; charset=utf-8", body: s.look.renameInCSS(css)}
}
