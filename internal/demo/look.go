package demo

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"html/template"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// look is one build of the site's markup. As with a bundler's hashed names, each seed gives other ids and classes.
type look struct{ Seed int }

var (
	namingAttribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` (class|id|for|aria-describedby|aria-labelledby)="[^"]*"`)
	})
	classSelector = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.[a-z][a-z-]*`) })
)

func (l look) random(purpose string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return rand.New(rand.NewPCG(uint64(l.Seed), hash.Sum64()))
}

func (l look) rename(name string) string { return fmt.Sprintf("x%08x", l.random(name).Uint32()) }

// renameInHTML cannot touch a visitor's text, whose quotes the templates have escaped.
func (l look) renameInHTML(html []byte) []byte {
	if l.Seed == 0 {
		return html
	}
	return namingAttribute().ReplaceAllFunc(html, func(attribute []byte) []byte {
		key, value, _ := bytes.Cut(attribute, []byte("="))
		names := strings.Fields(strings.Trim(string(value), `"`))
		for i, name := range names {
			names[i] = l.rename(name)
		}
		return fmt.Appendf(nil, `%s="%s"`, key, strings.Join(names, " "))
	})
}

func (l look) renameInCSS(css []byte) []byte {
	if l.Seed == 0 {
		return css
	}
	return classSelector().ReplaceAllFunc(css, func(class []byte) []byte { return []byte("." + l.rename(string(class[1:]))) })
}

// Wrap opens the wrapper elements that this look has at a place in the markup, and Unwrap closes them.
func (l look) Wrap(place string) template.HTML {
	return template.HTML(strings.Repeat(`<div class="wrapper">`, l.depth(place)))
}

func (l look) Unwrap(place string) template.HTML {
	return template.HTML(strings.Repeat("</div>", l.depth(place)))
}

func (l look) depth(place string) int {
	if l.Seed == 0 {
		return 0
	}
	return 1 + l.random(place).IntN(3)
}

// inOrder returns a copy of the rows in the order that the look gives them.
func inOrder[T any](l look, rows []T) []T {
	rows = slices.Clone(rows)
	if l.Seed != 0 {
		l.random("rows").Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	return rows
}
