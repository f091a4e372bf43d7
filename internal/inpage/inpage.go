// Package inpage holds the scripts that run in a page's isolated world. The files in js/ have no
// imports: they are joined inside one function, and base/api.js says which functions Go may call.
package inpage

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

//go:embed js
var scripts embed.FS

// World starts the name of a frame's isolated world. Each frame has its own: in a shared one, a node that
// the parent has touched first gets the parent's prototypes, and fails every instanceof in its own frame.
const World = "skeg-"

// Invoke is the function through which Go calls the script: a method's name, its argument, and any DOM objects.
const Invoke = "function (...args) { return this(...args) }"

// Source is an expression that starts the script, once per document, and evaluates to its entry point.
var Source = sync.OnceValue(func() string {
	var source strings.Builder
	source.WriteString("globalThis.skeg ??= (() => {'use strict';\n")
	names, _ := fs.Glob(scripts, "js/*/*.js") // the pattern and the files are fixed at build time
	for _, name := range names {
		script, _ := scripts.ReadFile(name)
		for line := range strings.Lines(string(script)) {
			// Each new page pays for every byte, and a third of them are indentation and whole-line comments.
			if line = strings.TrimLeft(line, " "); !isComment(line) {
				source.WriteString(line)
			}
		}
	}
	source.WriteString("\nreturn start();})()")
	return asASCII(source.String())
})

// asASCII spares Chrome from widening the whole script. Other letters stand only in strings and patterns, where an escape means the same.
func asASCII(script string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(script)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// Glance is an expression for the JSON of a first look at the page, at a fraction of the script's cost.
var Glance = sync.OnceValue(func() string {
	script, _ := scripts.ReadFile("js/see/glance.js") // fixed at build time
	return "(() => {" + string(script) + "return glance()})()"
})

// isComment relies on the formatter: a block comment's lines start with its marks, and no line of code starts with *.
func isComment(line string) bool {
	_, code, _ := strings.Cut(line, "*/")
	return strings.HasPrefix(line, "//") || ((strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "*")) && strings.TrimSpace(code) == "")
}
