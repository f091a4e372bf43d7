package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"# Tides\n\nHigh **at *six*** and\nlow\\\nlater": "<h1>Tides</h1><p>High <strong>at <em>six</em></strong> and low<br>later</p>",
		"***a*** **b*c*d** ~~e~~ 2 * 3 a_b_c ~5":         "<p><em><strong>a</strong></em> <strong>b<em>c</em>d</strong> <s>e</s> 2 * 3 a_b_c ~5</p>",
		"- a\n  1. b\n  2. c\n- d\n\ne":                  "<ul><li>a<ol><li>b</li><li>c</li></ol></li><li>d</li></ul><p>e</p>",
		"> said\n\n---\n```go\n<b>\n  *x*\n```":          "<blockquote>said</blockquote><hr><pre>&lt;b&gt;\n  *x*</pre>",
		"[a `*`](/x_(y)) [b](javascript:go()) <i>":       `<p><a href="/x_(y)">a <code>*</code></a> [b](javascript:go()) &lt;i&gt;</p>`,
		"| a | b |\n|---|---|\n| 1 | x\\|y |":            "<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>x|y</td></tr></table>",
	} {
		if got := HTML(source); got != want {
			t.Errorf("%q gives\n%s, want\n%s", source, got, want)
		}
	}
}

var pieces = rapid.SliceOf(rapid.SampledFrom([]string{
	"*", "**", "_", "~~", "`", "```", "[", "](", ")", "!", "\\", "\n", "\n\n", " ", "  ", "\t", "\u00a0", "- ", "1. ", "> ", "# ", "|", "|-|", "<", ">", `"`, "&", "å", "word", "<script>", "javascript:",
}))

func TestAnySourceGivesOnlyOurTagsProperlyNested(t *testing.T) {
	tags := regexp.MustCompile(`<(/?)(p|h[1-6]|ul|ol|li|blockquote|pre|code|em|strong|s|table|tr|td|th|a|br|hr|img)((?: (?:href|src|alt)="[^"<>]*")*)>`)
	rapid.Check(t, func(t *rapid.T) {
		got := HTML(strings.Join(pieces.Draw(t, "source"), ""))
		var open []string
		for _, tag := range tags.FindAllStringSubmatch(got, -1) {
			switch {
			case strings.Contains(tag[3], `href="javascript:`):
				t.Fatalf("a script in %s", got)
			case slices.Contains([]string{"br", "hr", "img"}, tag[2]):
			case tag[1] == "":
				open = append(open, tag[2])
			case len(open) == 0 || open[len(open)-1] != tag[2]:
				t.Fatalf("%s closes nothing in %s", tag[0], got)
			default:
				open = open[:len(open)-1]
			}
		}
		if len(open) > 0 || strings.ContainsAny(tags.ReplaceAllString(got, ""), "<>") {
			t.Fatalf("stray markup in %s", got)
		}
	})
}

func TestEscapedTextStaysText(t *testing.T) {
	signs := regexp.MustCompile(`[[:punct:]]`)
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + strings.ReplaceAll(strings.Join(pieces.Draw(t, "text"), ""), "\n", "") + "z"
		if got, want := HTML(signs.ReplaceAllString(text, `\$0`)), "<p>"+html.EscapeString(text)+"</p>"; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
