package model

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A server that does not know a model's template leaves these in the text.
var (
	thinkingTags = [][2]string{{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"[THINK]", "[/THINK]"}}
	toolTags     = []string{
		"<tool_call", "<function=", "<function_call", "<invoke ", "[TOOL_CALLS]", "[TOOL_REQUEST]",
		"<|tool", "<|python_tag", "<|channel", "<|start", "<|im_start", "<｜",
	}
)

// prose keeps, of a model's streamed text, what is meant for the person.
type prose struct {
	text []byte
	// undecided may be the start of a tag, and closer is the tag that will end the thinking.
	undecided, closer string
	thought           bool
	// untagged is set if thinking ended that no tag had begun, as when the template holds that tag.
	untagged bool
	// toolMarkup is set once a call has begun in the text. Nothing after it is prose.
	toolMarkup bool
}

func (p *prose) write(text string) {
	rest := p.undecided + text
	for p.undecided = ""; rest != "" && !p.toolMarkup; {
		skip, partial := p.readTag(rest)
		switch {
		case skip > 0:
			rest = rest[skip:]
		case partial:
			p.undecided = rest
			return
		case p.closer == "":
			p.text = append(p.text, rest[0])
			fallthrough
		default:
			rest = rest[1:]
		}
	}
}

// readTag takes a tag that the text starts with, and returns its length. Partial is set if more text could make one.
func (p *prose) readTag(text string) (length int, partial bool) {
	starts := func(tag string) bool {
		partial = partial || strings.HasPrefix(tag, text)
		return strings.HasPrefix(text, tag)
	}
	if closer := p.closer; closer != "" {
		if starts(closer) {
			p.closer = ""
			return len(closer), false
		}
		return 0, partial
	}
	for _, tags := range thinkingTags {
		switch {
		case starts(tags[0]):
			p.closer, p.thought = tags[1], true
			return len(tags[0]), false
		case starts(tags[1]):
			p.text, p.untagged, p.thought = nil, true, true
			return len(tags[1]), false
		}
	}
	if p.toolMarkup = slices.ContainsFunc(toolTags, starts); p.toolMarkup {
		return len(text), false
	}
	return 0, partial
}

func (p *prose) end() {
	if p.closer == "" {
		p.text = append(p.text, p.undecided...)
	}
	p.undecided = ""
}

// mayBeData holds until the text is known not to be a call written as JSON, or a bare tag.
func (p *prose) mayBeData() bool {
	text := bytes.TrimSpace(p.text)
	return len(text) == 0 || bytes.IndexByte([]byte("{[`<"), text[0]) >= 0
}

var bareTags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\s*<[^<>@:]*>)+$`) })

// onlyMarkup reports a text that has thinking, tags or a call written as JSON, and nothing else.
func (p *prose) onlyMarkup() bool {
	text := bytes.TrimSpace(p.text)
	if len(text) == 0 {
		return p.thought || p.toolMarkup
	}
	var call struct {
		Name                  string
		Arguments, Parameters json.RawMessage
	}
	bare := bytes.TrimLeft(bytes.TrimPrefix(text, []byte("```json")), "`[ \r\n")
	return json.NewDecoder(bytes.NewReader(bare)).Decode(&call) == nil && call.Name != "" && (call.Arguments != nil || call.Parameters != nil) ||
		bareTags().Match(text)
}
